"""Read source code and logs as listings: blocks of code, which are cut only at line ends."""

import re

from ..core.document import Block, Document, merge_ranges
from .source_text import flattened

_SOURCE_SUFFIX = re.compile(
    r"\.(?:py[ix]?|[cm]?[jt]sx?|java|kt|scala|c|cc|[ch]pp|h|cs|go|rs|rb|php|pl|swift|dart|lua|r|jl|hs|exs?|sql"
    r"|(?:ba|z)?sh|ps1|bat|s?css|proto|tf|ya?ml|toml|ini|cfg|conf)"
)
_OF_CODE = re.compile(r"[=${}]|\w\(|[;:]\s*+$|^\s*+(?:#|//|- |import |from |[\w-]++: )")
_OF_A_LOG = re.compile(r"\d:\d\d|\w=|\b(?:INFO|WARN|WARNING|ERROR|DEBUG)\b|^\s++at ")
_CODE_SHARE, _LOG_SHARE = 0.2, 0.4  # of the lines must show these signs, since "README.pl" may be Polish prose
_PREAMBLE = re.compile(
    r"^(?:[ \t]*+(?:from [\w.]++ )?import\b(?:[^\n({]*+(?:\([^()]*+\)|\{[^{}]*+\}))?|#!|#include\b|#pragma\b"
    r"|if [\w.]*TYPE_CHECKING:|(?:package|using|use|require|require_relative|library)[ (]"
    r"|(?:const|var) [^=\n]++= require\().*+",
    re.MULTILINE,
)
_STAMP = re.compile(r"^\[?(?:[A-Z][a-z]{2} ++){0,2}\d[\d:.,/ TZ+-]{6,}+\]?", re.MULTILINE)
_RECORD = re.compile(r"\S.*+(?:\n[ \t]++\S.*+)*+")  # with the indented lines of a stack trace
_STANZA = re.compile(r"^([^\S\n]*+)\S.*+(?:\n([^\S\n]*+)\S.*+)*+", re.MULTILINE)  # lines without a blank one


def is_listing(head: str, suffix: str) -> bool:
    """Tell whether a file is source code or a log, from its first characters and its extension."""
    lines = [line for line in head.splitlines() if line.strip()]
    if suffix == ".log":
        return sum(bool(_OF_A_LOG.search(line)) for line in lines) > _LOG_SHARE * len(lines)
    is_named = _SOURCE_SUFFIX.fullmatch(suffix) or head.startswith("#!/")
    return bool(is_named) and sum(bool(_OF_CODE.search(line)) for line in lines) > _CODE_SHARE * len(lines)


def parse_listing(text: str, id: str, *, is_log: bool) -> Document:
    """Make a block of each record of a log, or of each definition in code. Times and imports are markup.

    After a blank line, code starts a new block if it is not indented, or is indented less than the line before.
    """
    flat, blocks, indent = flattened(text), list[Block](), 0
    for found in (_RECORD if is_log else _STANZA).finditer(flat):
        goes_on = not is_log and blocks and len(found[1]) >= max(indent, 1)
        blocks.append(
            Block(blocks.pop().start if goes_on else found.start(), found.start() + len(found[0].rstrip()), "code")
        )
        indent = 0 if is_log else len(found[1] if found[2] is None else found[2])
    markup = merge_ranges(found.span() for found in (_STAMP if is_log else _PREAMBLE).finditer(flat))
    return Document(text, id, tuple(blocks), markup=markup)
