"""The metadata that the adapters attach to a chunk or a file."""

from typing import Any

from ..core.document import Document
from ..outputs.chunks import Chunk


def chunk_metadata(chunk: Chunk, flat: bool) -> dict[str, Any]:
    """Return a chunk's metadata, without the empty lists and None values that some vector stores refuse.

    With `flat`, lists become strings and numbers, since some stores refuse any list.
    """
    values: dict[str, Any] = {"titles": chunk.titles, "headings": chunk.headings, "pages": chunk.pages}
    if flat:
        values = {"titles": " > ".join(chunk.titles), "headings": " > ".join(chunk.headings) or None}
        values |= {"first_page": chunk.pages[0], "last_page": chunk.pages[-1]} if chunk.pages else {}
    values |= {"chunk_id": chunk.id, "chunk_index": chunk.index, "lang": chunk.lang}
    values |= {"topic_start": chunk.topic_start, "topic_end": chunk.topic_end}
    values |= {"start_time": chunk.start_time, "end_time": chunk.end_time}
    return {key: value for key, value in values.items() if value not in (None, [])}


def file_metadata(document: Document) -> dict[str, str]:
    return {"source": document.id, **({"title": document.title} if document.title else {})}
