"""Headings that a writer made with the bold button instead of a heading style."""

from bisect import bisect_right
from dataclasses import replace

from spacy_topicseg.document import Block, Document

_LONGEST_HEADING = 90  # in bytes, which makes it fair to Chinese
_NOT_AN_END = tuple(".,;:!。，；：！")


def promote_bold_headings(document: Document) -> Document:
    """Make headings of short bold paragraphs that stand above text, if there are several."""
    blocks = list(document.blocks)
    found = set()
    for index in reversed(range(len(blocks) - 1)):
        block, after = blocks[index : index + 2]
        leads_text = after.kind != "heading" and not _is_bold(after, document) and _length(after) > _length(block)
        if (leads_text or index + 1 in found) and _looks_like_heading(block, document):
            found.add(index)
    if len(found) < 2:
        return document
    level = 1
    for index, block in enumerate(blocks):
        if index in found:
            blocks[index] = block._replace(kind="heading", level=min(level + 1, 6) if index else 1)
        level = block.level or level
    return replace(document, blocks=tuple(blocks))


def _length(block: Block) -> int:
    return block.end - block.start


def _is_bold(block: Block, document: Document) -> bool:
    index = bisect_right(document.bold, (block.start, len(document.text)))
    return index > 0 and document.bold[index - 1][1] >= block.end


def _looks_like_heading(block: Block, document: Document) -> bool:
    if block.kind != "paragraph" or not _is_bold(block, document):
        return False
    text = document.text[block.start : block.end]
    return len(text.encode()) <= _LONGEST_HEADING and not text.endswith(_NOT_AN_END)
