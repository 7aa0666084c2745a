"""Chunks as users get them."""

from dataclasses import dataclass, field
from typing import Any

from ...document import Document
from ..topics import Topic, pages_of, times_of


@dataclass(frozen=True)
class Chunk:
    """`text` is the document from `start` to `end`, overlap included, after the titles if they were asked for."""

    start: int
    end: int
    text: str
    size: int
    _document: Document = field(repr=False, compare=False)
    _path: tuple[Topic, Topic] = field(repr=False, compare=False)

    @property
    def titles(self) -> list[str]:
        """Its topic's title, then its subtopic's. They are worked out on first use."""
        return [topic.title for topic in self._path]

    @property
    def start_time(self) -> float | None:
        return times_of(self._document, self.start, self.end)[0]

    @property
    def end_time(self) -> float | None:
        return times_of(self._document, self.start, self.end)[1]

    @property
    def pages(self) -> list[int] | None:
        return pages_of(self._document, self.start, self.end)

    def to_dict(self) -> dict[str, Any]:
        """Times and pages are left out where the document has none."""
        names = ("start", "end", "text", "size", "titles", "start_time", "end_time", "pages")
        return {name: value for name in names if (value := getattr(self, name)) is not None}
