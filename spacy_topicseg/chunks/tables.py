"""The header, rows and cells of a table: separated by tabs or commas, or in Markdown or HTML."""

import re
from collections.abc import Iterator

from ..document import Block, Range

_LINE = re.compile(r"[^\r\n]++")
_RECORD = re.compile(r'(?:(?<![^,;\t\r\n])"(?:[^"]|"")*+"|[^\r\n])++')  # a quoted field may hold line ends
_CELL = re.compile(r"(?:\\\||[^\t|\r\n])++[\t|]?")
_FIELD = re.compile(r'(?:"[^"]*+"|[^,;\r\n])++[,;]?')
_HTML_ROW = re.compile(r"<tr\b(?:[^<]++|<(?!tr\b))*+", re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh]\b(?:[^<]++|<(?!t[dhr]\b))*+", re.IGNORECASE)
_HTML_HEADER = re.compile(r"<t(?:h|head)\b", re.IGNORECASE)
_RULE = re.compile(r"[\s>|:-]*-[\s|:-]*")


class Table:
    def __init__(self, text: str, block: Block) -> None:
        self._text, (self.start, self.end) = text, block[:2]
        first = _LINE.search(text, self.start, self.end)
        self._is_html = text[self.start : self.start + 6].lower() == "<table"
        self._is_csv = not self._is_html and first is not None and "\t" not in first[0] and "|" not in first[0]
        pattern = _HTML_ROW if self._is_html else _RECORD if self._is_csv else _LINE
        self.rows = [row.span() for row in pattern.finditer(text, self.start, self.end)]
        self._header_rows = 1 + (len(self.rows) > 1 and bool(_RULE.fullmatch(text, *self.rows[1])))
        if self._is_html and not (self.rows and _HTML_HEADER.search(text, self.start, self.rows[0][1])):
            self._header_rows = 0

    @property
    def body_start(self) -> int:
        """What lies before it is the header."""
        return self.rows[self._header_rows][0] if 0 < self._header_rows < len(self.rows) else self.start

    def top(self) -> Range:
        """The header with the first row under it."""
        return self.start, self.rows[min(self._header_rows, len(self.rows) - 1)][1] if self.rows else self.end

    def cells(self, row: Range) -> Iterator[Range]:
        pattern = _HTML_CELL if self._is_html else _FIELD if self._is_csv else _CELL
        return (cell.span() for cell in pattern.finditer(self._text, *row))
