"""Time the cue miner on Chinese and English pages, and show what it finds.

usage: python -m benchmarks.replication.mining CORPUS
"""

import time
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

import typer

from spacy_topicseg.papers.blstm.inputs import Paragraphs
from spacy_topicseg.papers.cues.apriori import candidates, frequent_sequences, index_places
from spacy_topicseg.papers.cues.file import Cue
from spacy_topicseg.papers.cues.phrases import edge_word
from spacy_topicseg.text.units import split_units
from spacy_topicseg.training.corpora.record import Record, read_records

from .pages import CHINESE, OTHER_ENGLISH, mine_records, with_headings

KNOWN = [("一", "二", "三"), ("首先", "其次", "最后"), ("1", "2", "3"), ("first", "second", "finally")]


def main(corpus: Path) -> None:
    for language, sources in ("Chinese", CHINESE), ("English", OTHER_ENGLISH):
        records = [record for name in sources for record in read_records(corpus / "train" / f"{name}.jsonl")]
        sample = Random(0).sample(records, min(len(records), 3000))
        report(f"{language} without headings", sample)
        report_pruning(sample, minsup=len(sample) // 100)
        report(f"{language} with headings", list(map(with_headings, sample)))


def report(name: str, records: Sequence[Record]) -> None:
    began = time.process_time()
    cues = mine_records(records)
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
    pages = (Paragraphs(split_units(each.document).as_read) for each in records)
    words = [[edge_word(text, "prefix") for text in page.texts] for page in pages]
    singles = dict(frequent_sequences(index_places(words), minsup, 1))
    print(f"  pruning leaves {sum(1 for _ in candidates(singles, minsup))} of {len(singles) ** 2} pairs of prefixes")


def show(title: str, cues: Iterable[Cue]) -> None:
    print(f"  {title}")
    for cue in cues:
        print(f"    {cue.side}{cue.support:6}{cue.start_rate:6.2f}  {' > '.join(cue.phrases)}")


if __name__ == "__main__":
    typer.run(main)
