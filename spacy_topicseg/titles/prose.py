"""The tagged words of a range of a document."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.characters import UNSPACED
from ..core.document import Range
from ..text.alphabet import LOWER
from .cleaning import CleanText
from .tagging import NAME, OTHER, tag_words
from .words import Words, find_words

_SPACE_AT_UNSPACED = re.compile(f" (?=[{UNSPACED}])(?<=[{UNSPACED}] )")
_SHOUTED = re.compile("[A-ZА-Я]{7}")  # too long for an acronym
_WHOLE_WORDS = re.compile(r"[^\s。，！？；]{1,24}(?![^\s。，！？；])(?: [^\s。，！？；]{1,24}(?!\S)){0,5}")
_LEFT_OVER = re.compile(r",? [:：,.](?= |$)")  # the signs around a name that is gone
_UNSPACED_WORDS = 8
_OPENING = 1000  # characters in which the first words of a range are sought


class Prose(NamedTuple):
    """The tagged words of a range of a document. Character offsets count from the start of that range."""

    text: str
    lang: str
    words: Words
    tags: NDArray[np.uint8]  # (words,): the part of speech, or `OTHER` for a word that no title may use
    opens: NDArray[np.bool_]  # (words,): whether a word is the first of a block
    barred: NDArray[np.bool_]  # (words,): whether it is a person's name, part of an address or of code, or cut off

    def spell(self, start: int, end: int) -> str:
        """Return a range of characters, with its white space tidied, and in lower case if it was all capitals."""
        text = " ".join(self.text[start:end].split())
        text = text.lower() if _SHOUTED.search(text) else text
        return text if text.isascii() else _SPACE_AT_UNSPACED.sub("", text)


def find_prose(clean: CleanText, span: Range) -> Prose:
    """Find and tag the words of a range. The names of those who speak or write get the tag `OTHER`."""
    (first, end), text = span, clean.text[slice(*span)]
    words = find_words(text, clean.lang)
    tags, barred = tag_words(words, clean.lang), words.barred.copy()
    if len(clean.names):  # "white" stays a word where Ann White speaks
        barred |= _among(words.forms, clean.names) & ((words.kinds != LOWER) | (tags == NAME))
    if len(clean.handles):
        barred |= _among(words.forms, clean.handles)
    barred[:1] |= _splits_word(clean.text, first)
    barred[-1:] |= _splits_word(clean.text, end)
    tags[barred] = OTHER
    opens = np.zeros(len(words.starts) + 1, bool)
    block_starts = clean.block_starts[slice(*clean.block_starts.searchsorted(span))] - first
    opens[words.starts.searchsorted(block_starts.astype(np.int32))] = True
    return Prose(text, clean.lang, words, tags, opens[:-1], barred)


def opening_words(clean: CleanText, span: Range) -> str:
    """Return the first few whole words of a range that name nobody, as the title of one that has no noun phrase."""
    prose = find_prose(clean, (span[0], min(span[1], span[0] + _OPENING)))
    characters, words = list(prose.text), prose.words
    for start, end in zip(words.starts[prose.barred], words.ends[prose.barred], strict=True):
        characters[start:end] = " " * (end - start)
    text = " ".join("".join(characters).replace("_", " ").replace("\ufeff", " ").split()).lstrip(":：,.] ")
    text = _LEFT_OVER.sub("", text)
    if clean.lang in ("zh", "ja") and len(ends := find_words(text, clean.lang).ends):
        text = text[: ends[:_UNSPACED_WORDS][-1]]
    found = _WHOLE_WORDS.match(text)
    return found[0] if found else ""


def _among(forms: NDArray[np.uint64], hashes: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Do what `np.isin` does, without sorting the many `forms`."""
    ordered = np.sort(hashes)
    return ordered.take(ordered.searchsorted(forms), mode="clip") == forms


def _splits_word(text: str, offset: int) -> bool:
    """Tell whether an offset lies inside a word of a script with capitals."""
    return text[offset - 1 : offset].isalpha() and text[offset : offset + 1].islower()
