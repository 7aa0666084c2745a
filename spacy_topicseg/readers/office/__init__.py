"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB, through anydoc. Its hosted mode is never used."""

import io
import re
import warnings
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lxml import etree

from ...document import Document
from ...errors import TopicsegError, import_extra
from ..builder import promote_bold_headings
from ..html import parse_html
from .markup import to_html
from .mending import check_archive, mend_archive, mend_rtf

_ZIP = b"PK"
_TITLE_STYLE = re.compile(rb'styleId="([^"]*+)"[^>]*+>\s*+<w:name w:val="[Tt]itle"')
_USED_STYLE = re.compile(rb'pStyle w:val="([^"]*+)"')


def parse_office(data: bytes, id: str = "") -> Document:
    anydoc = import_extra("anydoc", "documents")
    try:
        model = _convert(anydoc, data, id)
    except anydoc.EncryptedError as error:
        raise TopicsegError("this file needs a password, or is copy-protected") from error
    except anydoc.ResourceLimitError as error:
        raise TopicsegError(f"this file is too large or nested too deeply: {error}") from error
    except (anydoc.ConvertError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, etree.Error) as error:
        raise TopicsegError(f"this file is damaged ({' '.join(str(error).split())[:200]})") from error
    document = promote_bold_headings(parse_html(to_html(model), id, whole_page=True))
    if not document.text and model.assets:
        raise TopicsegError("this file holds only pictures: run text recognition (OCR) on it first")
    first = next((block for block in document.blocks if block.level), None)
    if first and data.startswith(_ZIP) and _opens_with_title(data):
        return replace(document, title=document.text[first.start : first.end])
    return document


def _opens_with_title(data: bytes) -> bool:
    """Word's style "Title", which anydoc does not tell from "Heading 1"."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive, suppress(KeyError):
        title = _TITLE_STYLE.search(archive.read("word/styles.xml"))
        used = _USED_STYLE.search(archive.read("word/document.xml"))
        return bool(title and used and title[1] == used[1])
    return False


def _convert(anydoc: Any, data: bytes, id: str) -> Any:
    if data.startswith(_ZIP):
        check_archive(data)
    format = anydoc.format_from_bytes(data)
    if format is None and data.startswith(_ZIP):
        raise TopicsegError("this is a zip archive, and not a Word, PowerPoint, Excel, OpenDocument or EPUB file")
    if format is None:
        raise TopicsegError("this Office file needs a password, or is not from Word, PowerPoint or Excel")
    if data.startswith(_ZIP):
        data = mend_archive(data)
    elif format == "rtf":
        data = mend_rtf(data)
    else:
        warnings.warn(f"{id}: in this old format 10⁹ is read as 109: save it in the new one", stacklevel=2)
    return anydoc.to_document(data, format)
