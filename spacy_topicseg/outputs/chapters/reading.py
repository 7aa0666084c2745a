"""Read an outline from a file: one title per line, or chapters in any format that `formats` writes."""

import html
import re
from pathlib import Path
from typing import Any

from ...core.errors import TopicsegError
from ...readers.captions.clock import CLOCK, seconds_of
from ...readers.contents import Content, read_file
from ...readers.files import parse_document
from ...readers.settings import ReadSettings
from ...topics.alignment import Entry, parse_entries

_PREVIEWED = re.compile(r'\s{4,}".*"\s*')
_BULLET = re.compile(r"^\s*(?:[-*+•·◦–]|#{1,6})(?:\s+|$)")
_HEADING = re.compile(r"#{1,6}\s")
_NUMBER = re.compile(r"^\s*\d{1,3}[.)](?:\s+|$)")
_BOLD = re.compile(r"\*\*(\S.*?)\*\*")
_CAPTION = re.compile(rf"^({CLOCK}) +--> .*\n?((?:.+\n?)*)", re.MULTILINE)
_SETTING = re.compile(r"^(\w+)=((?:\\[\s\S]|.)*)", re.MULTILINE)


def read_outline(path: Path) -> list[Entry]:
    """Return the titles in a file, with any times in seconds. The file must hold exactly one outline."""
    first, *others = [*read_file(path, str(path), _entries, any_rows=True)] or [
        TopicsegError(f"{path}: the outline has no titles")
    ]
    if isinstance(first, TopicsegError):
        raise first
    if others:
        raise TopicsegError(f"{path}: holds several documents, and an outline is one")
    return first


def _entries(content: Content) -> list[Entry]:
    """Detect the format of an outline and parse its entries."""
    value: Any = (
        parse_document(content, ReadSettings(whole_page=True)).text
        if content.format in ("html", "office", "mail", "pdf")
        else content.value
    )
    try:
        if content.is_row:
            timed = [(row.get("title", ""), row["startTime"]) for row in value["chapters"] if row.get("toc", True)]
        elif (text := "\n".join(value.splitlines()).lstrip()).startswith("WEBVTT"):
            timed = [(html.unescape(title), seconds_of(time)) for time, title in _CAPTION.findall(text)]
        elif text.startswith(";FFMETADATA"):
            timed = list(map(_ffmetadata_chapter, text.split("\n[CHAPTER]")[1:]))
        elif text.startswith("<") and "podlove.org/simple-chapters" in text:
            timed = _podlove_chapters(text)
        else:
            return parse_entries(_titles(text.split("\n")))
        entries = [Entry(" ".join(title.split()), float(time)) for title, time in timed]
    except TopicsegError:
        raise
    except (ArithmeticError, AttributeError, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise TopicsegError(f"not a list of chapters, or a damaged one ({type(error).__name__}: {error})") from None
    if not entries or not all(0 <= (entry.time or 0) < 1e8 for entry in entries):
        raise TopicsegError("a chapter has an impossible time" if entries else "the outline has no titles")
    return entries


def _titles(lines: list[str]) -> list[str]:
    """Return the lines without bullets or bold marks, dropping blank lines and the indented quotes of a preview.

    List numbers are removed only if every line has one. A sole heading above the list is the list's own name.
    """
    lines = [line for line in lines if line.strip() and not _PREVIEWED.fullmatch(line)]
    if len(lines) > 1 and _HEADING.match(lines[0]) and not any(map(_HEADING.match, lines[1:])):
        del lines[0]
    lines = [_BULLET.sub("", _BOLD.sub(r"\1", line)) for line in lines]
    return [_NUMBER.sub("", line) for line in lines] if all(map(_NUMBER.match, filter(None, lines))) else lines


def _ffmetadata_chapter(section: str) -> tuple[str, float]:
    """Return the title and the start, in seconds, of one [CHAPTER] section of FFmpeg's metadata."""
    settings = {name.lower(): re.sub(r"\\([\s\S])", r"\1", value) for name, value in _SETTING.findall(section)}
    above, below = map(int, settings.get("timebase", "1/1000000000").split("/"))
    return settings.get("title", ""), int(settings["start"]) * above / below


def _podlove_chapters(text: str) -> list[tuple[str, float]]:
    from lxml import etree

    root = etree.fromstring(text.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    return [(each.get("title", ""), seconds_of(each.get("start"))) for each in root.iter("{*}chapter")]
