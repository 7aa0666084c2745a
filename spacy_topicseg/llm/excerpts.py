"""The text that a language model is shown, and its size in that model's tokens."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..core.characters import encodable
from ..core.document import Document, Range, without_markup
from ..text.units import Units
from .prompts import OMISSION

_ASCII_A_TOKEN, _OTHER_BYTES_A_TOKEN = 3.5, 2
_DIGIT = re.compile("[0-9]")
_LONGEST_UNIT = 200  # tokens; only the start of a longer table or code block is shown
_OPENING_SHARE = 0.4  # of a shortened topic; the rest is drawn from all over it
_OVERLAP_SHARE = 0.25  # of a window


def estimate_tokens(text: str) -> int:
    """Estimate a text's tokens without the model's tokenizer. The result is on the high side for today's models."""
    plain = len(text.encode("ascii", "ignore"))
    other = len(text.encode()) - plain
    return int(plain / _ASCII_A_TOKEN + other / _OTHER_BYTES_A_TOKEN) + len(_DIGIT.findall(text)) + 1


def unit_texts(units: Units) -> list[str]:
    """Return the text of each unit on one line, with any heading in front of it."""
    document, texts = units.document, []
    edges = pairwise([*units.starts.tolist(), len(document.text)])
    for (start, end), body, level in zip(edges, units.text_starts.tolist(), units.heading_levels.tolist(), strict=True):
        parts = [f"Heading: {_line(document, (start, body))} |", _line(document, (body, end))] if level else []
        texts.append(_shortened(" ".join(parts) or _line(document, (start, end)), _LONGEST_UNIT))
    return texts


def _line(document: Document, span: Range) -> str:
    """Return a range of the text on one line. Markup is left out, except in a transcript, where it names speakers."""
    return encodable(
        " ".join(document.text[slice(*span)].split()) if document.times else without_markup(document, span)
    )


def _shortened(text: str, size: int) -> str:
    while (found := estimate_tokens(text)) > size:
        text = text[: len(text) * size // found - len(OMISSION) - 1] + OMISSION
    return text


def topic_excerpt(texts: Sequence[str], size: int) -> str:
    """Join the texts of a topic's units. If they exceed `size` tokens, keep the opening and evenly spaced others."""
    totals = np.cumsum([estimate_tokens(f"{text} {OMISSION} ") for text in texts])
    if totals[-1] <= size:
        return " ".join(texts)
    opening = max(int(totals.searchsorted(_OPENING_SHARE * size)), 1)
    step = int(totals[-1] / ((1 - _OPENING_SHARE) * size)) + 1
    return _shortened(f" {OMISSION} ".join([" ".join(texts[:opening]), *texts[opening + step // 2 :: step]]), size)


def windows(sizes: NDArray[np.intp], room: int) -> Iterator[tuple[range, range]]:
    """Cover lines of these sizes, (lines,), with overlapping windows of at most `room`.

    Yield each window, and the lines in it that it decides on. Those tile the lines, and keep clear of the window's
    edges, where a model could not tell a new topic from one that goes on.
    """
    totals = np.concatenate([[0], sizes.cumsum()])
    first = decided = 0
    while totals[-1] - totals[first] > room:
        stop = int(totals.searchsorted(totals[first] + room, "right")) - 1
        following = max(int(totals.searchsorted(totals[stop] - _OVERLAP_SHARE * room)), first + 1)
        following = min(following, stop - 1)
        middle = max((following + stop + 1) // 2, decided)
        yield range(first, stop), range(decided, middle)
        first, decided = following, middle
    yield range(first, len(sizes)), range(decided, len(sizes))
