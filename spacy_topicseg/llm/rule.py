"""A language model's cuts as a decision rule, so that every setting and limit applies to them as to any others."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..inference.decoding.placing import Placer
from ..inference.decoding.rule import SUBTOPIC, TOPIC, Probabilities, Rule, granularity_shift
from ..inference.prediction import Prediction
from ..text.units import Units

_GROWTH = 0.5  # of the log of the number of topics, with the granularity's shift; about as in the offline model
_LEAST_PROBABILITY, _MOST_PROBABILITY = 0.05, 0.9  # of a chosen cut, when they are ranked


@dataclass(frozen=True)
class ChosenCuts:
    """Makes the topic cuts `cuts`, which are units, at the default granularity.

    A lower granularity drops the weakest of them, and a higher one adds the `offline` rule's best. That rule also finds
    the subtopics.
    """

    offline: Rule
    cuts: list[int]

    def probabilities(self, prediction: Prediction) -> Probabilities:
        return self.offline.probabilities(prediction)

    def chosen_cuts(
        self, units: Units, probabilities: Probabilities, level: int, granularity: float, taken: Sequence[int]
    ) -> Iterable[int]:
        if level == SUBTOPIC:
            return self.offline.chosen_cuts(units, probabilities, level, granularity, taken)
        chosen = self._best_first(units, probabilities, taken)
        wanted = round((1 + len(chosen)) * math.exp(_GROWTH * granularity_shift(granularity)))
        return islice(self._then_offline(chosen, units, probabilities, taken), max(wanted - 1, 0))

    def ranked_cuts(self, units: Units, probabilities: Probabilities, taken: Sequence[int]) -> Iterator[int]:
        return self._then_offline(self._best_first(units, probabilities, taken), units, probabilities, taken)

    def to_dict(self) -> dict[str, Any]:
        return self.offline.to_dict()

    def _best_first(self, units: Units, probabilities: Probabilities, taken: Sequence[int]) -> list[int]:
        """Rank the cuts that are not `taken` by their probability and by the room they leave. Drop any of a scrap."""
        own = np.zeros(len(units))
        own[self.cuts] = probabilities[self.cuts, TOPIC].clip(_LEAST_PROBABILITY, _MOST_PROBABILITY)
        return list(Placer(units, own).cuts(sorted({*taken, len(units)})))

    def _then_offline(
        self, chosen: list[int], units: Units, probabilities: Probabilities, taken: Sequence[int]
    ) -> Iterator[int]:
        """Yield the `chosen` cuts, and then the offline rule's, best first."""
        yield from chosen
        yield from self.offline.ranked_cuts(units, probabilities, [*taken, *chosen])
