"""Units: the stretches of a document between which a topic can start."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.document import Block, Document, Range
from ..readers.plain import parse_plain
from .alphabet import Alphabet, load_alphabet
from .asides import section_blocks
from .lead_ins import LeadIn, find_lead_ins
from .runs import WordFinder, chinese_word_starts, is_crumbled, joined_starts, run_starts
from .sentences import sentence_starts
from .tokens import Tokens, tokenize
from .word_roles import WordRoles, load_word_roles
from .wrapping import unwrap

# What a unit opens.
SENTENCE, PARAGRAPH, ITEM, VERBATIM = range(4)
_OPENS = {"line": SENTENCE, "paragraph": PARAGRAPH, "item": ITEM, "code": VERBATIM, "table": VERBATIM, "heading": -1}

Tags = list[tuple[int, str]]  # the character offset of each word, and its part of speech


@dataclass(frozen=True, eq=False)
class Units:
    """Sentences, list items, code blocks, tables, or short runs of words. They tile the text.

    A heading belongs to the unit after it, and has no tokens: it decides cuts by rule, not through a network. A
    lead-in, such as a message's header or a title in plain text, is also part of the unit after it, but has tokens.
    """

    document: Document
    tokens: Tokens
    starts: NDArray[np.intp]  # in characters
    token_starts: NDArray[np.intp]  # one longer than the others: it ends with the number of tokens
    opens: NDArray[np.int8]
    heading_levels: NDArray[np.int8]  # 0 where a unit has no heading
    tags: Tags | None = None  # from a tagger, for a model that reads them
    lead_ins: tuple[LeadIn, ...] = ()  # of the whole document
    # The same text with its lead-ins as units of their own, if it has any. A network knows a title by its being short.
    parted: "Units | None" = None

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def opens_paragraph(self) -> NDArray[np.bool_]:
        return self.opens != SENTENCE

    @property
    def as_read(self) -> "Units":
        """The units that a network reads and learns from, in which each lead-in stands alone."""
        return replace(self.parted, tags=self.tags) if self.parted else self

    @cached_property
    def text_starts(self) -> NDArray[np.intp]:
        """The character offset of each unit's first token, after its headings."""
        return np.append(self.tokens.starts, len(self.document.text))[self.token_starts[:-1]].astype(np.intp)

    @cached_property
    def headed(self) -> list[int]:
        """The units that have a heading, but for the first."""
        return (self.heading_levels[1:].nonzero()[0] + 1).tolist()

    @cached_property
    def announced(self) -> list[int]:
        """The units that open with a title-like line or a message's header, in order. The first may be among them."""
        offsets = [each.start for each in self.lead_ins if each.announces]
        return np.isin(self.starts, offsets).nonzero()[0].tolist() if offsets else []

    def window(self, start: int, stop: int) -> "Units":
        """Return the units from `start` to `stop`. Character offsets stay those of the whole text."""
        token_starts = self.token_starts[start : stop + 1]
        return Units(
            self.document,
            self.tokens[token_starts[0] : token_starts[-1]],
            self.starts[start:stop],
            token_starts - token_starts[0],
            self.opens[start:stop],
            self.heading_levels[start:stop],
            self.tags,
            self.lead_ins,
        )

    def nearest(self, offsets: Any) -> NDArray[np.intp]:
        """Return the index of the unit that starts closest to each character offset."""
        return nearest_start(self.starts, offsets)


class TextRules(NamedTuple):
    """How a text is split. Weights are of use only with the rules that they were trained on."""

    alphabet: Alphabet
    word_roles: WordRoles
    find_chinese_words: WordFinder


def nearest_start(starts: NDArray[np.intp], offsets: Any) -> NDArray[np.intp]:
    """Return the index of the sorted start that is closest to each offset."""
    return np.searchsorted((starts[:-1] + starts[1:]) / 2, offsets)


def split_units(document: Document) -> Units:
    return split_all([document])[0]


def split_all(documents: Sequence[Document]) -> list[Units]:
    """Return each document's units, the same as it has alone. Text that was wrapped at a fixed width is unwrapped."""
    unwrapped = [None if each.times else unwrap(each.text) for each in documents]
    read = [_with_text(each, *change) if change else each for each, change in zip(documents, unwrapped, strict=True)]
    blocks = [section_blocks(each) if _headings(each) else each.blocks for each in read]
    rules = TextRules(load_alphabet(), load_word_roles(), chinese_word_starts)
    found = map(_with_tiny_units_joined, map(_with_lead_ins_joined, find_units(read, blocks, rules)))
    return [
        _restored(units, document, change[1]) if change else units
        for units, document, change in zip(found, documents, unwrapped, strict=True)
    ]


