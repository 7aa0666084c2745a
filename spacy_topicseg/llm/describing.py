"""Have a language model write the titles and summaries of given topics."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, repeat

import numpy as np

from ..text.units import Units
from ..titles.headings import Headings
from .budget import room_for_text, topics_a_reply
from .excerpts import estimate_tokens, topic_excerpt
from .prompts import describing_prompt
from .replies import Description, ask_for_topics
from .settings import LanguageModel

Descriptions = dict[tuple[int, int], Description]  # by a topic's first unit and the unit after its last

_TAGS_SIZE = 12  # tokens around a topic's text
_LONGEST_EXCERPT = 1200  # tokens; more would add cost, and little to a title


@dataclass
class Describer:
    """Describes the topics of one document. It asks only about those that are not `known` with the same extent."""

    llm: LanguageModel
    units: Units
    texts: Sequence[str]  # of each unit
    known: Descriptions

    def __call__(self, cuts: list[int], given: Sequence[str]) -> tuple[list[str], list[str]]:
        """Return the titles and the summaries of the topics that start at the units `cuts`.

        A topic keeps its `given` title or its heading, if it has one.
        """
        topics = list(pairwise([*cuts, len(self.units)]))
        unknown, at_once = [topic for topic in topics if topic not in self.known], topics_a_reply(self.llm)
        for first in range(0, len(unknown), at_once):
            self._describe(unknown[first : first + at_once])
        headings, offsets = Headings(self.units.document), np.append(self.units.starts, len(self.units.document.text))
        titles = [
            title or headings.outermost((int(offsets[first]), int(offsets[stop]))) or self.known[first, stop].title
            for (first, stop), title in zip(topics, chain(given, repeat("")), strict=False)
        ]
        return titles, [self.known[topic].summary for topic in topics]

    def _describe(self, topics: list[tuple[int, int]]) -> None:
        """Ask about these topics in one prompt. The room that a short one does not need goes to the longer ones."""
        room, excerpts = room_for_text(self.llm), {}
        at = self.units.token_starts
        for done, (first, stop) in enumerate(sorted(topics, key=lambda topic: at[topic[1]] - at[topic[0]])):
            size = min(room // (len(topics) - done) - _TAGS_SIZE, _LONGEST_EXCERPT)
            excerpts[first, stop] = topic_excerpt(self.texts[first:stop], size)
            room -= estimate_tokens(excerpts[first, stop]) + _TAGS_SIZE
        prompt = describing_prompt([excerpts[topic] for topic in topics])
        found = ask_for_topics(self.llm, prompt, range(1, len(topics) + 1), all_of_them=True)
        self.known.update(zip(topics, found.values(), strict=True))
