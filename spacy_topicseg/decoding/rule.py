"""The decision rule: what is tuned on a development set and stored with the weights."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..errors import TopicsegError
from ..models.base import sigmoid

TOPIC, SUBTOPIC = 0, 1  # the columns of a probability array


class Rule(NamedTuple):
    """Each pair holds the value for topics, then the one for subtopics."""

    scales: tuple[float, float] = (1.0, 1.0)
    shifts: tuple[float, float] = (0.0, 0.0)
    thresholds: tuple[float, float] = (0.4, 0.4)
    tolerances: tuple[float, float] = (0.5, 0.5)  # how much a near miss is worth; 0 ranks by probability alone

    @classmethod
    def from_dict(cls, stored: Any) -> Self:
        """A rule as `_asdict` gave it. Anything less would cut elsewhere without a word."""
        for name in cls._fields:
            pair = stored.get(name) if isinstance(stored, dict) else None
            low, high = (0, 1) if name in ("thresholds", "tolerances") else (-1e9, 1e9)
            numbers = isinstance(pair, list | tuple) and [isinstance(each, int | float) for each in pair] == [True] * 2
            if not (numbers and pair and all(low <= each <= high for each in pair)):
                raise ValueError(f"the decision rule has no valid {name}")
        return cls(*(tuple(stored[name]) for name in cls._fields))

    def probabilities(self, logits: NDArray[Any]) -> NDArray[np.float64]:
        """Logits (units, 2) of "top-level, if it is a start" and "a start", to P(topic) and P(subtopic)."""
        probabilities = sigmoid(logits[:, :2] * np.array(self.scales) + self.shifts)
        probabilities[:, TOPIC] *= probabilities[:, SUBTOPIC]
        return probabilities

    def threshold(self, level: int, granularity: float) -> float:
        """The tuned threshold at 0.5, with its odds falling as the granularity rises."""
        tuned = self.thresholds[level]
        return tuned / (tuned + (1 - tuned) * math.exp(6 * (granularity - 0.5)))


def check_settings(granularity: Any, n_topics: Any) -> None:
    if not isinstance(granularity, int | float | np.number) or not 0 <= granularity <= 1:
        raise TopicsegError(f"granularity must be a number from 0 to 1, not {granularity!r}")
    if n_topics is not None and (not isinstance(n_topics, int | np.integer) or n_topics < 1):
        raise TopicsegError(f"n_topics must be a whole number of 1 or more, not {n_topics!r}")
