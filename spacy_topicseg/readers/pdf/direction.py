"""Put the characters of a row with Arabic or Hebrew in reading order, by where they stand on the page.

PDFium's own order reverses ligatures and some words, and misplaces vowel signs and brackets. A row that runs from right
to left is also mirrored, so that the rules for columns and paragraphs hold for it unchanged.
"""

import re
from bisect import bisect_left
from itertools import groupby, pairwise
from unicodedata import bidirectional, category

from .lines import Word
from .spelling import plain_spelling

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# The runs are patterns over a sign for each glyph: R and L for letters of the two directions, and N for a digit.
_SIGNS = {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "CS": ".", "ES": ".", "ET": "%", "S": "\t"}
_LEFT_TO_RIGHT_RUN = re.compile(r"N*+L(?:[^RLN\t]*+[LN])*+|%?N++(?:\.N++)*+%?")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^RL\t]*+R)*+")
_REVERSED = re.compile(f"(?!ل[اأإآ]|الله){RIGHT_TO_LEFT.pattern}")  # but not a ligature that has a code of its own
_TURNED_BRACKET = re.compile(r"^[)\]](?=\w)|(?<=\S)[(\[](?=\W{0,3}$)")
_SPACE, _WIDE_GAP = 0.17, 1.2  # times the font size


def is_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def words_in_reading_order(row: list[Word], mirror: float, from_right: bool) -> list[Word]:
    """Join a row's characters into words. If it is read `from_right`, each position x becomes `mirror` - x."""
    glyphs, words = _glyphs(row), list[Word]()
    signs = "".join(_SIGNS.get(bidirectional(glyph.text[0]), " ") for glyph in glyphs)
    for run in (_LEFT_TO_RIGHT_RUN if from_right else _RIGHT_TO_LEFT_RUN).finditer(signs):
        against = glyphs[slice(*run.span())]
        glyphs[slice(*run.span())] = _mirrored(against, against[0].left + against[-1].right)
    for _, same in groupby(
        _mirrored(glyphs, mirror) if from_right else glyphs, lambda each: each.text.isspace() or each.size
    ):
        word = list(same)
        text = plain_spelling("".join(glyph.text for glyph in word).strip())
        if text := _TURNED_BRACKET.sub(lambda found: ")(]["["()[]".index(found[0])], text):
            words.append(word[0]._replace(text=text, right=word[-1].right, opens_line=not words))
    return words


def _glyphs(row: list[Word]) -> list[Word]:
    """Return a row's glyphs from left to right: ligatures whole, letters with their vowel signs, and gaps as spaces."""
    glyphs = []
    for _, same in groupby((each for each in row if category(each.text) != "Mn"), lambda each: (each.left, each.right)):
        ligature = list(same)
        text = "".join(each.text for each in ligature)
        glyphs.append(ligature[0]._replace(text=text[::-1] if _REVERSED.match(text) else text))
    glyphs.sort(key=lambda glyph: glyph.left + glyph.right)
    for mark in (each for each in row if glyphs and category(each.text) == "Mn"):
        at = bisect_left(glyphs, (mark.left + mark.right) / 2, hi=len(glyphs) - 1, key=lambda glyph: glyph.right)
        glyphs[at] = glyphs[at]._replace(text=glyphs[at].text + mark.text)
    spaced = glyphs[:1]
    for before, glyph in pairwise(glyphs):
        gap = glyph.left - before.right
        spaced += [glyph._replace(text="\t" if gap > _WIDE_GAP * glyph.size else " ")] * (gap > _SPACE * glyph.size) + [
            glyph
        ]
    return spaced


def _mirrored(glyphs: list[Word], mirror: float) -> list[Word]:
    return [glyph._replace(left=mirror - glyph.right, right=mirror - glyph.left) for glyph in reversed(glyphs)]
