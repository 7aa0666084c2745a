"""Tokens as arrays, with no Python loop over the text.

A token is a run of letters and digits, one Chinese character, or one other visible character.
It is known by a hash of its folded form. Stored models depend on all this, so each names its edition. The second
takes a run of katakana or Hangul as a word of its own, folds Traditional characters, and fits stems to the script.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..document import Range
from .chinese import to_simplified

# Kinds of character. A token has the kind of its first one.
SPACE, HAN, SYMBOL, STOP, WIDE_STOP, CLOSER, LOWER, UPPER, DIGIT, MARK, SYLLABLE = range(11)
KINDS = 10  # of the first edition
LATEST = 2

_BASE = 0x9E3779B97F4A7C15
_SLICE = 1 << 16  # characters hashed at a time, to stay in the processor's cache


@dataclass(frozen=True)
class Tokens:
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    kinds: NDArray[np.uint8]
    hashes: NDArray[np.uint64]
    stems: NDArray[np.uint64]  # hashes of the first few characters

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, part: slice) -> "Tokens":
        return Tokens(self.starts[part], self.ends[part], self.kinds[part], self.hashes[part], self.stems[part])

    def han_pairs(self) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
        """Where a Chinese character is followed by another, and the hash of the two as one word."""
        han = self.kinds == HAN
        first = np.flatnonzero(han[:-1] & han[1:])
        return first, self.hashes[first] + self.hashes[first + 1] * np.uint64(_BASE)

    def word_stems(self) -> NDArray[np.uint64]:
        """A copy of the stems, in which a Chinese character stands for itself and the next."""
        stems, (first, pairs) = self.stems.copy(), self.han_pairs()
        stems[first] = pairs
        return stems


def count_kinds(edition: int) -> int:
    return KINDS + (edition > 1)


def tokenize(text: str, hidden: Sequence[Range] = (), edition: int = 1) -> Tokens:
    """Split `text`, reading the `hidden` ranges as white space."""
    points = code_points(text)
    kinds = _character_tables(edition)[0].take(points)
    for start, end in hidden:
        kinds[start:end] = SPACE
    in_word = kinds >= LOWER
    joined = in_word[1:] & in_word[:-1]
    if (syllables := kinds == SYLLABLE).any():
        joined &= (syllables[1:] == syllables[:-1]) | (kinds[1:] == MARK)
    first = kinds != SPACE
    last = first.copy()
    first[1:] &= ~joined
    last[:-1] &= ~joined
    starts = np.flatnonzero(first).astype(np.int32)
    ends = np.flatnonzero(last).astype(np.int32) + 1
    return Tokens(starts, ends, kinds.take(starts), *_hash(points, starts, ends, edition))


def hash_words(words: Sequence[str]) -> NDArray[np.uint64]:
    """The hash that each string has as a token. For the second edition, `fold` it first."""
    lengths = np.fromiter(map(len, words), np.int32, len(words))
    ends = np.cumsum(lengths, dtype=np.int32)
    return _hash(code_points("".join(words)), ends - lengths, ends, 1)[0]


def fold(word: str, edition: int = 1) -> str:
    """The form that is hashed: lower case, with wide and curly characters made plain."""
    return text_of(_character_tables(edition)[1].take(code_points(word)))


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def text_of(points: NDArray[np.uint32]) -> str:
    return points.tobytes().decode("utf-32-le", "surrogatepass")


def _hash(
    points: NDArray[np.uint32], starts: NDArray[np.int32], ends: NDArray[np.int32], edition: int
) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """Polynomial hashes of tokens and their stems, as differences of one running sum."""
    powers, inverse_powers = _powers()
    hashes, stems = np.empty((2, len(starts)), np.uint64)
    done = 0
    while done < len(starts):
        offset = starts[done]
        part = slice(done, int(starts.searchsorted(offset + np.int32(_SLICE))))
        first = starts[part] - offset
        last = np.minimum(ends[part] - offset, first + 64)
        folded = _character_tables(edition)[1].take(points[offset : offset + last[-1]])
        sums = np.zeros(len(folded) + 1, np.uint64)
        np.cumsum(folded * powers[: len(folded)], out=sums[1:])
        before, shift = sums.take(first), inverse_powers.take(first)
        stem_lengths = _character_tables(edition)[2].take(points.take(starts[part]), mode="clip")
        hashes[part] = (sums.take(last) - before) * shift
        stems[part] = (sums.take(np.minimum(last, first + stem_lengths)) - before) * shift
        done = part.stop
    return hashes, stems


@cache
def _powers() -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    factors = np.array([[_BASE], [pow(_BASE, -1, 1 << 64)]], np.uint64).repeat(_SLICE + 64, axis=1)
    factors[:, 0] = 1
    powers = np.cumprod(factors, axis=1)
    return powers[0], powers[1]


@cache
def _character_tables(edition: int) -> tuple[NDArray[np.uint8], NDArray[np.uint32], NDArray[np.uint8]]:
    """For every code point: its kind, its folded form, and the length of a stem that starts with it."""
    kinds = np.full(0x110000, SYMBOL, np.uint8)
    folded = np.arange(0x110000, dtype="<u4")
    by_category = {"Ll": LOWER, "Lm": LOWER, "Lo": LOWER, "Lu": UPPER, "Lt": UPPER, "Nd": DIGIT}
    by_category |= {"Mn": MARK, "Mc": MARK, "Me": MARK, "Pe": CLOSER, "Pf": CLOSER}
    for point in (*range(0x3400), *range(0xA000, 0xAC00), *range(0xFB00, 0x10000), *range(0x11000, 0x12000)):
        character = chr(point)
        kinds[point] = kind = SPACE if character.isspace() else by_category.get(unicodedata.category(character), SYMBOL)
        if kind == UPPER:
            folded[point] = ord(character.lower()[0])
    kinds[0xAC00:0xD7A4] = LOWER  # Hangul
    for start, end in (0x3041, 0x3097), (0x30A1, 0x30FB), (0x3400, 0xA000), (0xF900, 0xFB00), (0x20000, 0x32400):
        kinds[start:end] = HAN  # with kana, which has no spaces either
    for start, end in (0x200C, 0x200E), (0x1F3FB, 0x1F400), (0xE0020, 0xE01F0):
        kinds[start:end] = MARK  # joiners, skin tones, tags and variation selectors
    for characters, kind in (".!?…।؟", STOP), ("。！？", WIDE_STOP), ("\"'", CLOSER), ("\ufeff", SPACE):
        kinds[code_points(characters)] = kind
    folded[0xFF01:0xFF5F] = folded[0x21:0x7F]
    folded[code_points("‘’“”「」–—")] = code_points('\'\'""""--')
    stem_lengths = np.full(0x10000, 6, np.uint8)
    if edition > 1:
        kinds[0xAC00:0xD7A4] = kinds[0x30A1:0x30FB] = kinds[0x30FC] = SYLLABLE
        kinds[0x3005] = HAN  # the sign that repeats a character
        kinds[[0xAD, 0x200B, 0x2060]] = MARK, SPACE, SPACE  # a soft hyphen, and two spaces without width
        folded[code_points("Ёё«»„『』")] = code_points('ее"""""')
        folded[list(to_simplified())] = list(to_simplified().values())
        stem_lengths[0x400:0x500], stem_lengths[0xAC00:0xD7A4] = 5, 2
    return kinds, folded, stem_lengths


def stem(word: str) -> str:
    """Of a folded word, in the latest edition."""
    return word[: _character_tables(LATEST)[2].take(ord(word[0]), mode="clip")]
