"""Move an analysis to other units: those that a Doc's sentences allow, or those that given cuts need."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..inference.prediction import Prediction
from ..text.runs import LONGEST_SENTENCE
from ..text.units import nearest_start
from .analysis import Analysis

_WORD_CHARACTER = re.compile(r"[^\W_]")


def at_sentences(analysis: Analysis, sentences: Sequence[int]) -> Analysis:
    """Allow cuts only at `sentences`, which are character offsets. Each unit's probability moves to the nearest.

    A heading keeps its cut inside a sentence, and so do the units of an overlong one, as in captions without stops.
    """
    units = analysis.units
    if len(units) < 2:
        return analysis
    starts = np.union1d(sentences, [0]).astype(np.intp)
    lengths = np.diff(units.tokens.starts.searchsorted(starts), append=len(units.tokens))
    is_exempt = (units.heading_levels > 0) | (
        lengths[starts.searchsorted(units.starts, "right") - 1] > LONGEST_SENTENCE
    )
    nearest = starts[nearest_start(starts, units.starts)]
    for unit in is_exempt.nonzero()[0].tolist():
        if _WORD_CHARACTER.search(units.document.text, *sorted([int(units.starts[unit]), int(nearest[unit])])):
            nearest[unit] = units.starts[unit]
    # A unit needs a token of its own, which a sentence of white space or markup lacks.
    tokens, firsts = np.unique(units.tokens.starts.searchsorted(nearest), return_index=True)
    return _regrouped(analysis, np.sort(nearest[firsts[tokens < len(units.tokens)]]))


def starting_at(analysis: Analysis, offsets: Sequence[int]) -> Analysis:
    """Make a unit start at each of these character offsets, in place of any that starts with the same token."""
    units, first_token = analysis.units, analysis.units.tokens.starts.searchsorted
    others = units.starts[~np.isin(units.token_starts[:-1], first_token(offsets))]
    return _regrouped(analysis, np.union1d(others, offsets).astype(np.intp)) if len(units) else analysis


def _regrouped(analysis: Analysis, starts: NDArray[np.intp]) -> Analysis:
    """Return the analysis for units with these sorted `starts`. Each stands for the old ones nearest to it."""
    old = analysis.units
    homes = nearest_start(starts, old.starts)

    def highest(values: NDArray[Any]) -> NDArray[Any]:
        found = np.full((len(starts), *values.shape[1:]), min(values.min(), 0), values.dtype)
        np.maximum.at(found, homes, values)
        return found

    levels = np.zeros(len(starts), np.int8)
    levels[homes[old.heading_levels > 0]] = old.heading_levels[old.heading_levels > 0]
    token_starts = np.append(old.tokens.starts.searchsorted(starts), len(old.tokens))
    units = replace(
        old, starts=starts, token_starts=token_starts, opens=highest(old.opens), heading_levels=levels, parted=None
    )
    prediction = _Regrouped(units, highest(analysis.prediction.logits), analysis.prediction, homes)
    sums = np.zeros((len(starts), 2))
    np.add.at(sums, homes, analysis.probabilities)  # so that the expected number of cuts stays
    return replace(analysis, prediction=prediction, probabilities=np.minimum(sums, 1))


@dataclass(frozen=True)
class _Regrouped(Prediction):
    original: Prediction
    homes: NDArray[np.intp]  # for each unit of the original, the unit that it has become

    def own_order(self) -> Iterator[int] | None:
        order = self.original.own_order()
        return order and iter(dict.fromkeys(self.homes[list(order)].tolist()))
