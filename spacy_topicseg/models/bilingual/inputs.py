"""Everything that a CnnBlstm network reads of one window of units."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text.tokens import count_kinds
from ...text.units import ITEM, VERBATIM, Units
from ..table import WordTable
from .contrasts import SPANS, contrasts
from .repeats import DISTANCES, FREQUENCIES, find_repeats

# The columns of `Inputs.facts`.
CONTRASTS = slice(0, 2 * SPANS * 3)
REPEATS = slice(CONTRASTS.stop, CONTRASTS.stop + 2 * DISTANCES)
FACTS = REPEATS.stop + 9


def count_roles(edition: int) -> int:
    return count_kinds(edition) * DISTANCES * FREQUENCIES


class Inputs(NamedTuple):
    rows: NDArray[np.int32]  # (tokens,) in the table
    roles: NDArray[np.integer]  # (tokens,) its kind, and how it repeats
    lengths: NDArray[np.intp]  # (units,) in tokens
    meanings: NDArray[np.float32]  # (units, table width)
    facts: NDArray[np.float32]  # (units, FACTS)
    repeats: NDArray[np.intp]  # (tokens,) the distance back, times DISTANCES, plus the distance ahead


def unit_inputs(units: Units, table: WordTable) -> Inputs:
    count, lengths = len(units), np.diff(units.token_starts)
    unit_of_token = np.repeat(np.arange(count), lengths)
    rows = table.rows(units.tokens)
    weights = table.weights.take(rows)
    repeats = find_repeats(units.tokens, unit_of_token, count)

    def tally(columns: NDArray[np.intp], width: int, values: NDArray[Any] = weights) -> NDArray[Any]:
        return np.bincount(unit_of_token * width + columns, values, count * width).reshape(count, width)

    back, ahead = tally(repeats.back, DISTANCES), tally(repeats.ahead, DISTANCES)
    content = back.sum(axis=1, keepdims=True)

    # Three spaces: the table's, the same without what the whole text shares, and exact word overlap.
    spaces = np.empty((count, 3, table.width), np.float32)
    spaces[:, 0] = sums = table.sums(rows, weights, units.token_starts)
    mean = sums.sum(axis=0) / (content.sum() + 1e-6)
    spaces[:, 1] = sums - content * mean
    sign = 1 - 2 * (repeats.chain // table.width % 2)  # so that stems that share a column tend to cancel
    telling = np.array([0, 1, 0.7, 0.35], np.float32).take(repeats.frequency)
    spaces[:, 2] = tally(repeats.chain % table.width, table.width, weights * sign * telling)
    meanings = sums / np.sqrt((sums * sums).sum(axis=1, keepdims=True) + 0.1)

    opens = units.opens_paragraph
    facts = np.empty((count, FACTS), np.float32)
    facts[:, CONTRASTS] = contrasts(spaces, opens)
    facts[:, REPEATS] = 3 * np.hstack([back, ahead]) / (content + 1)
    facts[:, REPEATS.stop :].T[:] = (
        opens * 2,
        np.append(opens[1:], True),
        np.full(count, opens[1:].any()),
        units.opens == ITEM,
        units.opens == VERBATIM,
        np.log1p(lengths) - 3,
        np.log1p(content[:, 0]) - 2,
        np.full(count, np.log(count) / 2 - 2),
        2 * (meanings * mean).sum(axis=1) / np.sqrt((mean * mean).sum() + 1e-6),
    )
    roles = (repeats.back * FREQUENCIES + repeats.frequency) * count_kinds(table.edition) + units.tokens.kinds
    distances = repeats.back * DISTANCES + repeats.ahead
    return Inputs(rows, roles, lengths, meanings * table.width**0.5 / 2, facts, distances)
