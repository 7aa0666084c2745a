"""Find the links, emphasis and markup inside a Markdown paragraph.

markdown-it keeps no offsets for inline content, so this module scans it, in one pass.
"""

import re
from bisect import bisect_right
from collections.abc import Container
from dataclasses import dataclass, field

from ..core.document import Range
from .source_text import BRACES

TAG = rf"</?[A-Za-z][A-Za-z0-9.-]*+(?:\s(?:{BRACES}|[^<>])*+)?/?>"  # in MDX, braces may hold any sign
_MARK = re.compile(
    # Obsidian's links; its embeds, callouts, comments and block names, and MDX's comments; and its highlights.
    r"\[\[(?:[^\[\]|\n]*+\|)?(?P<shown>[^\[\]\n]++)\]\](?![(\[])"
    r"|(?P<unseen>!\[\[[^\[\]\n]++\]\]|(?<=> )\[![\w-]++\][+-]?|(?<!\S)%%(?:[^%]|%(?!%))*+%%"
    r"|(?<= )\^[A-Za-z\d-]++(?= *+(?:\n|$))|\{/\*[^{}]*+\})"
    r"|(?<![A-Za-z\d=])==(?![\s=])|(?<![\s=])==(?![A-Za-z\d=])"
    r"|\\[!-/:-@\[-`{-~\n]|`+|\*+|_+|~~+|!?\[|\]|<!--"
    r"|<[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*+>"
    rf"|{TAG}"
)
_AUTOLINK = re.compile(r"<[A-Za-z0-9+.-]+:")
_BACKTICKS = re.compile(r"`+")
_TARGET = re.compile(
    r"""\(\s*+(?:<[^<>\n]*+>|(?:[^\s()]++|\([^\s()]*+\))*+)(?:\s++(?:"[^"]{0,999}+"|'[^']{0,999}+'))?\s*+\)"""
)
_LABEL = re.compile(r"\[([^\[\]]{0,999}+)\]")
_LONGEST_LABEL = 999


@dataclass
class Marks:
    """The character ranges found so far, in no particular order."""

    links: list[Range] = field(default_factory=list)
    bold: list[Range] = field(default_factory=list)
    italics: list[Range] = field(default_factory=list)
    markup: list[Range] = field(default_factory=list)


class InlineScanner:
    """Adds the marks of `text[start:end]` to `marks`. `labels` are the defined references, in upper case."""

    def __init__(self, text: str, start: int, end: int, labels: Container[str], marks: Marks) -> None:
        self.text, self.start, self.end, self.labels, self.marks = text, start, end, labels, marks
        self.brackets: list[Range] = []
        self.openers: dict[str, list[Range]] = {"*": [], "_": [], "~": [], "=": []}
        self.backticks: dict[int, list[int]] = {}
        self.comments_close = True  # false once no "-->" is left, to avoid searching again

    def scan(self) -> None:
        at = self.start
        while match := _MARK.search(self.text, at, self.end):
            mark, (start, at) = match[0], match.span()
            if match["shown"]:
                self.marks.links.append(match.span("shown"))
                self.marks.markup += [(start, match.start("shown")), (match.end("shown"), at)]
            elif match["unseen"]:
                self.marks.markup.append((start, at))
            elif mark[0] in self.openers:
                self._emphasis(start, at)
            elif mark[0] == "`":
                at = self._code(start, at)
            elif mark[0] == "\\":
                self.marks.markup.append((start, start + 1))
            elif mark[0] == "<":
                at = self._tag(start, at)
            elif mark == "]":
                at = self._link(start)
            else:
                self.brackets.append((start, at))

    def _code(self, start: int, end: int) -> int:
        """Record the code span that the backticks at `start:end` open, if any. Return where to go on scanning."""
        if not self.backticks:
            for run in _BACKTICKS.finditer(self.text, start, self.end):
                self.backticks.setdefault(len(run[0]), []).append(run.start())
        runs = self.backticks.get(end - start, [])
        index = bisect_right(runs, start)
        if index == len(runs):
            return end
        after = runs[index] + end - start
        self.marks.markup += [(start, end), (runs[index], after)]
        return after

    def _tag(self, start: int, end: int) -> int:
        """Record an HTML tag, a comment or an autolink. Return where to go on scanning."""
        if self.text.startswith("<!--", start):
            close = self.text.find("-->", start + 2, self.end) if self.comments_close else -1
            if close < 0:
                self.comments_close = False
                return end
            end = close + 3
        elif _AUTOLINK.match(self.text, start, end):
            self.marks.links.append((start + 1, end - 1))
            self.marks.markup += [(start, start + 1), (end - 1, end)]
            return end
        self.marks.markup.append((start, end))
        return end

    def _link(self, close: int) -> int:
        """Record the link or picture whose "]" is at `close`, if there is one. Return where to go on scanning."""
        if not self.brackets:
            return close + 1
        start, inside = self.brackets.pop()
        end = self._target_end(inside, close)
        if end is None:
            return close + 1
        if self.text[start] == "!":
            self.marks.markup.append((start, end))
        else:
            self.marks.markup += [(start, inside), (close, end)]
            self.marks.links.append((inside, close))
        return end

    def _target_end(self, inside: int, close: int) -> int | None:
        """Return where the link with the text `inside:close` ends, or None if it has no target or known label."""
        if target := _TARGET.match(self.text, close + 1, self.end):
            return target.end()
        label = _LABEL.match(self.text, close + 1, self.end)
        name = label[1] if label and label[1] else self.text[inside : min(close, inside + _LONGEST_LABEL)]
        if " ".join(name.split()).upper() not in self.labels:
            return None
        return label.end() if label else close + 1

    def _emphasis(self, start: int, end: int) -> None:
        """Use a run of "*", "_", "~" or "=" to close open emphasis, and keep the rest of it as a possible opener."""
        sign = self.text[start]
        before = self.text[start - 1] if start > self.start else " "
        after = self.text[end] if end < self.end else " "
        # Looser than CommonMark, whose rule on punctuation fails on Chinese such as **注意：**内容.
        closes = not before.isspace() and not (after.isalnum() and (sign == "_" or before in "([\"'"))
        opens = not after.isspace() and not (before.isalnum() and sign == "_")
        openers = self.openers[sign]
        while closes and openers and start < end:
            first, inside = openers.pop()
            width = min(2, inside - first, end - start)
            self.marks.markup += [(inside - width, inside), (start, start + width)]
            if sign in "*_":
                (self.marks.bold if width == 2 else self.marks.italics).append((inside, start))
            if first < inside - width:
                openers.append((first, inside - width))
            start += width
        if opens and start < end:
            openers.append((start, end))
