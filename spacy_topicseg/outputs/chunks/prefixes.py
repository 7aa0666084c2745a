"""Find the topic and headings at each offset, and a chunk's prefix there: titles or headings, and a table's header."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text.units import Units
from ...titles.headings import Headings
from ...topics.outline import Outline, Topic
from .sizes import Limits, Measure
from .tables import Table


class Context(NamedTuple):
    """What a chunk lies in."""

    topic: Topic  # with `subtopic`, that of its middle
    subtopic: Topic
    headings: tuple[str, ...]  # those above all of it
    topics: Sequence[Topic]  # all that it has text of
    joins_sections: bool = False  # whether it has text under several headings

    @property
    def titles(self) -> tuple[str, ...]:
        if self.joins_sections:  # the title of its middle would be a heading that does not hold for the rest
            return (" / ".join(topic.title for topic in self.topics),)
        return tuple(dict.fromkeys([self.topic.title, self.subtopic.title]))


class Prefixes:
    """Looks up the context and the prefix of a chunk by character offset.

    `titles` and `headers` turn on the two parts of a prefix. The titles take at most half of the room, which is the
    maximum size less the overlap. A table's header takes at most half of what they leave.
    """

    def __init__(
        self, units: Units, outline: Outline, limits: Limits, measure: Measure, titles: bool, headers: bool
    ) -> None:
        self._outline, topics = outline, outline.to_topics()
        paths = [(topic, subtopic) for topic in topics for subtopic in topic.subtopics or [topic]]
        self.topics, self.starts = topics, [subtopic.start for _, subtopic in paths]
        # A Doc's own subtopics need not start at its headings.
        self.sections: list[int] = units.starts[units.headed].tolist()
        self._parts = sorted({*self.starts, *self.sections})
        found = Headings(units.document).above(units.text_starts[units.starts.searchsorted(self._parts)].tolist())
        self._contexts = []
        for start, headings in zip(self._parts, found, strict=True):
            topic, subtopic = paths[bisect_right(self.starts, start) - 1]
            self._contexts.append(Context(topic, subtopic, headings, [topic]))
        self._has_titles = titles
        self._measure, self._longest = measure, (limits.maximum - limits.overlap) // 2
        self._titles = [self._fitting(each) if titles else "" for each in self._contexts]
        self._edges, self._headers = [0], [""]
        for start, end, header in self._table_headers(units) if headers else ():
            self._edges += start, end
            self._headers += header, ""
        sizes = {text: measure(text) for text in {*self._titles, *self._headers}}
        self._title_sizes = np.array([sizes[each] for each in self._titles])
        self._header_sizes = np.array([sizes[each] - sizes[""] for each in self._headers])

    def context(self, cut: int, end: int) -> Context:
        """Return the context of a chunk whose own text lies between these offsets."""
        touched = self._contexts[self._part(cut) : self._part(end - 1) + 1]
        paths = {each.headings for each in touched}
        shared = tuple(level[0] for level in takewhile(lambda level: len(set(level)) == 1, zip(*paths, strict=False)))
        topics = list({each.topic.start: each.topic for each in touched}.values())
        return Context(*self._contexts[self._part((cut + end) // 2)][:2], shared, topics, len(paths) > 1)

    def prefix(self, start: int, cut: int, end: int) -> str:
        """Return a chunk's prefix: the titles of its own text, `cut` to `end`, then any table's header at `start`."""
        titles = self._titles[self._part((cut + end) // 2)]
        if self._has_titles and (context := self.context(cut, end)).joins_sections:
            titles = self._fitting(context) if context.headings else ""
        return titles + self._headers[bisect_right(self._edges, start) - 1]

    def _part(self, offset: int) -> int:
        return bisect_right(self._parts, offset) - 1

    def fixed_sizes(self, offsets: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return the size of the prefix plus the tokenizer's special tokens, for a chunk that starts at each offset."""
        titles = self._title_sizes[np.searchsorted(self._parts, offsets, "right") - 1]
        return titles + self._header_sizes[np.searchsorted(self._edges, offsets, "right") - 1]

    def _fitting(self, context: Context) -> str:
        """Return the longest prefix of titles that fits in half of the room, or ""."""
        choices = (" > ".join(path) + "\n\n" for path in self._paths(context))
        return next((choice for choice in choices if self._measure(choice) <= self._longest), "")

    def _paths(self, context: Context) -> list[tuple[str, ...]]:
        """Return what a prefix may name, longest first. Of the headings, the middle ones are dropped first."""
        if headings := context.headings:
            return [*(headings[:1] + headings[first:] for first in range(1, len(headings))), headings[:1]]
        if self._outline.has_given_titles:
            return [context.titles, context.titles[:1]]
        # Offline titles yield to each other, and a topic's cuts can move, so an edit would change chunks far away.
        return [(self._outline.label(1, bisect_right(self.starts, context.subtopic.start) - 1).first_choice,)]

    def _table_headers(self, units: Units) -> Iterator[tuple[int, int, str]]:
        """Yield (start of the body, end, header text) for each table whose header is small enough to repeat."""
        text = units.document.text
        for table in (Table(text, block) for block in units.document.blocks if block.kind == "table"):
            header, titles = (
                text[table.header_start : table.body_start],
                self._titles[self._part(table.start)],
            )
            if header and self._measure(header) + self._measure(titles) // 2 <= self._longest:
                yield table.body_start, table.end, header
