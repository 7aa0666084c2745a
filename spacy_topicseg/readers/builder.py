"""Assembles the text of formats that have none of their own, such as HTML and Word."""

import re
from collections.abc import Iterable

from spacy_topicseg.document import Block, BlockKind, Document, Range
from spacy_topicseg.readers.ranges import merge_ranges

_SPACES = re.compile(r"\s+")
_WIDE = "[\u3001-\u30ff\u3400-\u9fff\uff00-\uffef]"
_WRAP_IN_CHINESE = re.compile(rf"(?<={_WIDE})[ \t]*+\n[ \t\n]*+(?={_WIDE})")


class DocumentBuilder:
    """Collects runs of text into blocks, with a blank line between blocks."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._blocks: list[Block] = []
        self._styles: dict[str, list[Range]] = {"links": [], "bold": [], "italics": [], "markup": []}
        self._block_start: int | None = None
        self._gap = ""

    @property
    def in_block(self) -> bool:
        return self._block_start is not None

    def add(self, text: str, styles: Iterable[str] = ()) -> None:
        """Add prose, with its white space collapsed. Styles are named as the fields of a document."""
        if "\n" in text:
            text = _WRAP_IN_CHINESE.sub("", text)
        self.add_verbatim(_SPACES.sub(" ", text), styles, collapse=True)

    def add_verbatim(self, text: str, styles: Iterable[str] = (), *, collapse: bool = False) -> None:
        words = text.strip()
        before = text[: len(text) - len(text.lstrip())]
        self._gap = (self._gap or before) if collapse else self._gap + before
        if not words:
            return
        previous_end = self._length if self.in_block else None
        if self._block_start is None:
            self._write("\n\n" if self._blocks else "")
            self._write("" if collapse else self._gap.rpartition("\n")[2])
            self._block_start = self._length
        else:
            self._write(self._gap)
        for style in styles:
            ranges = self._styles[style]
            goes_on = style != "links" and ranges and ranges[-1][1] == previous_end
            ranges.append((ranges.pop()[0] if goes_on else self._length, self._length + len(words)))
        self._write(words)
        self._gap = text[len(before) + len(words) :]

    def separate(self, gap: str) -> None:
        """Put this, in place of any weaker gap, before the next text of the block."""
        self._gap = max(self._gap, gap, key=lambda spaces: ("\n" in spaces, "\t" in spaces, len(spaces)))

    def end_block(self, kind: BlockKind = "paragraph", level: int = 0) -> None:
        if self._block_start is not None:
            self._blocks.append(Block(self._block_start, self._length, kind, level))
        self._block_start, self._gap = None, ""

    def build(self, id: str) -> Document:
        self.end_block()
        links, bold, italics, markup = map(merge_ranges, self._styles.values())
        return Document("".join(self._pieces), id, tuple(self._blocks), links, bold, italics, markup)

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)
