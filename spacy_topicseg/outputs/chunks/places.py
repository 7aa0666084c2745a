"""List the places where a chunk may end, with the cost of a cut at each and the estimated size of the text between.

The start of every unit is a place. A unit that is too large, or that is near a chunk below the minimum size, is opened:
the starts of its lines and words become places too. A word that is too large adds places inside itself. Atoms (see
`atoms`) add their edges, and have no place inside.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.stops import STOPS
from ...topics.analysis import Analysis
from . import breaks
from .atoms import Atoms
from .prefixes import Prefixes
from .sizes import Measure

# Between units a cut costs -log(probability of a boundary), at most 9.2. At a topic's start the cost is negative.
_LEAST_PROBABILITY = 1e-4
_TOPIC, _SUBTOPIC = -6.0, -4.0
_AT_HEADING = -3.5  # added to either
# The costs of cuts inside a unit. They rise steeply, so a worse kind is used only where better ones will not do.
_BLANK_LINE, _LINE, _CLAUSE, _WORD, _SPACE = 12.0, 16.0, 40.0, 60.0, 90.0
SHORT_CHUNK = 250.0  # the penalty for a chunk below the minimum size
_AFTER_HEADING, _IN_HEADING = 600.0, 700.0
_JOINT, _GRAPHEME, _CHARACTER = 2e3, 5e3, 2e4
_STEPS_A_CHUNK = 50  # a huge word gets about this many places per chunk, and not one per character
_SAMPLES = 3  # the chunks that `_calibrate` measures
_CLAUSE_ENDS = frozenset(f",;:，、；：،؛၊፣፤՝{STOPS}")
_GAP, _INDENT = re.compile(r"\s*\Z|\s*[\r\n]|\s*"), re.compile(r"(?:\A|[\r\n])[^\S\r\n]+\Z")


class Places(NamedTuple):
    """Arrays with a row for each place. The first is the start of the text and the last is its end."""

    offsets: NDArray[np.intp]
    costs: NDArray[np.float64]
    totals: NDArray[np.float64]  # the estimated size of all the text before it


class PlaceFinder:
    """Finds the places of one document, and adds finer ones on request."""

    def __init__(self, analysis: Analysis, prefixes: Prefixes, measure: Measure, maximum: int) -> None:
        document, starts = analysis.document, analysis.units.starts
        self._text, self._blocks, self._measure = document.text, document.blocks, measure
        self._block_starts = [block.start for block in document.blocks]
        self._lead_ins = np.array([(-1, -1), *(each[:2] for each in analysis.units.lead_ins)]).T
        self._overhead = measure("")
        self._known_sizes: dict[str, int] = {}
        self._edges = np.append(starts, len(self._text))
        self._sizes = np.array([self._size(*span) for span in pairwise(self._edges.tolist())], float)
        self._rooms = maximum - prefixes.fixed_sizes(starts)
        self._scale = self._calibrate(maximum)

        self._costs = -np.log(np.clip(analysis.probabilities[:, 1].astype(float), _LEAST_PROBABILITY, 1))
        self._costs[starts.searchsorted(prefixes.starts)] = _SUBTOPIC
        self._costs[starts.searchsorted([topic.start for topic in prefixes.topics])] = _TOPIC
        self._costs[analysis.units.headed] += _AT_HEADING
        self._inner: dict[int, Places] = {}  # by unit; their totals count from the unit's start
        self._open(np.flatnonzero(self._sizes > self._rooms).tolist())

        self.atoms = Atoms(document, lambda a, b: self._size(a, b) <= maximum - int(prefixes.fixed_sizes(np.array(a))))
        self._atom_edges = self._edges_of_atoms(analysis.units.text_starts)

    def places(self) -> Places:
        """Return the current places in order: unit starts, places in opened units and atoms' edges, none in an atom."""
        totals = np.append(0, self._sizes.cumsum())
        parts = [Places(self._edges, np.append(self._costs, 0), totals)]
        parts += [inner._replace(totals=inner.totals + totals[unit]) for unit, inner in self._inner.items()]
        offsets, costs, totals = map(np.concatenate, zip(*parts, strict=True))
        order, (edges, edge_costs) = offsets.argsort(), self._atom_edges
        totals = np.append(totals, np.interp(edges, offsets[order], totals[order]))
        offsets, first = np.unique(np.append(offsets, edges), return_index=True)
        kept = ~self.atoms.hold(offsets)
        costs = self._with_lead_ins(offsets[kept], np.append(costs, edge_costs)[first[kept]])
        return Places(offsets[kept], costs, totals[first[kept]] * self._scale)

    def open_around(self, offsets: list[int], reach: int) -> bool:
        """Open every unit within a size of `reach` of these character offsets. Tell whether that added any places."""
        totals = np.append(0, self._sizes.cumsum())
        centres = np.interp(offsets, self._edges, totals)
        nearby = centres.searchsorted(totals[1:] + reach, "right") - centres.searchsorted(totals[:-1] - reach)
        units = [unit for unit in np.flatnonzero(nearby).tolist() if unit not in self._inner]
        self._open(units)
        return any(len(self._inner[unit].offsets) for unit in units)

    def _with_lead_ins(self, offsets: NDArray[np.intp], costs: NDArray[np.float64]) -> NDArray[np.float64]:
        """Raise the costs of the places inside a lead-in and right after it, which is to stay with its text."""
        starts, ends = self._lead_ins
        return np.where(offsets <= ends[starts.searchsorted(offsets) - 1], costs + _AFTER_HEADING, costs)

    def _edges_of_atoms(self, text_starts: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Return the character offsets of the places before and after atoms, and the cost of a cut at each.

        White space stays with the text before it, except for the indent of a line.
        """
        text = self._text
        after = (gap.end() for _, end in self.atoms.spans if (gap := _GAP.match(text, end)))
        before = (start for start, _ in self.atoms.spans if not _INDENT.search(text, max(start - 80, 0), start))
        edges = np.array([*after, *before], np.intp)
        costs = np.array([_LINE if text[at - 1] in "\r\n>" else _WORD for at in edges.tolist()])
        costs[edges <= text_starts[self._edges[:-1].searchsorted(edges, "right") - 1]] = _IN_HEADING
        return edges, costs

    def _size(self, start: int, end: int) -> int:
        """Measure a range of the text, without the tokenizer's special tokens. Short strings are cached."""
        piece = self._text[start:end]
        if len(piece) > 20:
            return max(self._measure(piece) - self._overhead, 0)
        if piece not in self._known_sizes:
            self._known_sizes[piece] = max(self._measure(piece) - self._overhead, 0)
        return self._known_sizes[piece]

    def _calibrate(self, maximum: int) -> float:
        """Estimate the ratio of a chunk's size to the sum of its units' sizes, which few tokenizers keep at 1."""
        totals = np.append(0, self._sizes.cumsum())
        whole = parts = 0.0
        for first in {len(self._sizes) * sample // _SAMPLES for sample in range(_SAMPLES)}:
            last = totals.searchsorted(totals[first] + maximum, "right") - 1
            if last > first + 1:
                whole += self._size(self._edges[first], self._edges[last])
                parts += totals[last] - totals[first]
        return whole / parts if whole and parts else 1.0

    def _open(self, units: list[int]) -> None:
        """Find the places inside these units, scaling the sizes of each unit's parts to add up to its own size."""
        for unit in units:
            start, end, room = int(self._edges[unit]), int(self._edges[unit + 1]), int(self._rooms[unit])
            cuts = [(start, 0.0), *self._word_cuts(start, end, room), (end, 0.0)]
            rows = [
                row for (left, cost), (right, _) in pairwise(cuts) for row in self._crumble(left, right, cost, room)
            ]
            offsets, costs, sizes = map(np.array, zip(*rows, strict=True))
            if sizes.sum() != self._sizes[unit]:
                weights = sizes + np.diff(offsets, append=end) / 100
                sizes = weights * self._sizes[unit] / weights.sum()
            self._inner[unit] = Places(offsets[1:], costs[1:], sizes.cumsum()[:-1])

    def _word_cuts(self, start: int, end: int, room: int) -> Iterator[tuple[int, float]]:
        """Yield (offset, cost) for each cut between a unit's words, except in a table or code block that fits."""
        text, previous = self._text, start
        blocks = self._blocks[bisect_left(self._block_starts, start) : bisect_left(self._block_starts, end)]
        whole = {
            block
            for block in blocks
            if block.kind in ("code", "table")
            and self._size(block.start, block.start + len(text[block.start : block.end].rstrip())) <= room
        }
        for at in breaks.words(text[start:end]):
            at += start
            before, previous = text[previous:at], at
            word_end = at - len(before) + len(before.rstrip())
            index = bisect_right(self._block_starts, word_end - 1) - 1  # the block of the word before the cut
            block = self._blocks[index] if index >= 0 else None
            if block and block.kind == "heading" and word_end <= block.end:
                yield at, _IN_HEADING if at < block.end else _AFTER_HEADING
            elif not (block in whole and block and at < block.end):
                yield at, _gap_cost(before[-1:] if word_end == at else text[word_end - 1 : at])

    def _crumble(self, start: int, end: int, cost: float, room: int) -> Iterator[tuple[int, float, int]]:
        """Yield (start, cost of a cut there, size) for a word, or for each of its parts if it is larger than `room`."""
        size = self._size(start, end)
        if size <= room or end - start == 1:
            yield start, cost, size
            return
        piece = self._text[start:end]
        for find, inner_cost in (
            (breaks.space_edges, _SPACE),
            (breaks.punctuation, _JOINT),
            (breaks.graphemes, _SPACE if piece.isspace() else _GRAPHEME),
            (breaks.characters, _CHARACTER),
        ):
            if inner := find(piece):
                step = max(len(inner) * room // size // _STEPS_A_CHUNK, 1)
                for left, right in pairwise([0, *inner[step - 1 :: step], len(piece)]):
                    yield from self._crumble(start + left, start + right, inner_cost if left else cost, room)
                return


def _gap_cost(gap: str) -> float:
    """Return the cost of a cut after a word. `gap` is the word's last character and the white space after it."""
    if line_ends := max(gap.count("\n"), gap.count("\r")):
        return _LINE if line_ends == 1 else _BLANK_LINE
    return _CLAUSE if gap[0] in _CLAUSE_ENDS else _WORD
