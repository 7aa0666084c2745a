"""Give an EPUB the headings that its table of contents names, whatever its pages use for them."""

import re
from collections import defaultdict
from html import unescape
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urljoin

from lxml import etree

from .archives import roots_named
from .elements import attribute, name_of

_HEADINGS = [f"h{level}" for level in range(1, 7)]
_TOP_LEVEL = 2  # the book's title has level 1
_LONGEST_LABEL = 500  # characters


class Entry(NamedTuple):
    """A line of the table of contents. `anchor` is the id that it points to, or "" for the top of a file."""

    anchor: str
    label: str
    level: int


def table_of_contents(data: bytes) -> dict[str, list[Entry]]:
    """Map each file's name to its entries in the contents of EPUB 3, or else of EPUB 2. One entry alone is ignored."""
    links = [
        (name, link.get("href", ""), _text(link), len(list(link.iterancestors("{*}li"))))
        for name, page in roots_named(data, "*htm*").items()
        for nav in [nav for nav in page.iter("{*}nav") if "toc" in attribute(nav, "type").split()][:1]
        for link in nav.iter("{*}a")
    ] or [
        (name, attribute(point.find("{*}content"), "src"), _text(label), len(list(label.iterancestors(point.tag))))
        for name, root in roots_named(data, "*.ncx").items()
        for point in root.iter("{*}navPoint")
        for label in point.findall("{*}navLabel")[:1]
    ]
    depths, contents = sorted(depth for *_, depth in links), defaultdict(list)
    for name, link, label, depth in links if len(links) > 1 else ():
        if label and depth >= depths[1]:  # an entry that holds all the others only names the book
            file, _, anchor = unquote(urljoin("/" + quote(name), link)).partition("#")
            level = min(_TOP_LEVEL + depth - depths[1], 6)
            contents[file.lstrip("/")].append(Entry(anchor, label[:_LONGEST_LABEL], level))
    return contents


def follow_contents(body: Any, entries: list[Entry]) -> None:
    """Put each entry into a file's body as a heading, in place of the lines that repeat it. Other headings go below."""
    own_levels, space = sorted({name_of(each) for each in body.iter()} & set(_HEADINGS)), body.tag.removesuffix("body")
    body.insert(0, top := body.makeelement(f"{space}span"))
    top.tail, body.text = body.text, None
    targets = {each.get("id") or each.get("name"): each for each in body.iterdescendants("{*}*")}
    added = {}
    for entry in entries:
        if (target := top if entry.anchor in ("", body.get("id")) else targets.get(entry.anchor)) is not None:
            heading = body.makeelement(f"{space}h{entry.level}")
            heading.text, added[heading] = entry.label, entry
            next(target.iterancestors(*(space + tag for tag in ("p", *_HEADINGS))), target).addprevious(heading)
    level, label = _TOP_LEVEL, ""
    for block in list(body.iter(*(space + tag for tag in ("p", "div", *_HEADINGS)))):
        is_heading = name_of(block) in _HEADINGS
        if block in added:
            level, label = added[block].level, _words(added[block].label)
        elif label and block.find(".//{*}p") is None and (words := _words(text := _text(block))).strip():
            if words == label or (words in label and (is_heading or text[-1].isalnum())):
                label = label.replace(words, " ", 1)
                block.clear(keep_tail=True)
                continue
            label = "" if name_of(block) == "p" else label
        if is_heading and block not in added:
            block.tag = f"{space}h{min(level + 1 + own_levels.index(name_of(block)), 6)}"


def _text(element: Any) -> str:
    etree.strip_elements(element, "{*}rt", "{*}rp", with_tail=False)
    return " ".join(unescape("".join(element.itertext())).split())


def _words(text: str) -> str:
    """Return a text's words in lower case, with a space on each side of each."""
    return " ".join(["", *re.findall(r"\w+", text.casefold()), ""])
