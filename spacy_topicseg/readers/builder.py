"""Assembles the text of formats that have none of their own, such as HTML and Word."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from ..characters import UNSPACED
from ..document import Block, BlockKind, Document, Range, merge_ranges

_SPACES = re.compile(r"\s+")
_WRAP_IN_CHINESE = re.compile(rf"(?<=[{UNSPACED}])[ \t]*+\n[ \t\n]*+(?=[{UNSPACED}])")
_LONGEST_HEADING = 90  # in bytes, which makes it fair to Chinese
_NOT_AN_END = tuple(".,;:!。，；：！")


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


def promote_bold_headings(document: Document) -> Document:
    """Make headings of short bold paragraphs that stand above text, if there are several."""
    blocks = list(document.blocks)
    found = set()
    for index in reversed(range(len(blocks) - 1)):
        block, after = blocks[index : index + 2]
        leads_text = after.kind != "heading" and not _is_bold(after, document) and _length(after) > _length(block)
        if (leads_text or index + 1 in found) and _looks_like_heading(block, document):
            found.add(index)
    if len(found) < 2:
        return document
    level = 1
    for index, block in enumerate(blocks):
        if index in found:
            blocks[index] = block._replace(kind="heading", level=min(level + 1, 6) if index else 1)
        level = block.level or level
    return replace(document, blocks=tuple(blocks))


def _length(block: Block) -> int:
    return block.end - block.start


def _is_bold(block: Block, document: Document) -> bool:
    index = bisect_right(document.bold, (block.start, len(document.text)))
    return index > 0 and document.bold[index - 1][1] >= block.end


def _looks_like_heading(block: Block, document: Document) -> bool:
    if block.kind != "paragraph" or not _is_bold(block, document):
        return False
    text = document.text[block.start : block.end]
    return len(text.encode()) <= _LONGEST_HEADING and not text.endswith(_NOT_AN_END)
