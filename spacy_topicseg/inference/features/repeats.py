"""Where each token's stem was last seen and is next seen, within its window."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text.tokens import BASE

_BUCKET_STARTS = np.array([1, 2, 3, 5, 9, 17, 33])  # distances in units; bucket 0 is the same unit
_BUCKET_OF_DISTANCE = _BUCKET_STARTS.searchsorted(np.arange(_BUCKET_STARTS[-1] + 1), "right").astype(np.uint8)
NEVER = len(_BUCKET_STARTS) + 1
DISTANCES = NEVER + 1
FREQUENCIES = 4  # a stem occurs once, a few times, often, or throughout
# Often is more than 2 times, and once more for every 25 units of the window.
_OFTEN, _OFTEN_UNITS = 2, 25
_THROUGHOUT, _THROUGHOUT_UNITS = 3, 6
_DROPPED_BITS = np.uint64(56)  # of a hash, which leaves a column and a sign


class Repeats(NamedTuple):
    """Each array is (tokens,)."""

    back: NDArray[np.uint8]  # the bucket of the distance to the last token of the same stem, or `NEVER`
    ahead: NDArray[np.uint8]  # the same, to the next
    frequency: NDArray[np.uint8]  # of its stem, below `FREQUENCIES`
    number: NDArray[np.int32]  # of its stem: a hash, or its place from 1 among those that the window repeats


def find_repeats(
    stems: NDArray[np.uint64], unit_of_token: NDArray[np.intp], edges: list[int], counts: list[int], by_hash: bool
) -> Repeats:
    """Find the repeats in windows of `counts` units, which lie between the token `edges`. It overwrites `stems`.

    If stems are numbered `by_hash`, a new word does not change the numbers of the others.
    """
    hashes = (stems * np.uint64(BASE) >> _DROPPED_BITS).astype(np.int32) if by_hash else None
    order, opens_group = _group_by_stem(stems, edges)
    back, ahead = _distances(order, opens_group, unit_of_token)

    group_starts = np.concatenate([opens_group.nonzero()[0], edges[-1:]])
    uses, first_groups = group_starts[1:] - group_starts[:-1], group_starts.searchsorted(edges)
    groups_in_window = first_groups[1:] - first_groups[:-1]

    group_of_token = np.empty(len(stems), np.intp)
    group_of_token[order] = np.arange(len(uses)).repeat(uses)
    frequencies = _frequencies(uses, groups_in_window, counts)
    numbers = _places(uses, first_groups).take(group_of_token) if hashes is None else hashes
    return Repeats(back, ahead, frequencies.take(group_of_token), numbers)


def _places(uses: NDArray[np.intp], first_groups: NDArray[np.intp]) -> NDArray[np.int32]:
    """Return each stem's place among the repeated stems of its window, whose first stem is one of `first_groups`."""
    repeated_before = np.concatenate([[0], uses > 1]).cumsum()
    return (repeated_before[1:] - repeated_before[first_groups[:-1]].repeat(np.diff(first_groups))).astype(np.int32)


def _group_by_stem(stems: NDArray[np.uint64], edges: list[int]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Order the tokens by window, stem and place. Return that order, and where in it a new stem starts."""
    order, opens_group = np.empty(len(stems), np.intp), np.ones(len(stems), bool)
    for start, stop in pairwise(edges):
        # To sort the stems with each token's index in their low bits is much faster than a stable argsort.
        bits, own = (stop - start).bit_length(), stems[start:stop]
        own <<= bits
        own |= np.arange(stop - start, dtype=np.uint64)
        own.sort()
        np.add(own.view(np.int64) & (1 << bits) - 1, start, out=order[start:stop])
        own >>= bits
    np.not_equal(stems[1:], stems[:-1], out=opens_group[1:])
    opens_group[[edge for edge in edges if edge < len(stems)]] = True
    return order, opens_group


def _distances(
    order: NDArray[np.intp], opens_group: NDArray[np.bool_], unit_of_token: NDArray[np.intp]
) -> NDArray[np.uint8]:
    """Return, (2, tokens), the buckets of the distances back and ahead. In `order`, repeats are neighbours."""
    units = unit_of_token.take(order)
    buckets = _BUCKET_OF_DISTANCE.take(units[1:] - units[:-1], mode="clip")
    distances = np.full((2, len(order)), NEVER, np.uint8)
    back, ahead = distances
    back[order[1:]] = ahead[order[:-1]] = np.maximum(buckets, opens_group[1:] * np.uint8(NEVER))
    return distances


def _frequencies(uses: NDArray[np.intp], groups_in_window: NDArray[np.intp], counts: list[int]) -> NDArray[np.uint8]:
    """Return each stem's frequency, from its number of uses and the number of units in its window."""
    limits = [(_OFTEN + count // _OFTEN_UNITS, _THROUGHOUT + count // _THROUGHOUT_UNITS) for count in counts]
    often, throughout = np.array(limits).T.repeat(groups_in_window, axis=1)
    return (uses > 1).view(np.uint8) + (uses > often) + (uses > throughout)
