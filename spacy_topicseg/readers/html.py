"""The text and layout of a web page, as a browser would show it."""

import re

from lxml import etree
from lxml.html import HtmlElement

from ..document import BlockKind, Document
from .builder import DocumentBuilder, promote_bold_headings
from .html_tree import HEADINGS, parse_tree
from .page_title import find_title, same_words

_KINDS: dict[str, BlockKind] = {"li": "item", "dt": "item", "dd": "item", "pre": "code", "table": "table"}
_KINDS |= dict.fromkeys(HEADINGS, "heading")
_BLOCKS = {
    *_KINDS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "details", "dialog", "div", "dl"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "legend", "main", "menu"),
    *("nav", "ol", "p", "section", "summary", "td", "th", "tr", "ul"),
}
_STYLES = {"b": "bold", "strong": "bold", "i": "italics", "em": "italics"}
_BOLD_STYLE = re.compile(r"font-weight\s*+:\s*+(?:bold|[6-9]00)", re.IGNORECASE)
_ITALIC_STYLE = re.compile(r"font-style\s*+:\s*+italic", re.IGNORECASE)
_LONGEST_CELL = 500
_PERMALINKS = {"¶", "#", "§", "🔗", "\uf0c1", "\u200b"}


def parse_html(html: str, id: str = "", *, whole_page: bool = False) -> Document:
    """The page's article under its title, or with `whole_page` everything that it shows."""
    root = parse_tree(html)
    if whole_page:
        return _Renderer().render(root, id)
    from .article import find_article

    title = find_title(root)
    article = find_article(root)
    article.tail = None
    document = _Renderer().render(article, id)
    if title and document.text and not _opens_with_title(document, title):
        document = _Renderer(title).render(article, id)
    return promote_bold_headings(document)


def _opens_with_title(document: Document, title: str) -> bool:
    first = document.blocks[0]
    is_same = same_words(document.text[first.start : first.end]) == same_words(title)
    return first.kind == "heading" and (first.level == 1 or is_same)


def _is_data_table(table: HtmlElement) -> bool:
    """As opposed to a table that lays out a page."""
    if next(table.iterdescendants("table", "pre", *HEADINGS), None) is not None:
        return False
    sizes = [len(cell.text_content()) for cell in table.iter("td", "th")]
    if len(sizes) <= sum(1 for _ in table.iter("tr")):
        return False
    return max(sizes) <= _LONGEST_CELL or table.find(".//th") is not None


def _styles_of(element: HtmlElement) -> tuple[str, ...]:
    styles = [_STYLES[element.tag]] if element.tag in _STYLES else []
    if element.tag == "a" and element.get("href") is not None:
        styles.append("links")
    if element.tag == "sup" and element.find("a") is not None:  # the number of a footnote
        styles.append("markup")
    if css := element.get("style"):
        styles += [name for name, sign in (("bold", _BOLD_STYLE), ("italics", _ITALIC_STYLE)) if sign.search(css)]
    return tuple(styles)


class _Renderer:
    def __init__(self, title: str = "") -> None:
        self.builder = DocumentBuilder()
        self.styles: list[frozenset[str]] = [frozenset()]
        self.whole: HtmlElement | None = None  # the heading, table or code that is being read as one block
        self.kind: BlockKind = "paragraph"
        self.level = 0
        self.title = same_words(title)  # written first, so a heading that repeats it is left out
        self.builder.add(title)
        self.builder.end_block("heading", 1)

    def render(self, root: HtmlElement, id: str) -> Document:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self._close(element)
                self._add(element.tail)
                continue
            self._open(element)
            if self._is_left_out(element):
                walk.skip_subtree()
            else:
                self._add(element.text)
        return self.builder.build(id)

    def _is_left_out(self, element: HtmlElement) -> bool:
        if self.title and element.tag in HEADINGS and same_words(element.text_content()) == self.title:
            self.title = ""
            return True
        return element.tag == "title" or (element.tag == "a" and element.text in _PERMALINKS)

    def _add(self, text: str | None) -> None:
        if text and self.kind == "code":
            self.builder.add_verbatim(text.replace("\r\n", "\n").replace("\r", "\n"))
        elif text:
            self.builder.add(text, self.styles[-1])

    def _open(self, element: HtmlElement) -> None:
        self.styles.append(self.styles[-1].union(_styles_of(element)))
        tag = element.tag
        if tag not in _BLOCKS and tag != "br":
            return
        # A heading that was never closed must not swallow the page.
        if self.kind == "heading" and tag not in ("br", "div") and self.builder.in_block:
            self.whole = None
        if self.whole is not None:
            self._separate(tag)
            return
        self._end_block()
        if tag in _KINDS and (tag != "table" or _is_data_table(element)):
            self.kind, self.level = _KINDS[tag], int(tag[1]) if tag in HEADINGS else 0
            self.whole = None if self.kind == "item" else element

    def _close(self, element: HtmlElement) -> None:
        self.styles.pop()
        if element is self.whole:
            self.whole = None
        if element.tag in _BLOCKS and self.whole is None:
            self._end_block()
            if element.tag in _KINDS:
                self.kind, self.level = "paragraph", 0
        elif element.tag in _BLOCKS:
            self._separate(element.tag)

    def _separate(self, tag: str) -> None:
        if self.kind == "code" and tag == "br":
            self.builder.add_verbatim("\n")
        elif self.kind == "code" or tag == "tr":
            self.builder.separate("\n")
        else:
            self.builder.separate("\t" if tag in ("td", "th") else " ")

    def _end_block(self) -> None:
        had_text = self.builder.in_block
        self.builder.end_block(self.kind, self.level)
        if had_text:
            self.kind, self.level = "paragraph", 0
