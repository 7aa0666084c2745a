"""Score a model on labelled documents."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.util import minibatch

from ..api import load_model, prepare
from ..corpora.positions import Gold
from ..corpora.record import Record
from ..errors import TopicsegError
from ..metrics import Tally
from ..results.analysis import Analysis


def evaluate(
    records: Iterable[Record],
    *,
    model: str | Path | None = None,
    granularity: float = 0.5,
    given_count: bool = False,
    subtopics: bool = False,
) -> dict[str, Any]:
    """Pk, WindowDiff, precision, recall and F1 as fractions, and the number of documents that they cover."""
    tally = Tally()
    for record, analysis in _analyses(records, model):
        gold = Gold(analysis.units, record.boundaries, subtopics)
        outline = analysis.outline(granularity, max(gold.count, 1) if given_count else None)
        sections = outline.subtopics if subtopics and not given_count else outline.topics
        gold.add_to(tally, [section.start for section in sections])
    if not tally.documents:
        raise TopicsegError("there is no document to score; where the depth of boundaries is unknown, score subtopics")
    return {**tally.scores(), "documents": tally.documents}


def _analyses(records: Iterable[Record], model: str | Path | None) -> Iterator[tuple[Record, Analysis]]:
    nlp, pipe = load_model(model)
    for batch in minibatch(records, 64):
        yield from zip(batch, pipe.analyze([prepare(nlp, pipe, record.document) for record in batch]), strict=True)
