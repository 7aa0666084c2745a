"""Everything that the segmenter's network reads of some windows of units.

The windows lie end to end in each array, and what one gets does not depend on the others. A token's "weight" is its
smooth inverse frequency, near 0 for "the" and near 1 for a rare word. A unit's "size" is the sum of its weights.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text.alphabet import KINDS
from ...text.tokens import Tokens
from ...text.units import ITEM, SENTENCE, VERBATIM, Units
from .bags import Bags
from .contrasts import EPSILON, NEIGHBOURS, SPANS, contrasts, neighbour_cosines, window_sums
from .repeats import DISTANCES, FREQUENCIES, Repeats, find_repeats
from .words import WordCache

Floats = NDArray[np.float32]

_SPACES = 3  # in which the sides of a gap are compared: see `vector_spaces`
_LAYOUT_FEATURES = 9
# The distances of `Repeats` in fewer buckets: the same unit, up to 2 units, up to 16, further, never.
_COARSE_DISTANCE, _COARSE_DISTANCES = np.array([0, 1, 1, 2, 2, 2, 3, 3, 4]), 5
_NOVELTY_COLUMN = (_COARSE_DISTANCE[:, None] * _COARSE_DISTANCES + _COARSE_DISTANCE).ravel()
# What a stem counts for in word overlap, by its frequency, with both signs. One that occurs once overlaps with nothing.
_OVERLAP_WEIGHTS = np.outer([0, 1, 0.7, 0.35], [1, -1]).ravel()
_SMALL_SQUARE = 0.1  # keeps the meaning of a nearly empty unit near 0
# These bring each feature to a size of about 1. The weights were trained with them.
_REPEAT_SCALE, _NOVELTY_SCALE, _OPENING_SCALE, _CENTRALITY_SCALE = 3, 4, 2, 2
_USUAL_LOG_LENGTH, _USUAL_LOG_SIZE, _USUAL_HALF_LOG_COUNT = 3, 2, 2

# The columns of `UnitInputs.features`.
CONTRASTS = slice(0, 2 * SPANS * _SPACES)
REPEATS = slice(CONTRASTS.stop, CONTRASTS.stop + 2 * DISTANCES)
LAYOUT = slice(REPEATS.stop, REPEATS.stop + _LAYOUT_FEATURES)
NOVELTY = slice(LAYOUT.stop, LAYOUT.stop + _COARSE_DISTANCES**2)
NEIGHBOUR_COSINES = slice(NOVELTY.stop, NOVELTY.stop + 2 * NEIGHBOURS)

FEATURES = NEIGHBOUR_COSINES.stop
ROLES = KINDS * DISTANCES * FREQUENCIES


class UnitInputs(NamedTuple):
    rows: NDArray[np.int32]  # (tokens,): in the table
    places: NDArray[np.int32]  # (tokens,): in `vectors`
    vectors: list[Floats]  # as `WordCache` keeps them
    roles: NDArray[np.int16]  # (tokens,): from `token_roles`
    lengths: NDArray[np.intp]  # (units,): in tokens
    meanings: Floats  # (units, table width): the weighted sum of its word vectors, brought to one length
    features: Floats  # (units, FEATURES)
    bags: Bags  # of each unit's places


class _TokenWeights(NamedTuple):
    weights: NDArray[np.float64]  # (tokens,)
    unit_of_token: NDArray[np.intp]  # (tokens,)
    units: int

    def histogram(self, columns: NDArray[Any], width: int, factors: NDArray[Any] | None = None) -> Floats:
        """Add each token's weight, times its factor, to its column of its unit's row. Return (units, width)."""
        values = self.weights if factors is None else self.weights * factors
        cells = np.bincount(self.unit_of_token * width + columns, values, self.units * width)
        return cells.reshape(self.units, width).astype(np.float32)


def unit_inputs(batch: Sequence[Units], words: WordCache, hashed_stems: bool) -> UnitInputs:
    """Compute the inputs for windows, none of them empty. The first vectors of `words` must be the weighted ones.

    `hashed_stems` is the network's setting of that name.
    """
    table, tokens = words.table, Tokens.join([units.tokens for units in batch])
    counts = np.array([len(units) for units in batch])  # of units, in each window
    lengths = np.concatenate([units.token_starts[1:] - units.token_starts[:-1] for units in batch])
    kinds = np.concatenate([units.opens for units in batch])
    edges = list(accumulate((len(units.tokens) for units in batch), initial=0))  # of the windows, in tokens
    inner_edges = [edge for edge in edges[1:] if edge < len(tokens)]

    rows = table.rows(tokens, inner_edges)
    places, vectors = words.look_up(rows)
    unit_of_token = np.arange(len(lengths)).repeat(lengths)
    weights = _TokenWeights(table.weights.take(rows).astype(np.float64), unit_of_token, len(lengths))
    repeats = find_repeats(tokens.word_stems(inner_edges), unit_of_token, edges, counts.tolist(), hashed_stems)

    back, ahead = weights.histogram(repeats.back, DISTANCES), weights.histogram(repeats.ahead, DISTANCES)
    sizes = back.sum(axis=1, keepdims=True)
    bags = Bags(places, lengths)
    sums = bags.sum(vectors[0])
    mean_word = (window_sums(sums, counts) / (window_sums(sizes, counts) + EPSILON)).repeat(counts, axis=0)
    directions = sums / np.sqrt(np.vecdot(sums, sums) + _SMALL_SQUARE)[:, None]
    meanings = directions * (table.width**0.5 / 2)  # so that a component is about 0.5
    spaces = vector_spaces(sums, sizes, mean_word, stem_overlap(weights, repeats, table.width))

    features = np.empty((len(lengths), FEATURES), np.float32)
    features[:, CONTRASTS] = contrasts(spaces, kinds != SENTENCE, counts)
    features[:, REPEATS] = repeat_shares(back, ahead, sizes)
    features[:, LAYOUT].T[:] = (
        *layout(kinds, counts),
        *log_sizes(lengths, sizes, counts),
        centrality(directions, mean_word),
    )
    features[:, NOVELTY] = novelty(weights, repeats, sizes)
    features[:, NEIGHBOUR_COSINES] = neighbour_cosines(meanings, counts)
    return UnitInputs(rows, places, vectors, token_roles(repeats, tokens.kinds), lengths, meanings, features, bags)


def vector_spaces(sums: Floats, sizes: Floats, mean_word: Floats, overlap: Floats) -> Floats:
    """Return three vectors for each unit, (units, 3, width).

    They are the weighted sum of its words; that sum - size * the window's mean word, which leaves what sets the unit
    apart; and its `stem_overlap`.
    """
    spaces = np.empty((len(sums), _SPACES, sums.shape[1]), np.float32)
    spaces[:, 0], spaces[:, 2] = sums, overlap
    np.subtract(sums, sizes * mean_word, out=spaces[:, 1])
    return spaces


def stem_overlap(weights: _TokenWeights, repeats: Repeats, width: int) -> Floats:
    """Count each unit's repeated stems, (units, width). Unlike the table, this knows names and rare terms.

    Stem number n has the column n mod width. The sign alternates among the stems of a column, so they tend to cancel.
    """
    laps = repeats.number // width
    factors = _OVERLAP_WEIGHTS.take(2 * repeats.frequency + (laps & 1))
    return weights.histogram(repeats.number - laps * width, width, factors)


def repeat_shares(back: Floats, ahead: Floats, sizes: Floats) -> Floats:
    """Return, (units, 2 * DISTANCES), the share of a unit's size at each distance back, then ahead."""
    both: Floats = _REPEAT_SCALE * np.concatenate([back, ahead], axis=1)
    return np.divide(both, sizes + 1, out=both)


