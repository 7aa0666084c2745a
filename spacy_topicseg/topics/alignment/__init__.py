"""Finding where each title of a user's outline starts."""

from collections.abc import Sequence
from itertools import pairwise

from ...core.document import Document
from ...core.errors import TopicsegError
from ..analysis import Analysis, Segmenter
from ..regrouping import at_sentences
from .entries import Entry, parse_entries
from .evidence import Evidence
from .pins import pin_times
from .search import best_starts, bundled_weights

__all__ = ["Entry", "align", "parse_entries"]


def align(
    segmenter: Segmenter, document: Document, entries: list[Entry], sentences: Sequence[int] | None = None
) -> tuple[Analysis, list[int], list[str]]:
    """Segment a document by an outline. Return the analysis, and each topic's first unit and title.

    With `sentences`, which are character offsets, a title without a time starts at one of those.
    """
    units, entries, pinned = pin_times(segmenter.split([document])[0], entries)
    analysis = segmenter.analyze_units([units])[0]
    if sentences is not None:
        offsets = units.starts[list(pinned.values())].tolist()
        analysis = at_sentences(analysis, [*sentences, *offsets])
        units, pinned = analysis.units, dict(zip(pinned, analysis.units.nearest(offsets).tolist(), strict=True))
    titles = [entry.title for entry in entries]
    if not len(units):
        return analysis, [], []
    evidence, cuts = Evidence(analysis.units, analysis.probabilities), []
    # Titles with a time are pinned to a unit. Those between two pins are aligned on their own.
    for (first, start), (stop, end) in pairwise(sorted({0: 0, **pinned, len(titles): len(units)}.items())):
        if stop - first > end - start:
            where = "between two times of the outline" if pinned else "in the text"
            raise TopicsegError(f"{stop - first} titles do not fit the {end - start} sentences {where}")
        cuts += best_starts(evidence, titles[first:stop], range(start, end), bundled_weights())
    return analysis, cuts, titles
