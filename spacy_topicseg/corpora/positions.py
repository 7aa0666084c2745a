"""The positions that a labelled document is scored in."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..metrics import Tally
from ..text.units import Units
from .record import TOP_LEVEL, UNKNOWN_DEPTH, Boundary


class Gold:
    """Positions are paragraphs if the document has them and every boundary starts one, and units otherwise."""

    def __init__(self, units: Units, boundaries: Sequence[Boundary], subtopics: bool = False) -> None:
        opens = units.opens_paragraph
        by_paragraph = opens[1:].any() and opens[units.nearest([each.start for each in boundaries])].all()
        starts = units.starts[opens] if by_paragraph else units.starts
        self._length = len(starts)
        self._midpoints = (starts[:-1] + starts[1:]) / 2
        wanted = [each.start for each in boundaries if subtopics or each.depth == TOP_LEVEL]
        self._wanted = self._midpoints.searchsorted(wanted)
        self.count = len(np.union1d(self._wanted, [0]))
        self.is_known = subtopics or all(each.depth != UNKNOWN_DEPTH for each in boundaries)

    def add_to(self, tally: Tally, predicted: Iterable[int]) -> None:
        """Count the predicted character offsets, each moved to the nearest position."""
        if self.is_known:
            tally.add(self._midpoints.searchsorted(list(predicted)), self._wanted, self._length)
