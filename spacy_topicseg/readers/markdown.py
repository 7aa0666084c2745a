"""Find the layout of Markdown. The text stays as it is, marks included."""

import re
from bisect import bisect_right
from collections.abc import Container, Sequence
from functools import cache
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..core.document import Block, BlockKind, Document, Range, merge_ranges
from ..core.errors import TopicsegError
from .front_matter import front_matter_end, front_matter_title
from .limits import MAX_MARKDOWN_DEPTH
from .markdown_dialects import directive, raw_html
from .markdown_inline import InlineScanner, Marks
from .source_text import flattened

_LEAVES = {"paragraph_open", "heading_open", "table_open", "fence", "code_block", "html_block", "hr", "definition"}
_QUOTE = re.compile(r"[ \t]*+((?:>[ \t]*+)++)")
_HEADING_OPEN = re.compile(r"#++[ \t]*+")
_HEADING_CLOSE = re.compile(r"(?:[ \t]#++|[ \t]?\{[ :/*]{0,3}#[^{}\n]*+\})$")
_ANCHOR = re.compile(r"(?<=[^\s#])( ?)\[\[([\w.-]++)\]\]$", re.ASCII)
_TABLE_BAR = re.compile(r"(?<!\\)\|")
_HTML_NAME = re.compile(r"<([A-Za-z0-9]+)")
_PICTURE = re.compile(r"!\[|<(?:img|picture|video|iframe|svg|object)\b", re.IGNORECASE)
_HTML_KINDS: dict[str, BlockKind] = {"table": "table", "pre": "code"}


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": MAX_MARKDOWN_DEPTH + 1})
    parser.block.ruler.at("html_block", raw_html, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.block.ruler.before("reference", "directive", directive, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser.enable("table")


def parse_markdown(text: str, id: str = "") -> Document:
    """Find the blocks, links, emphasis and markup of CommonMark, and of what docs sites add to it."""
    flat = flattened(text).replace("\n:   ", "\n-   ")  # a definition is laid out as a list item is
    body = front_matter_end(text) or int(text.startswith("\ufeff"))
    tokens: list[Token] = []
    environment: dict[str, dict[str, object]] = {}
    _parser().block.parse(flat[body:] + "\n", _parser(), environment, tokens)
    if any(token.level >= MAX_MARKDOWN_DEPTH and token.type != "inline" for token in tokens):
        raise TopicsegError(f"Markdown is nested more than {MAX_MARKDOWN_DEPTH} levels deep")

    layout = _Layout(flat, body, environment.get("references", {}))
    for index, token in enumerate(tokens):
        if token.type == "blockquote_open":
            layout.add_quote(token)
        elif token.type == "directive_open":
            layout.add_directive(token)
        elif token.type in _LEAVES:
            layout.add(token, opens_item=index > 0 and tokens[index - 1].type == "list_item_open")
    layout.keep_lone_pictures()
    marks = layout.marks
    return Document(
        text,
        id,
        blocks=tuple(layout.blocks),
        links=merge_ranges(marks.links),
        bold=merge_ranges(marks.bold),
        italics=merge_ranges(marks.italics),
        markup=merge_ranges([(0, body), *marks.markup]),
        title=front_matter_title(flat[:body]),
    )


class _Layout:
    """Collects blocks and marks from markdown-it's tokens, turning its line numbers into character offsets.

    `body` is the offset after any front matter, and `labels` are the defined link references.
    """

    def __init__(self, text: str, body: int, labels: Container[str]) -> None:
        self.text, self.labels = text, labels
        self.lines = list(accumulate((len(line) + 1 for line in text[body:].split("\n")), initial=body))
        self.blocks: list[Block] = []
        self.marks = Marks()
        self.quoted_until = 0
        self.opener: int | None = None  # where the tags or admonitions start that the next block stands under

    def add_directive(self, token: Token) -> None:
        """Record tags, an import or the first line of an admonition as markup."""
        start, end = self._span(*token.map or (0, 0))
        self.marks.markup.append((start, end))
        self.opener = (start if self.opener is None else self.opener) if token.meta["opens"] else None

    def add_quote(self, token: Token) -> None:
        """Record the ">" signs of a block quote as markup."""
        first, last = token.map or (0, 0)
        for line in range(max(first, self.quoted_until), last):
            if quote := _QUOTE.match(self.text, self.lines[line]):
                self.marks.markup.append(quote.span(1))
        self.quoted_until = max(last, self.quoted_until)

    def add(self, token: Token, *, opens_item: bool) -> None:
        """Record the block and the markup of a leaf token. `opens_item` says that it comes first in a list item."""
        first, last = token.map or (0, 0)
        (start, end), opener, self.opener = self._span(first, last), self.opener, None
        if start >= end:
            return
        if token.type in ("hr", "definition"):
            self.marks.markup.append((start, end))
        elif token.type == "paragraph_open":
            self._add_prose(Block(start, end, "item" if opens_item else "paragraph"))
        elif token.type == "heading_open":
            self._add_heading(Block(start, end, "heading", int(token.tag[1])), token.markup, last)
        elif token.type == "table_open":
            self.marks.markup.append(self._span(first + 1, first + 2))
            self.marks.markup += [bar.span() for bar in _TABLE_BAR.finditer(self.text, start, end)]
            self._add_prose(Block(start, end, "table"))
        elif token.type == "html_block":
            self._add_html(start, end)
        else:
            self.blocks.append(Block(start, end, "code"))
            if token.type == "fence":
                self.marks.markup.append((self.text.index(token.markup, start), self._span(first, first + 1)[1]))
                if token.content.count("\n") + 1 < last - first:
                    self.marks.markup.append(self._span(last - 1, last))
        if opener is not None and token.type in ("paragraph_open", "heading_open"):  # so that no cut parts the two
            self.blocks[-1] = self.blocks[-1]._replace(start=opener)

    def keep_lone_pictures(self) -> None:
        """Turn a picture from markup into a paragraph where it is all that a section holds.

        Otherwise that section would be empty, and would merge with the next one.
        """
        markup, ending = merge_ranges(self.marks.markup), Block(len(self.text), len(self.text), "heading", 0)
        headings = [block for block in self.blocks if block.kind == "heading"]
        lone = []
        for heading, following in pairwise([*headings, ending]):
            body = self.text[heading.end : following.start]
            start, end = following.start - len(body.lstrip()), heading.end + len(body.rstrip())
            if (
                following.level <= heading.level
                and _PICTURE.search(body)
                and _is_all_markup(self.text, start, end, markup)
            ):
                lone.append(Block(start, end))

        def is_in_lone(offset: int) -> bool:
            at = bisect_right(lone, offset, key=lambda block: block.start)
            return at > 0 and offset < lone[at - 1].end

        if lone:
            self.blocks = sorted([*lone, *(block for block in self.blocks if not is_in_lone(block.start))])
            self.marks.markup[:] = [mark for mark in self.marks.markup if not is_in_lone(mark[0])]

    def _span(self, first: int, last: int) -> tuple[int, int]:
        """Return the character range of the lines from `first` up to `last`, without the white space around them."""
        start = self.lines[first]
        piece = self.text[start : self.lines[last]]
        return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())

    def _add_prose(self, block: Block) -> None:
        self.blocks.append(block)
        InlineScanner(self.text, block.start, block.end, self.labels, self.marks).scan()

    def _add_heading(self, block: Block, mark: str, last: int) -> None:
        if mark[0] == "#":
            opening = _HEADING_OPEN.search(self.text, block.start, block.end)
            closing = _HEADING_CLOSE.search(self.text, block.start, block.end)
            anchor = _anchor(self.text[block.start : block.end])
            self.marks.markup += [match.span() for match in (opening, closing) if match]
            self.marks.markup.append((block.end - len(anchor), block.end))
        else:
            self.marks.markup.append(self._span(last - 1, last))
        self._add_prose(block)

    def _add_html(self, start: int, end: int) -> None:
        """Record a block of raw HTML as a heading, table, code or paragraph, or only as markup if it shows no text."""
        tag = _HTML_NAME.match(self.text, self.text.index("<", start), end)
        name = tag[1].lower() if tag else ""
        if name in ("script", "style"):
            self.marks.markup.append((start, end))
            return
        known = len(self.marks.markup)
        if name in ("h1", "h2", "h3", "h4", "h5", "h6") and self.text.endswith(("/" + name + ">"), start, end):
            self._add_prose(Block(start, end, "heading", int(name[1])))
        else:
            self._add_prose(Block(start, end, _HTML_KINDS.get(name, "paragraph")))
        if _is_all_markup(self.text, start, end, merge_ranges(self.marks.markup[known:])):
            self.blocks.pop()  # it holds only tags and comments


def _anchor(heading: str) -> str:
    """Return the anchor that ends a heading, as in "Setup[[setup]]", or "". After a space it may be Obsidian's link."""
    if not (found := _ANCHOR.search(heading)):
        return ""
    words, (space, name) = heading[: found.start()], found.groups()
    is_slug = name[0].islower() and (not name.isalpha() or name in words.lower() or not words.isascii())
    return found[0] if is_slug or not space else ""


def _is_all_markup(text: str, start: int, end: int, markup: Sequence[Range]) -> bool:
    """Tell whether `text[start:end]` holds only markup and white space. `markup` must be sorted."""
    for at in range(bisect_right(markup, start, key=lambda mark: mark[1]), len(markup)):
        if markup[at][0] >= end or text[start : markup[at][0]].strip():
            break
        start = markup[at][1]
    return not text[start:end].strip()
