"""What a document's own headings say about its cuts."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ...text.units import Units
from .rule import SUBTOPIC, TOPIC, Probabilities

LONG_SECTION = {TOPIC: 40, SUBTOPIC: 15}  # units; a shorter section under a heading is seldom cut again
_CLEAR_OF_HEADING = 60  # tokens; nearer than this, what the model sees is likely the heading's own boundary


def heading_cuts(units: Units, level: int) -> list[int]:
    """Return the units whose headings force a cut: all for subtopics, and for topics those of the highest level.

    The title, in the first unit, does not count towards that level.
    """
    if level == SUBTOPIC or not units.headed:
        return list(units.headed)
    levels = units.heading_levels[units.headed]
    return list(compress(units.headed, levels == levels.min()))


def with_headings(units: Units, probabilities: Probabilities) -> Probabilities:
    """Return the probabilities, set to 1 at the first unit and where a heading stands."""
    certain = probabilities.copy()
    for level in (TOPIC, SUBTOPIC) if units.headed else ():
        certain[heading_cuts(units, level), level] = 1
    certain[:1] = 1
    return certain


def discounted(units: Units, probabilities: Probabilities, level: int) -> NDArray[np.float64]:
    """Return one level's probabilities, (units,), times their `discounts`. It is 0 at the start and at headings."""
    own = probabilities[:, level] * discounts(units, LONG_SECTION[level]) if units.headed else probabilities[:, level]
    return np.concatenate([[0.0], own[1:]])


def discounts(units: Units, long_section: int) -> NDArray[np.float64]:
    """Return, (units,), a factor up to 1. It is less in a section of under `long_section` units, and near a heading."""
    edges = np.array([0, *units.headed, len(units)])
    lengths, at = np.diff(edges), units.token_starts
    clearance = np.minimum(at[:-1] - at[edges[:-1]].repeat(lengths), at[edges[1:]].repeat(lengths) - at[:-1])
    return np.minimum(lengths / long_section, 1).repeat(lengths) * np.minimum(clearance / _CLEAR_OF_HEADING, 1)
