"""What the coherence networks read of pairs of pieces."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ...features.table import WordTable
from ...text.index import UNKNOWN
from ...text.tokens import HAN, LOWER, UPPER, Tokens, count_kinds, hash_words
from ...text.units import Units
from .echoes import echoes
from .pairs import Indices, Pairs

SPANS = (1, 2, 4, 8, 16)  # units, counted from the gap
HEAD, TAIL = 20, 4  # tokens of the unit next to the gap
_OVERLAP_BITS = 9


def content_words(pairs: Pairs, table: WordTable, length: int) -> NDArray[np.int64]:
    """The rows of the `length` words nearest the gap, (pairs, 2, length), padded with `UNKNOWN`.

    Stop words, digits, punctuation and words without a vector are left out.
    """
    tokens, token_starts, rows = _join(pairs.documents, table)
    kept = np.isin(tokens.kinds, (HAN, LOWER, UPPER)) & ~np.isin(rows, [UNKNOWN, *table.find(_stop_words())])
    opens_word = (tokens.kinds == HAN) & (rows != table.find(tokens.hashes))
    kept[1:] &= ~opens_word[:-1] | opens_word[1:]  # the second character of a word is no word of its own
    words = np.append(rows[kept], UNKNOWN).astype(np.int64)
    edges = np.flatnonzero(kept).searchsorted(token_starts[pairs.sides])
    edges[:, 0] = np.maximum(edges[:, 0], edges[:, 1] - length)
    at = edges[:, ::2, None] + np.arange(length)
    return words[np.where(at < edges[:, 1::2, None], at, -1)]


def context_inputs(pairs: Pairs, table: WordTable, edition: int) -> tuple[NDArray[Any], ...]:
    """The arguments of `ContextCoherence.forward`, or for the second edition those of `EchoCoherence.forward`."""
    tokens, token_starts, rows = _join(pairs.documents, table)
    weights, word_stems = table.weights.take(rows), tokens.word_stems()
    start, end, begin, stop = pairs.sides.T[:, :, None]
    lows = np.hstack([np.maximum(end - SPANS, start), begin.repeat(len(SPANS), axis=1)])
    highs = np.hstack([end.repeat(len(SPANS), axis=1), np.minimum(begin + SPANS, stop)])

    def span_sums(vectors: NDArray[Any]) -> torch.Tensor:
        sums = torch.nn.functional.pad(torch.from_numpy(vectors), (0, 0, 1, 0)).cumsum(0)
        high, low = (sums.index_select(0, torch.from_numpy(edges.ravel())) for edges in (highs, lows))
        return high.sub_(low).unflatten(0, lows.shape)

    meanings = span_sums(table.sums(rows, token_starts))
    stems = span_sums(_stem_counts(word_stems, weights, token_starts))
    products = torch.stack([meanings @ meanings.mT, stems @ stems.mT], dim=1)
    content = np.append(0, weights.cumsum(dtype=np.float64))[token_starts]
    sizes = (content[highs] - content[lows]).astype(np.float32)

    units = np.hstack([end - 1, begin])[:, :, None]
    first, last = token_starts[units], token_starts[units + 1]
    at = np.concatenate([first + np.arange(HEAD), last - TAIL + np.arange(TAIL)], axis=2)
    at[(at < first) | (at >= last)] = -1
    words, kinds = np.append(rows, UNKNOWN)[at], np.append(tokens.kinds, count_kinds(edition))[at]
    inputs = kinds.astype(np.int64), meanings.numpy(), products.numpy(), sizes
    if edition == 1:
        return words.astype(np.int64), *inputs
    used, places = np.unique(words.astype(np.int64), return_inverse=True)
    found = echoes(word_stems, weights, token_starts, pairs.sides)
    return used, table.vectors(used), places.reshape(words.shape), found, *inputs


def _stem_counts(stems: NDArray[np.uint64], weights: NDArray[np.float32], token_starts: Indices) -> NDArray[np.float32]:
    """Each unit's stems, hashed into columns. A random sign makes stems that share a column tend to cancel."""
    stems = stems ^ (stems >> np.uint64(29))
    mixed = ((stems * np.uint64(0xBF58476D1CE4E5B9)) >> np.uint64(63 - _OVERLAP_BITS)).astype(np.intp)
    count = len(token_starts) - 1
    cells = (np.repeat(np.arange(count), np.diff(token_starts)) << _OVERLAP_BITS) + (mixed >> 1)
    counts = np.zeros(count << _OVERLAP_BITS, np.float32)
    np.add.at(counts, cells, weights * (1 - 2 * (mixed & 1)).astype(np.float32))
    return counts.reshape(count, -1)


def _join(documents: Sequence[Units], table: WordTable) -> tuple[Tokens, Indices, NDArray[np.int32]]:
    """The documents end to end: their tokens, where each unit starts among those, and the tokens' rows."""
    tokens = Tokens.join([units.tokens for units in documents])
    lengths = np.concatenate([[0], *(np.diff(units.token_starts) for units in documents)])
    return tokens, lengths.cumsum(), np.concatenate([table.rows(units.tokens) for units in documents])


@cache
def _stop_words() -> NDArray[np.uint64]:
    from spacy.lang.en.stop_words import STOP_WORDS as ENGLISH
    from spacy.lang.zh.stop_words import STOP_WORDS as CHINESE

    return hash_words([*ENGLISH, *CHINESE, "s", "t"])  # the last two are left of "it's" and "don't"
