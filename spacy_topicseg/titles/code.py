"""A title for a topic that is only code or a log."""

import re
from bisect import bisect_right
from itertools import islice, takewhile

from ..core.document import Document, Range, without_markup

_DEFINITION = re.compile(r"\b(?:def|class|function|func|fn|struct|interface|enum) (\w{2,40})")
_IMPORT = re.compile(r"\s*(?:import|from|#include)\b")
_NAMES, _WORDS = 3, 6  # in a title, at most
_LONGEST_WORD = 24  # characters
_READ = 5000  # characters


def code_title(document: Document, span: Range) -> str:
    """Return the first names that the code in a range defines, or else its first words. Without code, return ""."""
    start, end = span[0], min(span[1], span[0] + _READ)
    later = islice(document.blocks, bisect_right(document.blocks, start, key=lambda block: block.end), None)
    lines = []
    for block in takewhile(lambda block: block.start < end, later):
        at = max(block.start, start)
        for line in document.text[at : min(block.end, end)].splitlines(keepends=True) if block.kind == "code" else ():
            lines += [] if _IMPORT.match(line) else [without_markup(document, (at, at + len(line)))]
            at += len(line)
    code = " ".join(lines)
    names = list(dict.fromkeys(_DEFINITION.findall(code)))[:_NAMES]
    return ", ".join(names) or " ".join([word for word in code.split() if len(word) <= _LONGEST_WORD][:_WORDS])