def novelty(weights: _TokenWeights, repeats: Repeats, sizes: Floats) -> Floats:
    """Return, (units, 25), the share of a unit's size at each pair of coarse distances, back and ahead.

    A topic opens with words that are new and soon come again.
    """
    columns = _NOVELTY_COLUMN.take(repeats.back * DISTANCES + repeats.ahead)
    return _NOVELTY_SCALE * weights.histogram(columns, _COARSE_DISTANCES**2) / (sizes + 1)


def layout(kinds: NDArray[np.int8], counts: NDArray[np.intp]) -> tuple[NDArray[Any], ...]:
    """Return five columns, each (units,), from what each unit opens.

    They say whether it opens a paragraph, closes one, is in a window with several, is a list item, is code or a table.
    """
    opens, ends = kinds != SENTENCE, counts.cumsum()
    closes = np.concatenate([opens[1:], opens[:1]])
    closes[ends - 1] = False
    has_paragraphs = np.logical_or.reduceat(closes, ends - counts)
    closes[ends - 1] = True
    return opens * _OPENING_SCALE, closes, has_paragraphs.repeat(counts), kinds == ITEM, kinds == VERBATIM


def log_sizes(lengths: NDArray[np.intp], sizes: Floats, counts: NDArray[np.intp]) -> tuple[NDArray[Any], ...]:
    """Return three columns, less their usual values: log(1 + tokens), log(1 + size), log(units of the window) / 2."""
    return (
        np.log1p(lengths) - _USUAL_LOG_LENGTH,
        np.log1p(sizes[:, 0]) - _USUAL_LOG_SIZE,
        (np.log(counts) / 2 - _USUAL_HALF_LOG_COUNT).repeat(counts),
    )


def centrality(directions: Floats, mean_word: Floats) -> Floats:
    """Return, (units,), the cosine between each unit and the mean word of its window."""
    return _CENTRALITY_SCALE * np.vecdot(directions, mean_word) / np.sqrt(np.vecdot(mean_word, mean_word) + EPSILON)


def token_roles(repeats: Repeats, kinds: NDArray[np.uint8]) -> NDArray[np.int16]:
    """Number each combination of a token's distance back, its frequency and its kind. Return (tokens,)."""
    return (repeats.back * FREQUENCIES + repeats.frequency).astype(np.int16) * KINDS + kinds
