"""Topics as span groups, and the getters behind `span._`.

Spans with equal offsets share extension values, and a topic often equals its only subtopic. So values live in
each group's attributes, and a span's id names its group. `Doc.from_docs` drops those attributes, so the user data
holds what it takes to make them again.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from ..topics import Extent, Outline, times_of
from .layout import FORMAT, check_format, layout_of, stretch_key, with_layout
from .tokens import FollowingGroup, split_tokens, token_starts

LABELS = TOPIC_LABEL, SUBTOPIC_LABEL = "TOPIC", "SUBTOPIC"


def group_keys(spans_key: str) -> tuple[str, str]:
    """Where the topics are, and where the subtopics."""
    return spans_key, "subtopics" if spans_key == "topics" else f"{spans_key}_subtopics"


def write_spans(doc: Doc, outline: Outline, spans_key: str) -> None:
    split_tokens(doc, [extent.start for extent in outline.subtopics])
    tokens, length, levels = token_starts(doc), len(outline.document.text), []
    for key, label, extents in zip(group_keys(spans_key), LABELS, (outline.topics, outline.subtopics), strict=True):
        starts, scores = [extent.start for extent in extents], [extent.score for extent in extents]
        edges = [*tokens.searchsorted(starts).tolist(), len(doc)]
        spans = [Span(doc, edges[at], edges[at + 1], label, span_id=f"{spans_key}:{at}") for at in range(len(starts))]
        attrs = {"format": FORMAT, "starts": starts, "scores": scores}
        doc.spans[key] = FollowingGroup(doc, name=key, spans=spans, attrs=attrs)
        levels.append((tuple(starts), tuple(scores)))
    for key in _part_keys(doc, spans_key):
        del doc.user_data[key]
    doc.user_data[stretch_key(f"spacy_topicseg.{spans_key}.cuts", 0, length)] = tuple(levels)
    if layout := layout_of(doc, 0, length):  # titles need it, and a DocBin drops user data by default
        doc.spans[spans_key].attrs["layout"] = layout


def span_value(span: Span, name: str) -> Any:
    """`name` of the topic or subtopic that `span` is, or None for any other span."""
    doc, (spans_key, _, place) = span.doc, span.id_.rpartition(":")
    if span.label_ not in LABELS or not place.isdigit() or any(key not in doc.spans for key in group_keys(spans_key)):
        return None
    groups, level = [doc.spans[key] for key in group_keys(spans_key)], LABELS.index(span.label_)
    if name == "subtopics":
        inside = (bisect_left(groups[1], at, key=lambda each: each.start) for at in (span.start, span.end))  # type: ignore[call-overload]
        return [] if level else [groups[1][index] for index in range(*inside)]
    attrs = groups[level].attrs
    if not all("starts" in check_format(group.attrs) for group in groups):
        _restore(doc, spans_key, groups)
    if (index := bisect_right(attrs["starts"], span.start_char) - 1) < 0:
        return None
    name = "scores" if name == "boundary_score" else name
    if name not in attrs:
        _describe(doc, groups, with_titles=name in ("title", "keywords"))
    return list(attrs[name][index]) if name == "keywords" else attrs[name][index]


def _part_keys(doc: Doc, spans_key: str) -> list[Any]:
    """One key for each Doc that this one was joined from."""
    prefix = stretch_key(f"spacy_topicseg.{spans_key}.cuts", 0, 0)[:2]
    return sorted(key for key in doc.user_data if isinstance(key, tuple) and key[:2] == prefix)


def _restore(doc: Doc, spans_key: str, groups: Sequence[SpanGroup]) -> None:
    """Give joined groups their attributes. Without the user data they get all but the scores."""
    parts = _part_keys(doc, spans_key)
    for level, group in enumerate(groups):
        if "scores" in group.attrs:  # the first release stored no starts
            group.attrs.setdefault("starts", [span.start_char for span in group])
            continue
        known = {
            key[2] + start: score for key in parts for start, score in zip(*doc.user_data[key][level], strict=True)
        }
        starts = sorted({*known, *(span.start_char for span in group if not _is_within(span.start_char, parts))})
        group.attrs.update(format=FORMAT, starts=starts, scores=list(map(known.get, starts)))
        group.attrs["edges"] = sorted({edge for key in parts for edge in key[2:]})


def _is_within(offset: int, parts: list[Any]) -> bool:
    index = bisect_right(parts, offset, key=lambda key: key[2]) - 1
    return index >= 0 and offset < parts[index][3]


def _describe(doc: Doc, groups: Sequence[SpanGroup], with_titles: bool) -> None:
    """Each of the Docs that this one was joined from is described on its own."""
    text, attrs = doc.text, groups[0].attrs
    edges = sorted({0, *attrs.get("edges", ()), len(text)})
    rows: list[list[tuple[Any, ...]]] = [[], []]
    for start, end in pairwise(edges):
        levels = [_extents(group.attrs["starts"], start, end) for group in groups]
        document = with_layout(text[start:end], attrs.get("layout") or layout_of(doc, start, end))
        outline = Outline(document, levels[0], levels[1])
        for level, extents in enumerate(levels):
            for index, extent in enumerate(extents):
                label = outline.label(level, index) if with_titles else ()
                rows[level].append((*times_of(document, extent.start, extent.end), *label))
    for group, found in zip(groups, rows, strict=True):
        columns = map(list, zip(*found, strict=True))
        group.attrs.update(zip(("start_time", "end_time", "title", "keywords"), columns, strict=False))


def _extents(starts: Sequence[int], start: int, end: int) -> list[Extent]:
    """Those between two offsets, counted from the first."""
    inside = [each - start for each in starts[bisect_left(starts, start) : bisect_left(starts, end)]]
    return [Extent(first, last, 0) for first, last in pairwise([*inside, end - start])]
