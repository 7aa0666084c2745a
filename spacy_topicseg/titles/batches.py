"""Ranking the titles of a document's topics, in batches that bound the time and the memory.

A batch also reads the topics that hold its context, so that no title depends on where a batch happens to start.
"""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple
from weakref import ref

import numpy as np

from ..core.document import Document, Range
from .cleaning import CleanText, clean_text
from .code import code_title
from .features import CONTEXT_CHARACTERS
from .prose import find_prose, opening_words
from .ranking import AnalyzedProse, Choice, Ranker, Ranking, heading_language

_KEYWORDS, _CHOICES = 5, 10  # for each topic
_BATCH_CHARACTERS, _BATCH_RANGES = 200_000, 60
_LONGEST_TOPIC = 100_000  # characters; a longer one is ranked alone, and by that many


class Suggestions(NamedTuple):
    """What the ranker offers for one topic."""

    best: Choice
    others: Iterable[Choice]  # best first
    keywords: list[str]


@dataclass
class _Cached:
    """The document that a thread read last, to be reused for the subtopics or for another granularity.

    It is too large to keep with every outline.
    """

    document: ref[Document]
    ranker: Ranker
    clean: CleanText
    span: Range | None = None  # of the last batch
    analyzed: AnalyzedProse | None = None


_local = threading.local()


def suggest(document: Document, spans: Sequence[Range], wanted: Sequence[bool], ranker: Ranker) -> list[Suggestions]:
    """Find keywords for consecutive spans, and titles for each that is `wanted`."""
    cached = getattr(_local, "last", None)
    if not (cached and cached.document() is document and cached.ranker is ranker):
        cached = _local.last = _Cached(ref(document), ranker, clean_text(document))
    found = []
    for batch, read in _batches(spans):
        ranking = _rank(cached, spans[read.start : read.stop])
        keywords = ranking.keywords(_KEYWORDS) if ranking else [[] for _ in read]
        for at in batch:
            titles = islice(ranking.titles(at - read.start) if ranking and wanted[at] else (), _CHOICES)
            best = next(titles, None) or Choice(
                _last_resort(document, cached.clean, spans[at]) if wanted[at] else "", 0
            )
            # The others are seldom read, but to put that off would keep every batch in memory.
            others = titles if len(batch) == len(spans) else list(titles)
            found.append(Suggestions(best, others, keywords[at - read.start]))
    return found


def _last_resort(document: Document, clean: CleanText, span: Range) -> str:
    """Return a title for a range that has no noun phrase."""
    return opening_words(clean, span) or code_title(document, span) or "…"


def _rank(cached: _Cached, spans: Sequence[Range]) -> Ranking | None:
    """Rank the titles of consecutive spans. Return None if their text has no noun phrase."""
    extent, clean = (spans[0][0], min(spans[-1][1], spans[-1][0] + _LONGEST_TOPIC)), cached.clean
    if cached.span != extent:
        prose, lang = find_prose(clean, extent), heading_language(clean.lang, clean.text)
        cached.span, cached.analyzed = extent, AnalyzedProse(prose, cached.ranker, lang) if prose.tags.any() else None
    if cached.analyzed is None or not len(cached.analyzed.uses.keys):
        return None
    edges = np.array([*(start for start, _ in spans), extent[1]]) - extent[0]
    ranking = Ranking(cached.analyzed, edges.astype(np.int32))
    return ranking if len(ranking.shortlist[1].parts) else None


def _batches(spans: Sequence[Range]) -> Iterator[tuple[range, range]]:
    """Yield the indices of each batch of spans, and the indices of those that it reads."""
    for is_long, group in groupby(range(len(spans)), lambda at: spans[at][1] - spans[at][0] > _LONGEST_TOPIC):
        run = list(group)
        if is_long:
            yield from ((range(at, at + 1),) * 2 for at in run)
            continue
        first, stop = run[0], run[-1] + 1
        for at in range(first + 1, stop + 1):
            if at == stop or at - first == _BATCH_RANGES or spans[at][1] - spans[first][0] > _BATCH_CHARACTERS:
                yield range(first, at), _with_context(spans, range(first, at), range(run[0], stop))
                first = at


def _with_context(spans: Sequence[Range], batch: range, allowed: range) -> range:
    """Widen a batch's indices, within `allowed`, to the spans that may hold some of its context."""
    lowest, highest = spans[batch[0]][0] - CONTEXT_CHARACTERS, spans[batch[-1]][1] + CONTEXT_CHARACTERS
    first = bisect_right(spans, lowest, allowed.start, batch.start, key=lambda span: span[1])
    return range(first, bisect_left(spans, highest, batch.stop, allowed.stop, key=lambda span: span[0]))
