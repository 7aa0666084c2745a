"""Cut chunks by following the plan, and measure each chunk's final string so that none exceeds the maximum."""

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from ...core.errors import TopicsegError
from ...titles import Titler
from ...topics.analysis import Analysis
from ...topics.outline import Outline
from ...topics.regrouping import starting_at
from . import breaks
from .chunk import Chunk
from .overlaps import Overlaps
from .places import SHORT_CHUNK, PlaceFinder
from .planning import Plan
from .prefixes import Prefixes
from .sizes import Limits, Measure

_PATIENCE = 8  # drafts of one chunk before settling for any that fits
_WIDENINGS = (1, 8)  # how many chunks around a short one are opened to cuts between words, in turn


class _Draft(NamedTuple):
    """A candidate chunk. Its offsets are in characters, and its text and size include any prefix."""

    start: int  # where the overlap starts
    cut: int  # where the chunk's own text starts, which is the end of the previous chunk
    end: int
    text: str
    size: int


def cut_chunks(
    analysis: Analysis,
    limits: Limits,
    measure: Measure,
    *,
    granularity: float = 0.5,
    prefix_titles: bool = False,
    titler: Titler | None = None,
    repeat_headers: bool | None = None,
    outline: Outline | None = None,
) -> list[Chunk]:
    """Cut an analysed document into chunks within the maximum size, preferring to cut where topics start.

    `prefix_titles` puts headings or titles in front of each chunk. `repeat_headers` repeats a table's header in the
    chunks that start inside the table, and by default follows `prefix_titles`. An `outline` takes the place of the
    analysis's own topics.
    """
    if (overhead := measure("")) + limits.overlap >= limits.maximum:
        raise TopicsegError(
            f"a maximum size of {limits.maximum} leaves no room for text: the tokenizer adds {overhead} "
            f"to every chunk, and the overlap is {limits.overlap}"
        )
    if outline:
        analysis = starting_at(analysis, [each.start for each in outline.subtopics])
    outline = outline or analysis.outline(granularity, titler=titler)
    if not outline.topics:
        return []
    headers = prefix_titles if repeat_headers is None else repeat_headers
    prefixes = Prefixes(analysis.units, outline, limits, measure, prefix_titles, headers)
    chunks, seen = [], Counter[str]()
    for index, (start, cut, end, text, size) in enumerate(_Cutter(analysis, prefixes, limits, measure).drafts()):
        chunks.append(Chunk(start, end, text, size, analysis.document, prefixes.context(cut, end), index, seen[text]))
        seen[text] += 1
    return chunks


