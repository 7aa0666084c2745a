"""HTML as a tree, without what a browser would not show."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from ..errors import TopicsegError
from .limits import MAX_HTML_DEPTH, MAX_TREE_BYTES, check_size

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = (
    *("script", "style", "template", "noscript", "iframe", "svg", "canvas", "audio", "video", "noframes"),
    *("select", "datalist", "textarea", "rt", "rp", "annotation", "annotation-xml"),
)
_HIDDEN_STYLE = re.compile(r"display\s*+:\s*+none|visibility\s*+:\s*+hidden", re.IGNORECASE)
# libxml2 drops what follows these tags, and browsers show it.
_EARLY_END = re.compile(r"</(?:body|html)\s*+>", re.IGNORECASE)
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")


def parse_tree(html: str) -> HtmlElement:
    check_size(len(html), MAX_TREE_BYTES, "the HTML")
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    data = _NOT_XML.sub("", _EARLY_END.sub("", html)).replace("\f", " ").encode()
    root = etree.fromstring(data, parser) if data.strip() else None
    if any("depth" in entry.message.lower() for entry in parser.error_log.filter_from_fatals()):
        raise TopicsegError(f"HTML is nested more than {MAX_HTML_DEPTH} levels deep")
    if root is None:
        return parser.makeelement("html")
    for element in root.iterfind("body//*"):
        if element.get("hidden") not in (None, "until-found") or _HIDDEN_STYLE.search(element.get("style", "")):
            element.tag = "template"
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    return root
