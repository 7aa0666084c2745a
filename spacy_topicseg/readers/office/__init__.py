"""Read Word, PowerPoint, Excel, OpenDocument, RTF and EPUB files with anydoc. Its hosted mode is never used."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lxml import etree

from ...core.document import Document
from ...core.errors import TopicsegError, import_extra
from ..builder import promote_bold_headings
from ..html import parse_html
from .archives import check_archive
from .epub import mend_epub
from .markup import to_html
from .ooxml import mend_ooxml
from .opendocument import mend_opendocument
from .rtf import mend_rtf
from .slides import UNTITLED

_ZIP = b"PK"
_TITLE_STYLE = re.compile(rb'styleId="([^"]*+)"[^>]*+>\s*+<w:name w:val="[Tt]itle"')
_USED_STYLE = re.compile(rb'pStyle w:val="([^"]*+)"')


def parse_office(data: bytes, id: str = "", *, notes: bool = False) -> Document:
    """Parse an office file into a document. `notes` keeps a presentation's speaker's notes and hidden slides."""
    anydoc = import_extra("anydoc", "documents")
    try:
        model = _convert(anydoc, data, notes)
    except anydoc.EncryptedError as error:
        raise TopicsegError("this file needs a password, or is copy-protected") from error
    except anydoc.ResourceLimitError as error:
        raise TopicsegError(f"this file is too large or nested too deeply: {error}") from error
    except (anydoc.ConvertError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, etree.Error) as error:
        raise TopicsegError(f"this file is damaged ({' '.join(str(error).split())[:200]})") from error
    *parts, rest = to_html(model).split(untitled := f"<h2>{UNTITLED}</h2>")
    html = "".join(part + untitled * ("<h2>" in part) for part in parts) + rest  # it is needed only after a real title
    document = promote_bold_headings(parse_html(html, id, whole_page=True))
    if not document.text and model.assets:
        raise TopicsegError("this file holds only pictures: run text recognition (OCR) on it first")
    first = next((block for block in document.blocks if block.level), None)
    if first and data.startswith(_ZIP) and _opens_with_title(data):
        return replace(document, title=document.text[first.start : first.end])
    return document


def _opens_with_title(data: bytes) -> bool:
    """Tell whether a Word file's first styled paragraph has the style "Title", which anydoc reads as "Heading 1"."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive, suppress(KeyError):
        title = _TITLE_STYLE.search(archive.read("word/styles.xml"))
        used = _USED_STYLE.search(archive.read("word/document.xml"))
        return bool(title and used and title[1] == used[1])
    return False


def _convert(anydoc: Any, data: bytes, notes: bool) -> Any:
    """Check the file's size and format, and return anydoc's model of it."""
    if data.startswith(_ZIP):
        check_archive(data)
    format = anydoc.format_from_bytes(data)
    if format is None and data.startswith(_ZIP):
        raise TopicsegError("this is a zip archive, and not a Word, PowerPoint, Excel, OpenDocument or EPUB file")
    if format is None:
        raise TopicsegError("this Office file needs a password, or is not from Word, PowerPoint or Excel")
    return anydoc.to_document(_mended(data, format, notes), format)


def _mended(data: bytes, format: str, notes: bool) -> bytes:
    """Return the file with the parts rewritten that anydoc would misread. Old binary formats raise TopicsegError."""
    if format == "rtf":
        return mend_rtf(data)
    if not data.startswith(_ZIP):
        new = {"doc": "docx", "ppt": "pptx"}.get(format, "xlsx")
        raise TopicsegError(
            f"in this old format, powers and hidden text cannot be told from other text: save it as .{new}, "
            f"as by `soffice --convert-to {new} FILE`"
        )
    if format == "epub":
        return mend_epub(data)
    return mend_opendocument(data, notes) if format in ("odt", "odp", "ods") else mend_ooxml(data, notes)
