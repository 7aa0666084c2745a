"""The way from a document to its topics: units, a model's logits, probabilities, cuts."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .decoding.cuts import subtopic_cuts, topic_cuts, with_headings
from .decoding.rule import FORMAT, SUBTOPIC, TOPIC, Rule, check_settings
from .document import Document
from .features.table import bundled_table
from .runtime.model import FastModel
from .runtime.prediction import Prediction, Predictor
from .text.tokens import LATEST
from .text.units import Units, split_all
from .topics import Extent, Outline, Topic
from .weights import read_bundled, unpack

_FEWEST_TOKENS = 40  # in a shorter text the language is a guess


@dataclass(frozen=True)
class Segmenter:
    """A trained model with its decision rule."""

    model: Predictor
    rule: Rule
    tagged_units: Callable[[Document], Units] | None = None  # for a model that reads tags

    def analyze(self, documents: Sequence[Document]) -> list["Analysis"]:
        if self.tagged_units:
            return self.analyze_units(list(map(self.tagged_units, documents)))
        return self.analyze_units(split_all(documents, self.model.edition))

    def analyze_units(self, documents: Sequence[Units]) -> list["Analysis"]:
        for units in documents if self.model.languages else ():
            if len(units.tokens) > _FEWEST_TOKENS and (lang := units.document.lang) not in self.model.languages:
                # Python shows a warning once for each text of it and place.
                warnings.warn(f'the model was not trained on the language "{lang}", so expect rough cuts', stacklevel=1)
        return [Analysis.of(prediction, self.rule) for prediction in self.model.predictions(documents)]


@cache
def bundled_segmenter() -> Segmenter:
    weights, settings = unpack(read_bundled("multilingual_segmenter"))
    return Segmenter(FastModel(weights, bundled_table(LATEST)), bundled_rule(settings["rule"]))


def bundled_rule(stored: Any) -> Rule:
    return Rule.from_dict(stored, FORMAT if "counts" in stored else 1)


@dataclass(frozen=True)
class Analysis:
    """One run of a model over a document, which can be cut at any setting."""

    prediction: Prediction
    probabilities: NDArray[np.float64]  # (units, 2): that it starts a topic; that it starts a topic or a subtopic
    rule: Rule

    @classmethod
    def of(cls, prediction: Prediction, rule: Rule) -> Self:
        probabilities = rule.probabilities(prediction.logits)
        if (possible := prediction.possible()) is not None:
            probabilities *= possible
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
