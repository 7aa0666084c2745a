"""PDF, through PDFium: characters to words, words to lines in reading order, and lines to blocks."""

import re
import threading
import zlib
from contextlib import closing, suppress

from ...document import Document
from ...errors import TopicsegError, import_extra
from ..limits import MAX_BYTES, MIB, check_size
from .layout import join_lines
from .order import find_lines
from .words import read_words

_PDFIUM = threading.Lock()  # it is not safe in two threads at once, even for two files
_STREAM = re.compile(rb"stream\r?\n(?=[\x08-\x78])")
_PICTURE = re.compile(rb"/Subtype\s*+/Image\b")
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
                    pages.append(find_lines(read_words(page, pdfium.raw)))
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
        if _PICTURE.search(data[max(at - _DICTIONARY_REACH, 0) : at].rpartition(b"obj")[2]):
            continue
        unpacker = zlib.decompressobj()
        with suppress(zlib.error):
            while not unpacker.eof and at < len(data):
                piece = data[at : at + _PIECE]
                size += len(unpacker.decompress(piece, 8 * MIB))
                at += len(piece) - len(unpacker.unused_data)
                check_size(size, MAX_BYTES, "the unpacked PDF")
