"""Read the words that a page shows, with their positions as a reader sees them."""

import ctypes
import math
import re
from collections import Counter
from itertools import groupby
from statistics import median
from typing import Any
from unicodedata import category

from ..raised import lowered, raised
from .direction import RIGHT_TO_LEFT, is_right_to_left, words_in_reading_order
from .lines import Word
from .spelling import ACCENTS, plain_spelling
from .strokes import Stroke, level_strokes

_HYPHENS = "\x02\ufffe"  # PDFium's marks for a hyphen that ends a line
_WORD = re.compile(rf"[^\s{_HYPHENS}]++[{_HYPHENS}]?|[{_HYPHENS}]")
_DIGIT = re.compile(r"\d")
_BOLD_FONT = re.compile(rb"bold|black|heavy|-medi|cmbx|sfbx", re.IGNORECASE)
_SKEW = 10  # degrees of tilt that are ignored, as on a scanned page
_STRUCK_FROM, _STRUCK_TO = 0.15, 0.55  # the height of a stroke above the baseline, in font sizes
_OVERHANG = 0.7  # font sizes by which a stroke may reach past its text, which allows for a space
_REACH = 6  # points around a stroke's end, where its character is looked for
_WATERMARK = 1.5  # times the size of the text


def read_words(page: Any, raw: Any) -> list[Word]:
    """Return a page's words in drawing order. `raw` is the module `pypdfium2.raw`.

    Slanting watermarks, struck-out text and text outside the crop box are left out.
    """
    characters = _Characters(page, raw)
    for stroke in level_strokes(page, raw):
        characters.strike_out(stroke)
    words = characters.words()
    if not words:
        return []
    usual, size = Counter(word.angle for word in words).most_common(1)[0][0], median(word.size for word in words)
    return [
        word if word.angle == usual else word._replace(size=min(word.size, size), bold=False)  # a stamp is no heading
        for word in words
        if word.angle == usual or word.angle % 90 == 0 or word.size < _WATERMARK * size
    ]


def shifted(text: str, size: float, height: float, base_size: float) -> str:
    """Spell text as a superscript or subscript if it is smaller than `base_size` and off the baseline.

    `height` is its distance above the baseline of the text that it follows. All sizes are in points.
    """
    if size > 0.9 * base_size or not -0.5 * base_size < height < 0.8 * base_size:
        return text
    return raised(text) if height > 0.15 * base_size else lowered(text) if height < -0.05 * base_size else text


