"""Choose which topics become chapters. All times are in seconds."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...core.characters import one_line
from ...inference.decoding.cuts import all_cuts
from ...topics.analysis import Analysis
from ...topics.outline import Topic, duration_of, times_of

# YouTube shows no chapters at all if one is shorter, or if there are fewer.
SHORTEST_SECONDS = 10
FEWEST_CHAPTERS = 3


class Chapter(NamedTuple):
    start_time: float
    end_time: float
    title: str


def usual_min_length(duration: float, n_topics: int | None, max_length: float = math.inf) -> float:
    """Return the default minimum length of a chapter: 60 seconds, down to 10 for a short recording or many chapters."""
    return min(max(min(duration / max(15, 3 * (n_topics or 0)), max_length / 3), SHORTEST_SECONDS), 60)


def chapter_cuts(
    analysis: Analysis, granularity: float, n_topics: int | None, min_length: float, max_length: float = math.inf
) -> list[int]:
    """Return the sorted units at which chapters start: the best cuts that leave none under `min_length` seconds.

    Cuts are taken best first, and a later one never displaces an earlier one. So asking for more chapters never gives
    fewer. Chapters of over `max_length` seconds are then cut again, if need be into parts under the minimum.
    """
    if not len(analysis.units):
        return []
    timeline = _Timeline(analysis)
    for unit in analysis.cut_order(granularity, n_topics):
        if len(timeline.cuts) == n_topics:
            break
        timeline.cut_if_fitting(unit, min_length)
    for shortest in min_length, min(min_length, SHORTEST_SECONDS), 0:
        further = all_cuts(analysis.units, analysis.probabilities, analysis.rule, list(timeline.cuts))
        timeline.shorten(further, shortest, max_length)
    return timeline.cuts


class _Timeline:
    """The sorted units that start chapters so far, and their times followed by the recording's end."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self.cuts, self._times = analysis, [0], [0.0, duration_of(analysis.document)]

    def cut_if_fitting(self, unit: int, shortest: float, longer_than: float = 0) -> bool:
        """Cut at the unit if its chapter is longer than `longer_than` and both parts would be long enough."""
        start, at = int(self._analysis.units.starts[unit]), bisect(self.cuts, unit)
        time = times_of(self._analysis.document, start, start)[0] or 0.0
        before, after = time - self._times[at - 1], self._times[at] - time
        if fits := unit > 0 and min(before, after) >= max(shortest, 1) and before + after > longer_than:
            self.cuts.insert(at, unit)
            self._times.insert(at, time)
        return fits

    def shorten(self, units: Iterable[int], shortest: float, longest: float) -> None:
        """Try the units in turn, until no chapter is longer than `longest`."""
        for unit in units if self._longest() > longest else ():
            if self.cut_if_fitting(unit, shortest, longest) and self._longest() <= longest:
                return

    def _longest(self) -> float:
        return max(end - start for start, end in pairwise(self._times))


def make_chapters(topics: Sequence[Topic], duration: float) -> list[Chapter]:
    """Make a chapter of each topic, covering 0 to `duration` without gaps. One without a title is called "Part N"."""
    edges = list(accumulate([0.0, *(topic.start_time or 0.0 for topic in topics[1:]), duration], max))
    titles = (one_line(topic.title) for topic in topics)
    return [Chapter(edges[at], edges[at + 1], title or f"Part {at + 1}") for at, title in enumerate(titles)]
