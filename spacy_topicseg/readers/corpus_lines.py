"""Read the document in a line of a corpus, as `topicseg convert` and the viewer write it."""

import math
from typing import Any, get_args

from ..core.document import BlockKind, Document, document_from_layout
from ..core.errors import TopicsegError

FORMAT = 1
DAMAGED = "not a corpus record, or a damaged one; `topicseg convert` makes a corpus"
_DEEPEST_HEADING = 99  # far deeper than in any format


def is_corpus_line(row: dict[str, Any]) -> bool:
    return "layout" in row and "format" in row and "boundaries" in row


def parse_corpus_line(row: Any, id: str) -> Document:
    """Return the line's text with its saved layout. Its boundaries are not read."""
    try:
        document = document_from_layout(row["text"], row["layout"], id) if row["format"] <= FORMAT else None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise TopicsegError(DAMAGED) from error
    if document is None:
        raise TopicsegError(f"corpus format {row['format']} is newer than this release reads; upgrade it")
    if not isinstance(document.text, str):
        raise TopicsegError('the "text" field is not a string')
    _check_layout(document)
    return document


def _check_layout(document: Document) -> None:
    """Refuse a layout that cannot belong to the text, as after part of the text was deleted in the file."""
    ranges = [*document.blocks, *document.links, *document.bold, *document.italics, *document.markup]
    offsets = [*(offset for each in ranges for offset in each[:2]), *document.pages]
    offsets += [timing.start for timing in document.times]
    if not all(isinstance(offset, int) and 0 <= offset <= len(document.text) for offset in offsets):
        raise TopicsegError(f'"layout" has offsets outside the text\'s {len(document.text)} characters')
    for block in document.blocks:
        has_level = isinstance(block.level, int) and 0 <= block.level <= _DEEPEST_HEADING
        if block.kind not in get_args(BlockKind) or not has_level:
            raise TopicsegError(f'"layout" has a block of an unknown kind or level: {ascii(list(block))[:100]}')
    seconds = (time for timing in document.times for time in (timing.start_time, timing.end_time))
    if not all(isinstance(time, int | float) and math.isfinite(time) for time in seconds):
        raise TopicsegError('"layout" has times that are not numbers of seconds')
