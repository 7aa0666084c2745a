"""Topics as span groups, and the getters behind `span._`.

Spans with equal offsets share extension values, and a topic often equals its only subtopic. So values live in
each group's attributes, and a span's id names its group and its place there.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc, Span, SpanGroup

from ..results.topics import Outline, Section, times_of
from .layout import FORMAT, LAYOUT_KEY, check_format, document_of

TOPIC_LABEL, SUBTOPIC_LABEL = "TOPIC", "SUBTOPIC"


def subtopics_key(spans_key: str) -> str:
    return "subtopics" if spans_key == "topics" else f"{spans_key}_subtopics"


def write_spans(doc: Doc, outline: Outline, spans_key: str) -> None:
    token_starts = _token_starts(doc, [section.start for section in outline.subtopics])
    levels = (spans_key, TOPIC_LABEL, outline.topics), (subtopics_key(spans_key), SUBTOPIC_LABEL, outline.subtopics)
    for key, label, sections in levels:
        edges = [*token_starts.searchsorted([section.start for section in sections]).tolist(), len(doc)]
        spans = [Span(doc, edges[at], edges[at + 1], label, span_id=f"{spans_key}:{at}") for at in range(len(sections))]
        attrs = {"format": FORMAT, "scores": [section.score for section in sections]}
        doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)
    if LAYOUT_KEY in doc.user_data:  # titles need it, and a DocBin drops user data by default
        doc.spans[spans_key].attrs["layout"] = doc.user_data[LAYOUT_KEY]


def span_value(span: Span, name: str) -> Any:
    """`name` of the topic or subtopic that `span` is, or None for any other span."""
    doc, (spans_key, _, place) = span.doc, span.id_.rpartition(":")
    if span.label_ not in (TOPIC_LABEL, SUBTOPIC_LABEL) or not place.isdigit():
        return None
    if spans_key not in doc.spans or subtopics_key(spans_key) not in doc.spans:
        return None
    groups = doc.spans[spans_key], doc.spans[subtopics_key(spans_key)]
    level, index = int(span.label_ == SUBTOPIC_LABEL), int(place)
    group = groups[level]
    if index >= len(check_format(group.attrs).get("scores", ())):
        return None
    if name == "boundary_score":
        return group.attrs["scores"][index]
    if name == "subtopics":
        return [] if level else [each for each in groups[1] if span.start <= each.start < span.end]
    if name not in group.attrs:
        _describe(doc, groups, with_titles=name in ("title", "keywords"))
    value = group.attrs[name][index]
    return list(value) if name == "keywords" else value


def _describe(doc: Doc, groups: Sequence[SpanGroup], with_titles: bool) -> None:
    document = document_of(doc, groups[0].attrs.get("layout"))
    sections = [[Section(span.start_char, span_end(span), 0) for span in group] for group in groups]
    outline = Outline(document, sections[0], sections[1])
    for level, group in enumerate(groups):
        times = [times_of(document, start, end) for start, end, _ in sections[level]]
        group.attrs["start_time"], group.attrs["end_time"] = map(list, zip(*times, strict=True))
        if with_titles:
            group.attrs["title"] = [label.title for label in outline.labels[level]]
            group.attrs["keywords"] = [list(label.keywords) for label in outline.labels[level]]


def span_end(span: Span) -> int:
    return span.end_char + len(span[-1].whitespace_)


def _token_starts(doc: Doc, cuts: list[int]) -> Any:
    """Each token's offset, after splitting the tokens that a cut falls in, as in Chinese under an English tokenizer."""
    starts = doc.to_array(IDX).astype(np.intp)
    inside: dict[int, list[int]] = {}
    for cut, token in zip(cuts, (starts.searchsorted(cuts, "right") - 1).tolist(), strict=True):
        if 0 < cut - starts[token] < len(doc[token]):
            inside.setdefault(token, []).append(cut - int(starts[token]))
    if not inside:
        return starts
    sentence_starts = doc.to_array(SENT_START).astype(np.int64)
    others = {key: [(span, span.start_char, span.end_char) for span in group] for key, group in doc.spans.items()}
    parsed = doc.has_annotation("DEP")
    with doc.retokenize() as retokenizer:
        for index, offsets in inside.items():
            token = doc[index]
            parts = [token.text[a:b] for a, b in zip([0, *offsets], [*offsets, len(token)], strict=True)]
            head: Any = token.head if token.head != token else (token, 0)
            attrs = {"DEP": [token.dep_] + ["dep"] * len(offsets)} if parsed else {}
            retokenizer.split(token, parts, [head] + [(token, 0)] * len(offsets), attrs)  # type: ignore[arg-type]
    split_starts = doc.to_array(IDX).astype(np.intp)
    if not parsed:  # splitting resets the sentences, and leaves other span groups on the old token numbers
        restored: Any = np.full(len(doc), -1 if (sentence_starts[1:] != 0).any() else 0, np.int64)
        restored[split_starts.searchsorted(starts)] = sentence_starts
        doc.from_array([SENT_START], restored.astype(np.uint64))
    for key, spans in others.items():
        for index, (span, start, end) in enumerate(spans):
            first, last = split_starts.searchsorted([start, end]).tolist()
            doc.spans[key][index] = Span(doc, first, last, span.label, kb_id=span.kb_id, span_id=span.id)
    return split_starts
