"""The lines of a PDF with their places on the page, through PDFium."""

import ctypes
import math
import re
import threading
import zlib
from contextlib import closing, suppress
from typing import Any

from ..document import Document
from ..errors import TopicsegError, import_extra
from .limits import MAX_BYTES, MIB, check_size
from .pdf_layout import join_lines
from .pdf_lines import Line

_PDFIUM = threading.Lock()  # it is not safe in two threads at once, even for two files
_LINE = re.compile(r"\S[^\r\n\x02\ufffe]*+[\x02\ufffe]?")  # PDFium's marks for a hyphen that ends a line
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_BOLD_FONT = re.compile(rb"bold|black|heavy|-medi|cmbx|sfbx", re.IGNORECASE)
_STREAM = re.compile(rb"stream\r?\n(?=[\x08-\x78])")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_DICTIONARY_REACH = 400
_PIECE = 4096


def parse_pdf(data: bytes, id: str = "") -> Document:
    pdfium = import_extra("pypdfium2", "documents")
    _check_unpacked_size(data)
    pages, size = [], 0
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            for number in range(len(pdf)):
                with closing(pdf[number]) as page:
                    pages.append(_read_lines(page.get_textpage(), pdfium.raw))
                size += sum(len(line.text) for line in pages[-1])
                check_size(size, MAX_BYTES, "the text of the PDF")
    except pdfium.PdfiumError as error:
        locked = "password" in str(error).lower()
        raise TopicsegError("this PDF needs a password" if locked else "this PDF is damaged") from error
    document = join_lines(pages, id)
    if not document.text:
        raise TopicsegError("this PDF has no text: if it is a scan, run text recognition (OCR) on it first")
    return document


def _check_unpacked_size(data: bytes) -> None:
    """PDFium unpacks a page whole. Pictures are left out, since it never unpacks them for text."""
    size, at = 0, 0
    while stream := _STREAM.search(data, at):
        at = stream.end()
        if b"/Image" in data[max(at - _DICTIONARY_REACH, 0) : at].rpartition(b"obj")[2].replace(b"/ImageB", b""):
            continue
        unpacker = zlib.decompressobj()
        with suppress(zlib.error):
            while not unpacker.eof and at < len(data):
                piece = data[at : at + _PIECE]
                size += len(unpacker.decompress(piece, 8 * MIB))
                at += len(piece) - len(unpacker.unused_data)
                check_size(size, MAX_BYTES, "the unpacked PDF")


def _read_lines(page: Any, raw: Any) -> list[Line]:
    count = page.count_chars()
    text = page.get_text_range() if count > 0 else ""
    if len(text) != count:  # PDFium left characters out or paired them up, and indices must hold
        text = "".join(chr(min(raw.FPDFText_GetUnicode(page, index), 0x10FFFF)) for index in range(count))
    lines = []
    for match in _LINE.finditer(text):
        words = match[0].rstrip()
        first, last = match.start(), match.start() + len(words) - 1
        hyphenated = words.endswith(("\x02", "\ufffe"))
        words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        words = " ".join(_CONTROL.sub("", words).translate(_LIGATURES).split())
        if not words:
            continue
        probes = (first, max(first, text.rfind(" ", first, (first + last) // 2 + 1) + 1), last - hyphenated)
        left, bottom = _origin(page, raw, first)
        right = page.get_charbox(last, loose=True)[2]
        size = sorted(_font_size(page, raw, index) for index in probes)[1]
        bold = all(_is_bold(page, raw, index) for index in probes)
        lines.append(Line(words + "-" * hyphenated, left, right, bottom, size, bold))
    return lines


def _origin(page: Any, raw: Any, index: int) -> tuple[float, float]:
    """On the baseline, which unlike a character's box does not depend on its shape."""
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    return x.value, y.value


def _font_size(page: Any, raw: Any, index: int) -> float:
    """In points. Many programs set every font to size 1 and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(page, index, matrix)
    return round(abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d), 1)


def _is_bold(page: Any, raw: Any, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return bool(_BOLD_FONT.search(name.value))
