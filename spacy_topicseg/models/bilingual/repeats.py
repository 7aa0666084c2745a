"""Where each word was last seen and is next seen. Unlike the table, this knows names and rare terms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text.tokens import Tokens

_DISTANCE_EDGES = np.array([1, 2, 3, 5, 9, 17, 33])
_BUCKET_OF_DISTANCE = _DISTANCE_EDGES.searchsorted(np.arange(34), "right")
NEVER = len(_DISTANCE_EDGES) + 1
DISTANCES = NEVER + 1
FREQUENCIES = 4


class Repeats(NamedTuple):
    """One value a token."""

    back: NDArray[np.intp]  # bucket of the distance, in units, to the same stem before
    ahead: NDArray[np.intp]
    frequency: NDArray[np.intp]  # 0 for a stem seen once, up to 3 for one that runs through the text
    chain: NDArray[np.intp]  # the same number for all tokens of one repeated stem


def find_repeats(tokens: Tokens, unit_of_token: NDArray[np.intp], n_units: int) -> Repeats:
    stems = tokens.word_stems()
    # Sorting the stems with each token's index in their low bits is much faster than a stable argsort.
    bits = np.uint64(len(stems).bit_length())
    keys = np.sort((stems << bits) | np.arange(len(stems), dtype=np.uint64))
    order = (keys & ((np.uint64(1) << bits) - np.uint64(1))).astype(np.intp)
    keys >>= bits
    is_new = np.ones(len(stems), bool)
    is_new[1:] = keys[1:] != keys[:-1]
    units = unit_of_token[order]
    steps = np.where(is_new[1:], NEVER, _BUCKET_OF_DISTANCE.take(units[1:] - units[:-1], mode="clip"))
    group = is_new.cumsum() - 1
    counts = np.bincount(group)
    repeated = counts > 1
    frequency = repeated.astype(np.intp) + (counts > 2 + n_units / 25) + (counts > 3 + n_units / 6)

    repeats = Repeats(*np.full((4, len(stems)), NEVER, np.intp))
    repeats.back[order[1:]] = steps
    repeats.ahead[order[:-1]] = steps
    repeats.frequency[order] = frequency[group]
    repeats.chain[order] = repeated.cumsum()[group]
    return repeats
