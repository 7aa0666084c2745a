"""Finding the article in a saved page.

Readability says where the article is. It was made for news, and drops sections, lists and headings
of longer documents. So its choice is widened to the whole article, and those are kept.
"""

import re
from collections import Counter

from lxml import etree
from lxml.html import HtmlElement
from readability import Document as Readability
from readability.readability import Unparseable

from .html_tree import HEADINGS, parse_tree

_NUMBER = "data-topicseg"
_CONTENT = {*HEADINGS, "p", "pre", "table", "ul", "ol", "dl", "blockquote"}
_CONTAINERS = {"div", "section", "ul", "ol", "table", "header", "form", "span", "p", "dl"}
_FURNITURE_TAGS = {"nav", "aside", "footer", "button", "dialog", "menu"}
_FURNITURE_ROLES = {"navigation", "banner", "complementary", "contentinfo", "search", "dialog", "menu"}
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?:nav|navbar|navbox|navigation|menu|sidebar|footer|breadcrumbs?|comments?|share|sharing|social|related"
    r"|recommend|promo|ads?|advert|advertisement|sponsor|banner|cookies?|newsletter|subscribe|popup|modal|toolbar"
    r"|pagination|pager|toc|tags|catlinks|printfooter)(?![a-z])"
)
_NEVER_TEXT = re.compile(
    r"(?<![\w-])(?:mw-editsection|mw-cite-backlink|noprint|sr-only|visually-?hidden|screen-reader-text|off-screen)\b"
)
_LONG_TEXT = 80
# Readability's time grows with the depth times the size.
_MOST_WORK = 2_000_000
_MOST_DEPTH = 200  # its parser drops what lies much deeper
_TEASER_HEADING = re.compile(
    r"related (?:articles|stories|posts)|you m\w+ also like|\w{2}推荐|推荐阅读|相关(?:新闻|阅读|文章)", re.I
)
_LONGEST_TEASERS = 600


def find_article(root: HtmlElement) -> HtmlElement:
    """The element that holds the article, with the page's furniture emptied out. Changes the tree."""
    body = root.find("body")
    if body is None:
        return root
    elements = list(body.iter(etree.Element))
    page = _Page(elements, _chosen_by_readability(body, elements))
    article = page.widen(page.common_ancestor())
    page.clean(article)
    if page.furniture:
        _drop_last_teasers(article)
    return article


def _chosen_by_readability(body: HtmlElement, elements: list[HtmlElement]) -> set[HtmlElement]:
    """The elements whose own text Readability keeps. None for a page that is too much work for it."""
    depths = {body.getparent(): 0}
    for number, element in enumerate(elements):
        element.set(_NUMBER, str(number))
        depths[element] = depths[element.getparent()] + 1
    work = sum(depths.values()) + 30 * len(elements)
    if work > _MOST_WORK or max(depths.values()) > _MOST_DEPTH or not body.text_content().strip():
        return set()
    try:
        summary = Readability(f"<html>{etree.tostring(body, encoding='unicode', method='html')}</html>").summary()
    except Unparseable:
        return set()
    numbers = (element.get(_NUMBER) for element in parse_tree(summary).iter())
    return {elements[int(number)] for number in numbers if number} - {body}


