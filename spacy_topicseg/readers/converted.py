"""What Docling has made of a scan or a hard layout: its own documents, and the Docs of spacy-layout."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..document import Block, BlockKind, Document, merge_ranges
from ..errors import TopicsegError
from .builder import DocumentBuilder

_KINDS: dict[str, BlockKind] = {"title": "heading", "section_header": "heading", "list_item": "item", "code": "code"}
_KINDS |= {"table": "table", "document_index": "table"}
_RUNNING = ("page_header", "page_footer")
_MOST_PAGES = 1_000_000


def is_docling(value: Any) -> bool:
    name = value.get("schema_name") if isinstance(value, Mapping) else getattr(value, "schema_name", None)
    return name == "DoclingDocument"


def parse_docling(source: Any, id: str = "") -> Document:
    """A `DoclingDocument`, or its JSON."""
    whole = source if isinstance(source, Mapping) else source.export_to_dict()
    builder, places = DocumentBuilder(), []
    try:
        for item, runs in _items(whole, whole["body"], set()):
            start, kind = builder.length + 2 * bool(builder.length), _KINDS.get(item["label"], "paragraph")
            for run in runs:
                _add(builder, run)
            builder.end_block(kind, _level(item["label"], item.get("level", 1)))
            places += [(each["page_no"], start + each["charspan"][0]) for run in runs for each in run.get("prov", ())]
        document = builder.build(id or whole.get("name", ""))
        return replace(document, pages=_page_starts(places, len(document.text)))
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise TopicsegError(f"this Docling document is damaged ({type(error).__name__}: {error})") from error


def parse_layout_doc(doc: Any, id: str = "") -> Document:
    """The text stays that of the Doc, so offsets hold for it."""
    text, spans = doc.text, sorted(doc.spans["layout"], key=lambda span: span.start)
    blocks = [
        Block(span.start_char, span.end_char, _KINDS.get(span.label_, "paragraph"), _level(span.label_, 1))
        for span in spans
        if span.text.strip() and span.label_ not in _RUNNING
    ]
    running = merge_ranges((span.start_char, span.end_char) for span in spans if span.label_ in _RUNNING)
    places = [(box.page_no, span.start_char) for span in spans if (box := getattr(span._, "layout", None))]
    return Document(text, id, tuple(blocks), markup=running, pages=_page_starts(places, len(text)))


def _level(label: str, depth: int) -> int:
    return 1 if label == "title" else min(depth + 1, 6) if label == "section_header" else 0


def _items(whole: Any, parent: Any, seen: set[str]) -> Iterator[tuple[Any, list[Any]]]:
    """Each block in reading order, with the items that hold its text."""
    for item in _children(whole, parent, seen):
        if item.get("content_layer", "body") != "body" or item["label"] in _RUNNING:
            continue
        if item["label"] == "inline":  # the runs of one paragraph, item or heading
            yield parent if parent.get("text") == "" else item, list(_children(whole, item, seen))
        elif item["label"] in ("picture", "chart", "table", "document_index"):
            yield from ((each, [each]) for each in _children(whole, item, seen) if each["label"] == "caption")
            yield item, [item]
            yield from _items(whole, {"children": item.get("footnotes", ())}, set())
        else:
            yield item, [item]
            yield from _items(whole, item, seen)


def _children(whole: Any, parent: Any, seen: set[str]) -> Iterator[Any]:
    for child in parent.get("children", ()):
        if (reference := child["$ref"]) not in seen:
            seen.add(reference)
            group, _, number = reference.removeprefix("#/").partition("/")
            yield whole[group][int(number) if number.isdecimal() else None]


def _add(builder: DocumentBuilder, item: Any) -> None:
    text, cells = item.get("text", ""), (item.get("data") or {}).get("table_cells", ())
    for row, column, cell in sorted((c["start_row_offset_idx"], c["start_col_offset_idx"], c["text"]) for c in cells):
        builder.start_cell(row, column)
        builder.add(cell)
    if item["label"] == "code" and not builder.in_block:
        builder.add_verbatim(text)
    elif item["label"] == "formula":
        builder.add(f"$${text}$$" if text else item.get("orig", ""))
    else:
        builder.add(f"{item.get('marker') or ''} {text}" if item.get("enumerated") and text else text)
    builder.separate(" ")


def _page_starts(places: list[tuple[int, int]], length: int) -> tuple[int, ...]:
    """From page numbers with an offset on them. A page without text starts where the next one does."""
    starts: list[int] = []
    for page, offset in places:
        starts += [min(max([offset, *starts[-1:]]), length)] * (min(page, _MOST_PAGES) - len(starts))
    return tuple(starts)
