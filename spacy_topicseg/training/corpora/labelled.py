"""Labelled documents from a user's files, in any of the forms that `topicseg convert` takes."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...core.errors import TopicsegError
from ...readers.captions.rows import json_captions
from ...readers.contents import Content, read_file
from ...readers.encoding import codec_name
from ...readers.files import list_files, parse_document
from ...readers.settings import ReadSettings
from .chaptered import chapter_lists, list_for, record_from_chapters
from .labelling import record_from_headings
from .plain_headings import with_plain_headings
from .record import Record
from .rows import has_labels, record_from_row
from .sentence_lines import has_separators, record_from_lines

_ASSET = re.compile(r"\.(png|jpe?g|gif|svg|webp|ico|bmp|css|js|map|woff2?|ttf|mp[34]|webm|zip)", re.IGNORECASE)


class NothingToLearn(TopicsegError):
    """Reports an input that is skipped although it is not damaged, such as an image or a text without headings."""


def read_labelled(
    path: str | os.PathLike[str],
    on_skip: Callable[[TopicsegError], object] | None = None,
    *,
    unlabelled: bool = False,
    encoding: str | None = None,
    whole_page: bool = False,
    heading_pattern: str | None = None,
    exclude: Iterable[Path] = (),
    read_binary: Callable[[Path], Iterable[Record | TopicsegError]] | None = None,
) -> Iterator[Record]:
    """Yield the records of a file, or of a folder's files except those in `exclude`. Ids are relative to the folder.

    `on_skip` gets an error that names each thing left out, and why. Without it, a bad file or row raises.
    Documents with neither headings nor labels are left out, unless `unlabelled` is set.
    `read_binary` reads the `.spacy` files.
    """
    files, root = list_files(path), Path(path)
    is_folder = os.path.isdir(root)  # noqa: PTH112 (Path.is_dir raises on a bad name)
    if not is_folder and not os.path.isfile(root):  # noqa: PTH113
        raise TopicsegError(f"{path}: no such file or folder")
    if encoding:
        codec_name(encoding)
    try:
        pattern = re.compile(heading_pattern) if heading_pattern else None
    except re.error as error:
        raise TopicsegError(f"the heading pattern is no regular expression: {error}") from None
    settings = ReadSettings(encoding, whole_page)
    lists = chapter_lists(files if is_folder else root.parent.glob("*.chapters.*"))
    excluded = {os.path.realpath(file) for file in (*exclude, *lists.values())}
    for file in (file for file in files if os.path.realpath(file) not in excluded):
        chapters = list_for(file, lists)
        parse = partial(_parse, unlabelled=unlabelled, settings=settings, pattern=pattern, chapters=chapters)
        name = file.relative_to(root).as_posix() if is_folder else file.name
        results: Iterable[Record | TopicsegError]
        if _ASSET.fullmatch(file.suffix):
            results = [NothingToLearn(f"{name}: not a document")]
        elif read_binary and file.suffix == ".spacy":
            results = read_binary(file)
        else:
            results = read_file(file.absolute(), name, parse, encoding, any_rows=True)
        for result in results:
            if isinstance(result, Record):
                yield result
            elif on_skip:
                on_skip(result)
            elif not isinstance(result, NothingToLearn):
                raise result


def _parse(
    content: Content, unlabelled: bool, settings: ReadSettings, pattern: re.Pattern[str] | None, chapters: Path | None
) -> Record | NothingToLearn:
    """Make a record of one file or row, or return the reason for skipping it.

    With explicit labels, a document that has no boundary is a valid example. One that has only no headings says nothing
    about its topics, and is skipped unless `unlabelled` is set.
    """
    value = content.value
    if isinstance(value, str) and has_separators(value):
        record, stated = record_from_lines(value, content.name), True
    elif content.is_row and ("text" in value or not ("nbformat" in value or json_captions(value))):
        record, stated = record_from_row(value, f"{content.name}:{content.number or 1}", pattern), has_labels(value)
    elif (document := parse_document(content, settings)).times and chapters:
        record, stated = record_from_chapters(document, chapters), True
    elif document.times and not unlabelled:
        return NothingToLearn(
            f"{document.id}: no list of chapters beside it, as {Path(content.name).stem}.chapters.txt"
        )
    else:
        record = replace(record_from_headings(with_plain_headings(document, pattern)), spoken=bool(document.times))
        stated = False
    if not record.document.text.strip():
        return NothingToLearn(f"{record.document.id}: no text")
    if not (record.boundaries or stated or unlabelled):
        return NothingToLearn(f"{record.document.id}: no heading between two parts of its text")
    return record
