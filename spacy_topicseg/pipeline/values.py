"""The values behind `span._` and `token._`.

Spans with equal offsets share extension values, and a topic often equals its only subtopic. So values live in each
group's attributes, and a span's id names its group. `Doc.from_docs` drops those attributes, so the user data holds what
it takes to make them again.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, SpanGroup, Token

from ..core.errors import TopicsegError
from ..legacy.docs import is_old_subtopic, upgrade_group
from ..topics.outline import Extent, Outline, times_of
from ..topics.vectors import text_vector
from .layout import FORMAT, check_format, layout_of, stretch_key, with_layout
from .spans import given_name, group_keys, main_key, part_keys, spans_keys

_START = attrgetter("start")


class _Row(NamedTuple):
    """Where the values of a topic or subtopic are stored."""

    spans_key: str
    groups: list[SpanGroup]  # of the topics, and of the subtopics
    level: int  # which of the two it is in
    number: int  # in that group's attributes


def topic_of(part: Token | Span) -> Span | None:
    """Return the topic that a token or a span starts in, or None if the Doc has none there."""
    row = _locate(part) if isinstance(part, Span) else None
    topics = part.doc.spans.get(row.spans_key if row else main_key(part.doc), ())
    start = part.start if isinstance(part, Span) else part.i
    at = bisect_right(topics, start, key=_START) - 1  # type: ignore[call-overload]
    return topics[at] if at >= 0 and start < topics[at].end else None


def vector_of(span: Span) -> NDArray[np.float32]:
    """Return the vector of any span. It is not stored, since its text gives it."""
    return text_vector(span.text)


def span_value(span: Span, name: str) -> Any:
    """Return the value behind `span._.<name>`. A span that is no topic or subtopic has what was set on it, or None."""
    if not (row := _locate(span)):
        return span.doc.user_data.get(stretch_key(name, span.start_char, span.end_char))
    if name == "subtopics":
        inside = (bisect_left(row.groups[1], at, key=_START) for at in (span.start, span.end))  # type: ignore[call-overload]
        return [] if row.level else [row.groups[1][index] for index in range(*inside)]
    value = _column(span.doc, row, name)[row.number]
    return list(value) if name == "keywords" and value is not None else value


def set_span_value(span: Span, value: Any, name: str) -> None:
    """Set `span._.<name>` in the user data, and for a topic or subtopic in its group's attributes too."""
    if not (row := _locate(span)):
        span.doc.user_data[stretch_key(name, span.start_char, span.end_char)] = value
        return
    if name == "subtopics":
        raise TopicsegError("a topic's subtopics cannot be set: change their group in doc.spans")
    _column(span.doc, row, name)[row.number] = value
    span.doc.user_data[stretch_key(given_name(row.spans_key, row.level, name), span.start_char, span.end_char)] = value


def _locate(span: Span) -> _Row | None:
    """Find where a span's values are stored, or return None if it is no topic or subtopic."""
    doc = span.doc
    if not (found := _group_by_id(span) or _group_by_search(span)):
        return None
    spans_key, level = found
    groups = [doc.spans[key] for key in group_keys(spans_key)]
    if not all("starts" in check_format(group.attrs) for group in groups):
        _restore(doc, spans_key, groups)
    number = bisect_right(groups[level].attrs["starts"], span.start_char) - 1
    return _Row(spans_key, groups, level, number) if number >= 0 else None


def _group_by_id(span: Span) -> tuple[str, int] | None:
    """Return the `spans_key` and the level that a span's id names, whatever its label."""
    strings: Any = span.doc.vocab.strings
    group_key, _, number = (span.id_ if span.id in strings else "").rpartition(":")  # a user's id may be a bare number
    for key in spans_keys(span.doc) if number.isdigit() else ():
        if group_key in group_keys(key):
            return key, 1 if is_old_subtopic(span) else group_keys(key).index(group_key)
    return None


def _group_by_search(span: Span) -> tuple[str, int] | None:
    """Return the `spans_key` and the level of a span that has no id, as after JSON, or None if it is in no group."""
    found: dict[str, int] = {}
    for key in spans_keys(span.doc) if span.label else ():
        for level, group in enumerate(span.doc.spans[each] for each in group_keys(key)):
            at = bisect_left(group, span.start, key=_START)  # type: ignore[call-overload]
            if at < len(group) and group[at] == span:
                found.setdefault(key, level)
    if len(found) > 1:
        raise TopicsegError(f"this span has lost its id, and is in {' and '.join(found)}: call restore_topics(doc)")
    return next(iter(found.items()), None)


