"""Score a segmenter on each development set, and on the corpora that no model trains on.

usage: python benchmarks/development.py CORPUS [--model PIPELINE] [--tune] [--limit N] [--without PART]
CORPUS is the folder that `spacy project run public-corpus` writes.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from spacy_topicseg.api import load_segmenter
from spacy_topicseg.training import tuning
from spacy_topicseg.training.corpora.record import read_records
from spacy_topicseg.training.lessons import Lesson
from spacy_topicseg.training.metrics import Gold, Tally

GROUPS = {
    "English": "wiki wiki_flat wiki_long science textbook textbook_flat web",
    "Chinese": "zh_web zh_web_flat zh_general",
    "No cue": "no_cues excerpts",
    "Speech": "meetings meetings_raw zh_meetings chats",
    "Left out": "laws tiage",
}


def main(corpus: Path, model: str | None = None, tune: bool = False, limit: int = 150, without: str = "") -> None:
    """WITHOUT blanks one input of the trained network, or with "decoder" cuts at a plain threshold."""
    segmenter = load_segmenter(model)
    if without == "decoder":
        tuning._TOLERANCES = (0.0,)
    elif without:
        segmenter.model.without = [without]
    files = [*sorted(corpus.glob("dev_sets/*.jsonl")), *sorted(corpus.glob("held_out/*.jsonl"))]
    sets = {file.stem: list(read_records(file))[:limit] for file in files}
    if tune:
        records = [each for file in files if file.parent.name == "dev_sets" for each in sets[file.stem]]
        segmenter = replace(segmenter, rule=tuning.tune_rule(segmenter, records))
        print(segmenter.rule)
    print(f"{'set':15}{'no cuts':>8}{'Pk':>6}{'F1':>6}{'cuts':>6}{'sub Pk':>8}{'sub F1':>7}{'uncut':>7}")
    results = {}
    for name, records in sets.items():
        tallies: dict[str, Tally] = defaultdict(Tally)
        uncut = 0
        analyses = segmenter.analyze([record.document for record in records])
        for record, analysis in zip(records, analyses, strict=True):
            lesson = Lesson(analysis.units, record.boundaries)
            outline, gold = analysis.outline(), Gold(lesson)
            gold.add_to(tallies["none"], [])
            gold.add_to(tallies["top"], [each.start for each in outline.topics])
            Gold(lesson, True).add_to(tallies["sub"], [s.start for s in outline.subtopics])
            uncut += len(outline.topics) == 1
        none, top, sub = (
            {k: 100 * (v or 0) for k, v in tallies[key].scores().items()} for key in ("none", "top", "sub")
        )
        ratio = tallies["top"].predicted / max(tallies["top"].wanted, 1)
        results[name] = top["pk"], top["f1"]
        print(
            f"{name:15}{none['pk']:8.1f}{top['pk']:6.1f}{top['f1']:6.1f}{ratio:6.2f}"
            f"{sub['pk']:8.1f}{sub['f1']:7.1f}{uncut / len(records):7.0%}"
        )
    means = {group: np.mean([results[name] for name in names.split()], axis=0) for group, names in GROUPS.items()}
    print(" | ".join(f"{group} {pk:.1f} / {f1:.1f}" for group, (pk, f1) in means.items()))


if __name__ == "__main__":
    typer.run(main)
