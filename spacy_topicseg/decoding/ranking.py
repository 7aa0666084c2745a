"""Rank the possible cuts of a whole document.

A boundary's place is often unsure, above all in speech: its probability is spread over many gaps, and none
passes a threshold alone. So a cut is worth the probability that it hits a boundary, plus a share for a
near miss, which only one cut can earn. A saved rule names the way of reckoning that it was tuned for.
"""

import heapq
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LONGEST_REACH = 64  # bounds the work for each cut
_USUAL_REACH = 12  # where topics are longer, chance likenesses add up, so with `caution` a cut needs more
_ONES = np.ones(_LONGEST_REACH)


class Windows:
    """A cut parts the ends of every window around it, which is right as far as those hold a boundary.

    Windows that are parted already do not speak against a second cut that is likely itself: some topics are short.
    But where the places are sentences, two likely ones side by side are mostly one boundary.
    """

    def __init__(self, probabilities: NDArray[np.float64], tolerance: float, by_sentence: bool) -> None:
        self.own, self.tolerance = probabilities.tolist(), tolerance
        self.width = _reach(probabilities, 0.4)
        self.rivals = (self.width + 1) // 4 if by_sentence else 0  # on each side of a cut
        chances = np.tanh(np.correlate(probabilities, _ONES[: self.width], "full"))  # of a boundary in each window
        self.uncut = self._worth(probabilities, np.correlate(chances, _ONES[: self.width]))
        self.chances, self.parted = chances.tolist(), [False] * len(chances)

    def all(self) -> NDArray[np.float64]:
        """No place is worth more than this."""
        return self.uncut

    def of(self, place: int) -> float:
        own, stop = self.own[place], place + self.width
        most, around = min(1.3 * own, 0.5), zip(self.chances[place:stop], self.parted[place:stop], strict=True)
        return self._worth(own, sum([most if parted and chance > most else chance for chance, parted in around]))

    def cut(self, place: int) -> None:
        if place:
            self.parted[place : place + self.width] = [True] * self.width
            near, own = slice(max(place - self.rivals, 0), place + self.rivals + 1), self.own[place]
            self.own[near] = [each * own for each in self.own[near]]

    def _worth(self, own: Any, chances: Any) -> Any:
        return (1 - self.tolerance) * own + self.tolerance * chances / self.width


class Shares:
    """Each cut uses up one boundary's worth of the probability around it."""

    def __init__(self, probabilities: NDArray[np.float64], tolerance: float, caution: float) -> None:
        reach = _reach(probabilities, 0.5)
        self.nearness, self.tolerance, self.scale = _nearness(reach), tolerance, min(_USUAL_REACH / reach, 1) ** caution
        self.left = np.pad(probabilities, reach)  # what no cut has used yet
        self.own = self.left[reach:-reach]

    def all(self) -> NDArray[np.float64]:
        near = np.convolve(self.left, self.nearness, "valid")
        return self.scale * (self.own + self.tolerance * np.minimum(near, 1 - self.own))

    def of(self, place: int) -> float:
        near = self.left[place : place + len(self.nearness)] @ self.nearness
        return self.scale * (self.own[place] + self.tolerance * min(near, 1 - self.own[place]))

    def cut(self, place: int) -> None:
        around = self.left[place : place + len(self.nearness)]
        room, near = 1 - self.own[place], around @ self.nearness
        around *= 1 - self.nearness * (min(room / near, 1) if near else 0)
        self.own[place] = 0


def rank_cuts(
    worths: Windows | Shares, discounts: NDArray[np.float64], taken: Iterable[int] = (), least: float = 0.0
) -> Iterator[tuple[int, float]]:
    """Yield places and their worth, best first, down to the worth `least`. Places in `taken` are already cut."""
    done = set(taken)
    for place in sorted(done):
        worths.cut(place)
    most = discounts * worths.all()
    candidates = (most >= least).nonzero()[0]
    heap = [pair for pair in zip((-most[candidates]).tolist(), candidates.tolist(), strict=True) if pair[1] not in done]
    heapq.heapify(heap)
    while heap:  # worths only ever fall, so a place needs a new look only when it comes to the top
        _, place = heapq.heappop(heap)
        worth = float(discounts[place] * worths.of(place))
        if worth < least:
            continue
        if heap and (-worth, place) > heap[0]:
            heapq.heappush(heap, (-worth, place))
        else:
            worths.cut(place)
            yield place, worth


def _reach(probabilities: NDArray[np.float64], share: float) -> int:
    """That share of an expected topic's length."""
    return int(min(max(round(len(probabilities) / (float(probabilities.sum()) + 1) * share), 2), _LONGEST_REACH))


@cache
def _nearness(reach: int) -> NDArray[np.float64]:
    """What a boundary is worth to a cut at each distance but 0."""
    nearness = 1 - np.abs(np.arange(-reach, reach + 1)) / reach
    nearness[reach] = 0
    return nearness
