"""Rows whose parts line up in three columns or more are a table, with each value in its column."""

from bisect import bisect_right
from itertools import groupby, pairwise

from .lines import Line

_FEWEST = 3  # rows, and columns
_FARTHEST_ROW = 3.5  # times the size of the type


def table_lines(rows: list[list[Line]]) -> list[Line]:
    """One line for each row, from the parts that wide gaps set apart."""
    lines = []
    for run in _runs(rows):
        columns = _columns(run) if len(run) >= _FEWEST else []
        lines += [_joined(row, columns if len(columns) >= _FEWEST else []) for row in run]
    return lines


def _runs(rows: list[list[Line]]) -> list[list[list[Line]]]:
    """A row of one part goes on with a table if it lies past the first column."""
    runs: list[list[list[Line]]] = []
    for above, row in pairwise([[], *rows]):
        head = runs[-1][0] if runs else []
        is_near = len(head) > 1 and 0 < above[0].bottom - row[0].bottom < _FARTHEST_ROW * row[0].size
        if not (is_near and (len(row) > 1 or row[0].left > head[0].right)):
            runs.append([])
        runs[-1].append(row)
    return runs


def _columns(rows: list[list[Line]]) -> list[float]:
    """Their left edges. Only the fullest rows count, since a cell of another may span several."""
    fullest = max(map(len, rows))
    full = [row for row in rows if len(row) >= fullest - 1]
    lefts, reached = [], -float("inf")
    for left, right in sorted((cell.left, cell.right) for row in full if len(full) > 1 for cell in row):
        lefts += [left] * (left > reached)
        reached = max(reached, right)
    return lefts


def _joined(row: list[Line], columns: list[float]) -> Line:
    main, cells = max(row, key=lambda part: len(part.text)), [""] * (len(columns) or 1)
    for column, parts in groupby(row, lambda part: max(bisect_right(columns, part.left + part.size / 2) - 1, 0)):
        cells[column] = " ".join([*cells[column].split(), *(part.text for part in parts)])
    text, bold = "\t".join(cells).rstrip(), all(part.bold for part in row)
    return main._replace(text=text, left=row[0].left, right=row[-1].right, bold=bold, in_table=bool(columns))
