"""What the readers of Markdown, reStructuredText, LaTeX and code share. They find a layout, and change no text."""

import re
from collections.abc import Iterator
from functools import reduce

from ..core.document import Block

# A pattern for a group in braces. It gives up at a depth of seven, so unclosed braces cannot make a search quadratic.
BRACES = reduce(lambda inner, _: rf"\{{(?:[^{{}}]++|{inner})*+\}}", range(5), r"\{[^{}]*+\}")


def flattened(text: str) -> str:
    """Return the text with "\\n" as its only line end. Each replacement keeps the length, so offsets stay valid."""
    flat = text.replace("\r\r\n", "  \n").replace("\r\n", " \n").replace("\r", "\n")
    return flat.replace("\ufeff", " ").replace("\xa0", " ")


def with_paragraphs(flat: str, blocks: list[Block], bullet: str) -> Iterator[Block]:
    """Yield the sorted `blocks`, and the paragraphs and list items between them. `bullet` matches an item's start."""
    paragraph = re.compile(rf"(?=({bullet})?)\S.*+(?:\n[^\S\n]*+(?!{bullet})\S.*+)*+")
    for start, following in zip([0, *(block.end for block in blocks)], [*blocks, None], strict=True):
        for found in paragraph.finditer(flat, start, following.start if following else len(flat)):
            yield Block(found.start(), found.start() + len(found[0].rstrip()), "item" if found[1] else "paragraph")
        yield from [following] if following else []
