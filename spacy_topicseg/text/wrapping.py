"""Chinese and Japanese are wrapped anywhere, also inside a number or a Latin word. This undoes that."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.characters import DOUBLE_WIDTH, ends_in
from .alphabet import code_points, text_of

_BREAK = re.compile(r"(?<=\w)[\r\n]{1,6}\f(?=\w)|\r?\n|\r")  # a page that ends inside a sentence only ends a line
_WIDE = re.compile(f"[{DOUBLE_WIDTH}]+")
_INNER_STOP = re.compile(r"[。！？][^\r\n]")
_FIRST_PIECE = re.compile(r"\s*\S*")
_OWN_START = re.compile(r"\u3000|\s\s|(?:[-*+•]|\d{1,2}[.)])\s")
_TWO_WORDS = re.compile("[a-z][A-Z0-9]")
_STOPS = tuple("。！？：")
_NARROWEST, _WIDEST = 15, 200


class _Wrapping(NamedTuple):
    width: int
    size: Callable[[str], int]  # it counts either characters or columns
    at_spaces: bool


def unwrap(text: str) -> tuple[str, NDArray[np.intp]] | None:
    """Return the text as it was before wrapping and the offsets that were taken out, or None if it is not wrapped."""
    if "。" not in text or not _INNER_STOP.search(text):
        return None
    lines = _BREAK.split(text) if "\r" in text or "\f" in text else text.split("\n")
    filled = [bool(line.strip()) for line in lines]
    numbers = [number for number, both in enumerate(pairwise(filled)) if all(both)]
    has_blank_lines = not all(filled[1 : -1 if lines[-1] else -2])
    wrapping = _find_wrapping([lines[number : number + 2] for number in numbers], has_blank_lines)
    if not wrapping:
        return None
    points, removed, breaks = code_points(text).copy(), list[int](), [each.span() for each in _BREAK.finditer(text)]
    for number in numbers:
        joint, (start, end) = _joint(lines[number], lines[number + 1], wrapping, has_blank_lines), breaks[number]
        if joint is not None:
            points[start] = ord(" ")
            removed += range(start + len(joint), end)
    return (text_of(np.delete(points, removed)), np.array(removed, np.intp)) if removed else None


def _find_wrapping(followed: list[list[str]], has_blank_lines: bool) -> _Wrapping | None:
    """Infer how the text was wrapped, if it was, from the pairs of lines with no blank line between them."""
    if not followed or 2 * sum(ends_in(line.rstrip(), _STOPS) for line, _ in followed) > len(followed):
        return None
    fits = []
    for size in len, _columns:
        sizes = sorted([size(line) for line, _ in followed])
        width = sizes[math.ceil(0.95 * (len(sizes) - 1))]
        full = len(sizes) - bisect_left(sizes, width - (size is _columns))
        fits.append((full / len(sizes) * (_NARROWEST <= width <= _WIDEST), width, size))
    share, width, size = max(fits, key=lambda fit: fit[0])  # the count by which more lines are full
    # A wrapper that looks for spaces leaves none at a break, and a line short only where the next piece is too long.
    trimmed = not any(line[-1] == " " or after[0] == " " for line, after in followed)
    short = [(line, after) for line, after in followed if share and trimmed and size(line + after[0]) <= width]
    forced = sum(not ends_in(line, _STOPS) and _ran_out(line, after, width, size) for line, after in short)
    if share <= 0.2 and not (has_blank_lines and forced > max(0.85 * len(short), 2)):
        return None
    return _Wrapping(width, size, at_spaces=share < 0.9 or forced > 0)


def _joint(line: str, after: str, wrapping: _Wrapping, has_blank_lines: bool) -> str | None:
    """Return what stood between two lines before they were wrapped, or None if the break is the author's."""
    width, size, at_spaces = wrapping
    is_full = size(line + after[0]) > width
    could_end = not (is_full or has_blank_lines) and ends_in(line, _STOPS)
    own_start = _OWN_START.match(after) and (after[0].isspace() or not is_full)
    if could_end or own_start or not _ran_out(line, after, width, size):
        return None
    stretch = line.rpartition(" ")[2] + after.partition(" ")[0]  # it breaks only one longer than a line
    is_gap = not is_full or size(stretch) <= width or bool(_TWO_WORDS.match(line[-1] + after[0]))
    return " " if at_spaces and is_gap and line[-1] != "-" else ""


def _ran_out(line: str, after: str, width: int, size: Callable[[str], int]) -> bool:
    """Tell whether the first word of the next line would not have fitted on this one."""
    piece = _FIRST_PIECE.match(after)
    return size(line + (piece[0] if piece else "")) >= width - 2


def _columns(line: str) -> int:
    return len(line) + sum(map(len, _WIDE.findall(line)))
