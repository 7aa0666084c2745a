"""Giving each topic and subtopic a title that its neighbours do not have."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from ..document import Document, Range
from .headings import Headings
from .prose import opening_words
from .ranking import Phrase, PhraseRanker
from .words import stems

_KEYWORDS = 5


class Label(NamedTuple):
    title: str
    keywords: list[str]


def describe(
    document: Document, topics: Sequence[Range], subtopics: Sequence[Range], ranker: PhraseRanker | None = None
) -> tuple[list[Label], list[Label]]:
    """A label for each topic and each subtopic. The subtopics tile the topics."""
    if not topics:
        return [], []
    ranker, headings = ranker or PhraseRanker(document), Headings(document)
    phrases = {span: ranker.best(span) for span in {*topics, *subtopics}}

    topic_titles = [headings.outermost(span) for span in topics]
    _fill(topic_titles, topics, [""] * len(topics), phrases, document)

    starts = [start for start, _ in topics]
    parents = [max(bisect_right(starts, start) - 1, 0) for start, _ in subtopics]
    subtopic_titles = [
        headings.innermost(span) or (topic_titles[parent] if span == topics[parent] else "")
        for span, parent in zip(subtopics, parents, strict=True)
    ]
    _fill(subtopic_titles, subtopics, [topic_titles[parent] for parent in parents], phrases, document)

    def labels(titles: list[str], spans: Sequence[Range]) -> list[Label]:
        return [Label(title, _keywords(phrases[span])) for title, span in zip(titles, spans, strict=True)]

    return labels(topic_titles, topics), labels(subtopic_titles, subtopics)


def _fill(
    titles: list[str],
    spans: Sequence[Range],
    parents: list[str],
    phrases: dict[Range, list[Phrase]],
    document: Document,
) -> None:
    """Replace each empty title by the best phrase that is unlike those around it."""
    used = {stems(title) for title in titles}
    for at, span in enumerate(spans):
        if titles[at]:
            continue
        around = [title for title in (*titles[max(at - 1, 0) : at + 2], parents[at]) if title]
        taken = [stems(title) for title in around]
        choices = ((phrase.text, stems(phrase.text)) for phrase in phrases[span])
        fresh = (text for text, key in choices if key not in used and not any(_alike(key, each) for each in taken))
        if not (title := next(fresh, "")):
            title = phrases[span][0].text if phrases[span] else opening_words(document, span)
        titles[at] = _numbered(_capitalized(title), around)
        used.add(stems(title))


def _alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return 2 * len(one & other) >= len(one | other)


def _capitalized(title: str) -> str:
    first_word = title.split(" ", 1)[0]
    is_plain = first_word.islower() and first_word.replace("-", "").isalpha()  # not iPhone, or setup.py
    return title[0].upper() + title[1:] if is_plain else title


def _numbered(title: str, around: list[str]) -> str:
    """Text that only repeats itself has no other way to tell neighbours apart."""
    taken = {each.casefold() for each in around}
    choices = (title if number == 1 else f"{title} ({number})" for number in count(1))
    return next(choice for choice in choices if choice.casefold() not in taken)


def _keywords(phrases: list[Phrase]) -> list[str]:
    """The best phrases that share no word."""
    keywords: list[str] = []
    seen: set[str] = set()
    for phrase in phrases:
        if seen.isdisjoint(phrase.stems):
            keywords.append(phrase.text)
            seen.update(phrase.stems)
    return keywords[:_KEYWORDS]
