"""Detect a file's format. Its content counts first, and its extension settles the doubtful cases."""

import re
from pathlib import Path
from typing import Literal

from ..core.errors import TopicsegError
from .captions import caption_parser
from .listings import is_listing
from .markdown_signs import is_markdown

TextFormat = Literal["captions", "code", "html", "json", "jsonl", "latex", "log", "markdown", "rst", "table", "text"]

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkd", ".qmd", ".rmd")
# The extensions of each format, and a line that gives it away under another extension.
_MARKED: dict[TextFormat, tuple[tuple[str, ...], str]] = {
    "rst": ((".rst", ".rest"), r"\.\. (?:[a-z-]++::|_[\w-]++:)\s"),
    "latex": ((".tex", ".ltx", ".latex"), r"\\(?:documentclass|chapter|section)[*\[{]"),
}
_HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
GZIP = b"\x1f\x8b"
_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_OUTLOOK = "__substg1.0_".encode("utf-16-le")  # how the names of a message's streams start
_UNREAD = {
    GZIP: "packed twice with gzip: unpack it first",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{,9}\0|RIFF....WEBP|\0...ftyp(?:hei|avif|mif1)": (
        "an image, not text: run text recognition (OCR) on it first"
    ),
    # MP4 and QuickTime, WAV and AVI, AIFF, MP3 and AAC, Ogg, FLAC, Matroska and WebM, Windows Media, AMR, FLV, MPEG
    rb"\0...(?:ftyp|moov|mdat|wide)|RIFF....(?:WAVE|AVI )|FORM....AIF|ID3[\x02-\x04]"
    rb"|\xff[\xe2\xe3\xf1-\xf3\xf9-\xfb].*?\0"
    rb"|OggS\0|fLaC[\0\x80]|\x1aE\xdf\xa3|0&\xb2u|#!AMR|FLV\x01|\0\0\x01\xba|G@.[\x10-\x1f].{184}G": (
        "audio or video, not text: make captions first, as by `whisper FILE --output_format vtt`"
    ),
}
_PAGE = re.compile(r"\s*+(?:(?><!--.*?-->|<\?xml[^>]*+>)\s*+)*+<(?:!doctype\s++html|html|head|body)[\s>]", re.I | re.S)
_FRAGMENT = re.compile(r"\s*+<(?:p|div|h[1-6]|article|section|main|meta|title|table|ul|ol)[\s>]", re.I)
_TAG = re.compile(r"</[a-z][a-z0-9]*+>|<(?:p|br|div|li|h[1-6])[\s/>]", re.I)
_JSON_START = re.compile(r'\s*+(?:\[\s*+){0,2}\{\s*+"')
_JSON_WHOLE = re.compile(r"\s*+(?:(?:\[\s*+){1,2}[{\]]|\{[ \t]*+[\r\n])")
_JSON_TEXT = re.compile(r'"(?:text|startTime|transcript|cell_type)"\s*+:')
_CHARSET = re.compile(r"<(?:meta|\?xml)\s[^<>]*?(?:charset|encoding)\s*+=[\s\"']*+([\w:.-]++)", re.IGNORECASE)
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*+%PDF-\d")
_REST = rb"[^\r\n]*+(?:\r*+\n|\r)"  # the rest of a line, with its line end
_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:From \S%b)?(?:[!-9;-~]++:%b(?:[ \t]%b)*+){2,}+" % (_REST, _REST, _REST))
_OF_A_MAILER = re.compile(rb"(?<![^\r\n])(?:mime-version|message-id|received|return-path):", re.IGNORECASE)


def binary_format(head: bytes, suffix: str) -> Literal["pdf", "office", "mail"] | None:
    """Detect a format that is parsed from bytes, given a file's first bytes. Return None if there is none.

    A format that is known but not read, such as an image, a recording or a tar archive, raises TopicsegError.
    """
    for signature, what in _UNREAD.items():
        if re.match(signature, head, re.DOTALL):
            raise TopicsegError(f"this is {what}")
    if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
        raise TopicsegError("this is a tar archive: unpack it first")
    if head.startswith(_OFFICE[1]) and (suffix == ".msg" or _OUTLOOK in head):
        raise TopicsegError("this is a message in Outlook's own format: save it as .eml, or as HTML or text")
    if head.startswith(_OFFICE):
        return "office"
    if (headers := _HEADERS.match(head)) and (suffix in (".eml", ".mbox") or _OF_A_MAILER.search(headers[0])):
        return "mail"
    return "pdf" if _PDF.match(head) else None


def suffix_of(path: Path) -> str:
    """Return a file's extension in lower case, ignoring a final ".gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def text_format(head: str, suffix: str, any_rows: bool = False) -> TextFormat:
    """Detect the format of a text file from its first characters. "text" may still turn out to be Markdown.

    Without a JSON extension, JSON is recognized only by a field such as "text", unless `any_rows` is set.
    """
    if caption_parser(head, suffix):
        return "captions"
    if _PAGE.match(head):
        return "html"
    if _is_json(head, suffix) or (any_rows and suffix not in _MARKDOWN_SUFFIXES and _JSON_START.match(head)):
        return "json" if _JSON_WHOLE.match(head) else "jsonl"
    if suffix in _MARKDOWN_SUFFIXES:
        return "markdown"
    if suffix in (".csv", ".tsv"):
        return "table"
    if suffix in _HTML_SUFFIXES:
        return "html" if _TAG.search(head) or head.lstrip().startswith("<") else "text"
    if is_listing(head, suffix):
        return "log" if suffix == ".log" else "code"
    if named := [format for format, (suffixes, _) in _MARKED.items() if suffix in suffixes]:
        return named[0]
    if _FRAGMENT.match(head) and _most_lines_start_with(head, "<"):
        return "html"
    shown = [format for format, (_, line) in _MARKED.items() if re.search(rf"(?<![^\r\n]){line}", head)]
    return shown[0] if shown and not is_markdown(head) else "text"


def declared_charset(page: str) -> str | None:
    """Return the encoding that a web page declares, or None."""
    found = _CHARSET.search(page)
    return found[1] if found else None


def _is_json(head: str, suffix: str) -> bool:
    if suffix in (".json", ".ipynb", *JSON_LINES_SUFFIXES):
        return "{" in head or head.lstrip()[:1] in ("", "[", '"')
    return bool(_JSON_START.match(head) and _JSON_TEXT.search(head)) and _most_lines_start_with(head, '{}[]"', 0.51)


def _most_lines_start_with(head: str, signs: str, share: float = 0.3) -> bool:
    """Tell whether at least `share` of the non-blank lines start with a digit or with one of `signs`."""
    lines = [line.lstrip() for line in re.split(r"[\r\n]", head) if line.strip()]
    return sum(line[0] in signs or line[0].isdigit() for line in lines) >= share * len(lines)