def _restored(units: Units, document: Document, removed: NDArray[np.intp]) -> Units:
    """Move the units of an unwrapped text back to the document, from which the offsets `removed` were taken out."""
    places = removed - np.arange(len(removed))

    def restored(offsets: NDArray[Any], side: Literal["left", "right"] = "right") -> NDArray[Any]:
        return offsets + places.searchsorted(offsets, side).astype(offsets.dtype)

    tokens = replace(units.tokens, starts=restored(units.tokens.starts), ends=restored(units.tokens.ends, "left"))
    spans = restored(np.array([each[:2] for each in units.lead_ins], np.intp)).tolist()
    lead_ins = tuple(
        LeadIn(start, end, each.announces) for (start, end), each in zip(spans, units.lead_ins, strict=True)
    )
    parted = units.parted and _restored(units.parted, document, removed)
    starts = restored(units.starts)
    return replace(units, document=document, tokens=tokens, starts=starts, lead_ins=lead_ins, parted=parted)


def _with_text(document: Document, text: str, removed: NDArray[np.intp]) -> Document:
    """Return the document with its unwrapped text, and with its layout moved to match."""
    if not document.markup and all(block.kind in ("paragraph", "line", "item") for block in document.blocks):
        return parse_plain(text)

    def moved(start: int, end: int) -> Range:
        return start - int(removed.searchsorted(start)), end - int(removed.searchsorted(end))

    blocks = tuple(Block(*moved(start, end), kind, level) for start, end, kind, level in document.blocks)
    return Document(text, blocks=blocks, markup=tuple(moved(*each) for each in document.markup))


def find_units(documents: Sequence[Document], blocks: Sequence[Sequence[Block]], rules: TextRules) -> list[Units]:
    """Split the documents in one pass over all their texts. `blocks` stand in for each one's own."""
    text = "\n".join([each.text for each in documents])
    offsets = list(accumulate((len(each.text) + 1 for each in documents), initial=0))
    placed = list(zip(documents, offsets, strict=False))
    markup = [moved for each, at in placed for moved in _moved(each.markup, at, len(each.text))]
    headings = [moved for each, at in placed for moved in _moved(_headings(each), at, len(each.text))]
    tokens = tokenize(text, markup + headings, rules.alphabet)
    edges = tokens.starts.searchsorted(np.array(offsets, np.int32))
    if not len(tokens):
        return [_without_tokens(each, tokens) for each in documents]

    block_tokens, block_starts, block_opens, block_levels = _body_blocks(blocks, offsets, edges.tolist(), tokens)
    inner = sentence_starts(text, tokens, edges, block_tokens, rules.word_roles)
    if runs := run_starts(
        text, tokens, np.sort(np.concatenate([block_tokens, inner, edges[-1:]])), rules.find_chinese_words
    ):
        inner = np.append(inner, runs)
    inner = inner[block_opens[block_tokens.searchsorted(inner, "right") - 1] != VERBATIM]
    token_starts = np.sort(np.concatenate([block_tokens, inner, edges[-1:]]))
    token_starts = np.concatenate([token_starts[:-1][token_starts[1:] > token_starts[:-1]], edges[-1:]])

    starts = _before_markup(tokens.starts[token_starts[:-1]].astype(np.intp), markup)
    opens, levels = np.zeros((2, len(starts)), np.int8)
    at_block = token_starts.searchsorted(block_tokens)
    starts[at_block], opens[at_block], levels[at_block] = block_starts, block_opens, block_levels

    found = []
    spans = zip(pairwise(edges.tolist()), pairwise(token_starts.searchsorted(edges).tolist()), strict=True)
    for (document, offset), ((first, last), (start, stop)) in zip(placed, spans, strict=True):
        own = tokens[first:last]
        own = Tokens(own.starts - offset, own.ends - offset, own.kinds, own.keys) if offset else own
        units = (
            starts[start:stop] - offset,
            token_starts[start : stop + 1] - first,
            opens[start:stop],
            levels[start:stop],
        )
        found.append(Units(document, own, *units) if first < last else _without_tokens(document, own))
    return found


