"""Units: the stretches of a document between which a topic can start."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..document import Block, Document, Range
from ..readers.plain import parse_plain
from .asides import section_blocks
from .sentences import run_starts, sentence_starts
from .tokens import Tokens, tokenize
from .wrapping import unwrap

# What a unit opens.
SENTENCE, PARAGRAPH, ITEM, VERBATIM = range(4)
_OPENS = {"line": SENTENCE, "paragraph": PARAGRAPH, "item": ITEM, "code": VERBATIM, "table": VERBATIM, "heading": -1}

Tags = list[tuple[int, str]]  # the character offset of each word, and its part of speech


@dataclass(frozen=True)
class Units:
    """Sentences, list items, code blocks, tables, or short runs of words. They tile the text.

    A heading belongs to the unit after it, and has no tokens: it decides cuts by rule, not through a network.
    """

    document: Document
    tokens: Tokens
    starts: NDArray[np.intp]  # in characters
    token_starts: NDArray[np.intp]  # one longer than the others: it ends with the number of tokens
    opens: NDArray[np.int8]
    heading_levels: NDArray[np.int8]  # 0 where a unit has no heading
    tags: Tags | None = None  # from a tagger, for a model that reads them

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def opens_paragraph(self) -> NDArray[np.bool_]:
        return self.opens != SENTENCE

    def window(self, start: int, stop: int) -> "Units":
        """Some of the units. Character offsets stay those of the whole text."""
        token_starts = self.token_starts[start : stop + 1]
        return Units(
            self.document,
            self.tokens[token_starts[0] : token_starts[-1]],
            self.starts[start:stop],
            token_starts - token_starts[0],
            self.opens[start:stop],
            self.heading_levels[start:stop],
            self.tags,
        )

    def nearest(self, offsets: Any) -> NDArray[np.intp]:
        """The index of the unit that starts closest to each character offset."""
        return np.searchsorted((self.starts[:-1] + self.starts[1:]) / 2, offsets)


def split_units(document: Document, edition: int = 1) -> Units:
    if edition == 1 or document.times or not (unwrapped := unwrap(document.text)):
        return _split(document, edition)
    text, removed = unwrapped
    units = _split(_with_text(document, text, removed), edition)
    places = removed - np.arange(len(removed))

    def restored(offsets: NDArray[Any], side: Literal["left", "right"] = "right") -> NDArray[Any]:
        return offsets + places.searchsorted(offsets, side).astype(offsets.dtype)

    tokens = replace(units.tokens, starts=restored(units.tokens.starts), ends=restored(units.tokens.ends, "left"))
    return replace(units, document=document, tokens=tokens, starts=restored(units.starts))


def _with_text(document: Document, text: str, removed: NDArray[np.intp]) -> Document:
    if not document.markup and all(block.kind in ("paragraph", "line", "item") for block in document.blocks):
        return parse_plain(text)

    def moved(start: int, end: int) -> Range:
        return start - int(removed.searchsorted(start)), end - int(removed.searchsorted(end))

    blocks = tuple(Block(*moved(start, end), kind, level) for start, end, kind, level in document.blocks)
    return Document(text, blocks=blocks, markup=tuple(moved(*each) for each in document.markup))


def _split(document: Document, edition: int) -> Units:
    text = document.text
    headings = [(block.start, block.end) for block in document.blocks if block.kind == "heading"]
    tokens = tokenize(text, [*document.markup, *headings], edition)
    if not len(tokens):
        count = int(bool(text.replace("\ufeff", "").strip()))  # headings or markup alone are one unit
        zeros = np.zeros(count + 1, np.intp)
        return Units(document, tokens, zeros[1:], zeros, np.full(count, PARAGRAPH, np.int8), np.zeros(count, np.int8))

    blocks = section_blocks(document) if edition > 1 else document.blocks
    block_tokens, block_starts, block_opens, block_levels = _body_blocks(blocks, tokens)
    inner = sentence_starts(text, tokens, block_tokens, edition)
    inner = np.concatenate([inner, run_starts(text, tokens, np.union1d(block_tokens, inner))])
    inner = inner[block_opens[block_tokens.searchsorted(inner, "right") - 1] != VERBATIM]
    first_tokens = np.union1d(block_tokens, inner)

    starts = _before_markup(tokens.starts[first_tokens].astype(np.intp), document)
    opens, levels = np.zeros((2, len(starts)), np.int8)
    at_block = first_tokens.searchsorted(block_tokens)
    starts[at_block], opens[at_block], levels[at_block] = block_starts, block_opens, block_levels
    return Units(document, tokens, starts, np.append(first_tokens, len(tokens)), opens, levels)


def _body_blocks(blocks: Sequence[Block], tokens: Tokens) -> NDArray[np.intp]:
    """Four rows, for the blocks that hold tokens: first token, first character, what it opens, heading level."""
    edges = np.array([block[:2] for block in blocks], np.int32).reshape(-1, 2)
    rows = [(0, 0, PARAGRAPH, 0)]
    heading, level = (0, 0), 0
    for block, (first, last) in zip(blocks, tokens.starts.searchsorted(edges).tolist(), strict=True):
        if block.kind == "heading":
            heading = heading if level else (first, block.start)
            level = min(level or block.level, block.level) or 1
        elif first < last:
            opens = _OPENS[block.kind] or (PARAGRAPH if level else SENTENCE)
            first, start = heading if level else (first, block.start)  # stray tokens may lie between the two
            if first == 0:
                rows[0] = (0, 0, opens or PARAGRAPH, level)
            else:
                rows.append((first, start, opens, level))
            level = 0
    return np.array(rows, np.intp).T


def _before_markup(starts: NDArray[np.intp], document: Document) -> NDArray[np.intp]:
    """Move each start in front of the markup that touches it, such as the bracket of a link."""
    if not document.markup:
        return starts
    opening: dict[int, int] = {}
    for start, end in document.markup:
        opening[end] = opening.get(start, start)
    return np.array([opening.get(start, start) for start in starts.tolist()], np.intp)
