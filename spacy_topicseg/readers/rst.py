"""Find the headings, code and markup of reStructuredText. No directive is carried out, so nothing is included."""

import re

from ..core.document import Block, Document, merge_ranges
from .source_text import flattened, with_paragraphs

_SIGN = r"[!-/:-@\[-`{-~]"
_BULLET = r"(?:[-*+•]|(?:\d{1,3}|#)[.)]) "
_INDENTED = r"(?:\s*\n(?P=indent)[ \t]++\S.*+)*+"  # the lines that are indented further than the first
_OF_CODE = "code|code-block|sourcecode|parsed-literal|doctest|testcode|testoutput|ipython|math|graphviz|csv-table"
_UNSEEN = "toctree|index|meta|raw|include|literalinclude|image|highlight|contents|(?:current)?module|testsetup"
_OF_PROSE = "note|warning|tip|hint|important|caution|attention|danger|error|seealso|admonition|rubric|topic"
_PART = re.compile(
    rf"^(?P<heading>(?P<over>{_SIGN}{{3,}}+ *+\n *+)?(?!\.\. |{_SIGN}++ *+\n)(?P<title>\S.*+)\n"
    rf"(?P<under>(?P<sign>{_SIGN})(?P=sign)++)) *+$"
    rf"|^(?P<indent>[ \t]*+)(?:(?P<code>\.\. (?:{_OF_CODE}) ?::.*+{_INDENTED})"
    r"|(?P<lines>(?:>>> |\+-[-+]++ *+$|==++ ++=[ =]++$).*+(?:\n[ \t]*+\S.*+)*+)"  # a doctest or a table
    rf"|(?P<directive>\.\. (?:(?:{_OF_PROSE}) ?::|\[[^\s\]]++\]|(?!(?:{_UNSEEN}) ?::)[\w:-]+ ?::(?!\S).*+)"
    r"(?:\n[ \t]++:[\w-]++:(?!\S).*+)*+)"  # with its options. Its body is read as any other text.
    rf"|(?P<unseen>\.\.(?!\S).*+{_INDENTED})"  # comments and link targets too
    r"|\S.*(?<=::) *+\n\s*\n(?P<deeper>(?P=indent)[ \t]++)(?P<literal>\S.*+(?:\s*\n(?P=deeper) *+\S.*+)*+))",
    re.MULTILINE,
)
_INLINE = re.compile(
    r"(?<!\S):[\w:+-]{1,40}:`[~!]?| ?<[^<>`]++>`_{0,2}|`++_{0,2}|(?<!\S)\*\*?(?=\w)|(?<=\S)\*\*?(?!\w)"
)


def parse_rst(text: str, id: str = "") -> Document:
    """Find the layout of reStructuredText. Each style of underlining gets its level in the order of first use."""
    flat, blocks, markup, levels = flattened(text), [], [], dict[tuple[str, bool], int]()
    for found in _PART.finditer(flat):
        kind = found.lastgroup or ""
        start, end = found.start(kind), found.start(kind) + len(found[kind].rstrip())
        if kind in ("directive", "unseen"):
            markup.append((start, end))
        elif kind != "heading":
            blocks.append(Block(start, end, "code"))
        elif len(found["under"]) >= min(len(found["title"].rstrip()), 4):  # the rule of docutils
            level = levels.setdefault((found["sign"], bool(found["over"])), min(len(levels) + 1, 6))
            blocks.append(Block(start, end, "heading", level))
            markup += [(start, found.start("title")), found.span("under")]
    openers, spaced, blocks = {end for _, end in markup}, list(with_paragraphs(flat, blocks, _BULLET)), []
    for block in spaced:  # a directive stays with the paragraph under it
        follows = blocks and blocks[-1].end in openers and block.kind == blocks[-1].kind == "paragraph"
        blocks.append(block._replace(start=blocks.pop().start) if follows else block)
    markup += [mark.span() for each in blocks if each.kind != "code" for mark in _INLINE.finditer(flat, *each[:2])]
    return Document(text, id, tuple(blocks), markup=merge_ranges(markup))
