"""The `topic_segmenter` component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.training import Example, validate_examples
from thinc.api import Optimizer, set_dropout_rate

from ..corpora.record import TOP_LEVEL, UNKNOWN_DEPTH, Boundary
from ..decoding.rule import SUBTOPIC, TOPIC
from ..errors import TopicsegError
from ..features.table import bundled_table
from ..models.inference import predict_units
from ..models.wrapping import Resources
from ..text.tokens import tokenize
from ..text.units import Units
from .base import TopicPipe
from .gold import gold_boundaries
from .layout import units_of

_HEADING_WEIGHT = 0.1


class TopicSegmenter(TopicPipe):
    bundled_name = "topic_segmenter"

    def logits(self, documents: Sequence[Units]) -> list[NDArray[np.float32]]:
        self._require_weights()
        return predict_units(self.model, documents)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        from_scratch: bool = False,
        cues: str | None = None,
        resume: str | None = None,
    ) -> None:
        """Start from the bundled weights, unless `from_scratch` is set or the architecture is another.

        `resume` is the folder of a saved pipeline, to go on from its weights instead.
        """
        if resume:
            self.from_disk(Path(resume, self.name), exclude=["vocab"])
            return

        def documents() -> Iterable[Units]:
            return (units_of(example.predicted) for example in get_examples())

        self._start_training(Resources(documents, bundled_table, Path(cues) if cues else None), from_scratch)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "TopicSegmenter.update")
        self._require_weights()
        pairs = [(example, units_of(example.predicted)) for example in examples]
        pairs = [(example, units) for example, units in pairs if len(units) > 1]
        if not pairs:
            return losses
        set_dropout_rate(self.model, drop)
        documents = [units for _, units in pairs]
        with torch.autocast("cpu", enabled=self.model.attrs.get("bfloat16", False)):
            outputs, backprop = self.model.begin_update(documents)
        loss, gradients = self.get_loss([example for example, _ in pairs], list(zip(documents, outputs, strict=True)))
        backprop(gradients)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def get_loss(
        self, examples: Iterable[Example], scores: Sequence[tuple[Units, NDArray[Any]]]
    ) -> tuple[float, list[NDArray[np.float32]]]:
        """Cross entropy, as a mean over units. `scores` holds each example's units and the model's output for them."""
        loss, gradients = 0.0, []
        for example, (units, output) in zip(examples, scores, strict=True):
            boundaries = gold_boundaries(example.reference, self.spans_key)
            if boundaries is None:
                raise TopicsegError(f'a training Doc has no gold topics in doc.spans["{self.spans_key}"]')
            targets, counted = boundary_targets(units, boundaries)
            logits = output[:, :2]
            loss += float((counted * (np.logaddexp(0, logits) - targets * logits)).sum())
            gradient = np.zeros_like(output)
            gradient[:, :2] = counted * (0.5 + 0.5 * np.tanh(logits / 2) - targets)
            if output.shape[1] > 2 and boundaries:
                gradient[:, 2:] = _HEADING_WEIGHT * self._heading_gradient(units, boundaries, output[:, 2:])
            gradients.append(gradient)
        count = sum(len(gradient) for gradient in gradients)
        return loss / count, [gradient / count for gradient in gradients]

    def _heading_gradient(self, units: Units, boundaries: list[Boundary], output: NDArray[Any]) -> NDArray[Any]:
        """Further outputs learn the vector of the removed heading, which teaches what kind of section a unit is in."""
        table = next(node.attrs["table"].table for node in self.model.walk() if "table" in node.attrs)
        tokens = tokenize("\n".join(each.heading for each in boundaries))
        edges = tokens.starts.searchsorted(np.cumsum([0, *(len(each.heading) + 1 for each in boundaries)]))
        rows = table.rows(tokens)
        vectors = np.pad(table.sums(rows, table.weights[rows], edges)[:, : output.shape[1]], ((1, 0), (0, 0)))
        norms = np.linalg.norm(vectors, axis=1, keepdims=True)
        section = units.nearest([each.start for each in boundaries]).searchsorted(np.arange(len(units)), "right")
        return (output - (2 * vectors / (norms + 1e-6))[section]) * (norms > 0)[section]


def boundary_targets(units: Units, boundaries: Sequence[Boundary]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """What each logit should say, and whether it counts: the top level is taught only where the depth is known."""
    targets, counted = np.zeros((2, len(units), 2), np.float32)
    at = units.nearest([each.start for each in boundaries])
    depths = np.array([each.depth for each in boundaries], np.intp)
    targets[at, SUBTOPIC] = targets[at[depths == TOP_LEVEL], TOPIC] = 1
    counted[:, SUBTOPIC] = counted[at[depths != UNKNOWN_DEPTH], TOPIC] = 1
    counted[:1] = 0
    return targets, counted
