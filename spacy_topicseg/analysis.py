"""The way from a document to its topics: units, a model's logits, probabilities, cuts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .decoding.cuts import subtopic_cuts, topic_cuts, with_headings
from .decoding.rule import SUBTOPIC, TOPIC, Rule, check_settings
from .document import Document
from .models.base import Prediction, TopicModel
from .models.default.model import build_cnn_blstm
from .text.units import Units, split_units
from .topics import Extent, Outline, Topic


@dataclass(frozen=True)
class Segmenter:
    """A trained model with its decision rule."""

    model: TopicModel
    rule: Rule
    units_of: Callable[[Document], Units] = split_units

    def analyze(self, documents: Sequence[Document]) -> list["Analysis"]:
        return self.analyze_units(list(map(self.units_of, documents)))

    def analyze_units(self, documents: Sequence[Units]) -> list["Analysis"]:
        return [Analysis.of(prediction, self.rule) for prediction in self.model.predictions(documents)]


@cache
def bundled_segmenter() -> Segmenter:
    model = build_cnn_blstm()
    return Segmenter(model, Rule.from_dict(model.load_bundled()))


@dataclass(frozen=True)
class Analysis:
    """One run of a model over a document, which can be cut at any setting."""

    prediction: Prediction
    probabilities: NDArray[np.float64]  # (units, 2): that it starts a topic; that it starts a topic or a subtopic
    rule: Rule

    @classmethod
    def of(cls, prediction: Prediction, rule: Rule) -> Self:
        probabilities = rule.probabilities(prediction.logits) * prediction.possible()
        return cls(prediction, with_headings(prediction.units, probabilities), rule)

    @property
    def units(self) -> Units:
        return self.prediction.units

    @property
    def document(self) -> Document:
        return self.units.document

    def outline(self, granularity: float = 0.5, n_topics: int | None = None) -> Outline:
        check_settings(granularity, n_topics)
        if n_topics and (order := self.prediction.own_order()):
            topics = sorted(islice(order, min(n_topics, len(self.units))))
        else:
            topics = topic_cuts(self.units, self.probabilities, self.rule, granularity, n_topics)
        subtopics = subtopic_cuts(self.units, self.probabilities, self.rule, granularity, topics)
        return Outline(self.document, self._extents(topics, TOPIC), self._extents(subtopics, SUBTOPIC))

    def topics(self, granularity: float = 0.5, n_topics: int | None = None) -> list[Topic]:
        return self.outline(granularity, n_topics).to_topics()

    def _extents(self, cuts: list[int], level: int) -> list[Extent]:
        starts = self.units.starts[cuts].tolist()
        scores = self.probabilities[cuts, level].round(4).tolist()
        return list(map(Extent, starts, [*starts[1:], len(self.document.text)], scores))
