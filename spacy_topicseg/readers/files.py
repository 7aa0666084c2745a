"""Read files, folders and standard input into documents."""

import os
import stat
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from ..core.document import Block, Document
from ..core.errors import TopicsegError
from .captions import parse_captions
from .captions.joining import join_captions
from .captions.rows import json_captions
from .captions.written import with_any_times
from .contents import Content, Opener, Parsed, read_file
from .converted import is_docling, parse_docling
from .corpus_lines import is_corpus_line, parse_corpus_line
from .latex import parse_latex
from .listings import parse_listing
from .rst import parse_rst
from .settings import ReadSettings
from .strings import as_document

_SYSTEM_NAMES = ("__MACOSX", "Thumbs.db", "desktop.ini")


def read(
    path: str | os.PathLike[str], *, encoding: str | None = None, whole_page: bool = False, notes: bool = False
) -> Document:
    """Read one document: text, Markdown, HTML, captions, JSON, e-mail, PDF, an office file, or another known format.

    The format and the encoding are told from the content. Of a web page only the article is kept,
    unless `whole_page` is set. `notes` adds a presentation's speaker's notes and hidden slides.
    """
    with closing(read_documents(_as_path(path), ReadSettings(encoding, whole_page, notes))) as results:
        first = next(results, TopicsegError(f"{path}: holds no document"))
        if isinstance(first, TopicsegError):
            raise first
        for other in results:
            several = TopicsegError(f"{path}: holds several documents: use read_all()")
            raise other if isinstance(other, TopicsegError) else several
        return first


def read_all(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    whole_page: bool = False,
    notes: bool = False,
    on_error: Callable[[TopicsegError], object] | None = None,
    include: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
) -> Iterator[Document]:
    """Read the documents of a file, of a folder, or of standard input ("-"), one at a time.

    A bad file or row raises a `TopicsegError`. If `on_error` is given it gets the error, and reading goes on.
    `include` and `exclude` choose among a folder's files, by patterns such as "*.pdf", "drafts" or "2024/*.md".
    """
    for file in list_files(path, include, exclude):
        yield from without_errors(read_documents(file, ReadSettings(encoding, whole_page, notes)), on_error)


def without_errors(
    results: Iterable[Parsed | TopicsegError], on_error: Callable[[TopicsegError], object] | None
) -> Iterator[Parsed]:
    """Yield the results that are not errors. Pass each error to `on_error`, or raise it if that is None."""
    for result in results:
        if not isinstance(result, TopicsegError):
            yield result
        elif on_error:
            on_error(result)
        else:
            raise result


def read_documents(
    path: Path, settings: ReadSettings, opener: Opener = Path.open
) -> Generator[Document | TopicsegError, None, None]:
    """Yield the documents of one file, with an error in place of each one that cannot be read."""
    try:
        parse = partial(parse_document, settings=settings)
        yield from read_file(path, str(path), parse, settings.encoding, opener=opener)
    except MemoryError:
        yield TopicsegError(f"{path}: out of memory")


def parse_document(content: Content, settings: ReadSettings) -> Document:
    """Parse one content with the parser for its format. Heavy parsers are imported only when they are needed."""
    format, value, name, number = content
    if format == "pdf":
        from .pdf import parse_pdf

        return parse_pdf(value, name)
    if format == "office":
        from .office import parse_office

        return with_any_times(parse_office(value, name, notes=settings.notes))
    if format == "mail":
        from .mail import parse_mail

        return parse_mail(value, f"{name}:{number}" if number else name, settings.encoding)
    if format == "table":
        return Document(value, name, (Block(0, len(value.rstrip()), "table"),) if value.strip() else ())
    if format == "html":
        from .html import parse_html

        return parse_html(value, name, whole_page=settings.whole_page)
    if content.is_row:
        return _parse_row(content)
    if format == "captions":
        return parse_captions(value, name)
    if format in ("code", "log"):
        return parse_listing(value, name, is_log=format == "log")
    if format in ("rst", "latex"):
        return parse_rst(value, name) if format == "rst" else parse_latex(value, name)
    return with_any_times(as_document(value, name, format == "markdown"))


def _parse_row(content: Content) -> Document:
    """Parse a JSON object: a Docling document, a notebook, a transcript, a corpus line, or a row with a "text"."""
    _, row, name, number = content
    id = "" if row.get("id") is None else str(row["id"])
    place = f"{name}:{number}" if number > 1 else name
    if is_docling(row):
        return parse_docling(row, place)
    if "nbformat" in row and "text" not in row:
        from .notebook import parse_notebook

        return parse_notebook(row, place)
    if captions := json_captions(row):
        return join_captions(captions, id or place)
    if "text" not in row:
        raise TopicsegError(f'no "text" field among {ascii(list(row))[:100]}')
    if not isinstance(row["text"], str):
        raise TopicsegError('the "text" field is not a string')
    id = id or (f"{name}:{number}" if number else name)
    return parse_corpus_line(row, id) if is_corpus_line(row) else as_document(row["text"], id)


def list_files(
    path: str | os.PathLike[str], include: str | Iterable[str] = (), exclude: str | Iterable[str] = ()
) -> list[Path]:
    """List the files under a folder in sorted order. Any other path is returned alone, whether it exists or not.

    Hidden files, pipes, devices and the asset folders of saved web pages are skipped.
    """
    root = _as_path(path)
    if str(root) == "-" or not os.path.isdir(root):  # noqa: PTH112 (Path.is_dir raises on a bad name)
        return [root]
    wanted, unwanted = ([each] if isinstance(each, str) else list(each) for each in (include, exclude))
    files: list[Path] = []
    errors: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=errors.append):
        page_assets = {f"{name.rpartition('.')[0]}_files" for name in names if name.endswith((".html", ".htm"))}
        folders[:] = [name for name in folders if not _is_hidden(name) and name not in page_assets]
        inner = Path(folder).relative_to(root)
        folders[:] = [name for name in folders if not _matches(inner / name, unwanted)]
        names = [
            name for name in names if _matches(inner / name, wanted or ["*"]) and not _matches(inner / name, unwanted)
        ]
        files += [file for name in names if not _is_hidden(name) and not _is_special(file := Path(folder, name))]
    # A folder that cannot be listed stays in the result, so that reading it reports the cause.
    return sorted(files + [Path(error.filename) for error in errors])


def _as_path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike) or path == "":
        raise TopicsegError(f"expected the path of a file, not {path!r:.60}")
    return Path(path)


def _matches(path: Path, patterns: list[str]) -> bool:
    """Tell whether a pattern matches a name in the path, or the path up to that name.

    Case is ignored, and `*` also matches across folders.
    """
    forms = [form.lower() for each in (path, *path.parents[:-1]) for form in (each.name, each.as_posix())]
    plain = (
        pattern.lower().replace(os.sep, "/").removeprefix("./").removeprefix("**/").rstrip("/") for pattern in patterns
    )
    return any(fnmatchcase(form, pattern) for pattern in plain for form in forms)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _SYSTEM_NAMES  # "~$" marks Word's lock files


def _is_special(file: Path) -> bool:
    """Tell whether a path is not a regular file. Reading a pipe or a device may never end."""
    try:
        return not stat.S_ISREG(file.stat().st_mode)
    except OSError:
        return False
