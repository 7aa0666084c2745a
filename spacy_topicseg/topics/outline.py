"""Topics as users get them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.document import Document
from ..titles import Label, Titler, label_subtopics, label_topics
from .vectors import text_vector

_PREVIEW = 60  # characters of a topic's start; half as many in Chinese, whose characters are twice as wide


class Extent(NamedTuple):
    start: int
    end: int
    score: float


@dataclass
class Outline:
    """A document's topics and subtopics. All titles of a level are made when the first one is asked for."""

    document: Document
    topics: list[Extent]
    subtopics: list[Extent]
    titler: Titler | None = None
    titles: Sequence[str] = ()  # of the topics, from the user or a language model
    summaries: Sequence[str | None] = ()  # of the topics, from a language model
    subtitles: Sequence[str] = ()  # of the subtopics, from the user

    @property
    def has_given_titles(self) -> bool:
        """Whether any topic's title comes from the user, a titler or a language model."""
        return self.titler is not None or any(self.titles)

    def label(self, level: int, index: int) -> Label:
        return (self._subtopic_labels if level else self._topic_labels)[index]

    @cached_property
    def _topic_labels(self) -> list[Label]:
        return label_topics(self.document, [each[:2] for each in self.topics], self.titles, self.titler)

    @cached_property
    def _subtopic_labels(self) -> list[Label]:
        topics, subtopics = ([each[:2] for each in level] for level in (self.topics, self.subtopics))
        labels = label_subtopics(self.document, topics, self._topic_labels, subtopics, self.titler)
        given = chain(self.subtitles, repeat(""))
        return [
            label if title in ("", label.title) else Label(title, label.keywords, title)
            for label, title in zip(labels, given, strict=False)
        ]

    def inside(self, topic: int) -> range:
        """The indexes of a topic's subtopics."""
        start, end, _ = self.topics[topic]
        return range(bisect_left(self.subtopics, (start,)), bisect_left(self.subtopics, (end,)))  # type: ignore[call-overload]

    def to_topics(self) -> list["Topic"]:
        if self.titler and self.topics:  # so that its errors are those of the call
            self.label(0, 0)
        subtopics = [Topic(*extent, [], self, 1, index) for index, extent in enumerate(self.subtopics)]
        return [
            Topic(*extent, [subtopics[inner] for inner in self.inside(index)], self, 0, index)
            for index, extent in enumerate(self.topics)
        ]


class Stretch:
    """Where a part of a document lies in its recording, or among its pages."""

    start: int
    end: int
    _document: Document

    @property
    def start_time(self) -> float | None:
        return times_of(self._document, self.start, self.end)[0]

    @property
    def end_time(self) -> float | None:
        return times_of(self._document, self.start, self.end)[1]

    @property
    def pages(self) -> list[int] | None:
        return pages_of(self._document, self.start, self.end)


@dataclass(frozen=True)
class Topic(Stretch):
    """A stretch of the text on one subject. `score` is the probability that a topic starts here."""

    start: int
    end: int
    score: float
    subtopics: list["Topic"] = field(repr=False, hash=False)
    _outline: Outline = field(repr=False, compare=False)
    _level: int = field(repr=False)
    _index: int = field(repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Topic) and self._key() == other._key()

    def _key(self) -> tuple[Any, ...]:
        return self.start, self.end, self.score, self.text, self.subtopics

    @property
    def _document(self) -> Document:  # type: ignore[override]
        return self._outline.document

    @property
    def text(self) -> str:
        return self._document.text[self.start : self.end]

    @property
    def title(self) -> str:
        return self._outline.label(self._level, self._index).title

    @property
    def keywords(self) -> list[str]:
        return list(self._outline.label(self._level, self._index).keywords)

    @property
    def summary(self) -> str | None:
        summaries = self._outline.summaries
        return summaries[self._index] if summaries and not self._level else None

    @property
    def vector(self) -> NDArray[np.float32]:
        return text_vector(self.text)

    def to_dict(self) -> dict[str, Any]:
        row = {name: getattr(self, name) for name in ("start", "end", "score", "title", "keywords")}
        optional = ("summary", "start_time", "end_time", "pages")
        row |= {name: value for name in optional if (value := getattr(self, name)) is not None}
        return {**row, "subtopics": [subtopic.to_dict() for subtopic in self.subtopics]}


def times_of(document: Document, start: int, end: int) -> tuple[float, float] | tuple[None, None]:
    """Return when a stretch of text begins and ends, in seconds. Time runs evenly over a caption's characters."""
    times = document.times
    if not times:
        return None, None

    def seconds(offset: int, index: int) -> float:
        timing = times[max(index, 0)]
        stop = times[max(index, 0) + 1].start if max(index, 0) + 1 < len(times) else len(document.text)
        share = max(offset - timing.start, 0) / max(stop - timing.start, 1)
        return round(timing.start_time + share * (timing.end_time - timing.start_time), 3)

    first = bisect_right(times, start, key=lambda timing: timing.start) - 1
    last = bisect_left(times, end, key=lambda timing: timing.start) - 1
    # An earlier caption may outlast the last.
    ends = (timing.end_time for timing in times[max(first, 0) : max(last, 0)])
    return seconds(start, first), max(seconds(start, first), seconds(end, last), *ends)


def duration_of(document: Document) -> float:
    return max(timing.end_time for timing in document.times)


def pages_of(document: Document, start: int, end: int) -> list[int] | None:
    """Return the numbers, from 1, of the pages that a stretch of text lies on."""
    if not document.pages:
        return None
    stretch = document.text[start:end]
    first, last = end - len(stretch.lstrip()), start + len(stretch.rstrip()) - 1
    first, last = (first, last) if first <= last else (start, start)
    return list(range(max(bisect_right(document.pages, first), 1), max(bisect_right(document.pages, last), 1) + 1))


def place(topic: Topic) -> str:
    """Say where a person finds the start of a topic: its time, its page, or nothing."""
    if topic.start_time is not None:
        return clock(topic.start_time)
    return f"p. {topic.pages[0]}" if topic.pages else ""


def first_words(text: str, lang: str) -> str:
    """Return the start of a text, on one line and in quotes."""
    width = _PREVIEW // 2 if lang in ("zh", "ja", "ko") else _PREVIEW
    start = " ".join(text.lstrip("\ufeff").split(maxsplit=width)[:width])
    if len(start) <= width:
        return f'"{start}"'
    last_space = start.rfind(" ", 3 * width // 4, width + 1)
    return f'"{start[: last_space if last_space > 0 else width]}…"'


def clock(seconds: float) -> str:
    """Format seconds as 04:05, or as 1:04:05."""
    hours, rest = divmod(int(seconds), 3600)
    return f"{f'{hours}:' if hours else ''}{rest // 60:02}:{rest % 60:02}"
