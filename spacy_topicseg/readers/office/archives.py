"""Check and rewrite the office files that are zip archives of XML. A part is one file in the archive."""

import fnmatch
import io
import zipfile
from collections.abc import Callable
from typing import Any

from lxml import etree

from ...core.errors import TopicsegError
from ..limits import MAX_BYTES, MAX_TREE_BYTES, check_size

_XML = (".xml", ".rels", ".xhtml", ".html", ".htm", ".opf", ".ncx")


def check_archive(data: bytes) -> None:
    """Raise an error if the archive is too large when unpacked, needs a password, or has a bad checksum."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_size(sum(part.file_size for part in parts), MAX_BYTES, "the unpacked file")
        check_size(sum(part.file_size for part in parts if part.filename.endswith(_XML)), MAX_TREE_BYTES, "its XML")
        if any(part.flag_bits & 1 for part in parts):
            raise TopicsegError("this archive needs a password")
        if name := archive.testzip():  # reads in small pieces, so a false size shows before memory is spent on it
            raise zipfile.BadZipFile(f"bad checksum of {name}")


def parts_named(data: bytes, ending: str) -> list[bytes]:
    """Return the bytes of each part whose name ends with `ending`."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [archive.read(name) for name in archive.namelist() if name.endswith(ending)]


def roots_named(data: bytes, pattern: str) -> dict[str, Any]:
    """Map the name of each well-formed XML part that matches a pattern, such as "*.ncx", to its root element."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = {name for name in fnmatch.filter(archive.namelist(), pattern) if name.endswith(_XML)}
        roots = {name: _parse(archive.read(name)) for name in names}
    return {name: root for name, root in sorted(roots.items()) if root is not None}


def rewrite_parts(data: bytes, change: Callable[[Any, str], None]) -> bytes:
    """Return a copy of the archive in which `change` has edited each XML part in place, given its root and name."""
    rewritten = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(rewritten, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name)
            if name.endswith(_XML) and (root := _parse(part)) is not None:
                change(root, name)
                part = etree.tostring(root.getroottree(), encoding="utf-8", xml_declaration=True)
            copy.writestr(name, part)
    return rewritten.getvalue()


def _parse(part: bytes) -> Any:
    """Return a part's root element, or None if it is not well-formed XML. Such a part is left for anydoc to judge."""
    try:
        return etree.fromstring(part, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        return None
