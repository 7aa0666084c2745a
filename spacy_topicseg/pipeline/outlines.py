"""Read a Doc's own topics back, for chunks, the viewer and displaCy."""

import html
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc, Span

from ..core.document import Document
from ..core.errors import TopicsegError
from ..topics.outline import Extent, Outline
from .extensions import register_extensions
from .layout import document_of
from .spans import group_keys, main_key
from .values import span_value


def outline_of(doc: Doc) -> Outline | None:
    """Return the topics that the Doc has now, with their present titles, or None if it has none.

    Each reaches to the start of the next, so that they tile the text even after one has been removed.
    """
    register_extensions()
    topics, subtopics = (_rows(doc.spans.get(key, ())) for key in group_keys(main_key(doc)))
    if not topics:
        return None
    document = document_of(doc)
    topics.setdefault(0, (1.0, "", None))
    subtopics = {start: (score, "", None) for start, (score, _, _) in topics.items()} | subtopics
    (extents, titles, summaries), (inner, inner_titles, _) = _columns(topics, document), _columns(subtopics, document)
    outline = Outline(document, extents, inner, summaries=summaries, subtitles=inner_titles)
    are_offline = titles == [outline.label(0, index).title for index in range(len(extents))]
    return outline if are_offline else replace(outline, titles=titles)


def _rows(group: Iterable[Span]) -> dict[int, tuple[float, str, str | None]]:
    """Return each span's score, title and summary, by its character offset."""
    return {
        span.start_char: (
            span_value(span, "boundary_score") or 0.0,
            span_value(span, "title") or "",
            span_value(span, "summary"),
        )
        for span in group
    }


def _columns(
    rows: dict[int, tuple[float, str, str | None]], document: Document
) -> tuple[list[Extent], list[str], list[str | None]]:
    starts = sorted(rows)
    scores, titles, summaries = map(list, zip(*map(rows.__getitem__, starts), strict=True))
    return list(map(Extent, starts, [*starts[1:], len(document.text)], scores)), titles, summaries


def for_displacy(doc: Doc, key: str = "topics") -> dict[str, Any]:
    """Return the spans of `doc.spans[key]`, labelled with their titles, for `displacy.render(..., manual=True)`.

    It serves both the styles "span" and "ent".
    """
    if key not in doc.spans:
        raise TopicsegError(f'the Doc has no doc.spans["{key}"]: run a topic component on it first')
    register_extensions()
    # displaCy escapes the text, but not the labels.
    labelled = [(span, html.escape(span_value(span, "title") or span.label_)) for span in doc.spans[key]]
    return {
        "text": doc.text,
        "tokens": [token.text for token in doc],
        "spans": [{"start_token": span.start, "end_token": span.end, "label": label} for span, label in labelled],
        "ents": [{"start": span.start_char, "end": span.end_char, "label": label} for span, label in labelled],
    }
