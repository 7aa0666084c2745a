"""Chinese and Japanese are wrapped anywhere, also inside a number or a Latin word. This undoes that."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..characters import DOUBLE_WIDTH, ends_in
from .tokens import code_points, text_of

_LINE = re.compile(r"([^\r\n]*)(\r?\n|\r|\Z)")
_WIDE = re.compile(f"[{DOUBLE_WIDTH}]")
_INNER_STOP = re.compile(r"[。！？][^\r\n]")
_FIRST_PIECE = re.compile(r"\s*\S*")
_OWN_START = re.compile(r"\u3000|\s\s|(?:[-*+•]|\d{1,2}[.)])\s")
_TWO_WORDS = re.compile("[a-z][A-Z0-9]")
_STOPS = tuple("。！？：")
_NARROWEST, _WIDEST = 15, 200


def unwrap(text: str) -> tuple[str, NDArray[np.intp]] | None:
    """The text as it was before wrapping, and the offsets of the characters taken out. None if it is not wrapped."""
    lines = list(_LINE.finditer(text)) if "。" in text and _INNER_STOP.search(text) else []
    followed = [(line, after[1]) for line, after in pairwise(lines) if line[1].strip() and after[1].strip()]
    if not followed or 2 * sum(ends_in(line[1].rstrip(), _STOPS) for line, _ in followed) > len(followed):
        return None
    # The width counts either characters or columns, and is the one that more lines reach.
    fits = []
    for size in len, _columns:
        sizes = np.array([size(line[1]) for line, _ in followed])
        width = int(np.quantile(sizes, 0.95, method="higher"))
        fits.append((np.mean(sizes >= width - (size is _columns)) * (_NARROWEST <= width <= _WIDEST), width, size))
    share, width, size = max(fits, key=lambda fit: fit[0])
    has_blank_lines = any(not line[1].strip() for line in lines[1:-2])
    # A wrapper that looks for spaces leaves none at a break, and a line short only where the next piece is too long.
    trimmed = not any(line[1][-1] == " " or after[0] == " " for line, after in followed)
    short = [(line[1], after) for line, after in followed if size(line[1] + after[0]) <= width]
    forced = [_ran_out(line, after, width, size) and not ends_in(line, _STOPS) for line, after in short]
    at_spaces = share < 0.9 or (trimmed and any(forced))
    if share <= 0.2 and not (share and trimmed and has_blank_lines and sum(forced) > max(0.85 * len(short), 2)):
        return None
    points, removed = code_points(text).copy(), list[int]()
    for line, after in followed:
        is_full = size(line[1] + after[0]) > width
        could_end = not (is_full or has_blank_lines) and ends_in(line[1], _STOPS)
        own_start = _OWN_START.match(after) and (after[0].isspace() or not is_full)
        if _ran_out(line[1], after, width, size) and not could_end and not own_start:
            stretch = line[1].rpartition(" ")[2] + after.partition(" ")[0]  # it breaks only one longer than a line
            is_gap = not is_full or size(stretch) <= width or bool(_TWO_WORDS.match(line[1][-1] + after[0]))
            had_space = at_spaces and is_gap and line[1][-1] != "-"
            points[line.start(2)] = ord(" ")
            removed += range(line.start(2) + had_space, line.end(2))
    return (text_of(np.delete(points, removed)), np.array(removed, np.intp)) if removed else None


def _ran_out(line: str, after: str, width: int, size: Callable[[str], int]) -> bool:
    piece = _FIRST_PIECE.match(after)
    return size(line + (piece[0] if piece else "")) >= width - 2


def _columns(line: str) -> int:
    return len(line) + len(_WIDE.findall(line))
