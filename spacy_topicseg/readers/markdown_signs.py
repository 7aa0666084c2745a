"""Telling Markdown from plain text, without loading a parser."""

import re

_LONGEST_FRONT_MATTER = 100_000
_FRONT_MATTER_OPEN = re.compile(r"\ufeff?(---|\+\+\+)[ \t]*+[\r\n]\s*+(?:#[^\r\n]*+\s++)*+[\w\"'.$ -]++[:=]")
_FRONT_MATTER_CLOSE = {
    "---": re.compile(r"[\r\n](?:---|\.\.\.)[ \t]*+(?:\r\n?|\n|\Z)"),
    "+++": re.compile(r"[\r\n]\+\+\+[ \t]*+(?:\r\n?|\n|\Z)"),
}
_FIRST_HEADING = re.compile(r"[\s\ufeff]*+(#{1,6})[ \t\xa0]++(\S[^\r\n]*+)(?:\r\n?|\n)?([^\r\n]*+)")
_COMMAND = re.compile(r"[a-z./][\w./-]*+(?: .*)? (?:--?[a-zA-Z]|[/~|>]|install\b)|-\*-|\./")
_SECTION = re.compile(r"\n[ \t]*+\n#{2,6}[ \t]++\S")
_FENCE = re.compile(r"^ {0,3}(```|~~~)[`~]*+([^`~\n]*+)$", re.MULTILINE)
_LONGEST_TITLE = 200


def is_markdown(text: str) -> bool:
    """Whether a text shows a sign of Markdown that plain text would not show by chance."""
    if front_matter_end(text) or _opens_with_heading(text):
        return True
    if not any(sign in text and sign * 2 in text for sign in "#`~"):
        return False
    text = text.removeprefix("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return len(_SECTION.findall(text)) >= 2 or _has_closed_fence(text)


def front_matter_end(text: str) -> int:
    """Where the YAML or TOML front matter ends, or 0 if there is none."""
    opening = _FRONT_MATTER_OPEN.match(text, 0, _LONGEST_FRONT_MATTER)
    closing = opening and _FRONT_MATTER_CLOSE[opening[1]].search(text, opening.end(), _LONGEST_FRONT_MATTER)
    return closing.end() if closing else 0


def _opens_with_heading(text: str) -> bool:
    heading = _FIRST_HEADING.match(text)
    if not heading or len(heading[2]) > _LONGEST_TITLE:
        return False
    # A root prompt and a comment look like a heading of the first level.
    return len(heading[1]) > 1 or not (_COMMAND.match(heading[2]) or heading[3].partition(" ")[0] == "#")


def _has_closed_fence(text: str) -> bool:
    opened = set()
    for fence in _FENCE.finditer(text):
        if fence[1] in opened and not fence[2].strip():
            return True
        # Plain text uses bare rows of tildes as rules and underlines.
        if fence[1] == "```" or fence[2].strip():
            opened.add(fence[1])
    return False
