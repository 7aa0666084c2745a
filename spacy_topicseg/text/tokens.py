"""Tokens as arrays, with no Python loop over the text.

A token is a run of letters and digits, one Chinese character, or one other visible character.
It is known by a hash of its folded form. Stored models depend on all this, so each names its edition. The second
takes a run of katakana or Hangul as a word of its own, folds Traditional characters, and fits stems to the script.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..document import Range
from .chinese import to_simplified

# Kinds of character. A token has the kind of its first one.
SPACE, HAN, SYMBOL, STOP, WIDE_STOP, CLOSER, LOWER, UPPER, DIGIT, MARK, SYLLABLE = range(11)
KINDS = 10  # of the first edition
LATEST = 2

BASE = 0x9E3779B97F4A7C15
_SLICE = 1 << 16  # characters at a time, to stay in the processor's cache
_LONG_TEXT = 1 << 20  # characters; hashes are two thirds of a token's size, so such a text keeps none


class _Spelling(NamedTuple):
    """What hashes are made from, when they are needed."""

    text: str
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    edition: int


@dataclass(frozen=True)
class Tokens:
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    kinds: NDArray[np.uint8]
    keys: NDArray[np.uint64] | _Spelling  # a row of hashes, and one of stems

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, part: slice) -> "Tokens":
        keys = self.keys
        if isinstance(keys, _Spelling):
            keys = keys._replace(starts=keys.starts[part], ends=keys.ends[part])
        else:
            keys = keys[:, part]
        return Tokens(self.starts[part], self.ends[part], self.kinds[part], keys)

    @classmethod
    def join(cls, parts: Sequence["Tokens"]) -> "Tokens":
        """End to end, with their hashes made. Offsets stay those in each one's own text."""
        columns = [(each.starts, each.ends, each.kinds, each._made()) for each in parts]
        if len(parts) == 1:
            return cls(*columns[0])
        return cls(*(np.concatenate(column, axis=-1) for column in zip(*columns, strict=True)))

    @property
    def hashes(self) -> NDArray[np.uint64]:
        return self._made()[0]

    @property
    def stems(self) -> NDArray[np.uint64]:
        """Hashes of the first few characters."""
        return self._made()[1]

    def _made(self) -> NDArray[np.uint64]:
        return hash_spans(*self.keys) if isinstance(self.keys, _Spelling) else self.keys

    def hashes_at(self, indexes: NDArray[np.intp]) -> NDArray[np.uint64]:
        if not isinstance(self.keys, _Spelling):
            return self.keys[0].take(indexes)
        text, starts, ends, edition = self.keys
        spans = zip(starts[indexes].tolist(), ends[indexes].tolist(), strict=True)
        return hash_words([text[start:end] for start, end in spans], edition)

    def han_pairs(self, apart: Any = ()) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
        """Where a Chinese character is followed by another, and the hash of the two as one word.

        No pair ends at one of the indexes `apart`, where another text begins.
        """
        han, hashes = self.kinds == HAN, self.hashes
        second = han.copy()
        second[np.asarray(apart, np.intp)] = False
        first = (han[:-1] & second[1:]).nonzero()[0]
        return first, hashes.take(first) + hashes[1:].take(first) * np.uint64(BASE)

    def word_stems(self, apart: Any = ()) -> NDArray[np.uint64]:
        """A copy of the stems, in which a Chinese character stands for itself and the next."""
        stems, (first, pairs) = self.stems.copy(), self.han_pairs(apart)
        stems[first] = pairs
        return stems


def count_kinds(edition: int) -> int:
    return KINDS + (edition > 1)


def tokenize(text: str, hidden: Sequence[Range] = (), edition: int = 1) -> Tokens:
    """Split `text`, reading the `hidden` ranges as white space."""
    starts, ends, kinds = find_tokens(text, hidden, edition)
    spelling = _Spelling(text, starts, ends, edition)
    return Tokens(starts, ends, kinds, spelling if len(text) > _LONG_TEXT else hash_spans(*spelling))


def find_tokens(text: str, hidden: Sequence[Range], edition: int) -> tuple[NDArray[Any], ...]:
    """Their starts, ends and kinds."""
    kinds = np.zeros(len(text) + 2, np.uint8)  # between two spaces
    inner = kinds[1:-1]
    for at in range(0, len(text), _SLICE):
        inner[at : at + _SLICE] = _character_tables(edition)[0].take(code_points(text[at : at + _SLICE]))
    for start, end in hidden:
        inner[start:end] = SPACE
    parts = [_edges(kinds[at : at + _SLICE + 2], at) for at in range(0, len(text) or 1, _SLICE)]
    return parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))


def _edges(kinds: NDArray[np.uint8], offset: int) -> tuple[NDArray[Any], ...]:
    """The starts, the ends and the first kinds in a slice, whose two outer characters are context only."""
    in_word = kinds >= LOWER
    apart = ~(in_word[1:] & in_word[:-1])
    if (syllables := kinds == SYLLABLE).any():
        apart |= (syllables[1:] != syllables[:-1]) & (kinds[1:] != MARK)
    visible = kinds[1:-1] != SPACE
    starts, lasts = (visible & apart[:-1]).nonzero()[0], (visible & apart[1:]).nonzero()[0]
    return starts.astype(np.int32) + offset, lasts.astype(np.int32) + (offset + 1), kinds[1:].take(starts)


def hash_words(words: Sequence[str], edition: int = 1) -> NDArray[np.uint64]:
    """The hash that each string has as a token."""
    lengths = np.fromiter(map(len, words), np.int32, len(words))
    ends = np.cumsum(lengths, dtype=np.int32)
    return hash_spans("".join(words), ends - lengths, ends, edition)[0]


def fold(word: str, edition: int = 1) -> str:
    """The form that is hashed: lower case, with wide and curly characters made plain."""
    return text_of(fold_points(code_points(word), edition))


def fold_points(points: NDArray[np.uint32], edition: int) -> NDArray[np.uint32]:
    return _character_tables(edition)[1].take(points)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def text_of(points: NDArray[np.uint32]) -> str:
    return points.tobytes().decode("utf-32-le", "surrogatepass")


def hash_spans(text: str, starts: NDArray[np.int32], ends: NDArray[np.int32], edition: int) -> NDArray[np.uint64]:
    """A row of polynomial hashes of the sorted spans, and one of their stems, as differences of one running sum."""
    (powers, inverse_powers), (_, folded, stem_lengths) = _powers(), _character_tables(edition)
    keys = np.empty((2, len(starts)), np.uint64)
    done = 0
    while done < len(starts):
        offset = starts[done]
        part = slice(done, int(starts.searchsorted(offset + np.int32(_SLICE))))
        first = (starts[part] - offset).astype(np.intp)
        last = np.minimum(ends[part] - offset, first + 64)
        points = code_points(text[offset : offset + last[-1]])
        sums = np.zeros(len(points) + 1, np.uint64)
        np.cumsum(folded.take(points) * powers[: len(points)], out=sums[1:])
        keys[0, part] = sums.take(last)
        keys[1, part] = sums.take(np.minimum(last, first + stem_lengths.take(points.take(first), mode="clip")))
        keys[:, part] -= sums.take(first)
        keys[:, part] *= inverse_powers.take(first)
        done = part.stop
    return keys


@cache
def _powers() -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    factors = np.array([[BASE], [pow(BASE, -1, 1 << 64)]], np.uint64).repeat(_SLICE + 64, axis=1)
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
