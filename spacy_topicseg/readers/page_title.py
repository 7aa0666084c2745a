"""The title of a page's article, without the name of the site."""

import re

from lxml.html import HtmlElement

_SEPARATOR = re.compile(r" [-–—|·•»:/]{1,2} |[|_｜]|(?<=[\u3400-\u9fff？！”》])[-–—]")
_LONGEST_TITLE = 300


def find_title(root: HtmlElement) -> str:
    """The heading that the page's own title repeats, or else the longest part of that title."""
    stated = [*root.xpath("//meta[@property='og:title']/@content")[:1], root.findtext(".//title") or ""]
    titles = [" ".join(title.split())[:_LONGEST_TITLE] for title in stated if title.strip()]
    parts = [max(_SEPARATOR.split(title), key=len).strip() for title in titles]
    for tag in ("h1", "h2"):
        for element in root.xpath(f"(//{tag})[position() < 30]"):
            heading = " ".join(element.text_content().split())
            pairs = zip(titles, parts, strict=True)
            if any(same_words(heading) in same_words(title) and 2 * len(heading) >= len(part) for title, part in pairs):
                return heading
    return parts[0] if parts else ""


def same_words(text: str) -> str:
    """A form in which two spellings of a title are equal."""
    return "".join(filter(str.isalnum, text)).casefold() or text
