"""Raised and lowered text as plain characters, so that 10⁹ does not become 109."""

import re
from collections.abc import Callable

Shift = Callable[[str], str]

_DIGITS = "0123456789+-−–=()"
_RAISED, _LOWERED = str.maketrans(_DIGITS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"), str.maketrans(_DIGITS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_NUMBER = re.compile(rf"[{re.escape(_DIGITS)}, ]+")
# These read the same on the line: signs, the marks of footnotes, and the endings of ordinals and of titles.
_HARMLESS = re.compile(r"\W*|\[.*\]|st|nd|rd|th|e|es|er|re|nde|[èe]mes?|mes?|lles?|[oaºª]s?|[TS]M", re.DOTALL)
_CSS_SHIFT = re.compile(r"vertical-align\s*+:\s*+(super|sub)\b|(?<![\w-])top\s*+:\s*+-0?\.[3-6]\d*+em")
_CLASS = re.compile(r"(?:span)?\.([\w-]+)")


def raised(text: str) -> str:
    return text if _HARMLESS.fullmatch(text.strip()) and text.strip() not in _DIGITS else _moved(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _moved(text, _LOWERED, "_")


def _moved(text: str, digits: dict[int, int], sign: str) -> str:
    if not (words := text.strip()) or _NUMBER.fullmatch(words):
        return text.translate(digits)
    return text.replace(words, sign + (words if words.isalpha() else f"({words})"))


def shift_of(css: str) -> Shift | None:
    found = _CSS_SHIFT.search(css)
    return found and (lowered if found[1] == "sub" else raised)


def shifted_classes(sheet: str) -> dict[str, Shift]:
    """The classes that a style sheet raises or lowers, as the exports of word processors do."""
    rules = (rule.rpartition("{")[::2] for rule in sheet.split("}"))
    names = ((_CLASS.fullmatch(selector.strip()), css) for selector, css in rules)
    return {name[1]: shift for name, css in names if name and (shift := shift_of(css))}
