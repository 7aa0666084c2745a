"""Time the cue miner on Chinese pages, and show what it finds.

usage: python -m benchmarks.replication.mining CORPUS
"""

import time
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

import typer

from spacy_topicseg.models.published.cues.apriori import candidates, frequent_sequences, index_places
from spacy_topicseg.models.published.cues.file import Cue
from spacy_topicseg.models.published.cues.phrases import edge_word
from spacy_topicseg.models.published.inputs import Paragraphs
from spacy_topicseg.text.units import split_units
from spacy_topicseg.training.corpora.labelling import Passage, record_from_passages
from spacy_topicseg.training.corpora.record import Record, read_records

from .pages import CHINESE, mine_records

KNOWN = [("一", "二", "三"), ("首先", "其次", "最后"), ("1", "2", "3")]


def main(corpus: Path) -> None:
    records = [record for name in CHINESE for record in read_records(corpus / "train" / f"{name}.jsonl")]
    sample = Random(0).sample(records, 3000)
    report("3,000 pages", sample)
    report_pruning(sample, minsup=30)
    report("3,000 pages, headings put back", [with_headings(record) for record in sample])
    report("all pages", records, minsup=25)
    report("laws", list(read_records(corpus / "held_out" / "laws.jsonl")), minsup=250)


def report(name: str, records: Sequence[Record], minsup: int | None = None) -> None:
    began = time.process_time()
    cues = mine_records(records, minsup)
    print(
        f"\n{name}: {len(cues)} sequences from {len(records)} documents in {time.process_time() - began:.1f} s of CPU"
    )
    support = {(cue.side, cue.phrases): cue.support for cue in cues}
    long = [cue for cue in cues if len(set(cue.phrases)) == 3]
    # The order is fixed if any two neighbours, the other way round, are under half as common as the whole.
    ordered = [
        cue
        for cue in long
        if all(2 * support.get((cue.side, (b, a)), 0) < cue.support for a, b in pairwise(cue.phrases))
    ]
    show("surest starts", cues[:6])
    show("surest starts, of three different phrases", long[:6])
    show("commonest in a fixed order", sorted(ordered, key=lambda cue: -cue.support)[:12])
    show("looked for", [cue for cue in cues if cue.side == "prefix" and cue.phrases in KNOWN])


def report_pruning(records: Sequence[Record], minsup: int) -> None:
    words = [[edge_word(text, "prefix") for text in Paragraphs(split_units(each.document)).texts] for each in records]
    singles = dict(frequent_sequences(index_places(words), minsup, 1))
    print(f"  pruning leaves {sum(1 for _ in candidates(singles, minsup))} of {len(singles) ** 2} pairs of prefixes")


def show(title: str, cues: Iterable[Cue]) -> None:
    print(f"  {title}")
    for cue in cues:
        print(f"    {cue.side}{cue.support:6}{cue.start_rate:6.2f}  {' > '.join(cue.phrases)}")


def with_headings(record: Record) -> Record:
    """Each heading as the first paragraph of its topic, as on a page whose headings are not marked up."""
    boundaries = {each.start: each for each in record.boundaries}
    passages = []
    for block in record.document.blocks:
        if boundary := boundaries.get(block.start):
            passages += Passage("", "heading", boundary.depth), Passage(boundary.heading)
        passages.append(Passage(record.document.text[block.start : block.end], block.kind))
    return record_from_passages(passages, record.document.id, record.source)


if __name__ == "__main__":
    typer.run(main)
