"""The public `view`."""

import operator
from collections.abc import Iterable
from pathlib import Path

from .api import analyze
from .document import Document
from .errors import TopicsegError
from .results.viewer.page import Page, make_page


def view(
    source: str | Document,
    *,
    granularity: float = 0.5,
    gold: Iterable[int] | None = None,
    model: str | Path | None = None,
) -> Page:
    """An HTML page of the topics, with a slider that starts at `granularity`.

    `gold` holds the character offsets where the true topics start. The page has `.html` and `.save(path)`.
    """
    analysis = analyze(source, model)
    starts = None if gold is None else _gold_starts(gold, len(analysis.document.text))
    return make_page(analysis, granularity, starts)


def _gold_starts(gold: Iterable[int], length: int) -> list[int]:
    try:
        starts = sorted(set(map(operator.index, gold)))
    except TypeError as error:
        raise TopicsegError("gold must hold character offsets, as whole numbers") from error
    for start in starts:
        if not 0 <= start <= length:
            raise TopicsegError(f"the gold offset {start} is outside the text, which has {length} characters")
    return [start for start in starts if 0 < start < length]
