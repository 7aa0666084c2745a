"""Find transcripts in parsed text, Markdown and office files, where they may stand under front matter and headings."""

import re
from collections import Counter
from dataclasses import replace

from ...core.document import Document, without_markup
from ..limits import HEAD
from .joining import join_captions
from .timed_lines import is_transcript, line_captions

_TIME = re.compile(r"\d:\d\d|\ds? ?-+>|\d (?:second|minute)")
_FEWEST_CAPTIONS = 3


def with_any_times(document: Document) -> Document:
    """Convert a document to a transcript if it has timestamps at the pace of speech. Otherwise return it unchanged."""
    if not _TIME.search(document.text, 0, HEAD) or any(block.kind in ("code", "table") for block in document.blocks):
        return document
    return as_transcript(document) if is_transcript(_lines(document, HEAD)[0]) else document


def as_transcript(document: Document) -> Document:
    """Read the timestamps of a document that is known to be a transcript, whatever its pace, and keep its headings.

    A document that already has times, or that gives too few captions, is returned unchanged.
    """
    if document.times:
        return document
    text, levels = _lines(document, len(document.text))
    captions = line_captions(text, levels)
    if len(captions) < _FEWEST_CAPTIONS:
        return document
    spoken = join_captions(captions, document.id)
    blocks = tuple(
        block._replace(kind="heading", level=level)
        if (level := levels.get(spoken.text[block.start : block.end]))
        else block
        for block in spoken.blocks
    )
    first = next((block for block in document.blocks if block.level), None)
    title = document.title or (without_markup(document, first[:2]) if first and first.level == 1 else "")
    return replace(spoken, blocks=blocks, title=title)


def _lines(document: Document, length: int) -> tuple[str, dict[str, int]]:
    """Return the first `length` characters as lines without markup, and a map from each heading's text to its level.

    If all the headings stand at the top, as "Transcript" does, they name the document and are left out.
    """
    blocks = [block for block in document.blocks if block.start < length]
    body = next((at for at, block in enumerate(blocks) if not block.level), len(blocks))
    if not any(block.level for block in blocks[body:]):
        blocks = blocks[body:]
    lines, levels = [], {}
    for start, end, _, level in blocks:
        for line in document.text[start : min(end, length)].splitlines(keepends=True):
            lines.append(without_markup(document, (start, start + len(line))).replace("**", ""))
            start += len(line)
            if level and lines[-1]:
                levels[lines[-1]] = level
    uses = Counter(lines)  # a speaker's name in bold looks like a heading, but unlike a heading it recurs
    return "\n".join(lines), {line: level for line, level in levels.items() if uses[line] == 1}
