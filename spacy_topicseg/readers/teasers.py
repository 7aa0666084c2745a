"""What is left of the advertisements for other articles at the end of one."""

import re

from lxml import etree
from lxml.html import HtmlElement

from spacy_topicseg.readers.html_tree import HEADINGS

_TEASER_HEADING = re.compile(
    r"related (?:articles|stories|posts)|you m\w+ also like|\w{2}推荐|推荐阅读|相关(?:新闻|阅读|文章)", re.I
)
_LONGEST_TEASERS = 600


def drop_last_teasers(article: HtmlElement) -> None:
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
