"""Group a page's words into lines, in reading order."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from .lines import Line, Word
from .tables import table_lines
from .words import shifted

Piece = list[Word]  # words of one line, with no wide gap between them

# In multiples of the font size.
_WIDE_GAP, _NO_GAP, _DROP_CAP, _NARROWEST_COLUMN = 1.2, 0.12, 1.8, 9
_FEWEST_LINES = 3  # needed to detect a column, or a margin of line numbers


def find_lines(words: list[Word]) -> list[Line]:
    """Group one page's words into lines in reading order, allowing for columns, tables, drop caps and line numbers."""
    pieces = _by_columns(_pieces(_without_line_numbers(_with_drop_caps_joined(words))))
    rows: list[list[Piece]] = []
    for piece in pieces:
        if not (rows and _is_beside(rows[-1][-1][-1], piece[0])):
            rows.append([])
        rows[-1].append(piece)
    return table_lines([[_line(piece) for piece in row] for row in rows])


def _is_beside(before: Word, word: Word) -> bool:
    """Tell whether `word` continues the line of `before`.

    PDFium's own line breaks are not enough, since it also starts a new line at raised text.
    """
    size, height = max(before.size, word.size), abs(before.bottom - word.bottom)
    if before.angle != word.angle:
        return False
    return (height < 0.6 * size and word.left > before.right - size / 2) if word.opens_line else height < 0.8 * size


def _pieces(words: list[Word]) -> list[Piece]:
    """Split words into pieces at each new line and each wide gap."""
    pieces: list[Piece] = []
    for word in words:
        before = pieces[-1][-1] if pieces else None
        if not (
            before and _is_beside(before, word) and word.left - before.right < _WIDE_GAP * max(word.size, before.size)
        ):
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _line(piece: Piece) -> Line:
    """Join a piece's words into a `Line`, spelling superscripts and subscripts as plain characters."""
    main = sorted(piece, key=lambda word: word.size)[len(piece) // 2]
    text = piece[0].text
    for before, word in pairwise(piece):
        touches = abs(word.left - before.right) < _NO_GAP * main.size and (before.size != word.size or word.opens_line)
        spelt = shifted(word.text, word.size, word.bottom - before.bottom, before.size)
        text += ("" if touches else " ") + (spelt if touches or word.text.isdecimal() else word.text)
    bold = all(word.bold for word in (piece[0], piece[len(piece) // 2], piece[-1]))
    return Line(text, piece[0].left, piece[-1].right, main.bottom, main.size, bold)


def _with_drop_caps_joined(words: list[Word]) -> list[Word]:
    """Join each drop cap, the large first letter of a paragraph, to the word after it.

    A space is kept if the letter seems to be a word of its own, as "A" and "I" can be.
    """
    found, known = words[:1], Counter(word.text.lower() for word in words)
    for word in words[1:]:
        cap = found[-1]
        is_cap = len(letter := cap.text.lstrip('"“‘«')) == 1 and letter.isupper() and cap.size > _DROP_CAP * word.size
        if is_cap and abs(word.left - cap.right) < 2 * word.size and -word.size < word.bottom - cap.bottom < cap.size:
            rest = word.text.lower()
            stands_alone = letter in "AIOÀEYВИКСЯ" and known[rest] > 1 and not known[letter.lower() + rest]
            found[-1] = word._replace(text=cap.text + " " * stands_alone + word.text, opens_line=True)
        else:
            found.append(word)
    return found


def _without_line_numbers(words: list[Word]) -> list[Word]:
    """Drop the numbers in a margin that count every line of running text, or every fifth or tenth line."""
    prose = [word for word in words if not (word.text.isdecimal() and len(word.text) < 7)]
    if len(prose) == len(words) or not prose:
        return words
    rows = [piece for piece in _pieces(prose) if _is_wide(piece)]
    left = min((piece[0].left for piece in rows), default=0)
    right = max((piece[-1].right for piece in rows), default=0)
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) < 7]
    for margin in [word for word in numbers if word.right < left], [word for word in numbers if word.left > right]:
        margin.sort(key=lambda word: -word.bottom)
        steps = Counter(int(below.text) - int(above.text) for above, below in pairwise(margin))
        step, count = steps.most_common(1)[0] if steps else (0, 0)
        counts_lines = step in (1, 5, 10) and count + 1 >= max(_FEWEST_LINES, 0.8 * len(margin))
        if (
            counts_lines
            and step * len(margin) >= 0.7 * len({round(piece[0].bottom) for piece in rows})
            and _flows(rows)
        ):
            dropped = set(margin)
            words = [
                word._replace(opens_line=True) if before in dropped else word
                for before, word in zip([None, *words], words, strict=False)
                if word not in dropped
            ]
    return words


def _is_wide(piece: Piece) -> bool:
    """Tell whether a piece is wide enough to be a line in a column of prose."""
    return piece[-1].right - piece[0].left > _NARROWEST_COLUMN * piece[0].size


def _flows(pieces: list[Piece]) -> bool:
    """Tell whether sentences run on from line to line, unlike in a table or a list, by how many start in lower case."""
    return 0 < len(pieces) <= 4 * sum(piece[0].text[0].isalpha() and not piece[0].text[0].isupper() for piece in pieces)


def _by_columns(pieces: list[Piece]) -> list[Piece]:
    """Reorder pieces column by column where the PDF draws them row by row. A piece across columns stays in place."""
    jumps = [
        piece
        for before, piece in pairwise(pieces)
        if piece[0].left > before[-1].right
        and abs(piece[0].bottom - before[0].bottom) < 1.5 * piece[0].size
        and _is_wide(before)
        and _is_wide(piece)
    ]
    edges = list(_column_edges(jumps)) if _flows(jumps) else []

    def spans_columns(piece: Piece) -> bool:
        return bisect_right(edges, piece[0].left) != bisect_right(edges, piece[-1].right)

    return [
        piece
        for spanning, band in groupby(pieces, spans_columns)
        for piece in (band if spanning else sorted(band, key=lambda piece: bisect_right(edges, piece[0].left)))
    ]


def _column_edges(jumps: list[Piece]) -> Iterator[float]:
    """Yield the left edge, in points, of each column after the first. `jumps` are the pieces that follow a gutter."""
    size, reached = median(piece[0].size for piece in jumps), -float("inf")
    for left, count in sorted(Counter(round(piece[0].left) for piece in jumps).items()):
        if count >= _FEWEST_LINES and left > reached:
            reached = left + _NARROWEST_COLUMN * size
            yield left - size / 2
