"""The second paper's network and its variants, trained from configs/published.cfg."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy_topicseg.papers.cues.file import Cue, format_cues
from spacy_topicseg.topics.analysis import Segmenter
from spacy_topicseg.training.corpora.record import write_records
from spacy_topicseg.training.tuning import tune_rule

from .pages import Page, Split
from .scoring import counts
from .training import spacy_train


def judge_blstm(
    split: Split, cues: Sequence[Cue], settings: dict[str, Any], overrides: dict[str, Any]
) -> dict[str, Any]:
    """The counts by the likelier class, and by the rule that `topicseg tune` finds."""
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}.jsonl") for name in ("train", "dev", "cues")}
        write_records(paths["train"], (page.record for page in split.train))
        write_records(paths["dev"], (page.record for page in split.dev))
        paths["cues"].write_text(format_cues(cues), encoding="utf-8")
        overrides = overrides | {f"paths.{name}": str(path) for name, path in paths.items()}
        overrides |= {f"components.topic_segmenter.model.{name}": value for name, value in settings.items()}
        segmenter, curve = spacy_train("published.cfg", overrides)
    tuned = replace(segmenter, rule=tune_rule(segmenter, [page.record for page in split.dev]))
    return {"curve": curve} | {
        name: {"found": _counts(segmenter, pages), "tuned": _counts(tuned, pages)}
        for name, pages in split.tests.items()
    }


def _counts(segmenter: Segmenter, pages: Sequence[Page]) -> list[list[int]]:
    analyses = segmenter.analyze_units([page.paragraphs.units for page in pages])
    cuts = [
        page.paragraphs_at([topic.start for topic in each.outline().topics[1:]])
        for page, each in zip(pages, analyses, strict=True)
    ]
    return counts(pages, cuts)
