"""Chinese and Japanese are wrapped anywhere, also inside a number or a Latin word. This undoes that."""

import re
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
_NARROWEST, _WIDEST = 15, 200


def unwrap(text: str) -> tuple[str, NDArray[np.intp]] | None:
    """The text as it was before wrapping, and the offsets of the characters taken out. None if it is not wrapped."""
    lines = list(_LINE.finditer(text)) if "。" in text and _INNER_STOP.search(text) else []
    followed = [(line, after[1]) for line, after in pairwise(lines) if line[1].strip() and after[1].strip()]
    if not followed or 2 * sum(ends_in(line[1].rstrip(), tuple("。！？：")) for line, _ in followed) > len(followed):
        return None
    # The width counts either characters or columns, and is the one that more lines reach.
    fits = []
    for size in len, _columns:
        sizes = np.array([size(line[1]) for line, _ in followed])
        width = int(np.quantile(sizes, 0.95, method="higher"))
        fits.append((np.mean(sizes >= width - (size is _columns)) * (_NARROWEST <= width <= _WIDEST), width, size))
    share, width, size = max(fits, key=lambda fit: fit[0])
    has_blank_lines = any(not line[1].strip() for line in lines[1:-2])
    points, removed = code_points(text).copy(), list[int]()
    for line, after in followed if share > 0.2 else ():
        is_full = size(line[1]) + size(after[0]) > width
        piece = _FIRST_PIECE.match(after)
        ran_out = is_full or size(line[1]) + size(piece[0] if piece else "") >= width - 2
        could_end = not (is_full or has_blank_lines) and ends_in(line[1], tuple("。！？："))
        if ran_out and not could_end and not (_OWN_START.match(after) and (after[0].isspace() or not is_full)):
            # A wrapper that looks for spaces leaves short lines, and breaks only a stretch longer than a line.
            stretch = line[1].rpartition(" ")[2] + after.partition(" ")[0]
            had_space = share < 0.9 and line[1][-1] != "-" and (not is_full or size(stretch) <= width)
            points[line.start(2)] = ord(" ")
            removed += range(line.start(2) + had_space, line.end(2))
    return (text_of(np.delete(points, removed)), np.array(removed, np.intp)) if removed else None


def _columns(line: str) -> int:
    return len(line) + len(_WIDE.findall(line))
