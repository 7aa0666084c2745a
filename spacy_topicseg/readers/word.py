"""Word files, through python-docx."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from ..document import Document
from ..errors import TopicsegError, import_extra
from .builder import DocumentBuilder, promote_bold_headings
from .limits import MAX_BYTES, MAX_TREE_BYTES, check_size

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
# Deleted text, phonetic guides, and the second copy of a text box that is kept for old programs.
_UNSEEN = {
    f"{_W}del",
    f"{_W}moveFrom",
    f"{_W}rt",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading ([1-9])")
_CODE_STYLES = ("source code", "html preformatted", "preformatted text", "code")
_LONGEST_CELL = 2000  # beyond it, the table lays out a page
_DEEPEST_STYLE = 20


def parse_word(data: bytes, id: str = "") -> Document:
    try:
        _check_archive(data)
        file = import_extra("docx", "documents").Document(io.BytesIO(data))
        styles, body = file.styles.element, file.element.body
    except TopicsegError:
        raise
    except Exception as error:  # the zip, zlib and XML layers each have errors of their own
        raise TopicsegError(f"this Word file is damaged ({type(error).__name__})") from error
    reader = _Reader(styles)
    if body is not None:
        reader.add_blocks(body)
    document = promote_bold_headings(reader.build(id))
    if not document.text and body is not None and body.find(f".//{_W}drawing") is not None:
        raise TopicsegError("this Word file holds only pictures: run text recognition (OCR) on it first")
    return document


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if not any(part.filename.startswith("word/") for part in parts):
            raise TopicsegError("this is a zip archive but not a Word file")
        check_size(sum(part.file_size for part in parts), MAX_BYTES, "the unpacked Word file")
        xml_size = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        check_size(xml_size, MAX_TREE_BYTES, "the XML in the Word file")
        if archive.testzip():  # reads in small pieces, so a false size shows before memory is spent on it
            raise zipfile.BadZipFile


def _find(element: Any, *names: str) -> Iterator[Any]:
    """The outermost visible descendants with these names, through any wrappers such as tracked changes."""
    for child in element:
        if child.tag in names:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _find(child, *names)


class _Reader:
    def __init__(self, styles: Any) -> None:
        self.styles = {style.get(f"{_W}styleId"): style for style in styles.iterfind(f"{_W}style")}
        self.builder = DocumentBuilder()
        self.in_code = False

    def build(self, id: str) -> Document:
        self._end_code()
        return self.builder.build(id)

    def add_blocks(self, parent: Any) -> None:
        for element in _find(parent, f"{_W}p", f"{_W}tbl"):
            if element.tag == f"{_W}p":
                self._add_paragraph(element)
                for box in _find(element, f"{_W}txbxContent"):
                    self.add_blocks(box)
            else:
                self._add_table(element)

    def _add_paragraph(self, paragraph: Any) -> None:
        sources = self._with_styles(paragraph, f"{_W}pPr/{_W}pStyle")
        name = (_value(sources, f"{_W}name") or "").lower()
        if name in _CODE_STYLES:
            self.builder.add_verbatim("".join(text for text, _ in self._runs(paragraph, [])) + "\n")
            self.in_code = True
            return
        self._end_code()
        level = _heading_level(name, _value(sources, f"{_W}pPr/{_W}outlineLvl"))
        is_item = _value(sources, f"{_W}pPr/{_W}numPr/{_W}numId") not in (None, "0")
        for text, styles in self._runs(paragraph, [] if level else sources[1:]):
            if text == "\n" and not level and not is_item:
                self.builder.end_block()
            else:
                self.builder.add(text, styles)
        self.builder.end_block("heading" if level else "item" if is_item else "paragraph", level)

    def _end_code(self) -> None:
        if self.in_code:
            self.builder.end_block("code")
        self.in_code = False

    def _add_table(self, table: Any) -> None:
        self._end_code()
        rows = [list(_find(row, f"{_W}tc")) for row in _find(table, f"{_W}tr")]
        sizes = [sum(len(text.text or "") for text in cell.iter(f"{_W}t")) for row in rows for cell in row]
        if len(sizes) <= len(rows) or max(sizes) > _LONGEST_CELL:
            self.add_blocks(table)
            return
        for row in rows:
            for cell in row:
                for paragraph in cell.iter(f"{_W}p"):
                    for text, styles in self._runs(paragraph, []):
                        self.builder.add(text, styles)
                    self.builder.separate(" ")
                self.builder.separate("\t")
            self.builder.separate("\n")
        self.builder.end_block("table")

    def _runs(self, paragraph: Any, paragraph_styles: list[Any]) -> Iterator[tuple[str, list[str]]]:
        for run in _find(paragraph, f"{_W}r", _MATH_TEXT):
            sources = self._with_styles(run, f"{_W}rPr/{_W}rStyle") + paragraph_styles
            if _is_on(sources, "vanish"):
                continue
            styles = [style for style, name in (("bold", "b"), ("italics", "i")) if _is_on(sources, name)]
            styles += ["links"] if run.getparent().tag == f"{_W}hyperlink" else []
            for part in [run] if run.tag == _MATH_TEXT else _find(run, f"{_W}t", f"{_W}txbxContent", *_CHARACTERS):
                if part.tag != f"{_W}txbxContent":
                    yield _CHARACTERS.get(part.tag) or part.text or "", styles

    def _with_styles(self, element: Any, path: str) -> list[Any]:
        """The element, its style, and the styles that this is based on."""
        sources = [element]
        style = self.styles.get(_value(sources, path))
        while style is not None and len(sources) < _DEEPEST_STYLE:
            sources.append(style)
            style = self.styles.get(_value([style], f"{_W}basedOn"))
        return sources


def _value(sources: list[Any], path: str) -> str | None:
    """The setting of the first source that has it."""
    return next((found.get(f"{_W}val", "1") for source in sources if (found := source.find(path)) is not None), None)


def _is_on(sources: list[Any], name: str) -> bool:
    return _value(sources, f"{_W}rPr/{_W}{name}") not in (None, "0", "false", "off")


def _heading_level(style_name: str, outline_level: str | None) -> int:
    """Word stores the English names of its own styles, whatever language it shows them in."""
    if heading := _HEADING_STYLE.fullmatch(style_name):
        return min(int(heading[1]), 6)
    if outline_level in tuple("012345678"):  # 9 is body text
        return min(int(outline_level or 0) + 1, 6)
    return int(style_name == "title")
