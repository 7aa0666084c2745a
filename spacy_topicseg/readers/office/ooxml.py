"""Rewrite what anydoc would misread in Word, PowerPoint and Excel files."""

import re
from copy import deepcopy
from typing import Any

from ...core.errors import TopicsegError
from ..raised import raised
from .archives import rewrite_parts, roots_named
from .elements import attribute, name_of, remove, rewrite_text
from .looks import Look, is_unread, shift_at, with_inheritance
from .slides import arrange_slide
from .symbols import from_symbol_font

_OFF, _ON = ("0", "false", "off"), ("1", "true")
# A run that is lifted above the baseline is a superscript only if it is short, since layouts lift entire lines too.
_LIFTED, _LONGEST_LIFTED = 4, 8  # half points, and characters
_NOT_CONTENT = ("rPr", "fldChar", "instrText")  # the children of a run that hold no visible text


def mend_ooxml(data: bytes, notes: bool) -> bytes:
    """Return the file without hidden, struck-out or deleted text, and with symbols and raised text spelt plainly.

    `notes` keeps the speaker's notes and hidden slides.
    """
    sheets = roots_named(data, "*styles.xml").values()
    styles = with_inheritance({name: style for sheet in sheets for name, style in _named_styles(sheet).items()})
    struck_formats = {number for sheet in sheets for number in _struck_cell_formats(sheet)}
    tables = roots_named(data, "*sharedStrings.xml").values() if struck_formats else []
    strings = {str(at): string for table in tables for at, string in enumerate(table.iter("{*}si"))}

    def mend(root: Any, _: str) -> None:
        if root.find(".//{*}altChunk") is not None:
            raise TopicsegError("this Word file embeds text in another format: open it in Word, and save it again")
        if not notes and (name_of(root) == "notes" or (name_of(root) == "sld" and root.get("show") in _OFF)):
            for shapes in root.findall("{*}cSld/{*}spTree"):
                shapes.clear()
        _remove_hidden_shapes(root)
        for cell in root.findall("{*}sheetData/{*}row/{*}c") if struck_formats else ():
            if cell.get("s") in struck_formats:
                _strike_cell(cell, strings)
        for run in list(root.iter("{*}r")):
            _mend_run(run, styles)
        _accept_deletions(root)
        for word in root.findall(".//{*}r/{*}ruby/{*}rubyBase/*"):  # anydoc drops a word with its reading
            word.getparent().getparent().getparent().addprevious(word)
        for shapes in root.findall("{*}cSld/{*}spTree") if name_of(root) == "sld" else ():
            arrange_slide(shapes, notes)

    return rewrite_parts(data, mend)


def _named_styles(sheet: Any) -> dict[str, tuple[str, Look]]:
    """Map the id of each style in a style sheet to its parent's id and its own formatting."""
    return {
        attribute(style, "styleId"): (attribute(style.find("{*}basedOn"), "val"), _look_of(style.find("{*}rPr")))
        for style in sheet.iter("{*}style")
    }


def _struck_cell_formats(sheet: Any) -> list[str]:
    """Return the numbers of Excel's cell formats whose font is struck out.

    A cell refers to its format by number, and a format refers to its font in the same way.
    """
    fonts = {str(at) for at, font in enumerate(sheet.iterfind("{*}fonts/{*}font")) if is_unread(_look_of(font))}
    return [str(at) for at, each in enumerate(sheet.iterfind("{*}cellXfs/{*}xf")) if each.get("fontId") in fonts]


def _strike_cell(cell: Any, strings: dict[str, Any]) -> None:
    """Empty a struck-out cell, except for the runs of text that have a font of their own."""
    string = strings.get(cell.findtext("{*}v", ""), cell) if cell.get("t") == "s" else cell
    runs = [deepcopy(run) for run in string.iter("{*}r") if run.find("{*}rPr") is not None]
    cell[:] = [cell.makeelement(cell.tag.removesuffix("c") + "is")]
    cell[0].extend(runs)
    cell.set("t", "inlineStr")


def _look_of(properties: Any) -> Look:
    look = Look()
    if properties is None:
        return look
    if position := attribute(properties.find("{*}vertAlign"), "val") or properties.get("baseline"):
        look["shift"] = shift_at(position)
    if (hidden := properties.find("{*}vanish")) is not None:
        look["hidden"] = attribute(hidden, "val") not in _OFF
    if (struck := properties.find("{*}strike")) is not None:
        look["struck"] = attribute(struck, "val") not in _OFF
    return look


def _mend_run(run: Any, styles: dict[str, Look]) -> None:
    """Empty a run of text that is hidden or struck out. Otherwise spell its symbols and its raised or lowered text."""
    paragraph = next(run.iterancestors("{*}p"), run)
    look = Look()
    for style in paragraph.find("{*}pPr/{*}pStyle"), run.find("{*}rPr/{*}rStyle"):
        look |= styles.get(attribute(style, "val"), Look())
    look |= _look_of(run.find("{*}rPr"))
    if is_unread(look):
        run[:] = [child for child in run if name_of(child) in _NOT_CONTENT]
        return
    _spell_symbols(run)
    for hyphen in run.findall("{*}noBreakHyphen"):
        hyphen.tag, hyphen.text = hyphen.tag.removesuffix("noBreakHyphen") + "t", "-"
    height = attribute(run.find("{*}rPr/{*}position"), "val")
    is_lifted = height.isdecimal() and float(height) > _LIFTED and len(run.findtext("{*}t", "")) < _LONGEST_LIFTED
    if shift := look.get("shift") or (raised if is_lifted else None):
        for text in run.iterfind("{*}t"):
            rewrite_text(text, shift)


def _remove_hidden_shapes(root: Any) -> None:
    for mark in root.findall(".//{*}spTree//{*}cNvPr[@hidden]") + root.findall(".//{*}docPr[@hidden]"):
        if mark.get("hidden") in _ON:
            remove(mark.getparent().getparent())


def _spell_symbols(run: Any) -> None:
    """Replace a run's characters in the Symbol and Wingdings fonts with their Unicode equivalents."""
    fonts = {
        name_of(font): attribute(font, "ascii") or attribute(font, "typeface") for font in run.iterfind("{*}rPr/*")
    }
    if "Symbol" in fonts.values():  # PowerPoint's `sym` is only the font for private-use characters
        with_letters = "Symbol" in (fonts.get("rFonts"), fonts.get("latin"))
        for text in run.iterfind("{*}t"):
            text.text = from_symbol_font(text.text or "", "Symbol", with_letters)
    for symbol in run.findall("{*}sym"):
        if re.fullmatch("(?:F0|00)?[2-9A-F][0-9A-F]", code := attribute(symbol, "char").upper()):
            symbol.text = from_symbol_font(chr(int(code, 16)), attribute(symbol, "font"), True)
            symbol.tag = symbol.tag.removesuffix("sym") + "t"


def _accept_deletions(root: Any) -> None:
    """Apply the tracked deletions of table rows and paragraph breaks. anydoc applies only those of words."""
    for mark in root.findall(".//{*}trPr/{*}del"):
        remove(mark.getparent().getparent())
    for paragraph in root.xpath("//*[*[local-name()='pPr']/*/*[local-name()='del' or local-name()='moveFrom']]"):
        following = next(paragraph.itersiblings(paragraph.tag, "{*}tbl"), None)
        if following is not None and following.tag == paragraph.tag:
            at = len(following.findall("{*}pPr"))
            following[at:at] = [child for child in paragraph if child is not paragraph.find("{*}pPr")]
            remove(paragraph)
