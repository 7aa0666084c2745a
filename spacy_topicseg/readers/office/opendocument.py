"""Rewrite what anydoc would misread in OpenDocument files."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

from .archives import rewrite_parts, roots_named
from .elements import attribute, name_of, remove
from .looks import Look, is_unread, shift_at, with_inheritance
from .slides import arrange_slide

_HIDDEN = ("none", "false", "hidden", "collapse", "filter")  # values of `display` and `visibility`
_CELLS = ("table-cell", "covered-table-cell")


def mend_opendocument(data: bytes, notes: bool) -> bytes:
    """Return the file without hidden or struck-out text, and with raised and lowered text spelt plainly.

    `notes` keeps the speaker's notes and hidden slides.
    """
    sheets = roots_named(data, "*styles.xml").values()
    shared = {name: style for sheet in sheets for name, style in _named_styles(sheet).items()}

    def mend(root: Any, _: str) -> None:
        if (body := root.find("{*}body")) is None:
            return
        styles = with_inheritance(shared | _named_styles(root))
        for table in body.iter("{*}table"):
            _mend_cells(table, styles)
        for element in [each for each in body.iterdescendants("{*}*") if _is_hidden(each, styles, notes)]:
            remove(element)
        _mend_text(body, Look(), styles)
        for page in body.iterfind("{*}presentation/{*}page"):
            arrange_slide(page, notes)

    return rewrite_parts(data, mend)


def _named_styles(root: Any) -> dict[str, tuple[str, Look]]:
    """Map the name of each style under `root` to its parent's name and its own formatting."""
    styles = root.iter("{*}style")
    return {attribute(each, "name"): (attribute(each, "parent-style-name"), _look_of(each)) for each in styles}


def _look_of(style: Any) -> Look:
    look, text = Look(), style.find("{*}text-properties")
    if position := attribute(text, "text-position"):
        look["shift"] = shift_at(position)
    if line := attribute(text, "text-line-through-style") or attribute(text, "text-line-through-type"):
        look["struck"] = line != "none"
    shown = attribute(text, "display") or attribute(style.find("{*}table-properties"), "display")
    if shown := shown or attribute(style.find("{*}drawing-page-properties"), "visibility"):
        look["hidden"] = shown in _HIDDEN
    return look


def _is_hidden(element: Any, styles: dict[str, Look], notes: bool) -> bool:
    """Tell whether an element is removed with all its content: ruby, or a hidden slide, row, shape or the like.

    Speaker's notes and hidden slides count as hidden unless `notes` is set.
    """
    name, by_style = name_of(element), styles.get(attribute(element, "style-name"), Look()).get("hidden", False)
    if name in ("notes", "page"):
        return not notes and (name == "notes" or by_style)
    if name in ("table", "table-row", "section", "frame", "custom-shape", "g"):
        return by_style or (attribute(element, "display") or attribute(element, "visibility")) in _HIDDEN
    marks = element.findall("{*}hidden-paragraph") if name in ("p", "h") else [element] * (name == "hidden-text")
    return name == "ruby-text" or any(attribute(mark, "is-hidden") == "true" for mark in marks)


def _mend_cells(table: Any, styles: dict[str, Look]) -> None:
    """Empty the cells that are struck out or in a hidden column. One element may stand for several repeated cells."""
    columns = list(table.iter("{*}table-column"))
    column_ends = list(accumulate(map(_width, columns)))
    for row in table.iter("{*}table-row"):
        place = 0
        for cell in (each for each in row if name_of(each) in _CELLS):
            column = columns[at] if (at := bisect_right(column_ends, place)) < len(columns) else None
            place += (width := _width(cell))
            style = attribute(cell, "style-name") or attribute(column, "default-cell-style-name")
            is_folded = attribute(column, "visibility") in _HIDDEN and place <= column_ends[at]
            if is_folded or is_unread(styles.get(style, Look())):
                cell.clear()
                cell.set(cell.tag.removesuffix(name_of(cell)) + "number-columns-repeated", str(width))


def _width(element: Any) -> int:
    """Return the number of columns that a cell or column element stands for."""
    repeated = attribute(element, "number-columns-repeated")[:9]
    return int(repeated) if repeated.isdecimal() else 1


def _mend_text(element: Any, inherited: Look, styles: dict[str, Look]) -> None:
    """Remove the hidden and struck-out text under an element, and spell its raised and lowered text.

    A span may show text that its paragraph hides, so each piece of text is judged separately.
    """
    is_text = name_of(element) in ("p", "h", "span", "a")
    look = inherited | styles.get(attribute(element, "style-name"), Look()) if is_text else inherited

    def mended(text: str | None) -> str | None:
        shift = look.get("shift")
        return None if is_unread(look) else shift(text) if shift and text else text

    element.text = mended(element.text)
    for child in element:
        child.tail = mended(child.tail)
        _mend_text(child, look, styles)
