"""The second paper's network and its variants, trained from configs/published.cfg."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy_topicseg.papers.cues.file import Cue, format_cues
from spacy_topicseg.topics.analysis import Analysis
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
    result: dict[str, Any] = {"curve": curve}
    for name, pages in split.tests.items():
        by_paragraph = segmenter.analyze_units([page.paragraphs.units for page in pages])
        # The rule was tuned with each title line joined to the text under it, and its count only fits such units.
        as_tuned = tuned.analyze([page.record.document for page in pages])
        result[name] = {"found": _counts(pages, by_paragraph), "tuned": _counts(pages, as_tuned)}
    return result


def _counts(pages: Sequence[Page], analyses: Sequence[Analysis]) -> list[list[int]]:
    cuts = [
        page.paragraphs_at([topic.start for topic in each.outline().topics[1:]])
        for page, each in zip(pages, analyses, strict=True)
    ]
    return counts(pages, cuts)
