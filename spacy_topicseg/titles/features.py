"""The features that tell whether a term belongs in the title of a part.

A part is a topic or subtopic that needs a title. A cell is a part together with one of the terms that occur in it.
A part's features depend on its own text and on its context, which is the `CONTEXT_WORDS` on each side of it. So neither
an edit nor a new cut changes a title farther away.
Positions and lengths count content words. The bundled ranker was trained on the features in this order.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .layers import as_rows
from .tagging import ADJECTIVE, NAME, NOUN, TAGS, VERB
from .terms import Floats, Indices, Terms, normalized

CONTEXT_WORDS = 100
CONTEXT_CHARACTERS = 5000  # a word farther away is no context, so that a batch knows how far to read
_CONTEXT_WEIGHT = 0.5  # of a use in the context against one in the part, for a term's salience
_OPENING, _CLOSING = 30, 15  # words at the start of a part, and just before it
_COUNTED_TAGS = np.array([NOUN, NAME, ADJECTIVE, VERB])

Features = list[NDArray[Any]]


class PartFeatures(NamedTuple):
    """What the networks "headings" and "words" read."""

    parts: Indices  # (words,): each word's part
    cells: Indices  # (words,): its cell. Cells are sorted by part, then by term.
    starts: Indices  # (parts + 1,): each part's first word
    layout: Floats  # (parts, 6)
    part_rows: Floats  # (parts, 6 + 2 * width)
    cell_firsts: Indices  # (cells,): each cell's first word
    cell_rows: Floats  # (cells, features)


class _Cells:
    """Where each term occurs in each part.

    Attributes:
        of_word: (words,), each word's cell.
        parts, uses, forms: (cells,), each cell's part, its number of words, and the form of the first.
        firsts, lasts: (cells,), its first and its last word.
        part_starts, part_lengths: (cells,), the first word of its part, and that part's number of words.
        from_start: (words,), the number of words of its part before each word.
    """

    def __init__(self, terms: Terms, part_of_word: Indices, starts: Indices) -> None:
        width, index, lengths = terms.count, np.arange(len(part_of_word)), np.diff(starts)
        places = part_of_word * width + terms.of_word  # in a grid of parts by terms
        is_used = np.zeros(len(lengths) * width, bool)
        is_used[places] = True
        ids = is_used.nonzero()[0]
        self._terms, self._grid = terms, np.full(len(is_used), len(ids), np.int32)
        self._grid[ids] = np.arange(len(ids))
        self.of_word, self.parts = self._grid.take(places).astype(np.intp), ids // width
        self.uses = np.bincount(self.of_word).astype(np.float32)
        self.firsts, self.lasts = np.empty((2, len(ids)), np.intp)
        self.firsts[self.of_word[::-1]], self.lasts[self.of_word] = index[::-1], index  # the last write stays
        self.forms = terms.forms.take(self.firsts)
        self.part_starts, self.part_lengths = starts.take(self.parts), lengths.take(self.parts)
        self.from_start = index - starts.take(part_of_word)

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        """Add up a value for each word, (words,), over each cell, (cells,)."""
        return np.bincount(self.of_word, values)

    def count(self, parts: Indices, words: Indices) -> NDArray[Any]:
        """Count each of `words` toward its term's cell in the matching one of `parts`, if it has one, (cells,)."""
        found = self._grid.take(parts * self._terms.count + self._terms.of_word.take(words))
        return np.bincount(found, minlength=len(self.uses) + 1)[:-1]


class _Context(NamedTuple):
    """The words around each part. Each array is (context words of all parts,)."""

    parts: Indices
    words: Indices
    steps: Indices  # from the part to the word: -1 for the word just before it, and 1 for that just after it


def _find_context(terms: Terms, edges: NDArray[Any], starts: Indices) -> _Context:
    """Find the context of the parts that have these `edges` in characters and these `starts` in words."""
    steps = np.r_[-CONTEXT_WORDS:0, 1 : CONTEXT_WORDS + 1]
    words = np.where(steps < 0, starts[:-1, None], starts[1:, None] - 1) + steps  # (parts, steps)
    firsts, stops = terms.starts.searchsorted([edges[:-1] - CONTEXT_CHARACTERS, edges[1:] + CONTEXT_CHARACTERS])
    parts, columns = ((words >= firsts[:, None]) & (words < stops[:, None])).nonzero()
    return _Context(parts, words[parts, columns], steps.take(columns))


