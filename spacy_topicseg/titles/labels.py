"""Giving each topic and subtopic a title that no other has."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

from ..core.characters import HAN
from ..core.document import Document, Range
from .batches import Suggestions, suggest
from .headings import Headings
from .ranking import Ranker, bundled_ranker
from .titler import Titler, ask_titler

# A stem is a Chinese character, or the first six letters of a word.
_STEM = re.compile(rf"[{HAN}]|(?!and |und )\b[^\W{HAN}]{{1,6}}")


class Label(NamedTuple):
    """The title and keywords of a topic or subtopic."""

    title: str
    keywords: list[str]
    first_choice: str  # the title that it would have if titles did not have to differ


def label_topics(
    document: Document,
    topics: Sequence[Range],
    given: Sequence[str] = (),
    titler: Titler | None = None,
    ranker: Ranker | None = None,
) -> list[Label]:
    """Label the topics, which are ranges of characters.

    A title is the first of these that is not empty: the given one, the topic's heading, the titler's, the ranker's.
    """
    headings = Headings(document)
    titles = [title or headings.outermost(span) for span, title in zip(topics, chain(given, repeat("")), strict=False)]
    return _label(document, topics, ask_titler(titler, document, topics, titles), [""] * len(topics), ranker)


def label_subtopics(
    document: Document,
    topics: Sequence[Range],
    outer: list[Label],
    spans: Sequence[Range],
    titler: Titler | None = None,
) -> list[Label]:
    """Label the subtopics `spans`, which tile the `topics`, whose labels are `outer`.

    A topic's only subtopic shares its keywords, and also its title unless it has a heading.
    """
    headings, starts = Headings(document), [start for start, _ in topics]
    parents = [max(bisect_right(starts, start) - 1, 0) for start, _ in spans]
    sole = [outer[parent] if span == topics[parent] else None for span, parent in zip(spans, parents, strict=True)]
    titles = [
        headings.innermost(span) or (label.title if label else "") for span, label in zip(spans, sole, strict=True)
    ]
    titles = ask_titler(titler, document, spans, titles)
    inner = outer if all(sole) else _label(document, spans, titles, [outer[at].title for at in parents], None)
    return [
        (label or own)._replace(title=title or own.title)
        for title, own, label in zip(titles, inner, sole, strict=False)
    ]


def _label(
    document: Document, spans: Sequence[Range], given: list[str], parents: list[str], ranker: Ranker | None
) -> list[Label]:
    """Find keywords for the spans, and titles for those whose `given` title is empty.

    A new title differs from all others, and is unlike those of its neighbours and its entry in `parents`.
    """
    suggestions = suggest(document, spans, [not title for title in given], ranker or bundled_ranker())
    titles, used = list(given), set(map(_stems, given))
    untitled = [at for at, title in enumerate(given) if not title]
    for at in sorted(untitled, key=lambda at: -suggestions[at].best.score):  # the best score chooses first
        around = [title for title in (*titles[max(at - 1, 0) : at + 2], parents[at]) if title]
        titles[at] = _capitalized(_first_distinct(suggestions[at], around, used), document.lang)
        used.add(_stems(titles[at]))
    _number_repeats(titles, given, parents)
    return [
        Label(title, each.keywords, own or _capitalized(each.best.text, document.lang))
        for title, own, each in zip(titles, given, suggestions, strict=True)
    ]


def _first_distinct(offered: Suggestions, around: list[str], used: set[frozenset[str]]) -> str:
    """Return the first choice whose stems are not `used` and are unlike the titles `around`.

    Failing that, return the first that is not used, or else the best.
    """
    taken, unused = list(map(_stems, around)), []
    for text, _ in chain([offered.best], offered.others):
        if (stems := _stems(text)) not in used:
            if not any(_alike(stems, each) for each in taken):
                return text
            unused += [text] * (stems not in taken)
    return unused[0] if unused else offered.best.text


@lru_cache(maxsize=256)
def _stems(title: str) -> frozenset[str]:
    return frozenset(stem.removesuffix("s") for stem in _STEM.findall(title.lower()))


def _alike(one: frozenset[str], other: frozenset[str]) -> bool:
    """Tell whether two titles share at least half of all their stems."""
    return 2 * len(one & other) >= len(one | other)


def _capitalized(title: str, lang: str) -> str:
    """Capitalize the first word, if it is an ordinary word in lower case."""
    first_word = title.split(" ", 1)[0]
    is_plain = first_word.islower() and re.sub("[-'’]", "", first_word).isalpha()  # not iPhone, or setup.py
    capital = "İ" if lang == "tr" and title[0] == "i" else title[0].upper()
    return capital + title[1:] if is_plain and lang not in ("zh", "ja", "ko") else title


def _number_repeats(titles: list[str], given: list[str], parents: list[str]) -> None:
    """Add a number, as in "Title (2)", to each new title that repeats another. Repetitive text needs this."""
    taken, numbers = {title.casefold() for title in given}, Counter[str]()
    for at, title in enumerate(titles):
        if not given[at]:
            while titles[at].casefold() in taken or titles[at].casefold() == parents[at].casefold():
                numbers[title.casefold()] += 1
                titles[at] = f"{title} ({numbers[title.casefold()] + 1})"
            taken.add(titles[at].casefold())
