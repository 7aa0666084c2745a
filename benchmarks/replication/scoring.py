"""Scores of predicted cuts, and how much of a difference is chance."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_topicseg.training.metrics import Tally

from .pages import Page

Cuts = list[int]  # the paragraphs that start a topic, without the first
_THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)
_RESAMPLES = 1000


def counts(pages: Sequence[Page], cuts: Sequence[Cuts]) -> list[list[int]]:
    """A row of `Tally` fields for each page."""
    tallies = [Tally() for _ in pages]
    for tally, page, predicted in zip(tallies, pages, cuts, strict=True):
        tally.add(predicted, page.gold, page.length)
    return [list(astuple(tally)) for tally in tallies]


def scores(rows: Any) -> dict[str, float]:
    return {name: value or 0.0 for name, value in Tally(*np.sum(rows, axis=0).tolist()).scores().items()}


def f1(pages: Sequence[Page], cuts: Sequence[Cuts]) -> float:
    return scores(counts(pages, cuts))["f1"]


def highest(strengths: NDArray[Any], count: int) -> Cuts:
    """`strengths` has a value for the gap before each paragraph. Ties fall at random, so as to favour no place."""
    chance = np.random.default_rng(len(strengths)).random(len(strengths) - 1)
    return sorted((np.lexsort((chance, -strengths[1:]))[:count] + 1).tolist())


def above(strengths: NDArray[Any], threshold: float) -> Cuts:
    return (np.flatnonzero(strengths[1:] > threshold) + 1).tolist()


def best_threshold(pages: Sequence[Page], probabilities: Sequence[NDArray[Any]]) -> tuple[float, float]:
    """The best F1, and the threshold that gives it."""
    return max((f1(pages, [above(each, limit) for each in probabilities]), limit) for limit in _THRESHOLDS)


def difference(first: Any, second: Any, measure: str) -> tuple[float, float, float]:
    """The first's score minus the second's, and its 95% interval when the same pages are resampled for both."""
    first, second = np.asarray(first), np.asarray(second)
    samples = np.random.default_rng(0).integers(len(first), size=(_RESAMPLES, len(first)))
    gaps = [scores(first[sample])[measure] - scores(second[sample])[measure] for sample in samples]
    low, high = np.percentile(gaps, [2.5, 97.5])
    return scores(first)[measure] - scores(second)[measure], low, high
