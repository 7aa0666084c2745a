"""Topics as span groups. `values` reads what is written here."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..topics.outline import Outline
from .layout import FORMAT, layout_of, stretch_key
from .tokens import FollowingGroup, realign, split_tokens, token_starts

LABELS = TOPIC_LABEL, SUBTOPIC_LABEL = "TOPIC", "SUBTOPIC"
SETTABLE = ("boundary_score", "title", "keywords", "summary", "start_time", "end_time")


def group_keys(spans_key: str) -> tuple[str, str]:
    """Return the keys in `doc.spans` of the topics and of the subtopics."""
    return spans_key, "subtopics" if spans_key == "topics" else f"{spans_key}_subtopics"


def spans_keys(doc: Doc) -> list[str]:
    """Return each `spans_key` under which the Doc has topics and subtopics."""
    return [key for key in doc.spans if group_keys(key)[1] in doc.spans]


def main_key(doc: Doc) -> str:
    """Return the `spans_key` that is meant where none is named: "topics", unless the Doc has only another."""
    return "topics" if "topics" in doc.spans else next(iter(spans_keys(doc)), "topics")


def write_spans(doc: Doc, outline: Outline, spans_key: str, writer: str) -> None:
    """Write an outline to `doc.spans` as topics and subtopics, splitting any token that a cut falls inside.

    `writer` is the component's name.
    """
    split_tokens(doc, [extent.start for extent in outline.subtopics])
    _forget(doc, spans_key)
    tokens, length, levels = token_starts(doc), len(outline.document.text), []
    for key, label, extents in zip(group_keys(spans_key), LABELS, (outline.topics, outline.subtopics), strict=True):
        starts, scores = [extent.start for extent in extents], [extent.score for extent in extents]
        edges = [*tokens.searchsorted(starts).tolist(), len(doc)]
        spans = [Span(doc, edges[at], edges[at + 1], label, span_id=f"{key}:{at}") for at in range(len(starts))]
        attrs = {"format": FORMAT, "starts": starts, "scores": scores, "writer": writer}
        doc.spans[key] = FollowingGroup(doc, name=key, spans=spans, attrs=attrs)
        levels.append((tuple(starts), tuple(scores)))
    doc.user_data[stretch_key(_cuts_name(spans_key), 0, length)] = tuple(levels)
    if layout := layout_of(doc, 0, length):  # titles need it, and a DocBin drops user data by default
        doc.spans[spans_key].attrs["layout"] = layout
    if outline.titler or outline.titles:  # these titles cannot be computed again
        for level in (0, 1) if outline.titler else (0,):
            count = len(outline.subtopics if level else outline.topics)
            _write_column(doc, spans_key, level, "title", [outline.label(level, at).title for at in range(count)])
    if outline.summaries:
        _write_column(doc, spans_key, 0, "summary", outline.summaries)


def _write_column(doc: Doc, spans_key: str, level: int, name: str, values: Sequence[Any]) -> None:
    group = doc.spans[group_keys(spans_key)[level]]
    group.attrs[name] = list(values)
    for span, value in zip(group, values, strict=True):
        doc.user_data[stretch_key(given_name(spans_key, level, name), span.start_char, span.end_char)] = value


def _forget(doc: Doc, spans_key: str) -> None:
    """Remove from the user data what belongs to the topics that the Doc had before."""
    if spans_key not in spans_keys(doc):
        return
    for level, group_key in enumerate(group_keys(spans_key)):
        names = [given_name(spans_key, level, name) for name in SETTABLE]
        realign(doc.spans[group_key], token_starts(doc))
        for span in doc.spans[group_key]:
            for name in names:
                doc.user_data.pop(stretch_key(name, span.start_char, span.end_char), None)
    for key in part_keys(doc, spans_key):
        del doc.user_data[key]


def given_name(spans_key: str, level: int, name: str) -> str:
    """Return the name in the user data of a value that was set on a topic or subtopic.

    For the usual topics it is the extension's own, which is the only one that `Doc.to_json` can be asked to keep. But
    an extension without a setter is a user's own, and keeps its values under that name.
    """
    group_key, (*_, setter) = group_keys(spans_key)[level], Span.get_extension(name) or [None]
    return name if group_key == "topics" and setter else f"spacy_topicseg.{group_key}.{name}"


def part_keys(doc: Doc, spans_key: str) -> list[Any]:
    """Return the user data keys of the stored cuts: one for each Doc that this one was joined from."""
    prefix = stretch_key(_cuts_name(spans_key), 0, 0)[:2]
    return sorted(key for key in doc.user_data if isinstance(key, tuple) and key[:2] == prefix)


def _cuts_name(spans_key: str) -> str:
    return f"spacy_topicseg.{spans_key}.cuts"


def restore_topics(doc: Doc) -> Doc:
    """Rebuild the topics of a Doc that was stored or sent between processes, so that they follow retokenizing.

    spaCy loads plain span groups, which stay on their token numbers. Call this before or after you merge or split.
    """
    for key in {key for spans_key in (main_key(doc), *spans_keys(doc)) for key in group_keys(spans_key)} & set(
        doc.spans
    ):
        group = doc.spans[key]
        realign(group, token_starts(doc))
        spans = list(group)
        for at, span in enumerate(spans):
            span.id_ = span.id_ or f"{key}:{at}"  # JSON keeps no ids
        doc.spans[key] = FollowingGroup(doc, name=key, spans=spans, attrs=group.attrs)
    return doc
