"""Tune the decision rule on a development set."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..analysis import Segmenter
from ..decoding.cuts import ranked_cuts, topic_cuts
from ..decoding.rule import SUBTOPIC, TOPIC, Rule
from ..models.base import cross_entropy, sigmoid
from .corpora.record import Record
from .lessons import Lesson
from .metrics import Gold, Tally

_THRESHOLDS = np.arange(0.06, 0.8, 0.02).round(2).tolist()
_TOLERANCES = (0.0, 0.2, 0.4, 0.6, 0.8)


class _Case(NamedTuple):
    source: str
    lesson: Lesson
    logits: NDArray[np.float32]


def tune_rule(segmenter: Segmenter, records: Sequence[Record]) -> Rule:
    """Calibrate the model, then choose the thresholds for the best F1 minus twice Pk. Each source counts equally."""
    predictions = [each.prediction for each in segmenter.analyze([record.document for record in records])]
    cases = [
        _Case(record.source, Lesson(prediction.units, record.boundaries), prediction.logits)
        for record, prediction in zip(records, predictions, strict=True)
        if len(prediction.units) > 1
    ]
    rule = _calibrate(cases)
    for level in TOPIC, SUBTOPIC:
        rule = _choose_threshold(cases, rule, level)
    return rule


def _calibrate(cases: list[_Case]) -> Rule:
    """A logistic regression on each logit, held near the identity where the data is thin."""
    targets, counted = np.concatenate([case.lesson.targets() for case in cases], axis=1)
    logits = np.concatenate([case.logits for case in cases]).astype(np.float64)
    fits = [_fit(logits[rows, at], targets[rows, at]) for at, rows in enumerate((counted > 0).T)]
    return Rule(scales=(fits[0][0], fits[1][0]), shifts=(fits[0][1], fits[1][1]))


def _fit(logits: NDArray[Any], targets: NDArray[Any]) -> list[float]:
    inputs, identity = np.stack([logits, np.ones_like(logits)], axis=1), np.array([1.0, 0.0])

    def loss(fit: NDArray[Any]) -> float:
        return float(cross_entropy(inputs @ fit, targets)[0].sum() + ((fit - identity) ** 2).sum() / 2)

    fit = identity
    for _ in range(25):  # Newton's method, with steps cut back until they help
        guess = sigmoid(inputs @ fit)
        curvature = (inputs.T * guess * (1 - guess)) @ inputs + np.eye(2)
        step = np.linalg.solve(curvature, inputs.T @ (guess - targets) + fit - identity)
        fit = min((fit - step * share for share in (1, 0.3, 0.1, 0.01, 0)), key=loss)
    return [round(max(float(fit[0]), 0.01), 4), round(float(fit[1]), 4)]  # a negative scale would reverse the ranking


def _choose_threshold(cases: list[_Case], rule: Rule, level: int) -> Rule:
    def changed(tolerance: float, threshold: float) -> Rule:
        tolerances, thresholds = list(rule.tolerances), list(rule.thresholds)
        tolerances[level], thresholds[level] = tolerance, threshold
        return rule._replace(tolerances=(tolerances[0], tolerances[1]), thresholds=(thresholds[0], thresholds[1]))

    tallies: dict[tuple[float, float], dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
    for source, lesson, logits in cases:
        units, gold = lesson.units, Gold(lesson, level == SUBTOPIC)
        if not gold.is_known:
            continue
        probabilities = rule.probabilities(logits)
        taken = topic_cuts(units, probabilities, rule, 0.5) if level == SUBTOPIC else [0]
        for tolerance in _TOLERANCES:
            ranked = list(ranked_cuts(units, probabilities, changed(tolerance, 0), level, taken, _THRESHOLDS[0]))
            for threshold in _THRESHOLDS:
                cuts = [*taken, *(unit for unit, worth in ranked if worth >= threshold)]
                gold.add_to(tallies[tolerance, threshold][source], units.starts[cuts])

    def merit(setting: tuple[float, float]) -> tuple[float, float]:
        scores = [tally.scores() for tally in tallies[setting].values()]
        total = sum(
            ((each["f1"] or 0) if tally.wanted else 0) - 2 * (each["pk"] or 0)
            for each, tally in zip(scores, tallies[setting].values(), strict=True)
        )
        return total, -abs(setting[1] - rule.thresholds[level])  # on a tie, the least extreme

    return changed(*max(tallies, key=merit)) if tallies else rule
