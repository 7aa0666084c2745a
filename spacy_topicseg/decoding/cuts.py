"""Which units start topics and subtopics, from the probabilities, the headings and the settings."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from ..text.units import Units
from .ranking import rank_cuts
from .rule import SUBTOPIC, TOPIC, Rule

_UNITS_A_PLACE = 6  # a long paragraph offers one cut in this many units
_CLEAR_OF_HEADING = 60  # tokens; nearer than this, what the model sees is likely the heading's own boundary
_LONG_SECTION = (100, 20)  # under a heading, a section of fewer units is cut less readily: into topics, into subtopics


def with_headings(units: Units, probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    """The probabilities, made certain at the first unit and where a heading stands."""
    certain = probabilities.copy()
    for level in TOPIC, SUBTOPIC:
        certain[_heading_cuts(units, level), level] = 1
    certain[:1] = 1
    return certain


def topic_cuts(
    units: Units, probabilities: NDArray[np.float64], rule: Rule, granularity: float, n_topics: int | None = None
) -> list[int]:
    """The sorted units that start a topic, 0 among them."""
    if not len(units):
        return []
    if n_topics is None:
        return _above_threshold(units, probabilities, rule, TOPIC, granularity, [0])
    headings = _heading_cuts(units, SUBTOPIC)
    headings.sort(key=lambda unit: units.heading_levels[unit])
    ranked = (unit for unit, _ in ranked_cuts(units, probabilities, rule, TOPIC, [0, *headings]))
    rest = np.argsort(-probabilities[:, TOPIC], kind="stable").tolist()
    cuts: set[int] = set()
    fresh = (unit for unit in chain([0], headings, ranked, rest) if unit not in cuts)
    for unit in islice(fresh, min(n_topics, len(units))):
        cuts.add(unit)
    return sorted(cuts)


def subtopic_cuts(
    units: Units, probabilities: NDArray[np.float64], rule: Rule, granularity: float, topics: Sequence[int]
) -> list[int]:
    """The sorted units that start a subtopic, those of `topics` among them."""
    return _above_threshold(units, probabilities, rule, SUBTOPIC, granularity, topics) if topics else []


def ranked_cuts(
    units: Units, probabilities: NDArray[np.float64], rule: Rule, level: int, taken: Sequence[int], least: float = 0.0
) -> Iterator[tuple[int, float]]:
    """Yield units to cut at and their worth, best first. Distances count paragraphs where the text has them."""
    own = probabilities[:, level].copy()
    own[0] = 0
    places = _places(units)
    ends = np.append(places[1:], len(units))
    pooled = np.minimum(np.add.reduceat(own, places), 1)
    discounts = _discounts(units, level)[places]
    used = (places.searchsorted([unit for unit in taken if unit or ends[0] == 1], "right") - 1).tolist()
    for place, worth in rank_cuts(pooled, rule.tolerances[level], discounts, used, least):
        first = max(int(places[place]), 1)
        yield first + int(own[first : ends[place]].argmax()), worth


def _above_threshold(
    units: Units, probabilities: NDArray[np.float64], rule: Rule, level: int, granularity: float, taken: Sequence[int]
) -> list[int]:
    fixed = [*taken, *_heading_cuts(units, level)]
    found = ranked_cuts(units, probabilities, rule, level, fixed, rule.threshold(level, granularity))
    return sorted({*fixed, *(unit for unit, _ in found)})


def _heading_cuts(units: Units, level: int) -> list[int]:
    """Headings of the highest level start topics, and all start subtopics. The title, in the first unit, has no say."""
    headed = units.heading_levels[1:].nonzero()[0] + 1
    if level == TOPIC and len(headed):
        headed = headed[units.heading_levels[headed] == units.heading_levels[headed].min()]
    return headed.tolist()


def _places(units: Units) -> NDArray[np.intp]:
    """The first unit of each group that offers one cut."""
    index, opens = np.arange(len(units)), units.opens_paragraph
    if not opens[1:].any():
        return index
    return np.flatnonzero((index - np.maximum.accumulate(index * opens)) % _UNITS_A_PLACE == 0)


def _discounts(units: Units, level: int) -> NDArray[np.float64]:
    headed = _heading_cuts(units, SUBTOPIC)
    if not headed:
        return np.ones(len(units))
    edges = np.array([0, *headed, len(units)])
    lengths, at = np.diff(edges), units.token_starts
    clearance = np.minimum(at[:-1] - at[edges[:-1]].repeat(lengths), at[edges[1:]].repeat(lengths) - at[:-1])
    return np.minimum(lengths / _LONG_SECTION[level], 1).repeat(lengths) * np.minimum(clearance / _CLEAR_OF_HEADING, 1)
