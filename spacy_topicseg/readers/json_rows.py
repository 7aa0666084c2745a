"""Documents from JSON: rows with a "text", and the transcripts that Whisper writes."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

from spacy_topicseg.document import Document
from spacy_topicseg.errors import TopicsegError
from spacy_topicseg.readers.captions import join_cues
from spacy_topicseg.readers.encoding import decode
from spacy_topicseg.readers.limits import MAX_BYTES, check_size
from spacy_topicseg.readers.strings import as_document
from spacy_topicseg.readers.whisper import whisper_cues

_DECODER = json.JSONDecoder(strict=False)  # tabs typed into a string do no harm
_NOT_SPACE = re.compile(r"\S")
_UNDECODED = re.compile(r"[\udc80-\udcff]")


def read_lines(file: IO[str], name: str, encoding: str | None) -> Iterator[Document | TopicsegError]:
    """A document or an error for each line. `file` escapes the bytes that it cannot decode."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_BYTES + 1), ""), 1):
        check_size(len(line), MAX_BYTES, f"line {number}")
        try:
            if _UNDECODED.search(line):
                line = decode(line.encode(getattr(file, "encoding", "utf-8"), "surrogateescape"), encoding)
            for row in _values(line.strip().strip("\ufeff\x1a"), name_line=False):
                yield _document(row, f"{name}:{number}", name)
        except TopicsegError as error:
            yield TopicsegError(f"{name}, line {number}: {error}")


def read_json(text: str, name: str) -> Iterator[Document | TopicsegError]:
    """The same for one object, several in a row, or an array of them."""
    rows = [row for value in _values(text, name_line=True) for row in _rows(value)]
    for number, row in enumerate(rows, 1):
        try:
            yield _document(row, f"{name}:{number}" if len(rows) > 1 else name, name)
        except TopicsegError as error:
            yield TopicsegError(f"{name}, row {number}: {error}" if len(rows) > 1 else f"{name}: {error}")


def _rows(value: Any) -> list[Any]:
    if not isinstance(value, list):
        return [value]
    transcript = {"segments": value}
    return [transcript] if whisper_cues(transcript) else value


def _values(text: str, *, name_line: bool) -> Iterator[Any]:
    at = 0
    while start := _NOT_SPACE.search(text, at):
        try:
            value, at = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            line = f"line {error.lineno}, " if name_line else ""
            raise TopicsegError(f"bad JSON at {line}column {error.colno}: {error.msg.removesuffix(' at')}") from None
        except (RecursionError, ValueError):
            raise TopicsegError("the JSON is nested too deeply or holds a number that is too long") from None
        yield value


def _document(row: Any, row_id: str, file_id: str) -> Document:
    if not isinstance(row, dict):
        raise TopicsegError('expected a JSON object with a "text" field')
    given_id = None if row.get("id") is None else str(row["id"])
    if cues := whisper_cues(row):
        return join_cues(cues, given_id or (file_id if row_id.endswith(":1") else row_id))
    if "text" not in row:
        raise TopicsegError(f'no "text" field among {ascii(list(row))[:100]}')
    if not isinstance(row["text"], str):
        raise TopicsegError('the "text" field is not a string')
    return replace(as_document(row["text"]), id=given_id or row_id)
