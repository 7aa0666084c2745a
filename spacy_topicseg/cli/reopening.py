"""Read the document for `topicseg view`, with its own cuts and titles if it is a saved labelled document."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ..core.document import Document
from ..core.errors import TopicsegError
from ..outputs.viewer.opening import SUBTOPIC_DEPTH, TOPIC_DEPTH, OpeningTopic
from ..readers.contents import Content, read_file
from ..readers.corpus_lines import is_corpus_line
from ..readers.files import list_files, parse_document, without_errors
from ..readers.settings import ReadSettings
from ..training.corpora.rows import record_from_row, stated_boundaries


class Viewed(NamedTuple):
    document: Document
    opening: list[OpeningTopic] | None = None
    spoken: bool = False


def read_viewed(path: str, settings: ReadSettings) -> Iterator[tuple[str, Viewed]]:
    """Yield each document of a file, a folder or standard input, after the id by which `--id` chooses it."""
    for file in list_files(path):
        results = read_file(file, str(file), partial(_parse, settings=settings), settings.encoding)
        yield from without_errors(results, on_error=None)


def _parse(content: Content, settings: ReadSettings) -> tuple[str, Viewed]:
    if not (content.is_row and is_corpus_line(content.value)):
        document = parse_document(content, settings)
        return document.id, Viewed(document)
    record = record_from_row(content.value, default_id="")  # a made-up id would be saved with the document
    viewed = Viewed(record.document, _opening(content.value), record.spoken)
    return record.document.id or (f"{content.name}:{content.number}" if content.number else content.name), viewed


def _opening(row: dict[str, Any]) -> list[OpeningTopic]:
    """Return a corpus line's outline as it was saved. A record has lost the titles that start nothing new."""
    summaries = _summaries(row)
    topics: dict[tuple[int, int], OpeningTopic] = {}
    for start, stated_depth, title in stated_boundaries(row):
        depth = SUBTOPIC_DEPTH if stated_depth > TOPIC_DEPTH else TOPIC_DEPTH
        if start < len(row["text"]):
            topics.setdefault((start, depth), OpeningTopic(start, title, summaries.get(start), depth))
    return list(topics.values())


def _summaries(row: dict[str, Any]) -> dict[int, str]:
    try:
        return dict(row.get("summaries", ()))
    except (TypeError, ValueError) as error:
        raise TopicsegError('"summaries" must be a list of [offset, text] pairs') from error
