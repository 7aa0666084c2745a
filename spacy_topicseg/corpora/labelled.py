"""Labelled documents from a user's files, in any of the forms that `topicseg convert` takes."""

import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import TopicsegError
from ..readers.encoding import codec_name, decode, detect_encoding
from ..readers.files import list_files, read_all
from ..readers.formats import text_format
from ..readers.limits import MAX_BYTES, check_size
from .labelling import record_from_headings
from .record import Record
from .rows import has_labels, record_from_row
from .sentence_lines import has_separators, record_from_lines

_HEAD = 2**16
_GZIP = b"\x1f\x8b"
_JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_ASSET = re.compile(r"\.(png|jpe?g|gif|svg|webp|ico|bmp|css|js|map|woff2?|ttf|mp[34]|webm|zip)", re.IGNORECASE)

# A record, and whether its boundaries were stated. If they were not, having none says nothing about its topics.
_Found = tuple[Record, bool] | TopicsegError


class NothingToLearn(TopicsegError):
    """The reason for skipping something that is not damaged: an image, or a document without headings."""


def read_labelled(
    path: str | os.PathLike[str],
    on_skip: Callable[[TopicsegError], object] | None = None,
    *,
    unlabelled: bool = False,
    encoding: str | None = None,
    whole_page: bool = False,
    exclude: Iterable[Path] = (),
) -> Iterator[Record]:
    """Read a file, or the files of a folder but for `exclude`. Ids are relative to the folder.

    `on_skip` gets an error that names each thing left out, and why. Without it, a bad file or row raises.
    Documents with neither headings nor labels are left out, unless `unlabelled` is set.
    """
    files, root = list_files(path), Path(path)
    is_folder = os.path.isdir(root)  # noqa: PTH112 (Path.is_dir raises on a bad name)
    if not is_folder and not os.path.isfile(root):  # noqa: PTH113
        raise TopicsegError(f"{path}: no such file or folder")
    if encoding:
        codec_name(encoding)
    excluded = {os.path.realpath(file) for file in exclude}
    for file in (file for file in files if os.path.realpath(file) not in excluded):
        id = file.relative_to(root).as_posix() if is_folder else file.name
        for found in _read_file(file, id, encoding, whole_page):
            if isinstance(found, TopicsegError):
                error = found
            elif not found[0].document.text.strip():
                error = NothingToLearn(f"{found[0].document.id}: no text")
            elif not (found[0].boundaries or found[1] or unlabelled):
                error = NothingToLearn(f"{found[0].document.id}: no heading between two parts of its text")
            else:
                yield found[0]
                continue
            if on_skip:
                on_skip(error)
            elif not isinstance(error, NothingToLearn):
                raise error


def _read_file(file: Path, id: str, encoding: str | None, whole_page: bool) -> Iterator[_Found]:
    if _ASSET.fullmatch(file.suffix):
        yield NothingToLearn(f"{id}: not a document")
        return
    try:
        with file.open("rb") as raw:
            stream: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
            head = stream.read(_HEAD)
            stream.seek(0)
            codec = codec_name(encoding) if encoding else detect_encoding(head)
            start = head.decode(codec, "replace").lstrip("\ufeff")
            format = _format(start, file.suffix)
            if format == "jsonl":
                with io.TextIOWrapper(stream, codec, "surrogateescape") as lines:
                    yield from _read_lines(lines, id, encoding)
            elif format in ("json", "separators"):
                content = stream.read(MAX_BYTES + 1)
                check_size(len(content), MAX_BYTES, "the file")
                text = decode(content, encoding)
                yield from _read_json(text, id) if format == "json" else [(record_from_lines(text, id), True)]
            else:
                yield from _read_document(file, id, encoding, whole_page)
    except (OSError, EOFError, zlib.error, UnicodeError, TopicsegError) as error:
        yield TopicsegError(f"{id}: {getattr(error, 'strerror', None) or error}")


def _format(start: str, suffix: str) -> str:
    if has_separators(start):
        return "separators"
    format = text_format(start, suffix)
    # Labelled rows need not have the "text" field by which the readers know JSON.
    return text_format(start, ".json") if format == "text" and _JSON_START.match(start) else format


def _read_document(file: Path, id: str, encoding: str | None, whole_page: bool) -> Iterator[_Found]:
    errors: list[TopicsegError] = []
    for document in read_all(file.absolute(), encoding=encoding, whole_page=whole_page, on_error=errors.append):
        yield replace(record_from_headings(replace(document, id=id)), spoken=bool(document.times)), False
    yield from (TopicsegError(str(error).replace(str(file.absolute()), id, 1)) for error in errors)


def _read_lines(lines: io.TextIOWrapper, id: str, encoding: str | None) -> Iterator[_Found]:
    for number, line in enumerate(iter(lambda: lines.readline(MAX_BYTES + 1), ""), 1):
        check_size(len(line), MAX_BYTES, f"line {number}")
        try:
            if _UNDECODED.search(line):  # the file's start may have been too plain to show its encoding
                line = decode(line.encode(lines.encoding, "surrogateescape"), encoding)
            if line := line.strip().strip("\ufeff\x1a"):
                yield _read_row(_parse_json(line), f"{id}:{number}")
        except TopicsegError as error:
            yield TopicsegError(f"{id}, line {number}: {error}")


def _read_json(text: str, id: str) -> Iterator[_Found]:
    value = _parse_json(text)
    for number, row in enumerate(value if isinstance(value, list) else [value], 1):
        try:
            yield _read_row(row, f"{id}:{number}")
        except TopicsegError as error:
            yield TopicsegError(f"{id}, row {number}: {error}")


def _read_row(row: Any, id: str) -> _Found:
    if not isinstance(row, dict):
        raise TopicsegError("expected a JSON object")
    return record_from_row(row, id), has_labels(row)


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise TopicsegError(f"bad JSON: {error}") from None
