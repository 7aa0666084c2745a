"""The title of a page's article, without the name of the site."""

import re

from lxml.html import HtmlElement

_SEPARATOR = re.compile(r" [-–—|·•»:/@]{1,2} |[|_｜]|(?<=[\u3400-\u9fff？！”》])[-–—]")
_LONGEST_TITLE = 300


def find_title(root: HtmlElement) -> str:
    """The longest heading that the page's own title repeats, or else the main part of that title."""
    stated = [*root.xpath("//meta[@property='og:title']/@content")[:1], root.findtext(".//title") or ""]
    titles = [" ".join(title.split())[:_LONGEST_TITLE] for title in stated if title.strip()]
    if not titles:
        return ""
    parts = [part.strip() for part in _SEPARATOR.split(titles[0])]
    # The site's name mostly comes last. A first part that is much shorter than another is a site or a column.
    main = next(part for part in parts if 2 * len(part) >= max(map(len, parts)))

    def is_title(heading: str) -> bool:
        words = same_words(heading)
        is_repeated = any(words in same_words(title) for title in titles)
        return bool(heading) and is_repeated and (titles[0].startswith(heading) or same_words(main) in words)

    for tag in ("h1", "h2"):
        headings = (element.text_content() for element in root.xpath(f"(//{tag})[position() < 30]"))
        if repeated := [text for heading in headings if is_title(text := " ".join(heading.split()).rstrip("¶# "))]:
            return max(repeated, key=len)
    return main


def same_words(text: str) -> str:
    """A form in which two spellings of a title are equal."""
    return "".join(filter(str.isalnum, text)).casefold() or text
