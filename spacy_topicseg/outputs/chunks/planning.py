"""Find the cheapest way to cut the rest of a document from each place, by dynamic programming."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .places import SHORT_CHUNK, Places
from .sizes import Limits

# The costs of a scrap, which fills under a quarter of the room, and of a chunk that fills under half. When scraps are
# joined, the first outweighs a heading's start and the second a topic's, but neither a cut inside a unit.
_SMALL_JOINED, _SMALL_KEPT = (11.0, 7.0), (1.5, 0.0)


class Plan:
    """For each place, the least total cost of a cut there and of all the cuts after it, from estimated sizes.

    Each place looks only one chunk ahead, so the time is linear in the length of the document.
    """

    def __init__(
        self,
        places: Places,
        limits: Limits,
        fixed: NDArray[np.intp],
        overlaps: NDArray[np.intp],
        sections: Sequence[int],
    ) -> None:
        """Compute the costs, from the last place back to the first.

        Args:
            fixed: (places,), the size of the prefix and the special tokens of a chunk that starts at each place.
            overlaps: (places,), the most that such a chunk may repeat of the one before it.
            sections: The character offsets of the headings.
        """
        self.offsets: list[int] = places.offsets.tolist()
        totals, following = places.totals, np.arange(1, len(self.offsets) + 1)
        room = limits.maximum - fixed - overlaps
        # An overlap may fall short of its budget, so count on it only where the limits are tight.
        least = np.clip(0.7 * room, limits.minimum - fixed - 0.75 * overlaps, limits.minimum - fixed)
        # A chunk fits if it ends before `far`, is too short before `enough`, is a scrap before `quarter`, and is
        # small before `half`.
        far = np.maximum(totals.searchsorted(totals + room, "right"), following + 1)
        if limits.joins_scraps:
            far = np.minimum(far, _section_limits(places.offsets, sections))
        enough = np.clip(totals.searchsorted(totals + least), following, far)
        quarter = np.clip(totals.searchsorted(totals + room / 4), enough, far)
        half = np.clip(totals.searchsorted(totals + room / 2), quarter, far)
        self._bounds: list[list[int]] = np.stack([following, enough, quarter, half, far], axis=1).tolist()
        self._small = _SMALL_JOINED if limits.joins_scraps else _SMALL_KEPT

        self._costs = costs = places.costs.copy()  # of a cut at each place, and of all the best cuts after it
        for place in range(len(costs) - 2, -1, -1):
            bounds = self._bounds[place]
            costs[place] += min(
                costs[first + costs[first:stop].argmin()] + penalty  # argmin is the quicker on short slices
                for first, stop, penalty in zip(bounds, bounds[1:], (SHORT_CHUNK, *self._small, 0), strict=False)
                if first < stop
            )

    def ends(self, place: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Rate the possible ends of a chunk that starts at `place`: the places within reach, from `place + 1` on.

        Return two arrays, (ends,): the cost of ending there, including all later cuts, and whether the chunk is
        estimated to be below the minimum. The cost does not include the penalty for that.
        """
        first, enough, quarter, half, far = self._bounds[place]
        costs = self._costs[first:far].copy()
        costs[enough - first : quarter - first] += self._small[0]
        costs[quarter - first : half - first] += self._small[1]
        return costs, np.arange(first, far) < enough

    def looks_like_last_chunk(self, place: int) -> bool:
        """Tell whether the text from `place` on is estimated to make one chunk within both limits."""
        _, enough, *_, far = self._bounds[place]
        return enough < far == len(self.offsets)


def _section_limits(offsets: NDArray[np.intp], sections: Sequence[int]) -> NDArray[np.intp]:
    """Return, (places,), the place before which a chunk from each place must end.

    One that starts inside a section ends with it, since it would otherwise lose its heading. One that starts with a
    heading may take in the sections that follow, whose headings are then in its text.
    """
    opening = np.append(offsets.searchsorted(sections), len(offsets))
    limits = opening[opening.searchsorted(np.arange(len(offsets)), "right")] + 1
    limits[[0, *opening[:-1]]] = len(offsets) + 1
    return limits
