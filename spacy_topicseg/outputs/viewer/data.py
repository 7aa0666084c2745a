"""Compute what the page shows at every step of its granularity slider, so that the page needs no decoder."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from ...core.document import Block, Document, layout_to_dict, without_markup
from ...topics.analysis import Analysis
from ...topics.outline import Topic, duration_of, times_of
from .opening import OpeningTopic

_STEPS = 20
_MOST_BARS = 1200  # about one per pixel
_STYLED = ("heading", "code", "table")
_NOT_SPACE = re.compile(r"\S")


def page_data(
    analysis: Analysis, granularity: float, gold: Sequence[int] | None, opening: Sequence[OpeningTopic]
) -> dict[str, Any]:
    """Return the data for the page's scripts, ready for JSON. `gold` holds the character offsets of true boundaries.

    The text is sent once, split into pieces at every sentence, styled block and gold boundary. Positions are indexes of
    pieces, because JavaScript's string offsets differ from Python's. A topic that is the same at several steps is also
    sent once, and so is each title or keyword. Each start of the `opening` counts as the start of a sentence.
    """
    document = analysis.document
    granularities = sorted({step / _STEPS for step in range(_STEPS + 1)} | {granularity})
    rows: dict[tuple[Any, ...], int] = {}
    phrases: dict[str, int] = {}

    def phrase(text: str) -> int:
        return phrases.setdefault(text, len(phrases))

    def number(topic: Topic, *details: Any) -> int:
        return rows.setdefault((topic.start, phrase(topic.title), *details), len(rows))

    def describe(topic: Topic) -> int:
        subtopics = tuple(map(number, topic.subtopics)) if len(topic.subtopics) > 1 else ()
        return number(topic, round(topic.score, 2), tuple(map(phrase, topic.keywords)), subtopics)

    steps = []
    for topics, alike in groupby(map(analysis.topics, granularities)):
        steps += [list(map(describe, topics))] * len(list(alike))  # once for equal steps: titles are slow
    styled = [_with_space(block, document.text) for block in document.blocks if block.kind in _STYLED]
    sentences = sorted({*analysis.units.starts.tolist(), *(topic.start for topic in opening)})
    edges = {0, len(document.text), *sentences, *(gold or ())}
    offsets = sorted(edges.union(*((block.start, block.end) for block in styled)))
    piece_at = {offset: index for index, offset in enumerate(offsets)}
    return {
        "pieces": [document.text[start:end] for start, end in pairwise(offsets)],
        "offsets": offsets,
        "sentences": [piece_at[start] for start in sentences],
        "styles": [
            (piece_at[block.start], piece_at[block.end], block.kind, _title_of(block, document)) for block in styled
        ],
        "topics": [(piece_at[start], *rest) for start, *rest in rows],
        "phrases": list(phrases),
        "granularities": granularities,
        "steps": steps,
        "step": granularities.index(granularity),
        "opening": [(piece_at[topic.start], topic.depth, topic.title, topic.summary) for topic in opening],
        "gold": None if gold is None else [piece_at[offset] for offset in gold],
        "bars": _bars(analysis),
        **_whereabouts(document, offsets[:-1]),
        "layout": layout_to_dict(document),
    }


def _whereabouts(document: Document, starts: list[int]) -> dict[str, Any]:
    """Return the time in seconds at each character offset, with the duration; or else its page; or else nothing."""
    if document.times:
        return {"times": [times_of(document, start, start)[0] for start in starts], "duration": duration_of(document)}
    return {"pages": [max(bisect_right(document.pages, start), 1) for start in starts]} if document.pages else {}


def _title_of(block: Block, document: Document) -> str:
    return without_markup(document, (block.start, block.end)) if block.kind == "heading" else ""


def _with_space(block: Block, text: str) -> Block:
    """Extend a heading over the white space after it, so that no gap is left when the page hides the heading."""
    following = _NOT_SPACE.search(text, block.end) if block.kind == "heading" else None
    return block._replace(end=following.start()) if following else block


def _bars(analysis: Analysis) -> list[tuple[int, int]]:
    """Split the text into equal stretches, and return the likeliest boundary in each as (character offset, percent)."""
    starts, chances = np.asarray(analysis.units.starts[1:], dtype=np.int64), analysis.probabilities[1:, 0]
    if not len(starts):
        return []
    stretches = starts * _MOST_BARS // len(analysis.document.text)
    order = np.lexsort((-chances, stretches))
    best = order[np.unique(stretches[order], return_index=True)[1]]
    return [(int(starts[index]), round(100 * float(chances[index]))) for index in best]
