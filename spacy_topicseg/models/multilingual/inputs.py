"""What the network reads: the bilingual model's inputs, more facts of each unit, and the vectors of the words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...text.units import Units
from ..bilingual import inputs as bilingual
from ..table import UNKNOWN, WordTable, distinct

_REACHES = 5
_REACH = np.array([0, 1, 1, 2, 2, 2, 3, 3, 4])  # of each distance: the same unit, up to 2, up to 16, further, never
_CELL = (_REACH[:, None] * _REACHES + _REACH).ravel()
_NEIGHBOURS = 6  # on each side
FACTS = bilingual.FACTS + _REACHES**2 + 2 * _NEIGHBOURS


def batch_inputs(batch: Sequence[Units], table: WordTable) -> tuple[Any, ...]:
    """The arguments of `SharedCnnBlstm.forward`."""
    inputs = [bilingual.unit_inputs(units, table) for units in batch]
    rows, roles, lengths, meanings, facts, repeats = map(np.concatenate, zip(*inputs, strict=True))
    likeness = np.concatenate([_likeness(each.meanings) for each in inputs])
    dense = np.hstack([meanings, facts, _novelty(repeats, table.weights.take(rows), lengths), likeness])
    used, places = distinct(np.append(rows, UNKNOWN))
    return used, table.vectors(used), places[:-1], roles, lengths, dense, list(map(len, batch))


def _novelty(repeats: NDArray[np.intp], weights: NDArray[np.float32], lengths: NDArray[np.intp]) -> NDArray[np.float32]:
    """A unit's words by both distances at once. A topic opens with words that are new and soon come again."""
    count, cells = len(lengths), _REACHES**2
    places = np.repeat(np.arange(count) * cells, lengths) + _CELL.take(repeats)
    tally = np.bincount(places, weights, count * cells).reshape(count, cells).astype(np.float32)
    return 4 * tally / (tally.sum(axis=1, keepdims=True) + 1)


def _likeness(meanings: NDArray[np.float32]) -> NDArray[np.float32]:
    """The cosine of each unit with each one near it, without what the whole text shares."""
    own = meanings - meanings.mean(axis=0)
    own /= np.sqrt((own * own).sum(axis=1, keepdims=True) + 1e-6)
    found = np.zeros((len(own), 2, _NEIGHBOURS), np.float32)
    for step in range(1, _NEIGHBOURS + 1):
        found[step:, 0, step - 1] = found[:-step, 1, step - 1] = np.einsum("uw,uw->u", own[step:], own[:-step])
    return 3 * found.reshape(len(own), -1)
