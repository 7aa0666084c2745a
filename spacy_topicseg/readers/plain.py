"""The layout of plain text: which line ends close a paragraph, a sentence, or nothing."""

import re
from itertools import pairwise
from typing import NamedTuple

from ..characters import DOUBLE_WIDTH, ends_in
from ..document import Block, BlockKind, Document

_BREAKS = "\n\r\f\v\x85\u2028\u2029"
_LINE = re.compile(rf"[^\s\ufeff][^{_BREAKS}]*")
_LINE_END = re.compile(r"\r{0,2}\n|[\r\v\x85\u2028]")
_BULLET = re.compile(r"(?:[-*+•·▪◦‣]|\d{1,2}[.)])\s")
_SECOND_SENTENCE = re.compile(r"[.!?](?<=[^\sA-Z.]{3}.)[\"'”’)]{0,2}\s{1,3}[\"“]?[A-Z]|[。！？][”」』）]?\w")
_FIRST_WORD = re.compile(rf"[^\s{DOUBLE_WIDTH}]+|.")
_STOPS = tuple(".!?:。！？：…")
_WRAP_WIDTHS = range(20, 200)


class _Line(NamedTuple):
    start: int
    text: str
    blanks: int  # empty lines before it
    indent: int

    @property
    def width(self) -> int:
        """Columns on a screen, where a Chinese character (three bytes) takes two."""
        return (len(self.text) + len(self.text.encode("utf-8", "replace"))) // 2

    @property
    def stops(self) -> bool:
        return ends_in(self.text, _STOPS)


def parse_plain(text: str, id: str = "") -> Document:
    lines = _find_lines(text)
    if len(lines) > 3 and all(line.blanks for line in lines[1:]):
        single_spaced = [line._replace(blanks=max(line.blanks - 1, 0)) for line in lines]
        if _wrap_width(single_spaced):
            lines = single_spaced
    width = _wrap_width(lines)
    kinds = _wrapped_kinds(lines, width) if width else _unwrapped_kinds(lines, cased=not text.islower())
    blocks: list[Block] = []
    for line, kind in zip(lines, kinds, strict=True):
        end = line.start + len(line.text)
        blocks.append(Block(line.start, end, kind) if kind else blocks.pop()._replace(end=end))
    return Document(text, id, tuple(blocks))


def _find_lines(text: str) -> list[_Line]:
    lines: list[_Line] = []
    end = 0
    for match in _LINE.finditer(text):
        gap = text[end : match.start()]
        if gap in ("\n", "\n\n"):
            blanks, indent = len(gap) - 1, 0
        else:
            blanks = max(len(_LINE_END.findall(gap)) - 1, int("\u2029" in gap))
            indent = len(gap) - 1 - max(map(gap.rfind, _BREAKS + "\ufeff"))
            if "\f" in gap and lines and not lines[-1].stops:  # a page ended inside a sentence
                blanks = 0
        lines.append(_Line(match.start(), match.group().rstrip(), blanks, indent))
        end = match.end()
    return lines


def _wrap_width(lines: list[_Line]) -> int:
    """The width that the lines are wrapped at, or 0 if they are not."""
    followed = [line for line, after in pairwise(lines) if not after.blanks]
    if not followed:
        return 0
    width = sorted(line.width for line in lines)[len(lines) * 9 // 10]
    if width not in _WRAP_WIDTHS:
        return 0
    running_on = sum(line.width > 0.7 * width and not line.stops for line in followed)
    return width if 2 * running_on > len(followed) else 0


def _wrapped_kinds(lines: list[_Line], width: int) -> list[BlockKind | None]:
    """The kind of block that each line starts, or None where it goes on with the last one."""
    short_line_starts: BlockKind = "line" if 50 * sum(line.blanks > 0 for line in lines) > len(lines) else "paragraph"
    kinds: list[BlockKind | None] = []
    last: BlockKind | None = None
    for before, line in zip([None, *lines], lines, strict=False):
        kind: BlockKind | None = None
        bullet = _BULLET.match(line.text)
        if before is None or line.blanks:
            kind = "item" if bullet else "paragraph"
        else:
            word = _FIRST_WORD.match(line.text)
            word_would_fit = word is not None and before.width + word.end() < 0.8 * width
            if bullet and (word_would_fit or before.stops or last == "item"):
                kind = "item"
            elif line.indent > before.indent and (before.stops or word_would_fit) and last != "item":
                kind = "paragraph"
            elif word_would_fit and (before.stops or not line.text[0].islower()):
                kind = short_line_starts
        kinds.append(kind)
        last = kind or last
    return kinds


def _unwrapped_kinds(lines: list[_Line], cased: bool) -> list[BlockKind | None]:
    """Lines with no blank line between them are paragraphs if enough of them hold several sentences."""
    joined = [line.text for line, after in pairwise(lines) if not after.blanks]
    several = sum(len(text) for text in joined if _SECOND_SENTENCE.search(text))
    lines_are_paragraphs = several > 0.3 * sum(map(len, joined))
    has_paragraphs = lines_are_paragraphs or len(joined) < len(lines) - 1
    kinds: list[BlockKind | None] = []
    for before, line in zip([None, *lines], lines, strict=False):
        if has_paragraphs and _BULLET.match(line.text):
            kinds.append("item")
        elif before is None or line.blanks:
            kinds.append("paragraph")
        elif cased and line.text[0].islower() and len(before.text) > 50 and before.text[-1].isalpha():
            kinds.append(None)  # one wrapped paragraph among unwrapped ones
        elif lines_are_paragraphs or (line.indent > before.indent and before.stops):
            kinds.append("paragraph")
        else:
            kinds.append("line")
    return kinds
