"""The frozen table of word vectors."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ..text.tokens import Tokens, hash_words, tokenize
from .weights import Arrays, pack, read_bundled, unpack

UNKNOWN = 0  # the row of every word that the table lacks
BUNDLED_WIDTH = 128
_SLOT_BITS = 19
_SMOOTHING = 3e-4  # a word with this share of running text counts half


class WordTable:
    """Words, Chinese characters and two-character words, commonest first after the `UNKNOWN` row.

    A table for the second edition of tokens also has stems, and holds two columns in a byte.
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        arrays, settings = unpack(data)
        self.edition: int = settings.get("edition", 1)
        self.codes: NDArray[np.int8] = arrays["codes"]  # (rows, width); times `scales`, the vectors
        self.scales: NDArray[np.float32] = arrays["scales"]
        self.shares: NDArray[np.float32] = arrays["shares"]  # of its language's running text
        self.weights = (_SMOOTHING / (_SMOOTHING + self.shares)).astype(np.float32)
        self._words = arrays["words"]
        self._hashes: NDArray[np.uint64] = arrays["hashes"]
        # Rows are chained by slot, commonest first, so that nearly every word is found in one look.
        slots = _slots(self._hashes[1:])
        order = np.argsort(slots * len(self) + np.arange(1, len(self))).astype(np.int32)
        shares_slot = slots[order[1:]] == slots[order[:-1]]
        heads = order[np.append(True, ~shares_slot)]
        self._first, self._next = np.zeros(1 << _SLOT_BITS, np.int32), np.zeros(len(self), np.int32)
        self._first[slots[heads]] = heads + 1
        self._next[order[:-1][shares_slot] + 1] = order[1:][shares_slot] + 1

    @classmethod
    def build(cls, words: Sequence[str], vectors: NDArray[Any], shares: NDArray[Any], edition: int = 1) -> "WordTable":
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / (127 if edition == 1 else 7.5)
        codes = np.pad(np.rint(vectors / scales[:, None]), ((1, 0), (0, 0))).astype(np.int8)
        if edition > 1:
            high, low = np.split(codes.clip(-7, 7), 2, axis=1)
            codes = high << 4 | low & 15
        arrays: Arrays = {
            "codes": codes,
            "scales": np.pad(scales, (1, 0)).astype(np.float32),
            "shares": np.pad(shares, (1, 0)).astype(np.float32),
            "hashes": np.pad(hash_words(words), (1, 0)),
            "words": np.frombuffer("\n".join(["", *words]).encode(), np.uint8),
        }
        return cls(pack(arrays, {"edition": edition} if edition > 1 else {}))

    def __len__(self) -> int:
        return len(self.codes)

    def __reduce__(self) -> tuple[Any, ...]:
        return WordTable, (self.data,)

    @property
    def width(self) -> int:
        return int(self.codes.shape[1]) * (2 if self.edition > 1 else 1)

    @property
    def words(self) -> list[str]:
        return self._words.tobytes().decode().split("\n")

    def vectors(self, rows: Any = slice(None)) -> NDArray[np.float32]:
        codes = self.codes[rows]
        if self.edition > 1:
            codes = np.concatenate([codes >> 4, codes << 4 >> 4], axis=-1)
        return codes * self.scales[rows][..., None]

    def sums(self, rows: NDArray[Any], weights: NDArray[Any], edges: NDArray[Any]) -> NDArray[np.float32]:
        """The weighted sum of the vectors of `rows[edges[i] : edges[i + 1]]`, for each i."""
        used, places = distinct(rows)
        return torch.nn.functional.embedding_bag(
            torch.from_numpy(places),
            torch.from_numpy(self.vectors(used)),
            torch.from_numpy(edges[:-1].astype(places.dtype)),
            mode="sum",
            per_sample_weights=torch.from_numpy(weights),
        ).numpy()

    def line_vectors(self, lines: Sequence[str]) -> NDArray[np.float32]:
        """The weighted sum of each line's words."""
        tokens = tokenize("\n".join(lines), edition=self.edition)
        edges = tokens.starts.searchsorted(np.cumsum([0, *(len(line) + 1 for line in lines)]))
        rows = self.rows(tokens)
        return self.sums(rows, self.weights[rows], edges)

    def rows(self, tokens: Tokens) -> NDArray[np.int32]:
        """Each token's row. A Chinese character that opens a known two-character word stands for that word."""
        rows = self.find(tokens.hashes)
        if self.edition > 1:
            unknown = np.flatnonzero(rows == UNKNOWN)
            rows[unknown] = self.find(tokens.stems[unknown])
        first, pairs = tokens.han_pairs()
        if len(first):
            words = self.find(pairs)
            rows[first] = np.where(words != UNKNOWN, words, rows[first])
        return rows

    def find(self, hashes: NDArray[np.uint64]) -> NDArray[np.int32]:
        rows = self._first.take(_slots(hashes))
        wrong = np.flatnonzero((self._hashes.take(rows) != hashes) & (rows != UNKNOWN))
        while len(wrong):
            rows[wrong] = tried = self._next[rows[wrong]]
            wrong = wrong[(self._hashes[tried] != hashes[wrong]) & (tried != UNKNOWN)]
        return rows

    def frequencies(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Each word's share of running text, or 0 if it is unknown."""
        return self.shares[self.find(hash_words([word or " " for word in words]))]


def distinct(rows: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The sorted rows that occur, and the place of each given one among them. Faster than `np.unique`."""
    ordered = np.sort(rows)
    used = ordered[np.diff(ordered, prepend=-1) != 0].astype(np.int64)
    places = np.empty(used[-1] + 1 if len(used) else 0, np.int64)
    places[used] = np.arange(len(used))
    return used, places[rows]


def _slots(hashes: NDArray[np.uint64]) -> NDArray[np.int64]:
    return (hashes * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(64 - _SLOT_BITS)).view(np.int64)


def bundled_table(edition: int = 1) -> WordTable:
    return _read_table("vectors" if edition == 1 else "multilingual_vectors")


@cache
def _read_table(name: str) -> WordTable:
    return WordTable(read_bundled(name))


@cache
def placeholder_table() -> WordTable:
    """For a model that has no weights yet. Thinc loads an attribute by the type of the value that it replaces."""
    return WordTable.build(["a"], np.ones((1, 1)), np.ones(1))
