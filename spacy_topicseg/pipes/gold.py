"""Gold boundaries on a reference Doc."""

from spacy.tokens import Doc, Span, SpanGroup

from ..corpora.record import NESTED, TOP_LEVEL, UNKNOWN_DEPTH, Boundary, Record
from .spans import SUBTOPIC_LABEL, TOPIC_LABEL, subtopics_key

_UNKNOWN_LABEL = "UNKNOWN_DEPTH"


def reference_doc(record: Record, doc: Doc, spans_key: str) -> Doc:
    """A Doc of the same text as `doc` with the record's sections as spans. It needs no finer tokens than those."""
    text = record.document.text
    marks = [Boundary(0), *record.boundaries]
    words = [text[mark.start : end] for mark, end in zip(marks, [*(m.start for m in marks[1:]), None], strict=True)]
    reference = Doc(doc.vocab, words=words, spaces=[False] * len(words))
    tops = [index for index, mark in enumerate(marks) if mark.depth == TOP_LEVEL]
    reference.spans[spans_key] = [
        Span(reference, a, b, TOPIC_LABEL) for a, b in zip(tops, [*tops[1:], len(marks)], strict=True)
    ]
    spans = [
        Span(reference, index, index + 1, _UNKNOWN_LABEL if mark.depth == UNKNOWN_DEPTH else SUBTOPIC_LABEL)
        for index, mark in enumerate(marks)
    ]
    headings = [mark.heading for mark in marks]
    reference.spans[subtopics_key(spans_key)] = SpanGroup(reference, spans=spans, attrs={"headings": headings})
    return reference


def gold_boundaries(reference: Doc, spans_key: str) -> list[Boundary] | None:
    """None if the Doc has no gold. Subtopics without topics are of unknown depth."""
    topics, subtopics = reference.spans.get(spans_key), reference.spans.get(subtopics_key(spans_key))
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
