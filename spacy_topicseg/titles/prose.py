"""The part of a document that a title may be taken from."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable

from ..characters import HAN
from ..document import Document, Range

BREAK = "\0"  # no phrase runs across it

_NAME = r"[A-Z][\w.'’-]{0,24}"
_SPEAKER = re.compile(
    r"(?:^|(?<=\0)|(?<=[.?!>] )|(?<=[。？！]))[ \t>-]{0,4}"
    rf"({_NAME}(?: (?:{_NAME}|\d{{1,3}})){{0,3}}|[{HAN}]{{1,4}} ?[A-Z\d]{{0,2}})"
    r"(?: ?\([^()\n]{1,60}\))? ?(?::(?!//)|：)",
    re.MULTILINE,
)
_NOT_PROSE = re.compile(
    r"(?:https?://|www\.)[!-~]+"
    r"|(?<![\w.+-])[A-Za-z\d.+-]{1,64}@[A-Za-z\d.-]{1,255}"
    r"|`[^`\n\0]{1,200}`|\{[^{}\n]{1,80}\}|</?[A-Za-z][^<>\n]{0,200}>|&#?\w{1,8};|\\[A-Za-z]+"
    r"|\b[A-Z][\w-]{1,30} et al\b"
    r"|(?i:[\[(（【] ?(?:music|applause|laugh\w{0,4}|inaudible|crosstalk|silence|音乐|音樂|掌声|掌聲|笑声?) ?[\])）】])"
)
_OPENING = re.compile(r"[^\s。，！？；]{1,24}(?: [^\s。，！？；]{1,24}(?!\S)){0,5}")
_TURNS_OF_A_SPEAKER = 2


def find_prose(document: Document) -> tuple[str, set[str]]:
    """The text with all but its prose blanked, at the same offsets, and the names of its speakers."""
    text = _NOT_PROSE.sub(lambda match: BREAK * len(match[0]), document.text)
    text = blank_out(text, document.markup, " ")
    code = [(block.start, block.end) for block in document.blocks if block.kind == "code"]
    gaps = [
        (block.start - 1, block.start) for block in document.blocks if text[block.start - 1 : block.start].isspace()
    ]
    text = blank_out(text, sorted(code + gaps), BREAK)

    labels = list(_SPEAKER.finditer(text))
    turns = Counter(label[1] for label in labels)
    speakers = {name for name, number in turns.items() if number >= _TURNS_OF_A_SPEAKER or document.times}
    if speakers:
        text = blank_out(text, (label.span() for label in labels), BREAK)
    return text, speakers


def blank_out(text: str, spans: Iterable[Range], filler: str) -> str:
    """Overwrite sorted ranges, which may overlap."""
    pieces, reached = [], 0
    for start, end in spans:
        if end > reached:
            start = max(start, reached)
            pieces += [text[reached:start], filler * (end - start)]
            reached = end
    return "".join([*pieces, text[reached:]])


def without_markup(document: Document, span: Range) -> str:
    """The text of a range as it is displayed, on one line."""
    reached, end = span
    markup, pieces = document.markup, []
    for at in range(max(bisect_right(markup, (reached, reached)) - 1, 0), len(markup)):
        if markup[at][0] >= end:
            break
        pieces.append(document.text[reached : markup[at][0]])
        reached = max(reached, markup[at][1])
    pieces.append(document.text[reached:end])
    return " ".join("".join(pieces).replace("\ufeff", "").split())


def opening_words(document: Document, span: Range) -> str:
    """The title of last resort, for a range that has no phrase."""
    match = _OPENING.search(without_markup(document, span))
    return match[0] if match else "…"
