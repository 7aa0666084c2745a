"""The headings that a range begins with, and those that it stands under."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ..core.document import Document, Range, without_markup
from .cleaning import blank_out

_VISIBLE = re.compile(r"[^\s\ufeff]")


class _Heading(NamedTuple):
    start: int
    end: int
    level: int
    text: str


class Headings:
    """A document's headings, looked up by character offsets."""

    def __init__(self, document: Document) -> None:
        self._all = [
            _Heading(block.start, block.end, block.level, without_markup(document, (block.start, block.end)))
            for block in document.blocks
            if block.kind == "heading"
        ]
        self._text = blank_out(document.text, document.markup) if self._all else ""
        # The document's own title comes first and outranks every other heading.
        outranks = all(each.level > self._all[0].level for each in self._all[1:])
        self._own_title = self._all[0] if self._all and outranks else None
        self._title = document.title

    def above(self, offsets: Iterable[int]) -> Iterator[tuple[str, ...]]:
        """Yield, for each of the ascending offsets, the document's title and the headings over it, outermost first."""
        found, reached = list[_Heading](), 0
        for offset in offsets:
            while reached < len(self._all) and (heading := self._all[reached]).start < offset:
                found, reached = [*(each for each in found if each.level < heading.level), heading], reached + 1
            texts = filter(None, [self._title, *(each.text for each in found)])
            yield tuple(next(same) for _, same in groupby(texts, str.casefold))

    def outermost(self, span: Range) -> str:
        """Return the highest heading that a topic begins with, or "". The document's own title is the last resort."""
        leading = self._leading(span)
        leading = [each for each in leading if each is not self._own_title] or leading
        return min(reversed(leading), key=lambda each: each.level).text if leading else ""

    def innermost(self, span: Range) -> str:
        """Return the last of the headings that a subtopic begins with, or ""."""
        leading = self._leading(span)
        return leading[-1].text if leading else ""

    def _leading(self, span: Range) -> list[_Heading]:
        """Return the headings that come before any other text of the span."""
        reached, end = span
        leading = []
        for at in range(bisect_right(self._all, reached, key=lambda each: each.end), len(self._all)):
            heading = self._all[at]
            if heading.start >= end or _VISIBLE.search(self._text, reached, heading.start):
                break
            # A range may take in the line end or the marks of a heading without any of its words.
            if _VISIBLE.search(self._text, max(heading.start, reached), min(heading.end, end)) and heading.text:
                leading.append(heading)
            reached = heading.end
        return leading
