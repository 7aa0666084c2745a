"""One run of a model over a document, which can be cut at any setting."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..decoding.cuts import subtopic_cuts, topic_cuts
from ..decoding.rule import SUBTOPIC, TOPIC, Rule, check_settings
from ..document import Document
from ..text.units import Units
from .topics import Outline, Section, Topic


@dataclass(frozen=True)
class Analysis:
    units: Units
    probabilities: NDArray[np.float64]  # (units, 2): that it starts a topic; that it starts a topic or a subtopic
    rule: Rule

    @property
    def document(self) -> Document:
        return self.units.document

    def outline(self, granularity: float = 0.5, n_topics: int | None = None) -> Outline:
        check_settings(granularity, n_topics)
        topics = topic_cuts(self.units, self.probabilities, self.rule, granularity, n_topics)
        subtopics = subtopic_cuts(self.units, self.probabilities, self.rule, granularity, topics)
        return Outline(self.document, self._sections(topics, TOPIC), self._sections(subtopics, SUBTOPIC))

    def topics(self, granularity: float = 0.5, n_topics: int | None = None) -> list[Topic]:
        return self.outline(granularity, n_topics).to_topics()

    def _sections(self, cuts: list[int], level: int) -> list[Section]:
        starts = self.units.starts[cuts].tolist()
        scores = self.probabilities[cuts, level].round(4).tolist()
        return list(map(Section, starts, [*starts[1:], len(self.document.text)], scores))
