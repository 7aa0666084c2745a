"""Finding the article in a saved page.

trafilatura only says which blocks belong to it. Its own output would lose numbers, headings, rows and code.
"""

import re
import warnings
from copy import deepcopy

from lxml.html import HtmlElement

from .tree import BLOCKS, HEADINGS, is_data_table

with warnings.catch_warnings(action="ignore"):  # about its downloader, which we do not use
    from trafilatura import extract

_TEXT_BLOCKS = {*HEADINGS, "p", "pre", "table", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "details", "figure"}
_NEVER_TEXT = re.compile(
    r"(?<![\w-])(?:mw-editsection|mw-cite-backlink|noprint|sr-only|visually-?hidden|screen-reader-text|off-screen)\b"
)
_GALLERY = re.compile(r"(?<![a-z])(?:gallery|carousel|slideshow)(?![a-z])")
_FURNITURE = re.compile(r"(?<![a-z])(?:ads?|advert\w*|sponsor\w*|promo|newsletter|share|social|related|toc)(?![a-z])")
_TEASER_HEADING = re.compile(
    r"related (?:articles|stories|posts)|you m\w+ also like|\w{2}推荐|推荐阅读|相关(?:新闻|阅读|文章)", re.I
)
_LONG_TEXT, _LONGEST_TEASERS = 80, 600  # characters
_MOST_DEPTH = 200  # trafilatura recurses
_SIGNS, _FIRST_SIGN = 20_000, 0x20000  # two of these rare letters name a block, and pass every filter
_NAME = re.compile(f"[{chr(_FIRST_SIGN)}-{chr(_FIRST_SIGN + _SIGNS)}]{{2}}")


def keep_article(root: HtmlElement) -> None:
    """Empty all else out of the tree. A page without navigation is all article, as one that Word has saved."""
    body = root.find("body")
    for element in body.xpath(".//*[@class or @aria-roledescription] | .//button"):
        if _is_gallery(element) or _NEVER_TEXT.search(element.get("class", "")) or element.tag == "button":
            element.clear(keep_tail=True)
    if body.xpath("boolean(.//nav | .//aside | .//footer | .//a[@href][not(ancestor::p)])") and (
        chosen := _without_margins(_chosen_blocks(root))
    ):
        _prune(body, chosen)


def _is_gallery(element: HtmlElement) -> bool:
    """Several pictures with their captions. One that holds the page's heading is the article."""
    is_named = _GALLERY.search(f"{element.get('class', '')} {element.get('aria-roledescription', '')}")
    return bool(is_named) and element.xpath("count(.//img) > 1 and not(self::body | .//h1 | .//article)")


def _chosen_blocks(root: HtmlElement) -> list[HtmlElement]:
    twin = deepcopy(root)
    originals = dict(zip(twin.iter(), root.iter(), strict=True))
    owners, depths, longest = {twin: twin}, {twin: 0}, dict[HtmlElement, tuple[int, HtmlElement, str]]()
    for element in twin.iterdescendants():
        parent = element.getparent()
        owners[element], depths[element] = element if element.tag in BLOCKS else owners[parent], depths[parent] + 1
        for side, owner in ("text", owners[element]), ("tail", owners[parent]):
            if (size := len((getattr(element, side) or "").strip())) > longest.get(owner, (0,))[0]:
                longest[owner] = size, element, side
    if max(depths.values()) > _MOST_DEPTH:
        return []
    named = {}
    for number, (owner, (_, element, side)) in enumerate(longest.items()):
        name = "".join(chr(_FIRST_SIGN + each) for each in divmod(number, _SIGNS))
        if owner is not twin:
            named[name] = originals[owner]
            setattr(element, side, f"{getattr(element, side).rstrip()} {name} ")
    found = set(_NAME.findall(extract(twin, include_comments=False) or ""))
    return [block for name, block in named.items() if name in found]


def _without_margins(blocks: list[HtmlElement]) -> list[HtmlElement]:
    """Before and after the prose go the links. At the end go other articles, and headings with nothing under them."""
    prose = [at for at, block in enumerate(blocks) if len(block.text_content()) > _LONG_TEXT and not _is_links(block)]
    first, last = (prose[0], prose[-1]) if prose else (0, len(blocks))
    kept = [block for at, block in enumerate(blocks) if first <= at <= last or not _is_links(block)]
    after = 0
    for at in range(len(kept) - 1, 0, -1):
        text = kept[at].text_content().strip(" \t\r\n:：")
        if kept[at].tag in HEADINGS and (not after or _TEASER_HEADING.fullmatch(text)):
            kept, after = kept[:at], 0
        elif (after := after + len(text)) > _LONGEST_TEASERS:
            break
    return kept


def _is_links(block: HtmlElement) -> bool:
    linked = sum(len(link.text_content().strip()) for link in block.iterfind(".//a[@href]"))
    return 2 * linked > len("".join(block.text_content().split()))


def _prune(body: HtmlElement, chosen: list[HtmlElement]) -> None:
    """Keep the chosen blocks, the whole of their tables and code, and the author's blocks among them."""
    places, holders = {element: at for at, element in enumerate(body.iter())}, set(chosen)
    for element in reversed(places):
        if element in holders:
            holders.add(element.getparent())
    blocks, first, last = set(chosen), min(map(places.__getitem__, chosen)), max(map(places.__getitem__, chosen))
    todo = [(body, body in blocks)]
    while todo:
        parent, has_text = todo.pop()
        if parent.tag == "pre" or (parent.tag == "table" and is_data_table(parent)):
            continue
        parent.text = parent.text if has_text else None
        is_prose = any(child in blocks for child in parent)
        has_sections = is_prose or any(child in holders and _is_section(child) for child in parent)
        for child in parent:
            child.tail = child.tail if has_text else None
            if child in holders:
                todo.append((child, child in blocks or (has_text and child.tag not in BLOCKS)))
                continue
            is_among = places[child] < last and (places[child] > first or child.tag in HEADINGS)
            is_text = (has_text and child.tag not in BLOCKS) or (is_among and is_prose and child.tag in _TEXT_BLOCKS)
            is_kept = is_text or (
                (is_among or (has_sections and places[child] > first and _is_section(child))) and _is_authored(child)
            )
            for each in list(filter(_is_furniture, child.iter("div"))) if is_kept else [child]:
                each.clear(keep_tail=True)


def _is_section(element: HtmlElement) -> bool:
    return element.tag == "section" or not {"section", "footnote", "footnotes"}.isdisjoint(element.classes)


def _is_furniture(box: HtmlElement) -> bool:
    return box.tag in ("nav", "footer", "form") or bool(_FURNITURE.search(box.get("class", "")))


def _is_authored(box: HtmlElement) -> bool:
    """As opposed to an advert, a form, or teasers, whose headings lead to other pages."""
    heading_links = (link.get("href", "#") for heading in box.iter(*HEADINGS) for link in heading.iter("a"))
    if _is_furniture(box) or any("#" not in link for link in heading_links) or box.find(".//form") is not None:
        return False
    return box.tag in HEADINGS or (next(box.iter(*_TEXT_BLOCKS), None) is not None and not _is_links(box))