def _headings(document: Document) -> list[Range]:
    return [(block.start, block.end) for block in document.blocks if block.kind == "heading"]


def _moved(ranges: Sequence[Range], offset: int, length: int) -> list[Range]:
    return [(offset + start, offset + min(end, length)) for start, end in ranges]


def _without_tokens(document: Document, tokens: Tokens) -> Units:
    count = int(bool(document.text.replace("\ufeff", "").strip()))  # headings or markup alone are one unit
    zeros = np.zeros(count + 1, np.intp)
    return Units(document, tokens, zeros[1:], zeros, np.full(count, PARAGRAPH, np.int8), np.zeros(count, np.int8))


def _body_blocks(
    documents: Sequence[Sequence[Block]], offsets: list[int], edges: list[int], tokens: Tokens
) -> NDArray[np.intp]:
    """Describe the blocks that hold tokens, (4, blocks): first token, first character, what it opens, heading level.

    `offsets` and `edges` say where each document starts, in characters and in tokens.
    """
    every, counts = list(chain.from_iterable(documents)), list(map(len, documents))
    bounds = np.array([list(map(itemgetter(side), every)) for side in (0, 1)], np.int32)
    bounds += np.array(offsets[:-1], np.int32).repeat(counts)
    spans = zip(*tokens.starts.searchsorted(bounds).tolist(), strict=True)
    rows = array("q")
    for blocks, offset, (begin, end) in zip(documents, offsets, pairwise(edges), strict=False):
        opening, heading, level = len(rows), (0, 0), 0
        rows.extend((begin, offset, PARAGRAPH, 0) if begin < end else ())
        for (start, _, kind, depth), (first, last) in zip(blocks, spans, strict=False):
            if kind == "heading":
                heading = heading if level else (first, start)
                level = min(level or depth, depth) or 1
            elif first < last and first < end:
                opens = _OPENS[kind] or (PARAGRAPH if level else SENTENCE)
                first, start = heading if level else (first, start)  # stray tokens may lie between the two
                if first == begin:
                    rows[opening + 2], rows[opening + 3] = opens or PARAGRAPH, level
                else:
                    rows.extend((first, offset + start, opens, level))
                level = 0
    return np.asarray(rows, np.intp).reshape(-1, 4).T


def _before_markup(starts: NDArray[np.intp], markup: Sequence[Range]) -> NDArray[np.intp]:
    """Move each start in front of the markup that touches it, such as the bracket of a link."""
    if not markup:
        return starts
    opening: dict[int, int] = {}
    for start, end in markup:
        opening[end] = opening.get(start, start)
    return np.array([opening.get(start, start) for start in starts.tolist()], np.intp)


def _with_lead_ins_joined(units: Units) -> Units:
    """Join each lead-in and the first unit under it, so that no cut falls between them."""
    lead_ins = find_lead_ins(units.document) if len(units) else ()
    if not lead_ins:
        return units
    firsts, lasts = units.starts.searchsorted([each[:2] for each in lead_ins], "right").T - 1
    is_kept = np.ones(len(units), bool)
    for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
        is_kept[first + 1 : last + 1] = False
    is_kept |= units.heading_levels > 0
    # White space or a heading may come before a lead-in in its unit.
    moved = (each._replace(start=start) for each, start in zip(lead_ins, units.starts[firsts].tolist(), strict=True))
    return _only(replace(units, lead_ins=tuple(moved), parted=units), is_kept.nonzero()[0])


def _with_tiny_units_joined(units: Units) -> Units:
    if not is_crumbled(units.token_starts, units.tokens):
        return units
    fixed = np.union1d(units.heading_levels.nonzero()[0], np.array(units.announced, np.intp))
    return _only(replace(units, parted=None), np.union1d(joined_starts(units.token_starts, units.opens), fixed))


def _only(units: Units, kept: NDArray[np.intp]) -> Units:
    """Keep the starts of these units. Each of the others becomes part of the unit before it."""
    return replace(
        units,
        starts=units.starts[kept],
        token_starts=units.token_starts[np.append(kept, len(units))],
        opens=units.opens[kept],
        heading_levels=units.heading_levels[kept],
    )
