"""The way from a document to its topics: units, a model's logits, probabilities, cuts."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Self

from ..core.document import Document
from ..inference.decoding.cuts import all_cuts, subtopic_cuts, topic_cuts
from ..inference.decoding.headings import with_headings
from ..inference.decoding.rule import SUBTOPIC, TOPIC, Probabilities, Rule, check_settings
from ..inference.decoding.stored import read_rule
from ..inference.features.table import bundled_table
from ..inference.prediction import Prediction, Predictor
from ..inference.segmenter import BUNDLED_NAME, CompiledSegmenter
from ..inference.stored import read_bundled_weights
from ..text.units import Units
from ..titles import Titler
from .outline import Extent, Outline, Topic

_FEWEST_TOKENS = 40  # in a shorter text the language is a guess


@dataclass(frozen=True)
class Segmenter:
    """A trained model with its decision rule."""

    model: Predictor
    rule: Rule
    tagged_units: Callable[[Document], Units] | None = None  # for a model that reads tags

    def split(self, documents: Sequence[Document]) -> list[Units]:
        return list(map(self.tagged_units, documents)) if self.tagged_units else self.model.split(documents)

    def analyze(self, documents: Sequence[Document]) -> list["Analysis"]:
        return self.analyze_units(self.split(documents))

    def analyze_units(self, documents: Sequence[Units]) -> list["Analysis"]:
        for units in documents if self.model.languages else ():
            if len(units.tokens) > _FEWEST_TOKENS and (lang := units.document.lang) not in self.model.languages:
                # Python shows a warning once for each text of it and place.
                warnings.warn(f'the model was not trained on the language "{lang}", so expect rough cuts', stacklevel=1)
        return [Analysis.of(prediction, self.rule) for prediction in self.model.predictions(documents)]


@cache
def bundled_segmenter() -> Segmenter:
    weights, rule = read_bundled_weights(BUNDLED_NAME)
    return Segmenter(CompiledSegmenter(weights, bundled_table()), read_rule(rule))


@dataclass(frozen=True)
class Analysis:
    """One run of a model over a document, which can be cut at any setting.

    `describe` is a language model's way from the topics' first units and any given titles to titles and summaries.
    """

    prediction: Prediction
    probabilities: Probabilities
    rule: Rule
    describe: Callable[[list[int], Sequence[str]], tuple[list[str], list[str]]] | None = None

    @classmethod
    def of(cls, prediction: Prediction, rule: Rule) -> Self:
        probabilities = rule.probabilities(prediction)
        if (possible := prediction.possible()) is not None:
            probabilities *= possible
        return cls(prediction, with_headings(prediction.units, probabilities), rule)

    @property
    def units(self) -> Units:
        return self.prediction.units

    @property
    def document(self) -> Document:
        return self.units.document

    def cut_order(self, granularity: float, n_topics: int | None) -> Iterator[int]:
        """Yield the units that start a topic at this granularity, best first. With `n_topics`, yield all units."""
        check_settings(granularity, n_topics)
        if not n_topics:
            return iter(topic_cuts(self.units, self.probabilities, self.rule, granularity))
        return self.prediction.own_order() or all_cuts(self.units, self.probabilities, self.rule)

    def outline(self, granularity: float = 0.5, n_topics: int | None = None, titler: Titler | None = None) -> Outline:
        cuts = islice(self.cut_order(granularity, n_topics), min(n_topics or len(self.units), len(self.units)))
        return self.outline_at(sorted(cuts), granularity, titler)

    def outline_at(
        self, cuts: list[int], granularity: float, titler: Titler | None = None, titles: Sequence[str] = ()
    ) -> Outline:
        """Return the outline whose topics start at the units `cuts`. Any of `titles` that is not empty is kept."""
        subtopics = subtopic_cuts(self.units, self.probabilities, self.rule, granularity, cuts)
        titles, summaries = self.describe(cuts, titles) if self.describe else (titles, [])
        extents = self._extents(cuts, TOPIC), self._extents(subtopics, SUBTOPIC)
        return Outline(self.document, *extents, titler, titles, summaries)

    def topics(
        self, granularity: float = 0.5, n_topics: int | None = None, titler: Titler | None = None
    ) -> list[Topic]:
        return self.outline(granularity, n_topics, titler).to_topics()

    def _extents(self, cuts: list[int], level: int) -> list[Extent]:
        starts = self.units.starts[cuts].tolist()
        scores = self.probabilities[cuts, level].round(4).tolist()
        return list(map(Extent, starts, [*starts[1:], len(self.document.text)], scores))
