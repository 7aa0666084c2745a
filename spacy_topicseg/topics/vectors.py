"""A vector for a topic's text, to compare it with topics of any other document.

It has two parts. The meaning is a sum of the bundled word vectors. The words themselves follow as a hashed bag, since
names and rare terms tell best that two topics are the same. The cosine of two vectors is the weighted mean of their
parts' cosines. Nothing in it depends on a collection, or on the model that made the cuts.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..inference.features.table import BUNDLED_WIDTH, bundled_table
from ..text.alphabet import HAN, LOWER
from ..text.tokens import BASE, tokenize

WIDTH = 4096
_BAG_WIDTH = WIDTH - BUNDLED_WIDTH
_MEANING_SHARE = 0.2  # of a cosine
_COUNT_POWER = 1.25
_STOP_WORD, _RARE_WORD = 4e-3, 1e-5  # shares of running text at which a word counts for nothing, and in full
_DROPPED_BITS = np.uint64(32)


def text_vector(text: str) -> NDArray[np.float32]:
    """Return a vector, (WIDTH,), of length 1. A text without any content word gets zeros.

    A stem's weight is (1 + log count) ** 1.25 * log(0.004 / its share of running text), as in TF-IDF.
    """
    table, tokens = bundled_table(), tokenize(text)
    is_word = (tokens.kinds >= LOWER) | (tokens.kinds == HAN)
    stems, firsts, counts = np.unique(tokens.word_stems()[is_word], return_index=True, return_counts=True)
    rows = table.rows(tokens)[is_word][firsts]
    weights = (1 + np.log(counts)) ** _COUNT_POWER * np.log(
        _STOP_WORD / table.shares[rows].clip(_RARE_WORD, _STOP_WORD)
    )
    # Half of the stems get a minus sign, so that those which share a column tend to cancel.
    columns, is_negative = np.divmod((stems * np.uint64(BASE) >> _DROPPED_BITS).astype(np.intp), 2)
    bag = np.bincount(columns % _BAG_WIDTH, np.where(is_negative, -weights, weights), _BAG_WIDTH)
    meaning = (weights[:, None] * table.vectors(rows)).sum(axis=0)
    parts = _unit(meaning) * _MEANING_SHARE**0.5, _unit(bag) * (1 - _MEANING_SHARE) ** 0.5
    return _unit(np.concatenate(parts)).astype(np.float32)


def _unit(vector: NDArray[Any]) -> NDArray[np.float64]:
    return vector / (np.linalg.norm(vector) or 1)
