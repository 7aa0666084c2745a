"""The decision rule: what is tuned on a development set and stored with the weights."""

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..errors import TopicsegError
from ..runtime.logits import sigmoid

FORMAT = 3  # of a saved component's cfg, which holds the rule
TOPIC, SUBTOPIC = 0, 1  # the columns of a probability array

_FIELDS = {1: 4, 2: 10}  # how many an earlier format has
_SHORT_TEXT = 700  # tokens


class Rule(NamedTuple):
    """Each pair holds the value for topics, then the one for subtopics."""

    scales: tuple[float, float] = (1.0, 1.0)
    shifts: tuple[float, float] = (0.0, 0.0)
    thresholds: tuple[float, float] = (0.4, 0.4)
    tolerances: tuple[float, float] = (0.5, 0.5)  # how much a near miss is worth; 0 ranks by probability alone

    # The first format ends here, and these defaults decide as it did.
    counts: tuple[float, float, float] = (0.0, 0.0, 0.0)  # weights of `count_evidence`, for the log of the topic count
    pull: float = 0.0  # how much the threshold falls for cuts short of that count, and rises for those beyond it
    whole: float = 0.0  # what the best cuts of a short text must be worth, for it to be cut at all
    caution: float = 0.35  # how much less a cut is worth where topics are long, in `Shares`
    shortest: int = 0  # tokens in a topic; above 0, credits are no topics either
    long_sections: tuple[int, int] = (100, 20)  # under a heading, a section of fewer units is cut less readily

    # The second format ends here.
    ranking: int = 1  # by `Shares`, or 2 by `Windows`

    @classmethod
    def from_dict(cls, stored: Any, format: int = FORMAT) -> Self:
        """A rule as `_asdict` gave it. Anything less would cut elsewhere without a word."""
        fields = {}
        for name in cls._fields[: _FIELDS.get(format)]:
            value = np.array(stored.get(name) if isinstance(stored, dict) else None)
            low, high = (0, 1) if name in ("thresholds", "tolerances") else (-1e9, 1e9)
            fits = value.dtype.kind in "if" and value.shape == np.shape(cls._field_defaults[name])
            if not (fits and ((low <= value) & (value <= high)).all()):
                raise ValueError(f"the decision rule has no valid {name}")
            fields[name] = tuple(value.tolist()) if value.shape else value.item()
        return cls(**fields)  # type: ignore[arg-type]

    def probabilities(self, logits: NDArray[Any]) -> NDArray[np.float64]:
        """Logits (units, 2) of "top-level, if it is a start" and "a start", to P(topic) and P(subtopic)."""
        probabilities = sigmoid(logits[:, :2] * np.array(self.scales) + self.shifts)
        probabilities[:, TOPIC] *= probabilities[:, SUBTOPIC]
        return probabilities

    def threshold(self, level: int, granularity: float) -> float:
        """The tuned threshold at 0.5, with its odds falling as the granularity rises."""
        tuned = self.thresholds[level]
        return tuned / (tuned + (1 - tuned) * math.exp(6 * (granularity - 0.5)))

    def expected_count(self, evidence: Sequence[float]) -> float:
        return math.exp(sum(map(operator.mul, evidence, self.counts)))

    def threshold_factor(self, number: int, count: float) -> float:
        """For the cut that makes topic `number`. On unfamiliar text the model ranks cuts well, but is sure of none."""
        return min(max((number / count) ** self.pull, 0.5), 1.5)


# As in the second paper: a topic starts wherever that is likelier than not.
LIKELIER_CLASS = Rule(thresholds=(0.5, 0.5), tolerances=(0.0, 0.0), ranking=2)


def untuned_rule(edition: int) -> Rule:
    """For fresh weights of a model that reads this edition of units."""
    if edition == 1:
        return Rule()
    return Rule(counts=(0.8, 0.1, -0.6), shortest=15, long_sections=(40, 15), ranking=2)


def count_evidence(probabilities: NDArray[np.float64], tokens: int) -> tuple[float, float, float]:
    """What the number of topics is told from: how many the model expects, and the text's length."""
    return math.log1p(probabilities[1:, TOPIC].sum()), math.log1p(tokens), 1


def worth_of_cutting(worths: Sequence[float], tokens: int) -> float:
    """To hold against `Rule.whole`. `worths` are those of the cuts, best first."""
    return math.inf if tokens > _SHORT_TEXT else sum(map(operator.mul, worths, (1, 0.5)))


def check_settings(granularity: Any, n_topics: Any) -> None:
    if not isinstance(granularity, int | float | np.number) or not 0 <= granularity <= 1:
        raise TopicsegError(f"granularity must be a number from 0 to 1, not {granularity!r}")
    if n_topics is not None and (not isinstance(n_topics, int | np.integer) or n_topics < 1):
        raise TopicsegError(f"n_topics must be a whole number of 1 or more, not {n_topics!r}")
