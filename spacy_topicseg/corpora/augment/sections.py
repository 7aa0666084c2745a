"""A record taken apart into sections, and sections put together as a record in some layout."""

import re
from typing import NamedTuple

from ...document import Block, BlockKind, Document
from ...readers.plain import parse_plain
from ..record import TOP_LEVEL, Boundary, Record

_SENTENCE_GAP = re.compile(r"(?<=[a-z0-9)”\"]{2}[.!?])\s(?=[A-Z“\"])|(?<=[。！？])(?![”」』）])")


class Piece(NamedTuple):
    text: str
    kind: BlockKind = "paragraph"


class Section(NamedTuple):
    pieces: list[Piece]
    depth: int = TOP_LEVEL
    heading: str = ""

    @property
    def size(self) -> int:
        """In bytes, which make English and Chinese sentences about equally long."""
        return sum(len(piece.text.encode("utf-8", "replace")) for piece in self.pieces)


def sections_of(record: Record) -> list[Section]:
    """The record's prose, without markup. Every section has at least one piece."""
    document = record.document
    text = document.text
    if document.markup:
        characters = list(text)
        for start, end in document.markup:
            characters[start:end] = "\0" * (end - start)
        text = "".join(characters)
    blocks = document.blocks or parse_plain(text).blocks
    marks = [Boundary(0), *record.boundaries]
    sections = [Section([], mark.depth, mark.heading) for mark in marks]
    ends = [*(mark.start for mark in marks[1:]), len(text)]
    index = 0
    for start, end, kind, _ in blocks:
        while start < end:  # a boundary may lie inside a block
            while ends[index] <= start:
                index += 1
            stop = min(end, ends[index])
            if prose := text[start:stop].replace("\0", "").strip():
                sections[index].pieces.append(Piece(prose, "paragraph" if kind == "heading" else kind))
            start, kind = stop, "line"
    return [section for section in sections if section.pieces]


def sentences_of(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_GAP.split(text) if sentence.strip()]


def to_record(sections: list[Section], like: Record, as_plain_text: bool = False) -> Record:
    """Join the pieces. `as_plain_text` forgets their kinds, and reads the layout as that of a user's string."""
    parts: list[str] = []
    blocks: list[Block] = []
    boundaries = []
    end = 0
    for section in sections:
        for index, (text, kind) in enumerate(section.pieces):
            gap = "" if not parts else "\n" if kind == "line" else "\n\n"
            start = end + len(gap)
            end = start + len(text)
            if index == 0 and parts:
                boundaries.append(Boundary(start, section.depth, section.heading))
            parts += gap, text
            blocks.append(Block(start, end, kind))
    text, id = "".join(parts), like.document.id
    document = parse_plain(text, id) if as_plain_text else Document(text, id, tuple(blocks))
    return Record(document, tuple(boundaries), like.source, like.spoken)