def part_features(terms: Terms, edges: NDArray[Any]) -> PartFeatures:
    """Compute the features of the parts between `edges`, (parts + 1,): character offsets that span the prose."""
    counted = terms.prose.words.starts, terms.starts, terms.digit_starts, terms.question_starts
    bounds = np.array([starts.searchsorted(edges) for starts in counted])
    counts, starts = bounds[:, 1:] - bounds[:, :-1], bounds[1]
    numbers = np.arange(len(edges) - 1)
    part_of_word = numbers.repeat(counts[1])
    cells = _Cells(terms, part_of_word, starts)

    context = _find_context(terms, edges, starts)
    context_lengths = np.bincount(context.parts, minlength=len(numbers))
    is_last = (numbers == numbers[-1]) & (numbers > 0)
    layout = as_rows(np.log1p(counts[1]), np.log1p(context_lengths), is_last, counts[1:] / (counts[0] + 1))
    meanings = _meanings(terms, cells, context, len(numbers))
    tag_counts = np.bincount(cells.of_word * len(TAGS) + terms.tags, minlength=len(cells.uses) * len(TAGS))
    cosines = (np.concatenate(meanings) @ terms.vectors.T).reshape(len(meanings), -1)  # (3, parts * forms)
    cell_rows = as_rows(
        *_frequency_features(terms, cells, context, context_lengths),
        *_position_features(terms, cells, context),
        *_neighbour_features(terms, cells),
        tag_counts.reshape(-1, len(TAGS)).T[_COUNTED_TAGS] / cells.uses,
        cells.sum(terms.has_capital) / cells.uses,
        cosines.take(cells.parts * len(terms.vectors) + cells.forms, axis=1),
        layout.T.take(cells.parts, axis=1),
        terms.rows.T.take(cells.forms, axis=1),
    )
    part_rows = np.concatenate([layout, *meanings[:2]], axis=1)
    return PartFeatures(part_of_word, cells.of_word, starts, layout, part_rows, cells.firsts, cell_rows)


def _meanings(terms: Terms, cells: _Cells, context: _Context, count: int) -> tuple[Floats, Floats, Floats]:
    """Compute three unit vectors for each part. Each array is (parts, width).

    - Its meaning is the sum over its cells of sqrt(uses) * weight * vector.
    - Its distinctive meaning is that less its projection on the third, or 0 if there is only one part.
    - The meaning around it is the sum of its own and that of its context.
    """
    weights = np.zeros((count, len(terms.vectors)), np.float32)
    weights[cells.parts, cells.forms] = np.sqrt(cells.uses) * terms.weights.take(cells.forms)
    own = normalized(weights @ terms.vectors)
    uses = np.bincount(context.parts * len(terms.vectors) + terms.forms.take(context.words), minlength=weights.size)
    outside = normalized((np.sqrt(uses, dtype=np.float32).reshape(weights.shape) * terms.weights) @ terms.vectors)
    around = normalized(own + outside)
    distinctive = normalized(own - np.vecdot(own, around)[:, None] * around) * (len(own) > 1)
    return own, distinctive, around


def _frequency_features(terms: Terms, cells: _Cells, context: _Context, context_lengths: NDArray[Any]) -> Features:
    """Describe how often the term is used in its part and in the context. Each feature is (cells,)."""
    before, after = (
        cells.count(context.parts[side], context.words[side]) for side in (context.steps < 0, context.steps > 0)
    )
    elsewhere = before + after
    share_of_part = cells.uses / cells.part_lengths
    salience = (
        np.log1p(cells.uses) * terms.rarity.take(cells.forms) * cells.uses / (cells.uses + elsewhere * _CONTEXT_WEIGHT)
    )
    highest = np.zeros(len(context_lengths))
    np.maximum.at(highest, cells.parts, salience)
    return [
        np.log(cells.uses),
        cells.uses / (cells.uses + elsewhere),
        np.log(share_of_part),
        np.log((elsewhere + 0.5) / (context_lengths.take(cells.parts) + cells.part_lengths)),
        salience / highest.take(cells.parts),
        np.log1p(before),
        np.log1p(after),
    ]


def _position_features(terms: Terms, cells: _Cells, context: _Context) -> Features:
    """Describe where in its part the term is used, and whether just before it. Each feature is (cells,)."""
    first, last, start = cells.firsts, cells.lasts, cells.part_starts
    words_before, first_block = first - start, terms.blocks.take(first)
    sentences_before = terms.sentences.take(first) - terms.sentences.take(start)
    blocks_before, blocks_spanned = first_block - terms.blocks.take(start), terms.blocks.take(last) - first_block
    just_before = (context.steps < 0) & (context.steps >= -_CLOSING)
    return [
        np.log1p(words_before),
        words_before / cells.part_lengths,
        (last - start) / cells.part_lengths,
        cells.sum(cells.from_start) / cells.uses / cells.part_lengths,
        np.log1p(sentences_before),
        np.log1p(blocks_before),
        np.log1p(blocks_spanned),
        np.log1p(first - terms.sentence_firsts.take(first)),
        np.log1p(cells.sum(cells.from_start < _OPENING)),
        np.log1p(cells.count(context.parts[just_before], context.words[just_before])),
    ]


def _neighbour_features(terms: Terms, cells: _Cells) -> Features:
    """Describe what surrounds the term in its part: questions, announcements and other words. Each is (cells,)."""
    in_opening, next_to = cells.from_start < _OPENING, np.diff(terms.places) == 1
    asked = terms.question_starts.searchsorted(terms.starts)  # the number of questions that end before each word
    asked_in_part = asked - asked.take(cells.part_starts).take(cells.of_word)
    return [
        np.log1p(asked_in_part.take(cells.firsts)),
        np.log1p(cells.sum(terms.in_question & (asked_in_part == 0))),
        terms.in_question.take(cells.firsts),
        np.log1p(cells.sum(terms.in_question & in_opening)),
        np.sqrt(cells.sum(terms.announced * in_opening)),
        np.sqrt(cells.sum(terms.announced)),
        terms.context_scores.take(cells.firsts),
        cells.sum(terms.context_scores) / np.sqrt(cells.uses),
        cells.sum(np.append(False, next_to)) / cells.uses,
        cells.sum(np.append(next_to, False)) / cells.uses,
    ]