class _Page:
    def __init__(self, elements: list[HtmlElement], chosen: set[HtmlElement]) -> None:
        self.body, self.chosen = elements[0], chosen
        self.size: Counter[HtmlElement] = Counter()  # characters, without the furniture inside
        self.linked: Counter[HtmlElement] = Counter()
        self.chosen_size: Counter[HtmlElement] = Counter()
        self.furniture: set[HtmlElement] = set()
        self.content: set[HtmlElement] = set()  # what holds paragraphs, headings and the like
        own_sizes = {e: sum(len(text.strip()) for text in (e.text, *(c.tail for c in e)) if text) for e in elements}
        self.total = sum(own_sizes[element] for element in chosen or elements)
        for element in reversed(elements):
            self._measure(element, own_sizes[element])

    def _measure(self, element: HtmlElement, own_size: int) -> None:
        self.size[element] += own_size
        self.chosen_size[element] += own_size if element in self.chosen or not self.chosen else 0
        if element.tag == "a" and element.get("href"):
            self.linked[element] = self.size[element]
        parent = element.getparent()
        self.chosen_size[parent] += self.chosen_size[element]
        if self._is_furniture(element):
            self.furniture.add(element)
            return
        self.size[parent] += self.size[element]
        self.linked[parent] += self.linked[element]
        if element in self.content or element.tag in _CONTENT or own_size > _LONG_TEXT:
            self.content.update((element, parent))

    def _is_furniture(self, element: HtmlElement) -> bool:
        if element is self.body or self.chosen_size[element] * 3 > self.total:
            return False
        classes = element.get("class", "")
        if element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES or _NEVER_TEXT.search(classes):
            return True
        if element.tag not in _CONTAINERS or element.tag == "span":
            return False
        # A section's id is made from its heading, which may well be "Comments" or "Navigation".
        is_section = element.tag == "section" or "section" in classes.split()
        if _FURNITURE_NAME.search(f"{classes} {'' if is_section else element.get('id', '')}".lower()):
            return True
        is_links = self.linked[element] * 2 > self.size[element] and not self.chosen_size[element]
        return is_links and element.tag in ("div", "header", "form", "table") and not self._is_one_heading(element)

    def _is_one_heading(self, element: HtmlElement) -> bool:
        return any(child.tag in HEADINGS and self.size[child] == self.size[element] for child in element)

    def common_ancestor(self) -> HtmlElement:
        element = self.body
        while self.chosen and (inner := [child for child in element if self.chosen_size[child] == self.total > 0]):
            element = inner[0]
        return element

    def widen(self, element: HtmlElement) -> HtmlElement:
        """Go up to the article of which this may be only the longest section."""
        if not self.furniture and self.linked[self.body] * 4 < self.size[self.body]:
            return self.body
        widest = element
        for parent in element.iterancestors():
            if element is self.body or element.tag in ("article", "main") or element.get("role") == "main":
                return widest if element is self.body else element
            if any(self._goes_on(element, other) for other in parent if other is not element):
                widest = parent
            element = parent
        return widest

    def _goes_on(self, part: HtmlElement, other: HtmlElement) -> bool:
        """Whether the neighbour of a part of the article is more of it."""
        if other in self.furniture or self.size[other] < _LONG_TEXT or self.linked[other] * 3 > self.size[other]:
            return False
        is_twin = (part.tag, part.get("class")) == (other.tag, other.get("class")) and other in self.content
        has_heading = any(child.tag in HEADINGS for child in other)
        return other.tag == "p" or (is_twin and bool(part.get("class") or part.tag == "section" or has_heading))

    def clean(self, article: HtmlElement) -> None:
        walk = etree.iterwalk(article, events=("start",))
        dropped, in_text = [], False
        for _, element in walk:
            is_scrap = element.tag in _CONTAINERS and element.tag != "span" and element not in self.content
            is_scrap = is_scrap and not self.chosen_size[element] and element.getparent().tag in ("div", "header")
            # Above the text, the smallest headings are bylines and labels.
            in_text = in_text or (element in self.chosen and element.tag == "p" and self.size[element] > _LONG_TEXT)
            is_label = element.tag in ("h5", "h6") and not in_text and not self.chosen_size[element]
            if element is not article and (element in self.furniture or is_scrap or is_label):
                dropped.append(element)
                walk.skip_subtree()
            elif element.tag == "pre":  # highlighted code has classes such as "comment"
                dropped += element.iter("button")
                walk.skip_subtree()
        for element in dropped:
            element.clear(keep_tail=True)


def _drop_last_teasers(article: HtmlElement) -> None:
    """Empty the headings at the end whose lists of links are gone, or that announce other articles."""
    after = 0
    pieces = []
    for event, element in etree.iterwalk(article, events=("start", "end")):
        pieces.append((element, "text" if event == "start" else "tail"))
    in_heading, end = 0, len(pieces)
    for index in reversed(range(len(pieces) - 1)):
        element, side = pieces[index]
        is_heading = element.tag in HEADINGS
        after += 0 if in_heading else len((getattr(element, side) or "").strip())
        in_heading += is_heading if side == "tail" else -is_heading
        if after > _LONGEST_TEASERS:
            break
        if is_heading and side == "text" and not in_heading:
            if after and not _TEASER_HEADING.fullmatch(element.text_content().strip(" \t\r\n:：")):
                break
            end, after = index, 0
    if any((getattr(element, side) or "").strip() for element, side in pieces[:end]):
        for element, side in pieces[end:]:
            setattr(element, side, None)
