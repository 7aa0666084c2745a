"""Chunks as users get them."""

from dataclasses import dataclass, field
from typing import Any

from ..document import Document
from ..topics import Stretch, Topic


@dataclass(frozen=True)
class Chunk(Stretch):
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

    def to_dict(self) -> dict[str, Any]:
        """Times and pages are left out where the document has none."""
        names = ("start", "end", "text", "size", "titles", "start_time", "end_time", "pages")
        return {name: value for name in names if (value := getattr(self, name)) is not None}
