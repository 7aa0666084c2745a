"""Make a record from a labelled JSON object, in any of the supported forms."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from ...core.document import Document
from ...core.errors import TopicsegError
from ...core.languages import is_mostly_han
from ...readers.corpus_lines import is_corpus_line, parse_corpus_line
from ...readers.strings import as_document
from .labelling import Passage, record_from_headings, record_from_passages
from .plain_headings import with_plain_headings
from .record import NESTED, TOP_LEVEL, Boundary, Record

_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_SPACE = re.compile(r"[\s\ufeff]*")
_UNITS = ("paragraph", "sentence", "turn")

Row = dict[str, Any]


def has_labels(row: Row) -> bool:
    return _form(row) != "text"


def record_from_row(row: Row, default_id: str, heading_pattern: re.Pattern[str] | None = None) -> Record:
    id = default_id if row.get("id") is None else str(row["id"])
    readers: dict[str, Callable[[Row, str], Record]] = {
        "layout": _from_corpus,
        "boundaries": _from_offsets,
        "units": _from_units,
        "topics": _from_topics,
        "segments": _from_segments,
        "text": partial(_from_markdown, pattern=heading_pattern),
    }
    record = readers[_form(row)](row, id)
    return replace(record, spoken=row.get("spoken") is True or row.get("unit") == "turn")


def _form(row: Row) -> str:
    """Return the name of the form that a row's labels take, or "text" if it has none.

    The types of the values are checked too, since in other programs' rows "topics" are tags and "segments" are timings.
    """
    if is_corpus_line(row):
        return "layout"
    if "boundaries" in row:
        return "boundaries"
    if "units" in row and ("starts" in row or "text" not in row):
        return "units"
    if "topics" in row and _holds(row["topics"], dict) and row["topics"]:
        return "topics"
    if "segments" in row and (_holds(row["segments"], str) or "text" not in row):
        return "segments"
    return "text"


def _from_markdown(row: Row, id: str, pattern: re.Pattern[str] | None) -> Record:
    text = _text(row)
    return record_from_headings(with_plain_headings(as_document(text, id, bool(_HEADING.search(text))), pattern))


def _from_offsets(row: Row, id: str) -> Record:
    return record_from_boundaries(as_document(_text(row), id), stated_boundaries(row))


def _from_corpus(row: Row, id: str) -> Record:
    record = record_from_boundaries(parse_corpus_line(row, id), stated_boundaries(row))
    return replace(record, source=str(row.get("source", "")))


def _from_topics(row: Row, id: str) -> Record:
    boundaries = []
    for topic in row["topics"]:
        subtopics = _list(topic, "subtopics", dict) if topic.get("subtopics") else []
        boundaries += [Boundary(topic.get("start")), *(Boundary(each.get("start"), NESTED) for each in subtopics)]
    return record_from_boundaries(as_document(_text(row), id), boundaries)


def _from_segments(row: Row, id: str) -> Record:
    segments = [text for each in _list(row, "segments", str) if (text := each.replace("\r\n", "\n").strip())]
    # A gap that stood only between segments would give the answer away, so use the widest found inside them.
    if any(map(_BLANK_LINE.search, segments)):
        gap = "\n\n"
    elif any("\n" in segment for segment in segments):
        gap = "\n"
    else:
        gap = "" if is_mostly_han("".join(segments)) else " "
    starts = accumulate(len(segment) + len(gap) for segment in segments[:-1])
    return record_from_boundaries(as_document(gap.join(segments), id), map(Boundary, starts))


def _from_units(row: Row, id: str) -> Record:
    units = _list(row, "units", str)
    depths = dict.fromkeys(_list(row, "substarts", int) if row.get("substarts") else (), NESTED)
    depths |= dict.fromkeys(_list(row, "starts", int), TOP_LEVEL)
    if outside := [at for at in depths if not 0 <= at < len(units)]:
        raise TopicsegError(f"start {outside[0]} is outside the {len(units)} units")
    if row.get("unit") not in (None, *_UNITS):
        raise TopicsegError(f'"unit" must be one of {", ".join(_UNITS)}, not {row["unit"]!r:.60}')
    passages = []
    for at, unit in enumerate(units):
        if at in depths:
            passages.append(Passage("", "heading", depths[at]))
        passages.append(Passage(unit.strip(), "line" if row.get("unit") == "sentence" else "paragraph"))
    return record_from_passages(passages, id, "")


def stated_boundaries(row: Row) -> list[Boundary]:
    """Parse a row's "boundaries". Each is a character offset, or a list of offset, depth and optionally heading."""
    given = row["boundaries"]
    if not isinstance(given, list) or any(isinstance(each, list) and not 0 < len(each) <= 3 for each in given):
        raise TopicsegError('"boundaries" must be a list of character offsets, or of [offset, depth] pairs')
    return [Boundary(*each) if isinstance(each, list) else Boundary(each) for each in given]


def record_from_boundaries(document: Document, boundaries: Iterable[Boundary]) -> Record:
    """Validate the boundaries and make a record. Each moves past white space; those at the text's ends are dropped."""
    text = document.text
    boundaries = list(boundaries)
    for start, depth, heading in boundaries:
        if not _holds([start, depth], int) or depth < 0 or not isinstance(heading, str):
            raise TopicsegError(f"a boundary's offset and depth must be whole numbers, not {(start, depth)!r:.60}")
        if not 0 <= start <= len(text):
            raise TopicsegError(f"boundary {start} is outside the text's {len(text)} characters")
    kept: dict[int, Boundary] = {}
    first = at = _skip_space(text, 0)
    for boundary in sorted(boundaries):
        at = _skip_space(text, max(at, boundary.start))
        if first < at < len(text) and (at not in kept or boundary.depth == TOP_LEVEL):
            kept[at] = boundary._replace(start=at)
    return Record(document, tuple(kept.values()))


def _skip_space(text: str, start: int) -> int:
    return space.end() if (space := _SPACE.match(text, start)) else start


def _text(row: Row) -> str:
    if not isinstance(text := row.get("text"), str):
        raise TopicsegError(f'needs a string "text", or "segments" or "units"; its fields are {list(row)!a:.100}')
    return text


def _list(row: Row, name: str, kind: type) -> list[Any]:
    if not _holds(row.get(name), kind):
        what = {str: "strings", int: "whole numbers", dict: "objects"}[kind]
        raise TopicsegError(f'"{name}" must be a list of {what}')
    return list(row[name])


def _holds(values: Any, kind: type) -> bool:
    """Tell whether `values` is a list whose items all have exactly the type `kind`."""
    return isinstance(values, list) and all(type(value) is kind for value in values)