class _Characters:
    """The characters of one page. An index into `text` is also PDFium's index of that character."""

    def __init__(self, page: Any, raw: Any) -> None:
        self.page, self.raw, self.box = page.get_textpage(), raw, page.get_bbox()
        self.handle, count = self.page.raw, self.page.count_chars()
        self.text = self.page.get_text_range() if count > 0 else ""
        if len(self.text) != count:  # PDFium left characters out or paired them up, but the indices must match
            self.text = "".join(chr(min(raw.FPDFText_GetUnicode(self.handle, at), 0x10FFFF)) for at in range(count))
        self.x, self.y, self.matrix, self.rectangle = (
            ctypes.c_double(),
            ctypes.c_double(),
            raw.FS_MATRIX(),
            raw.FS_RECTF(),
        )
        self.font = ctypes.create_string_buffer(128)

    def strike_out(self, stroke: Stroke) -> None:
        """Replace the characters that a stroke runs through with spaces.

        The stroke must start and end with them. One that runs on beyond them is a table's rule.
        """
        find, ends = self.raw.FPDFText_GetCharIndexAtPos, (stroke.left + 2, stroke.right - 2)
        first, last = sorted(find(self.handle, x, stroke.height, _REACH, 0.1) for x in ends)
        crossed = [at for at in range(first, last + 1) if first >= 0 and self._is_crossed(at, stroke)]
        if crossed:
            first, last = crossed[0], crossed[-1]
            overhang = max(self._origin(first, 0)[0] - stroke.left, stroke.right - self._right(last, 0))
            if overhang < _OVERHANG * self._size_and_angle(first)[0]:
                self.text = self.text[:first] + " " * (last + 1 - first) + self.text[last + 1 :]

    def _is_crossed(self, index: int, stroke: Stroke) -> bool:
        (size, angle), (left, bottom) = self._size_and_angle(index), self._origin(index, 0)
        is_through = _STRUCK_FROM * size < stroke.height - bottom < _STRUCK_TO * size and stroke.thickness < size / 4
        return not angle and is_through and stroke.left < (left + self._right(index, 0)) / 2 < stroke.right

    def words(self) -> list[Word]:
        if not RIGHT_TO_LEFT.search(self.text):
            return self._words_between(0, len(self.text))
        words, on_such_page = [], is_right_to_left(self.text)
        for start, stop, row in self._rows():
            text = self.text[start:stop]
            if RIGHT_TO_LEFT.search(text) or (on_such_page and not any(map(str.isalpha, text))):
                words += words_in_reading_order(row, self.box[0] + self.box[2], on_such_page or is_right_to_left(text))
            else:
                words += self._words_between(start, stop)
        return words

    def _rows(self) -> list[tuple[int, int, list[Word]]]:
        """Split the characters where their baseline changes. Return each row's range, and each character as a word."""
        starts, rows = [], list[list[Word]]()
        for at, sign in enumerate(self.text):
            size, angle = self._size_and_angle(at)
            left, bottom = self._origin(at, angle)
            if sign.isspace() or not self._is_on_page(size):
                continue
            text = "-" if sign in _HYPHENS else sign
            glyph = Word(text, left, max(self._right(at, angle), left), bottom, size, self._is_bold(at), angle, False)
            base = rows[-1][0] if rows else glyph
            is_moved = angle != base.angle or abs(bottom - base.bottom) > 0.6 * max(size, base.size)
            if not rows or (is_moved and category(sign) != "Mn"):  # a vowel sign may be drawn far above its letter
                starts.append(at)
                rows.append([])
            rows[-1].append(glyph)
        return list(zip(starts, [*starts[1:], len(self.text)], rows, strict=False))

    def _is_on_page(self, size: float) -> bool:
        """Tell whether the character whose origin was read last, of this font size, lies inside the crop box."""
        left, bottom, right, top = self.box
        return bool(left - size <= self.x.value <= right and bottom - size / 2 <= self.y.value <= top)

    def _words_between(self, start: int, stop: int) -> list[Word]:
        words, reached = [], max(start - len("\r\n"), 0)
        for found in _WORD.finditer(self.text, start, stop):
            first, last = found.start(), found.end() - 1
            opens_line, reached = "\n" in self.text[reached:first] or self.text[first - 1] in _HYPHENS, last
            size, angle = self._size_and_angle(first)
            left, bottom = self._origin(first, angle)
            if not self._is_on_page(size):
                continue
            text = found[0]
            if not ACCENTS.keys().isdisjoint(text):
                text = self._with_accents(first, last, angle)
            elif last > first and (_DIGIT.search(text) or abs(self._origin(last, angle)[1] - bottom) > size / 10):
                text, size, bottom = self._with_shifts(first, last, angle)
            if text := plain_spelling(text) + "-" * (self.text[last] in _HYPHENS):
                right = max(self._right(last, angle), left)
                words.append(Word(text, left, right, bottom, size, self._is_bold(first), angle, opens_line))
        return words

    def _with_accents(self, first: int, last: int, angle: int) -> str:
        """Return the word from `first` to `last` with each accent attached to the letter that TeX drew it over."""
        letters = list(self.text[first : last + 1])
        for at in [at for at, letter in enumerate(letters) if letter in ACCENTS]:
            middle = (self._origin(first + at, angle)[0] + self._right(first + at, angle)) / 2
            for other in (each for each in (at + 1, at - 1) if 0 <= each < len(letters) and letters[each].isalpha()):
                if self._origin(first + other, angle)[0] < middle < self._right(first + other, angle):
                    letters[other], letters[at] = letters[other] + ACCENTS[letters[at]], ""
                    break
        return "".join(letters)

    def _with_shifts(self, first: int, last: int, angle: int) -> tuple[str, float, float]:
        """Return a word with its raised and lowered parts spelt out, and the size and baseline of its largest type."""
        places = range(first, last + 1)
        runs = [list(run) for _, run in groupby(places, lambda at: round(self._origin(at, angle)[1], 1))]
        parts = [
            (self.text[run[0] : run[-1] + 1], self._size_and_angle(run[0])[0], self._origin(run[0], angle)[1])
            for run in runs
        ]
        _, size, bottom = max(parts, key=lambda part: part[1])
        return "".join(shifted(text, own, height - bottom, size) for text, own, height in parts), size, bottom

    def _origin(self, index: int, angle: int) -> tuple[float, float]:
        """Return a character's origin on the baseline, which unlike its box does not depend on its shape.

        The result is in axes turned by `angle`. The position on the page is left in `self.x` and `self.y`.
        """
        self.raw.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        return _turned(self.x.value, self.y.value, angle)

    def _right(self, index: int, angle: int) -> float:
        box = self.rectangle
        self.raw.FPDFText_GetLooseCharBox(self.handle, index, box)
        return max(_turned(box.left, box.bottom, angle)[0], _turned(box.right, box.top, angle)[0])

    def _size_and_angle(self, index: int) -> tuple[float, int]:
        """Return a character's font size in points and its angle in degrees, snapped to a nearby right angle.

        The size includes the text matrix, since many programs set every font to size 1 and scale it.
        """
        matrix, size = self.matrix, self.raw.FPDFText_GetFontSize(self.handle, index)
        self.raw.FPDFText_GetMatrix(self.handle, index, matrix)
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a))) + 180 * (size < 0)
        square = round(angle / 90) * 90
        return round(abs(size) * math.hypot(matrix.c, matrix.d), 1), (
            square if abs(angle - square) < _SKEW else angle
        ) % 360

    def _is_bold(self, index: int) -> bool:
        self.font.value = b""
        self.raw.FPDFText_GetFontInfo(self.handle, index, self.font, len(self.font), None)
        return bool(_BOLD_FONT.search(self.font.value))


def _turned(x: float, y: float, angle: int) -> tuple[float, float]:
    """Return a point's coordinates in axes that are turned by `angle` degrees."""
    if not angle:
        return x, y
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, y * cos - x * sin
