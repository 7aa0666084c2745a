"""Files, folders and standard input to documents."""

import io
import os
import stat
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from spacy_topicseg.document import Document
from spacy_topicseg.errors import MissingExtraError, TopicsegError
from spacy_topicseg.readers.captions import parse_captions
from spacy_topicseg.readers.encoding import codec_name, decode, detect_encoding
from spacy_topicseg.readers.formats import TextFormat, binary_format, text_format
from spacy_topicseg.readers.json_rows import read_json, read_lines
from spacy_topicseg.readers.limits import MAX_BYTES, check_size
from spacy_topicseg.readers.strings import as_document

_HEAD = 2**16
_SYSTEM_NAMES = ("__MACOSX", "Thumbs.db", "desktop.ini")


def read(path: str | os.PathLike[str], *, encoding: str | None = None, whole_page: bool = False) -> Document:
    """Read one document: text, Markdown, HTML, captions, JSON, PDF or Word.

    The format and the encoding are told from the content. Of a web page only the article is kept,
    unless `whole_page` is set.
    """
    with closing(_read_file(_as_path(path), encoding, whole_page)) as results:
        first = next(results, TopicsegError(f"{path}: holds no document"))
        if isinstance(first, TopicsegError):
            raise first
        if (second := next(results, None)) is None:
            return first
    raise (
        second
        if isinstance(second, TopicsegError)
        else TopicsegError(f"{path}: holds several documents: use read_all()")
    )


def read_all(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    whole_page: bool = False,
    on_error: Callable[[TopicsegError], object] | None = None,
) -> Iterator[Document]:
    """Read the documents of a file, of a folder, or of standard input ("-"), one at a time.

    A bad file or row raises a `TopicsegError`. If `on_error` is given it gets the error, and reading goes on.
    """
    for file in list_files(path):
        for result in _read_file(file, encoding, whole_page):
            if isinstance(result, Document):
                yield result
            elif on_error:
                on_error(result)
            else:
                raise result


def list_files(path: str | os.PathLike[str]) -> list[Path]:
    """The files under a folder, in sorted order, or else the path itself, whether it exists or not."""
    root = _as_path(path)
    if str(root) == "-" or not os.path.isdir(root):  # noqa: PTH112 (Path.is_dir raises on a bad name)
        return [root]
    files: list[Path] = []
    errors: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=errors.append):
        page_assets = {f"{name.rpartition('.')[0]}_files" for name in names if name.endswith((".html", ".htm"))}
        folders[:] = [name for name in folders if not _is_hidden(name) and name not in page_assets]
        files += [file for name in names if not _is_hidden(name) and not _is_special(file := Path(folder, name))]
    # A folder that cannot be listed stays in the result, so that reading it reports the cause.
    return sorted(files + [Path(error.filename) for error in errors])


def _as_path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike) or path == "":
        raise TopicsegError(f"expected the path of a file, not {path!r:.60}")
    return Path(path)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _SYSTEM_NAMES  # "~$" marks Word's lock files


def _is_special(file: Path) -> bool:
    """A pipe or a device, which may never end."""
    try:
        return not stat.S_ISREG(file.stat().st_mode)
    except OSError:
        return False


def _read_file(path: Path, encoding: str | None, whole_page: bool) -> Generator[Document | TopicsegError, None, None]:
    name = str(path)
    try:
        if "\0" in name:
            raise TopicsegError("a file's name cannot hold NUL")
        with nullcontext(sys.stdin.buffer) if name == "-" else path.open("rb") as file:
            yield from _read_stream(file, path, encoding, whole_page)
    except IsADirectoryError:
        yield TopicsegError(f"{name}: this is a folder: use read_all()")
    except OSError as error:
        yield TopicsegError(f"{name}: {error.strerror or error}")
    except UnicodeError as error:
        yield TopicsegError(f"{name}: {error}")
    except TopicsegError as error:
        kind = MissingExtraError if isinstance(error, MissingExtraError) else TopicsegError
        yield kind(f"{name}: {error}")


def _read_stream(
    file: IO[bytes], path: Path, encoding: str | None, whole_page: bool
) -> Iterator[Document | TopicsegError]:
    name = str(path)
    head = file.read(_HEAD)
    if binary := binary_format(head):
        yield _parse_binary(head + _read_rest(file, path), binary, name)
        return
    codec = codec_name(encoding) if encoding else detect_encoding(head)
    format = text_format(head.decode(codec, "replace").lstrip("\ufeff"), path.suffix)
    if format == "jsonl":
        lines = io.TextIOWrapper(io.BufferedReader(_Rewound(head, file)), codec, "surrogateescape")
        yield from read_lines(lines, name, encoding)
        return
    text = decode(head + _read_rest(file, path), encoding)
    if format == "json":
        yield from read_json(text, name)
    else:
        yield _parse_text(text, format, name, whole_page)


def _read_rest(file: IO[bytes], path: Path) -> bytes:
    if str(path) != "-":
        check_size(path.stat().st_size, MAX_BYTES, "the file")
    pieces = []
    while piece := file.read(_HEAD):
        pieces.append(piece)
        check_size(len(pieces) * _HEAD, MAX_BYTES, "the input")
    return b"".join(pieces)


def _parse_binary(data: bytes, format: str, id: str) -> Document:
    if format == "pdf":
        from spacy_topicseg.readers.pdf import parse_pdf

        return parse_pdf(data, id)
    from spacy_topicseg.readers.word import parse_word

    return parse_word(data, id)


def _parse_text(text: str, format: TextFormat, id: str, whole_page: bool) -> Document:
    if format == "html":
        from spacy_topicseg.readers.html import parse_html

        return parse_html(text, id, whole_page=whole_page)
    if format == "markdown":
        from spacy_topicseg.readers.markdown import parse_markdown

        return parse_markdown(text, id)
    return parse_captions(text, id) if format == "captions" else replace(as_document(text), id=id)


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were read from it put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
