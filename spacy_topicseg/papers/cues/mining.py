"""Mine cues from labelled documents."""

import math
from collections.abc import Iterable, Iterator, Sequence

from ...core.document import Document
from ...core.errors import TopicsegError
from ...text.units import split_units
from ..blstm.inputs import Paragraphs
from .apriori import frequent_sequences, index_places
from .file import Cue
from .matching import marked_paragraphs
from .phrases import SIDES, Side, edge_word


def mine(documents: Iterable[tuple[Document, Sequence[int]]], minsup: int | None = None, maxlen: int = 3) -> list[Cue]:
    """Return the frequent sequences of paragraphs' first words and of their last words, best predictors first.

    Each document comes with the character offsets where its topics start. `minsup` is the number of documents that must
    hold a sequence: by default one in 100, and at least three. `maxlen` is the most phrases in a sequence.
    """
    if maxlen < 1 or (minsup is not None and minsup < 1):
        raise TopicsegError("minsup and maxlen must be 1 or more")
    words: dict[Side, list[list[str]]] = {side: [] for side in SIDES}
    starts = []
    for document, offsets in documents:
        paragraphs = Paragraphs(split_units(document).as_read)
        if not len(paragraphs):
            continue
        at = paragraphs.units.nearest(offsets)
        starts.append(set((paragraphs.first_units.searchsorted(at, "right") - 1).tolist()) - {0})
        for side in SIDES:
            words[side].append([edge_word(text, side) for text in paragraphs.texts])
    if not any(starts):
        raise TopicsegError("no document has a topic boundary, so there are no cues to mine")
    minsup = minsup or max(3, len(starts) // 100)
    cues = [cue for side in SIDES for cue in _mine_side(side, words[side], starts, minsup, maxlen)]
    return sorted(cues, key=lambda cue: (-_least_rate(cue), -cue.support, cue.side, cue.phrases))


def _mine_side(
    side: Side, documents: Sequence[Sequence[str]], starts: Sequence[set[int]], minsup: int, maxlen: int
) -> Iterator[Cue]:
    places = index_places(documents)
    for phrases, holders in frequent_sequences(places, minsup, maxlen):
        each_phrase = [places[phrase] for phrase in phrases]
        hits = count = 0
        for document in holders:
            marked = marked_paragraphs([found[document] for found in each_phrase])
            hits += len(starts[document].intersection(marked))
            count += len(marked) - (marked[0] == 0)  # the first paragraph is no evidence either way
        yield Cue(side, len(holders), round(hits / max(count, 1), 3), phrases)


def _least_rate(cue: Cue) -> float:
    """Return a cautious estimate of the start rate: the lower end of Wilson's interval, at two standard errors."""
    rate, count = cue.start_rate, cue.support
    return (rate * count + 2 - 2 * math.sqrt(rate * (1 - rate) * count + 1)) / (count + 4)
