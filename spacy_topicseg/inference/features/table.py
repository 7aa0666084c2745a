"""The frozen table of word vectors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...core.languages import LANGUAGES
from ...core.weights import Arrays, bundled_file, pack, unpack
from ...text.index import UNKNOWN, HashIndex
from ...text.tokens import Tokens, hash_words, tokenize
from .bags import Bags

BUNDLED_WIDTH = 128
_PACKED = {"edition": 2}  # the stored settings of such a table
_LARGEST_BYTE, _LARGEST_HALF_BYTE = 127, 7
_SMOOTHING = 3e-4  # a word with this share of running text counts half


class WordTable:
    """Words, Chinese characters and two-character words, commonest first after the `UNKNOWN` row.

    A vector is stored as whole numbers and a scale. The bundled table is `packed`: it has two numbers in each byte, and
    rows for stems too. A table of a user's own vectors has one number in each byte, and only words. `languages`
    are those in which the default network has been measured with this table.
    """

    def __init__(self, source: bytes | Path) -> None:
        arrays, self._settings = unpack(source)
        self._arrays, self.packed = arrays, _PACKED.items() <= self._settings.items()
        self.languages: tuple[str, ...] = tuple(self._settings.get("languages", LANGUAGES))
        self.codes: NDArray[np.int8] = arrays["codes"]  # (rows, bytes)
        self.scales: NDArray[np.float32] = arrays["scales"]
        self.shares: NDArray[np.float32] = arrays["shares"]  # of its language's running text
        self.weights = (_SMOOTHING / (_SMOOTHING + self.shares)).astype(np.float32)  # smooth inverse frequency
        self.find = HashIndex(arrays["hashes"]).find

    @classmethod
    def build(cls, words: Sequence[str], vectors: NDArray[Any], shares: NDArray[Any], packed: bool = False) -> Self:
        """Make a table from folded words, their vectors (words, width), and their shares of running text (words,)."""
        largest = _LARGEST_HALF_BYTE + 0.5 if packed else _LARGEST_BYTE
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / largest
        codes = np.pad(np.rint(vectors / scales[:, None]), ((1, 0), (0, 0))).astype(np.int8)
        if packed:
            high, low = np.split(codes.clip(-_LARGEST_HALF_BYTE, _LARGEST_HALF_BYTE), 2, axis=1)
            codes = high << 4 | low & 0b1111
        arrays: Arrays = {
            "codes": codes,
            "scales": np.pad(scales, (1, 0)).astype(np.float32),
            "shares": np.pad(shares, (1, 0)).astype(np.float32),
            "hashes": np.pad(hash_words(words), (1, 0)),
            "words": np.frombuffer("\n".join(["", *words]).encode(), np.uint8),
        }
        return cls(pack(arrays, _PACKED if packed else {}))

    def __len__(self) -> int:
        return len(self.codes)

    def __reduce__(self) -> tuple[Any, ...]:
        return WordTable, (self.data,)

    @property
    def data(self) -> bytes:
        """The table as it is stored. To keep those bytes would double its memory."""
        return pack(self._arrays, self._settings)

    @property
    def width(self) -> int:
        return int(self.codes.shape[1]) * (2 if self.packed else 1)

    @property
    def words(self) -> list[str]:
        return self._arrays["words"].tobytes().decode().split("\n")

    def vectors(self, rows: Any = slice(None)) -> NDArray[np.float32]:
        """Return the vectors of these rows, (..., width)."""
        codes = self.codes[rows]
        if self.packed:
            codes = np.concatenate([codes >> 4, codes * np.int8(16) >> 4], axis=-1)
        return codes * self.scales[rows][..., None]

    def weighted(self, rows: NDArray[Any]) -> NDArray[np.float32]:
        """Return the vectors times their weights, so that common words count for less."""
        return self.vectors(rows) * self.weights.take(rows)[:, None]

    def sums(self, rows: NDArray[Any], edges: NDArray[Any]) -> NDArray[np.float32]:
        """Return the sum of the weighted vectors of `rows[edges[i] : edges[i + 1]]`, for each i."""
        used = distinct(rows)
        return Bags(used.searchsorted(rows), np.diff(edges)).sum(np.pad(self.weighted(used), ((0, 1), (0, 0))))

    def line_vectors(self, lines: Sequence[str]) -> NDArray[np.float32]:
        """Return the weighted sum of each line's words, (lines, width)."""
        tokens = tokenize("\n".join(lines))
        edges = tokens.starts.searchsorted(np.cumsum([0, *(len(line) + 1 for line in lines)]))
        return self.sums(self.rows(tokens), edges)

    def rows(self, tokens: Tokens, apart: Any = ()) -> NDArray[np.int32]:
        """Return each token's row. A Chinese character that opens a known two-character word stands for that word.

        `apart` has the indexes of the tokens where another text begins.
        """
        rows = self.find(tokens.hashes)
        if self.packed and len(unknown := (rows == UNKNOWN).nonzero()[0]):
            rows[unknown] = self.find(tokens.stems.take(unknown))
        first, pairs = tokens.han_pairs(apart)
        if len(first):
            words = self.find(pairs)
            rows[first] = np.where(words != UNKNOWN, words, rows[first])
        return rows


def distinct(rows: NDArray[Any]) -> NDArray[np.int32]:
    """Return `UNKNOWN` and the other rows that occur, sorted. It is faster than `np.unique`."""
    ordered = np.concatenate([np.array([-1, UNKNOWN], np.int32), rows])
    ordered.sort()
    return ordered[1:].compress(ordered[1:] != ordered[:-1])


@cache
def bundled_table() -> WordTable:
    return WordTable(bundled_file("multilingual_vectors"))


@cache
def placeholder_table() -> WordTable:
    """Return a table for a model without weights. Thinc loads an attribute by the type of its present value."""
    return WordTable.build(["a"], np.ones((1, 1)), np.ones(1))