class _Cutter:
    def __init__(self, analysis: Analysis, prefixes: Prefixes, limits: Limits, measure: Measure) -> None:
        self._text, self._prefixes, self._limits, self._measure = analysis.document.text, prefixes, limits, measure
        self._finder = PlaceFinder(analysis, prefixes, measure, limits.maximum)
        self._overlaps = Overlaps(analysis.units, self._finder.atoms, measure)
        self._sizes: dict[tuple[int, int, str], int] = {}

    def drafts(self) -> list[_Draft]:
        """Cut the document. If chunks fall below the minimum, allow cuts between words near them and plan again."""
        drafts = self._follow_new_plan()
        for chunks in _WIDENINGS:
            short = [draft.cut for draft in drafts if draft.size < self._limits.minimum and len(drafts) > 1]
            if short and self._finder.open_around(short, chunks * self._limits.maximum):
                drafts = self._follow_new_plan()
        return drafts

    def _follow_new_plan(self) -> list[_Draft]:
        """Make a plan from the current places, and cut the document by it from start to end."""
        places = self._finder.places()
        overlaps = self._overlaps.allowed(places.offsets) * self._limits.overlap
        self._plan = Plan(
            places, self._limits, self._prefixes.fixed_sizes(places.offsets), overlaps, self._prefixes.sections
        )
        drafts: list[_Draft] = []
        start = cut = place = 0
        while cut < len(self._text):
            previous_start, start = start, self._overlaps.start(cut, start, self._limits.overlap)
            draft = self._best(place, start, cut) or self._squeezed(previous_start, cut, self._plan.offsets[place + 1])
            drafts.append(draft)
            start, cut = draft.start, draft.end
            place = bisect_left(self._plan.offsets, cut + 1, place) - 1  # a squeezed chunk may end between places
        return drafts

    def _draft(self, start: int, cut: int, end: int, prefixed: bool = True) -> _Draft:
        """Build and measure a chunk. Its own text, after any overlap, lies between `cut` and `end`."""
        prefix = self._prefixes.prefix(start, cut, end) if prefixed else ""
        text = prefix + self._text[start:end]
        if (start, end, prefix) not in self._sizes:  # a new plan keeps most chunks of the last
            self._sizes[start, end, prefix] = self._measure(text)
        return _Draft(start, cut, end, text, self._sizes[start, end, prefix])

    def _best(self, place: int, start: int, cut: int) -> _Draft | None:
        """Return the cheapest chunk from `place` that really fits, or None if even the nearest end is too far.

        The planned end is tried first. If its true size breaks a limit, the costs are corrected and an end is chosen
        again.
        """
        costs, short = self._plan.ends(place)
        penalties = SHORT_CHUNK * short
        fitting: dict[int, _Draft] = {}
        reach, tries = len(costs), 0
        while reach:
            totals = (costs + penalties)[:reach]
            choice = reach - 1 - int(totals[::-1].argmin())  # on a tie, take the longest chunk
            if choice in fitting:
                return fitting[choice]
            if tries >= _PATIENCE and fitting:
                break
            tries += 1
            draft = self._draft(start, cut, self._plan.offsets[place + 1 + choice])
            if draft.size > self._limits.maximum:
                reach = choice if tries < _PATIENCE else (choice + 1) // 2
                continue
            fitting[choice] = draft
            if draft.size < self._limits.minimum:
                penalties[: choice + 1] = SHORT_CHUNK
            else:
                penalties[choice] = SHORT_CHUNK * self._leaves_short_tail(draft, place + 1 + choice)
        return fitting[min(fitting, key=lambda each: costs[each] + penalties[each])] if fitting else None

    def _leaves_short_tail(self, draft: _Draft, end_place: int) -> bool:
        """Tell whether the text after a draft was estimated to make a good last chunk, but is below the minimum.

        A last chunk has no later text to grow into.
        """
        if not (self._limits.minimum and self._plan.looks_like_last_chunk(end_place)):
            return False
        start = self._overlaps.start(draft.end, draft.start, self._limits.overlap)
        return self._draft(start, draft.end, len(self._text)).size < self._limits.minimum

    def _squeezed(self, previous_start: int, cut: int, end: int) -> _Draft:
        """Make a chunk fit when even the nearest place, `end`, is too far.

        First shrink the overlap, then cut earlier at ever finer breaks, and finally drop the prefix.
        """
        maximum, budget = self._limits.maximum, self._limits.overlap
        while True:
            draft = self._draft(self._overlaps.start(cut, previous_start, budget), cut, end)
            if draft.size <= maximum:
                return draft
            if draft.start == cut:
                break
            budget = min(budget - (draft.size - maximum), budget * 3 // 4)
        piece = self._text[cut:end]
        for prefixed in (True, False):
            for find in (breaks.words, breaks.space_edges, breaks.graphemes, breaks.characters):
                if fitting := self._longest(cut, [cut + at for at in (*find(piece), len(piece))], prefixed):
                    return fitting
        raise TopicsegError(
            f"a maximum size of {maximum} is too small: the character {piece[0]!r} at offset {cut} "
            f"alone counts {self._measure(piece[0])}"
        )

    def _longest(self, cut: int, ends: list[int], prefixed: bool) -> _Draft | None:
        """Bisect the sorted `ends` for the longest chunk from `cut`, without overlap, that fits. Return it, or None."""
        best = None
        while ends:
            middle = len(ends) // 2
            draft = self._draft(cut, cut, ends[middle], prefixed)
            best, ends = (draft, ends[middle + 1 :]) if draft.size <= self._limits.maximum else (best, ends[:middle])
        return best
