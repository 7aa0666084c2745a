"""The title of a page's article, without the name of the site."""

import re

from lxml.html import HtmlElement

_SEPARATOR = re.compile(r" [-–—|·•»:/@]{1,2} |[|_｜]|(?<=[\u3400-\u9fff？！”》])[-–—]")
_LONGEST_TITLE = 300


def find_title(root: HtmlElement) -> str:
    """The longest heading that the page's own title repeats, or else the longest part of that title."""
    stated = [*root.xpath("//meta[@property='og:title']/@content")[:1], root.findtext(".//title") or ""]
    titles = [" ".join(title.split())[:_LONGEST_TITLE] for title in stated if title.strip()]
    if not titles:
        return ""
    longest_part = max(_SEPARATOR.split(titles[0]), key=len).strip()
    for tag in ("h1", "h2"):
        headings = [" ".join(e.text_content().split()).rstrip("¶# ") for e in root.xpath(f"(//{tag})[position() < 30]")]
        repeated = [
            text for text in headings if text and any(same_words(text) in same_words(title) for title in titles)
        ]
        # A short heading may be the site's name, unless the title begins with it.
        repeated = [text for text in repeated if titles[0].startswith(text) or len(text) >= 0.8 * len(longest_part)]
        if repeated:
            return max(repeated, key=len)
    return longest_part


def same_words(text: str) -> str:
    """A form in which two spellings of a title are equal."""
    return "".join(filter(str.isalnum, text)).casefold() or text