def _column(doc: Doc, row: _Row, name: str) -> list[Any]:
    """Return the values of `name` for all spans of a row's group. Titles and times are computed on first use."""
    attrs, column = row.groups[row.level].attrs, "scores" if name == "boundary_score" else name
    if column not in attrs and name == "summary":
        attrs[column] = _with_given(doc, row.spans_key, row.level, name, [None] * len(attrs["starts"]))
    elif column not in attrs:
        _describe(doc, row, with_titles=name in ("title", "keywords"))
    return attrs[column]


def _with_given(doc: Doc, spans_key: str, level: int, name: str, values: list[Any]) -> list[Any]:
    """Return a group's `values`, with those in their place that the user data holds because they were set."""
    group, stored_name = doc.spans[group_keys(spans_key)[level]], given_name(spans_key, level, name)
    keys: Any = {span.start_char: stretch_key(stored_name, span.start_char, span.end_char) for span in group}
    return [
        doc.user_data.get(keys.get(start), value) for start, value in zip(group.attrs["starts"], values, strict=True)
    ]


def _restore(doc: Doc, spans_key: str, groups: Sequence[SpanGroup]) -> None:
    """Rebuild the groups' attributes, which `Doc.from_docs` drops. Without the user data, the scores are None."""
    parts = part_keys(doc, spans_key)
    for level, group in enumerate(groups):
        upgrade_group(group)
        if "starts" in group.attrs:
            continue
        known = {
            key[2] + start: score for key in parts for start, score in zip(*doc.user_data[key][level], strict=True)
        }
        starts = sorted({*known, *(span.start_char for span in group if not _is_within(span.start_char, parts))})
        group.attrs.update(format=FORMAT, starts=starts, edges=sorted({edge for key in parts for edge in key[2:]}))
        group.attrs["scores"] = _with_given(doc, spans_key, level, "boundary_score", list(map(known.get, starts)))


def _is_within(offset: int, parts: list[Any]) -> bool:
    """Tell whether a character offset lies in the range of one of the keys from `part_keys`."""
    index = bisect_right(parts, offset, key=lambda key: key[2]) - 1
    return index >= 0 and offset < parts[index][3]


def _describe(doc: Doc, row: _Row, with_titles: bool) -> None:
    """Compute the spans' times, and if asked their titles and keywords, and store them in the groups' attributes.

    Each of the Docs that this one was joined from is treated as a document of its own.
    """
    text, attrs = doc.text, row.groups[0].attrs
    edges = sorted({0, *attrs.get("edges", ()), len(text)})
    titles = attrs.get("title") or _with_given(doc, row.spans_key, 0, "title", [""] * len(attrs["starts"]))
    rows: list[list[tuple[Any, ...]]] = [[], []]
    for start, end in pairwise(edges):
        levels = [_extents(group.attrs["starts"], start, end) for group in row.groups]
        document = with_layout(text[start:end], layout_of(doc, start, end))
        outline = Outline(document, levels[0], levels[1], titles=titles[len(rows[0]) :])
        for level, extents in enumerate(levels):
            for index, extent in enumerate(extents):
                label = outline.label(level, index)[:2] if with_titles else ()
                rows[level].append((*times_of(document, extent.start, extent.end), *label))
    for level, (group, found) in enumerate(zip(row.groups, rows, strict=True)):
        columns = map(list, zip(*found, strict=True))
        for name, column in zip(("start_time", "end_time", "title", "keywords"), columns, strict=False):
            if name not in group.attrs:
                group.attrs[name] = _with_given(doc, row.spans_key, level, name, column)


def _extents(starts: Sequence[int], start: int, end: int) -> list[Extent]:
    """Return the extents that start between two character offsets, with their offsets counted from `start`."""
    inside = [each - start for each in starts[bisect_left(starts, start) : bisect_left(starts, end)]]
    return [Extent(first, last, 0) for first, last in pairwise([*inside, end - start])]
