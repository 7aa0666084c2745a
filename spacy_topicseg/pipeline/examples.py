"""Labelled documents as spaCy's Examples, and the scorer that reads them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.vocab import Vocab

from ..core.errors import TopicsegError
from ..text.units import Units, split_units
from ..training.corpora.record import NESTED, TOP_LEVEL, UNKNOWN_DEPTH, Boundary, Record
from ..training.metrics import Gold, Tally
from ..training.targets import LabelledUnits
from .layout import document_of, make_doc
from .spans import SUBTOPIC_LABEL, TOPIC_LABEL, group_keys
from .tokens import split_tokens, token_starts

_UNKNOWN_LABEL = "UNKNOWN_DEPTH"
# The units and boundaries of the Examples that `make_example` made, so that each text is split only once.
# The key is the reference Doc, since spaCy copies the predicted one.
_known: WeakKeyDictionary[Doc, LabelledUnits] = WeakKeyDictionary()


def make_example(record: Record, doc: Doc, spans_key: str, vocab: Vocab) -> Example:
    """Make an Example whose reference has the record's topics and subtopics as spans, for spaCy's own tools.

    The reference has one token for each section. So `vocab` comes to hold the text of entire sections, and must not be
    a pipeline's own, which is saved with the pipeline.
    """
    text, marks = record.document.text, [Boundary(0), *record.boundaries]
    words = [text[start:end] for start, end in pairwise([*(mark.start for mark in marks), len(text)])]
    reference = _with_gold(Doc(vocab, words=words, spaces=[False] * len(words)), marks, range(len(marks)), spans_key)
    _known[reference] = LabelledUnits(split_units(record.document), record.boundaries)
    return Example(doc, reference)


def units_of(example: Example) -> Units:
    known = _known.get(example.reference)
    return known.units if known else split_units(document_of(example.predicted))


def labelled_units_of(example: Example, spans_key: str) -> LabelledUnits | None:
    """Return an Example's units with their gold boundaries, or None if it has no gold spans."""
    if (boundaries := gold_boundaries(example.reference, spans_key)) is None:
        return None
    if known := _known.get(example.reference):
        return known
    units = units_of(example)
    starts = _aligned([each.start for each in boundaries], example.reference.text, units.document.text)
    return LabelledUnits(units, [each._replace(start=start) for each, start in zip(boundaries, starts, strict=True)])


def gold_boundaries(doc: Doc, spans_key: str) -> list[Boundary] | None:
    """Return the boundaries that a Doc's spans give, in order, or None if it has neither topics nor subtopics.

    If it has subtopics but no topics, their depth is unknown.
    """
    topics, subtopics = map(doc.spans.get, group_keys(spans_key))
    if topics is None and subtopics is None:
        return None
    found = {}
    if subtopics is not None:
        headings = subtopics.attrs.get("headings") or [""] * len(subtopics)
        for span, heading in zip(subtopics, headings, strict=True):
            depth = UNKNOWN_DEPTH if topics is None or span.label_ == _UNKNOWN_LABEL else NESTED
            found[span.start_char] = Boundary(span.start_char, depth, heading)
    for span in topics or ():
        found[span.start_char] = found.get(span.start_char, Boundary(span.start_char))._replace(depth=TOP_LEVEL)
    return [found[start] for start in sorted(found) if start]


def score_topics(examples: Iterable[Example], *, spans_key: str = "topics", **_: Any) -> dict[str, float | None]:
    """Return each of `Tally.scores` as `topics_near`, `topics_pk` and so on, and the same for `subtopics`.

    The keys that start with `spans_` hold the near scores again, under the names that `spacy evaluate` prints. Examples
    without gold are skipped.
    """
    tallies = {"topics": Tally(), "subtopics": Tally()}
    for example in examples:
        if labelled := labelled_units_of(example, spans_key):
            for (level, tally), key in zip(tallies.items(), group_keys(spans_key), strict=True):
                predicted = [span.start_char for span in example.predicted.spans.get(key, ())]
                Gold(labelled, level == "subtopics").add_to(tally, predicted)
    scores = {f"{level}_{name}": value for level, tally in tallies.items() for name, value in tally.scores().items()}
    return scores | {f"spans_{spans_key}_{letter}": value for letter, value in _near_scores(tallies["topics"]).items()}


def _near_scores(tally: Tally) -> dict[str, float | None]:
    """Return the precision, recall and F1 of the cuts near a boundary, or None for each if there are neither."""
    if (f1 := tally.scores()["near"]) is None:
        return dict.fromkeys("prf")
    return {"p": tally.near_hits / max(tally.cuts, 1), "r": tally.near_hits / max(tally.boundaries, 1), "f": f1}


def gold_doc(record: Record, nlp: Language) -> Doc:
    """Tokenize a record into a Doc that has its topics and subtopics as spans, as a `.spacy` corpus holds them."""
    doc, marks = make_doc(nlp, record.document), [Boundary(0), *record.boundaries]
    split_tokens(doc, [mark.start for mark in marks])
    return _with_gold(doc, marks, token_starts(doc).searchsorted([mark.start for mark in marks]).tolist(), "topics")


def _with_gold(doc: Doc, marks: Sequence[Boundary], tokens: Sequence[int], spans_key: str) -> Doc:
    """Give the Doc the topics and subtopics that `marks` start, each at its entry of `tokens`."""
    topics, subtopics = group_keys(spans_key)
    tops = [token for token, mark in zip(tokens, marks, strict=True) if mark.depth == TOP_LEVEL]
    doc.spans[topics] = [Span(doc, first, stop, TOPIC_LABEL) for first, stop in pairwise([*tops, len(doc)])]
    spans = [
        Span(doc, first, stop, _UNKNOWN_LABEL if mark.depth == UNKNOWN_DEPTH else SUBTOPIC_LABEL)
        for mark, (first, stop) in zip(marks, pairwise([*tokens, len(doc)]), strict=True)
    ]
    doc.spans[subtopics] = SpanGroup(doc, spans=spans, attrs={"headings": [mark.heading for mark in marks]})
    return doc


def _aligned(offsets: Sequence[int], reference: str, predicted: str) -> Sequence[int]:
    """Map character offsets in the reference text to offsets in the predicted text.

    spaCy lets the two differ in white space and case, and its own alignment works only on entire tokens.
    """
    if reference == predicted:
        return offsets
    source, target = (np.flatnonzero([not each.isspace() for each in text]) for text in (reference, predicted))
    if len(source) != len(target) or "".join(reference.lower().split()) != "".join(predicted.lower().split()):
        raise TopicsegError(f"an Example's two texts differ in more than white space and case: {predicted[:40]!r}")
    return np.append(target, len(predicted))[source.searchsorted(offsets)].tolist()
