"""The lines on the pages of a PDF, and which of them belong to its text."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ...core.characters import ends_in

_NUMBER = re.compile(r"\d++")
_PAGE_NUMBER = re.compile(
    r"[-–— ]*+(?:(?:page |第 ?)?\d{1,4}(?: ?(?:/|of) ?\d{1,4})?(?: ?页)?|[ivx]{1,5})[-–— ]*+", re.I
)
_STAMP = 2.5  # times the largest body size; a larger line that is on every page is a stamp, and not a heading
_STOPS = tuple(".!?:。！？：")


class Word(NamedTuple):
    """A word on a page. Positions are in points, along and across its writing direction. `angle` is in degrees."""

    text: str
    left: float
    right: float
    bottom: float
    size: float
    bold: bool
    angle: int
    opens_line: bool  # as PDFium sees it


class Line(NamedTuple):
    """A line of text. Positions are in points from the lower left corner of the page, and `size` is the font size."""

    text: str
    left: float
    right: float
    bottom: float
    size: float
    bold: bool
    in_table: bool = False

    @property
    def stops(self) -> bool:
        """Whether the line ends as a sentence does, or with a colon."""
        return ends_in(self.text, _STOPS)


def body_style(lines: list[Line]) -> tuple[float, bool]:
    """Return the font size and boldness that the most characters have."""
    styles: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        styles[line.size, line.bold] += len(line.text)
    return styles.most_common(1)[0][0] if lines else (0, False)


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop page numbers, headers and footers that recur at the same height, and large stamps that are on every page."""
    largest = 1.1 * body_style([line for page in pages for line in page])[0]
    huge = Counter(line for page in pages for line in set(page) if line.size > _STAMP * largest)
    pages = [[line for line in page if huge[line] < max(len(pages), 3)] for page in pages]
    margins = [
        {line: _signs(line, number) for line in _edge_lines(page) if line.size <= largest and not line.in_table}
        for number, page in enumerate(pages)
    ]
    counts = Counter(sign for margin in margins for sign in set().union(*margin.values()))
    enough = 2 if len(pages) == 2 else 3

    def is_running(line: Line, signs: set[tuple[int, str | int]]) -> bool:
        return bool(_PAGE_NUMBER.fullmatch(line.text)) or any(counts[sign] >= enough for sign in signs)

    return [
        [line for line in page if line not in margin or not is_running(line, margin[line])]
        for page, margin in zip(pages, margins, strict=True)
    ]


def _edge_lines(page: list[Line]) -> set[Line]:
    """Return the lines at the top and foot of a page that a gap or smaller type sets apart from the rest."""
    rows = sorted(page, key=lambda line: line.bottom)
    found = set(rows) if len(rows) == 1 and _PAGE_NUMBER.fullmatch(rows[0].text) else set()
    for side in (rows[:4], rows[:-5:-1]):
        apart = [abs(a.bottom - b.bottom) > 1.8 * b.size or a.size < 0.85 * b.size for a, b in pairwise(side)]
        found.update(side[: apart.index(True) + 1] if any(apart) else ())
    return found


def _signs(line: Line, page_number: int) -> set[tuple[int, str | int]]:
    """Return the keys by which a running head is matched across pages.

    Each key pairs the line's height with its wording, or with the difference between a number in it and `page_number`.
    """
    height, words = round(line.bottom / 4), line.text.split()
    numbers = [int(word) for word in (words[0], words[-1]) if word.isdecimal() and len(word) < 5]
    wording = line.text if line.bold else _NUMBER.sub("0", line.text)  # "Exercise 1" in bold is a heading
    return {(height, wording), *((height, number - page_number) for number in numbers if not line.bold)}
