"""Classes of characters, and escaping. `HAN` and the other ranges go between a regular expression's brackets."""

import re

HAN = "\u3400-\u9fff"
UNSPACED = f"\u3001-\u30ff{HAN}\uff00-\uffef"  # Han, kana and full-width signs: written without spaces
UNSPACED_IN_PRINT = f"\u2e80-\u33ff{UNSPACED}"  # PDF fonts give radicals for some characters
DOUBLE_WIDTH = "\u2e80-\uffef"
# Control characters, line separators, marks that change the text's direction, and lone surrogates.
UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"

# A pattern for a name in an alphabet with capitals, such as "Odile van Farrow" or "Speaker 2".
_CAPITALIZED = rf"(?![{UNSPACED}])[^\W\d_a-zß-ÿа-яё][\w.'’-]{{0,24}}"
PERSON = rf"{_CAPITALIZED}(?: (?:[a-z]{{2,3}} ){{0,2}}(?:{_CAPITALIZED}|\d{{1,3}})){{0,3}}"

_HAN = re.compile(f"[{HAN}]")
_HALF_PAIR = re.compile(r"[\ud800-\udfff]")
_UNPRINTABLE = re.compile(f"[{UNPRINTABLE}]")
_CONTROLS = re.compile(f"[{UNPRINTABLE}\ufffe\uffff]")


def is_chinese(word: str) -> bool:
    """Tell whether the word starts with a Han character."""
    return _HAN.match(word) is not None


def ends_in(line: str, stops: tuple[str, ...]) -> bool:
    """Tell whether the line ends in one of `stops`, ignoring closing quotes and brackets."""
    return line.rstrip("\"'”’)]」』）").endswith(stops)


def encodable(text: str) -> str:
    """Replace each lone surrogate, which UTF-8 cannot encode, with one U+FFFD, so that offsets stay the same."""
    return text if text.isascii() else _HALF_PAIR.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Replace each run of whitespace and control characters with one space, and strip both ends."""
    return " ".join(_CONTROLS.sub(" ", text).split())


def printable(text: str) -> str:
    """Escape control characters and line breaks, so that the text is one line that is safe to print to a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable_json(text: str) -> str:
    """Escape the unprintable characters in one line of JSON, without changing the value that it encodes."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
