"""Read captions and transcripts as running text with times.

Each format's parser returns a list of captions, and `joining` turns that list into a document.
"""

import re
from collections.abc import Callable

from ...core.document import Document
from ..limits import HEAD
from .joining import Caption, join_captions
from .rows import table_captions
from .subtitles import page_captions, substation_captions, ttml_captions
from .teams import OLD_EXPORT
from .timed_blocks import block_captions, has_caption_blocks
from .timed_lines import is_transcript, line_captions

Parser = Callable[[str], list[Caption]]

_SIGNS: dict[str, Parser] = {
    r"\s*+(?:;[^\n]*+\s*+)*+\[Script Info\]": substation_captions,
    r"\s*+(?:(?><!--.*?-->|<\?[^>]*+>)\s*+)*+<(?:\w++:)?tt\s": ttml_captions,
    r"\s*+start\tend\ttext[ \t]*+[\r\n]": table_captions,
    OLD_EXPORT + r"[^<]*+\Z": line_captions,  # with tags, it is WebVTT that lacks its first line
    r"\s*+(?=<)(?:.{0,2000}?<body[^>]*+>\s*+)?(?:<cite>[^<]*+</cite>\s*+)?<time>[\d:.\s]++</time>\s*+<p": page_captions,
}


def caption_parser(head: str, suffix: str) -> Parser | None:
    """Choose the parser for a file from its first characters and its extension. Return None if it has no captions."""
    for sign, parser in _SIGNS.items():
        if re.match(sign, head, re.DOTALL):
            return parser
    if has_caption_blocks(head, suffix):
        return block_captions
    return line_captions if not suffix.startswith((".md", ".htm", ".json")) and is_transcript(head) else None


def parse_captions(text: str, id: str) -> Document:
    """Parse a text that is already known to hold captions into a document with times."""
    return join_captions((caption_parser(text[:HEAD], ".srt") or line_captions)(text), id)
