"""The cheapest way to cut the rest of a document from each place, by dynamic programming."""

import numpy as np
from numpy.typing import NDArray

from .limits import Limits
from .places import SHORT_CHUNK, Places

_SLIVER = 1.5  # the cost of a chunk below a quarter of the room: too little to outweigh a topic's start


class Plan:
    """Works on estimated sizes. Each place looks no further ahead than one chunk, so time is linear."""

    def __init__(self, places: Places, limits: Limits, fixed: NDArray[np.intp], overlaps: NDArray[np.intp]) -> None:
        """`fixed` and `overlaps`: what a chunk that starts at each place holds besides its own text."""
        self.offsets: list[int] = places.offsets.tolist()
        totals, following = places.totals, np.arange(1, len(self.offsets) + 1)
        room = limits.maximum - fixed - overlaps
        # For a chunk that starts at each place, how many of the next places are in reach, and too near.
        self._reach = np.maximum(totals.searchsorted(totals + room, "right") - following, 1).tolist()
        # An overlap may fall short of its budget, so count on it only where the limits are tight.
        least = limits.minimum - fixed
        least = np.clip(0.7 * room, least - overlaps * 0.75, least)
        self._short = np.maximum(totals.searchsorted(totals + least) - following, 0).tolist()
        self._slivers = np.maximum(totals.searchsorted(totals + room / 4) - following, 0).tolist()

        self._costs = places.costs.copy()  # of a cut at each place, and of all the best cuts after it
        self.next = [len(self.offsets) - 1] * len(self.offsets)
        for place in range(len(self.offsets) - 2, -1, -1):
            costs = self.costs_of_ends(place)
            costs[: self._short[place]] += SHORT_CHUNK
            best = len(costs) - 1 - int(costs[::-1].argmin())  # of equals, the fullest
            self.next[place] = place + 1 + best
            self._costs[place] += costs[best]

    def costs_of_ends(self, place: int) -> NDArray[np.float64]:
        """For each next place in reach, the cost of ending there a chunk that starts at `place`, if it is not short."""
        costs = self._costs[place + 1 : place + 1 + self._reach[place]].copy()
        costs[: self._slivers[place]] += _SLIVER
        return costs

    def short_ends(self, place: int) -> int:
        """How many of the next places would leave the chunk below the minimum."""
        return self._short[place]

    def short_chunks(self) -> list[int]:
        """The offsets where the planned chunks below the minimum start."""
        found, place = [], 0
        while place < len(self.offsets) - 1:
            if self.next[place] - place <= self._short[place]:
                found.append(self.offsets[place])
            place = self.next[place]
        return found
