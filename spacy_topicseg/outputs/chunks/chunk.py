"""Chunks as users get them."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from ...core.document import Document
from ...topics.outline import Stretch
from .prefixes import Context

_ID_LENGTH = 32  # hexadecimal digits, as in a UUID, which some stores require


@dataclass(frozen=True)
class Chunk(Stretch):
    """One chunk of a document.

    `text` is any prefix that was asked for, followed by the document's characters from `start` to `end`, which include
    the overlap. `size` is the size of `text`, in characters or in the tokenizer's tokens.
    """

    start: int
    end: int
    text: str
    size: int
    _document: Document = field(repr=False, compare=False)
    _context: Context = field(repr=False, compare=False)
    index: int = field(default=0, repr=False)  # among its document's chunks
    _repeat: int = field(default=0, repr=False)  # the number of earlier chunks of its document that have the same text

    @property
    def id(self) -> str:
        """A hash of its text, which also tells the repeats of that text within one document apart."""
        content = f"{self._repeat} {self.text}".encode(errors="surrogatepass")
        return hashlib.sha256(content).hexdigest()[:_ID_LENGTH]

    @property
    def topic_start(self) -> int:
        return self._context.topics[0].start

    @property
    def topic_end(self) -> int:
        return self._context.topics[-1].end

    @property
    def titles(self) -> list[str]:
        """Its topic's title, then its subtopic's if that differs. They are worked out on first use."""
        return list(self._context.titles)

    @property
    def headings(self) -> list[str]:
        """The document's title, then the author's headings above it, outermost first."""
        return list(self._context.headings)

    @property
    def lang(self) -> str:
        return self._document.lang

    def to_dict(self) -> dict[str, Any]:
        """Return the chunk as a dict for JSON. Times and pages are left out if the document has none.

        The id is under "chunk_id", since "id" is the document's in the command's output.
        """
        names = (
            "start",
            "end",
            "text",
            "size",
            "titles",
            "headings",
            "index",
            "lang",
            "start_time",
            "end_time",
            "pages",
            "topic_start",
            "topic_end",
        )
        return {name: value for name in names if (value := getattr(self, name)) is not None} | {"chunk_id": self.id}
