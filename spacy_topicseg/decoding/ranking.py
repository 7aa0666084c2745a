"""Rank the possible cuts of a whole document.

A boundary's place is often unsure, above all in speech: its probability is spread over many gaps, and none
passes a threshold alone. So a cut is worth the probability that it hits a boundary, plus a share for a
near miss. Each cut then uses up one boundary's worth of probability around it, so none is found twice.
"""

import heapq
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

_LONGEST_REACH = 64  # bounds the work for each cut
_USUAL_REACH = 12  # where topics are longer, chance likenesses add up, so with `caution` a cut needs more


def rank_cuts(
    probabilities: NDArray[np.float64],
    tolerance: float,
    caution: float,
    discounts: NDArray[np.float64],
    taken: Iterable[int] = (),
    least: float = 0.0,
) -> Iterator[tuple[int, float]]:
    """Yield places and their worth, best first, down to the worth `least`. Places in `taken` are already cut."""
    count = len(probabilities)
    reach = min(max(round(count / (probabilities.sum() + 1) / 2), 2), _LONGEST_REACH)  # half an expected topic
    nearness = _nearness(reach)
    discounts = discounts * min(_USUAL_REACH / reach, 1) ** caution
    left = np.zeros(count + 2 * reach)  # the probability that no cut has used yet
    own = left[reach:-reach]
    own[:] = probabilities

    def use(place: int) -> None:
        around = left[place : place + 2 * reach + 1]
        room, near = 1 - around[reach], around @ nearness
        around *= 1 - nearness * (min(room / near, 1) if near else 0)
        around[reach] = 0

    done = set(taken)
    for place in sorted(done):
        use(place)
    worths = discounts * (own + tolerance * np.minimum(np.convolve(left, nearness, "valid"), 1 - own))
    candidates = np.flatnonzero(worths >= least)
    heap = [
        pair for pair in zip((-worths[candidates]).tolist(), candidates.tolist(), strict=True) if pair[1] not in done
    ]
    heapq.heapify(heap)
    while heap:  # worths only ever fall, so a place needs a new look only when it comes to the top
        _, place = heapq.heappop(heap)
        near = left[place : place + 2 * reach + 1] @ nearness
        worth = float(discounts[place] * (own[place] + tolerance * min(near, 1 - own[place])))
        if worth < least:
            continue
        if heap and (-worth, place) > heap[0]:
            heapq.heappush(heap, (-worth, place))
        else:
            use(place)
            yield place, worth


@cache
def _nearness(reach: int) -> NDArray[np.float64]:
    """What a boundary is worth to a cut at each distance but 0."""
    nearness = 1 - np.abs(np.arange(-reach, reach + 1)) / reach
    nearness[reach] = 0
    return nearness
