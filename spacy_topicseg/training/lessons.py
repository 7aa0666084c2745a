"""What a model learns from one labelled document."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..decoding.rule import SUBTOPIC, TOPIC
from ..models.base import TopicModel, cross_entropy
from ..text.units import Units
from .corpora.record import TOP_LEVEL, UNKNOWN_DEPTH, Boundary

_HEADING_WEIGHT = 0.1


class Lesson(NamedTuple):
    units: Units
    boundaries: Sequence[Boundary]

    @property
    def cuts(self) -> NDArray[np.intp]:
        """The unit nearest to each boundary."""
        return self.units.nearest([each.start for each in self.boundaries])

    def targets(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """What each logit should say, and whether it counts: the top level is taught only where the depth is known."""
        targets, counted = np.zeros((2, len(self.units), 2), np.float32)
        at, depths = self.cuts, np.array([each.depth for each in self.boundaries], np.intp)
        targets[at, SUBTOPIC] = targets[at[depths == TOP_LEVEL], TOPIC] = 1
        counted[:, SUBTOPIC] = counted[at[depths != UNKNOWN_DEPTH], TOPIC] = 1
        counted[:1] = 0
        return targets, counted


def boundary_loss(
    model: TopicModel, lessons: Sequence[Lesson | None], outputs: Sequence[NDArray[Any]]
) -> tuple[float, list[NDArray[np.float32]]]:
    """Cross entropy as a mean over units, and the gradient of each output. One without a lesson has none."""
    loss, gradients, count = 0.0, [], max(sum(map(len, outputs)), 1)
    for lesson, output in zip(lessons, outputs, strict=True):
        if lesson is None:
            gradients.append(np.zeros_like(output))
            continue
        targets, counted = lesson.targets()
        losses, slopes = cross_entropy(output[:, :2], targets)
        loss += float((counted * losses).sum())
        gradient = np.zeros_like(output)
        gradient[:, :2] = counted * slopes
        if output.shape[1] > 2 and lesson.boundaries:
            gradient[:, 2:] = _HEADING_WEIGHT * _heading_gradient(model, lesson, output[:, 2:])
        gradients.append(gradient / count)
    return loss / count, gradients


def _heading_gradient(model: TopicModel, lesson: Lesson, output: NDArray[Any]) -> NDArray[Any]:
    """Further outputs learn the vector of the removed heading, which teaches what kind of section a unit is in."""
    vectors = model.heading_vectors([each.heading for each in lesson.boundaries])
    vectors = np.pad(vectors[:, : output.shape[1]], ((1, 0), (0, 0)))
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    section = lesson.cuts.searchsorted(np.arange(len(output)), "right")
    return (output - (2 * vectors / (norms + 1e-6))[section]) * (norms > 0)[section]
