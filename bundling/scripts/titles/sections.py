"""Sections with their authors' headings, and how near a title comes to a heading."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cache, lru_cache
from itertools import islice, pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from spacy_topicseg.core.document import Document, Range
from spacy_topicseg.text.alphabet import fold
from spacy_topicseg.titles.ranking import heading_language
from spacy_topicseg.training.corpora.record import NESTED, corpus_files, read_records

from .. import dev_sets, left_out
from .stop_words import spacy_stop_words

# Sources whose headings follow a template, and Thai, which is not supported.
_UNSUITED = ("en_health", "en_rfcs", "*_newsletter", "howtocook", "chats", "en_minutes", "en_fsm_reviews", "th_*")
_NUMBERING = re.compile(
    r"^(?:(?:chapter|section|part|article|step|lesson|item|art\w*|cap[íi]t\w+|chapitre|t[íi]t\w+|secci?[óo]n|abschnitt|teil|§)"
    r"\W+(?:[\dIVX]+\w?\b|\w+[.:])|第.{1,4}[章节節条部步]分?|[一二三四五六七八九十]+、|[\W\d]+)+",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\u3040-\u9fff]|[\u0900-\u0963\u0980-\u09e3]{2,}|[^\W\d\u3040-\u9fff]{2,}")
_LONGEST_TEXT = 100_000  # characters
_RECORDS_READ, _LANGUAGE_SAMPLE = 2000, 20  # records of a source
_NESTED_SHARE = 0.5  # of the documents are divided at their subheadings too
_SECTION_SAMPLE = 3000  # characters of a section that are searched for its heading
_MOSTLY_NAMED = 0.7  # the share of its sections that contain a heading, from which it is left to the phrases
_STEM = 6  # characters
_STEM_REWARD, _FORM_REWARD = 0.7, 0.3
_SHORT = re.compile(r"[^\W\d]+(?:[ '’][^\W\d]+){0,2}")
# Headings over lists of links or references, which do not suit a topic of prose.
_BACK_MATTER = re.compile(
    r"r[eé]f[eé]r[eê]n\w+|see also|external links|notes|further reading|bibliogra\w+|sources|footnotes|siehe auch"
    r"|(?:consulte|ver|veja) tamb\w+|vedi anche|vedere anche|см\. также"
    r"|参[考见見照]\w*|関連項目|脚注|참[고조].*|같이 보기|외부 링크",
    re.IGNORECASE,
)
# Headings that are common in some source, but would be wrong for any text that does not mention them.
_PARTICULAR = re.compile(
    r"china|cuba|ira[nq]|lebanon|north korea|russia|united \w+|vietnam|world war.*|presidential.*|miniscript"
    r"|jahrhundert|deutschland|österreich|中[国國]|대한민국|国宝|在位中の元号|重要文化財",
    re.IGNORECASE,
)


class _Use(NamedTuple):
    spelling: str
    source: str
    is_named: bool  # whether its section's text contains it


class Sections(NamedTuple):
    """One document's sections at one depth, as ranges of characters, with their headings."""

    source: str
    lang: str
    document: Document
    spans: list[Range]
    headings: list[str]  # "" where it is not known
    spoken: bool


def is_left_out(source: str) -> bool:
    """Tell whether settings are chosen on a source: it is left out for the segmenter or for the coherence network."""
    return source in dev_sets.LEFT_OUT or left_out.is_left_out(source)


def read_sections(corpora: list[Path], most: int) -> Iterator[Sections]:
    """Yield documents until about `most` headings of each source are read, or twice as many of a spoken source."""
    for file in sorted((file for corpus in corpora for file in corpus_files(corpus)), key=lambda file: file.name):
        if any(fnmatch(file.stem, pattern) for pattern in _UNSUITED):
            continue
        rng, records, taken = Random(file.stem), list(islice(read_records(file), _RECORDS_READ)), 0
        lang = Counter(record.document.lang for record in records[:_LANGUAGE_SAMPLE]).most_common(1)[0][0]
        for record in rng.sample(records, len(records)):
            nested = rng.random() < _NESTED_SHARE
            marks = [
                each for each in record.boundaries if each.start < _LONGEST_TEXT and (nested or each.depth < NESTED)
            ]
            headings = ["", *(" ".join(_NUMBERING.sub("", each.heading).rstrip(" .:：").split()) for each in marks)]
            headings = [each if words_of(each, lang) else "" for each in headings]
            if any(headings) and taken < most * (1 + record.spoken):
                spans = list(
                    pairwise([0, *(each.start for each in marks), min(len(record.document.text), _LONGEST_TEXT)])
                )
                taken += sum(map(bool, headings))
                yield Sections(file.stem, lang, record.document, spans, headings, record.spoken)


def common_headings(found: list[Sections]) -> dict[str, list[str]]:
    """Find each language's short headings that many documents have, in several sources or in Wikipedia.

    A heading that most of its sections contain is left out: it is usually a name, and can be found as a phrase.
    """
    uses: dict[tuple[str, str], list[_Use]] = defaultdict(list)
    for each in found:
        lang = heading_language(each.lang, each.document.text)
        for heading, (start, end) in dict(zip(each.headings, each.spans, strict=True)).items():
            if _SHORT.fullmatch(heading) and not (_BACK_MATTER.fullmatch(heading) or _PARTICULAR.fullmatch(heading)):
                is_named = stems_of(heading, each.lang) <= stems_of(
                    each.document.text[start:end][:_SECTION_SAMPLE], each.lang
                )
                uses[lang, heading.lower()].append(_Use(heading, each.source, is_named))
    common = defaultdict(list)
    for (lang, _), own in sorted(uses.items()):
        spellings, sources, named = zip(*own, strict=True)
        fewest_sources, fewest_uses = (3, 10) if lang == "en" else (2, 5)
        is_general = len(set(sources)) >= fewest_sources or any(
            "wiki" in name.removeprefix("oiwiki") for name in sources
        )
        if is_general and len(own) >= fewest_uses and sum(named) < _MOSTLY_NAMED * len(own):
            common[lang].append(max(spellings, key=lambda each: (each == each.capitalize(), spellings.count(each))))
    return dict(common)


@lru_cache(maxsize=1 << 19)
def words_of(title: str, lang: str) -> tuple[str, ...]:
    """Return the folded words, without stop words. A Chinese or Japanese character counts as a word."""
    return tuple(word for word in _WORD.findall(fold(title)) if word not in _stop_words(lang))


@lru_cache(maxsize=1 << 19)
def stems_of(title: str, lang: str) -> set[str]:
    return {word[:_STEM].removesuffix("s") for word in words_of(title, lang)}


def overlap(title: str, heading: str, lang: str) -> float:
    """Return the F1 of the stems of a title and a heading."""
    return _f1(stems_of(title, lang), stems_of(heading, lang))


def reward(title: str, heading: str, lang: str) -> float:
    """Score a title from 0 to 1. Exact words and bigrams count besides stems, so a full phrase beats a fragment."""
    if not (shared := overlap(title, heading, lang)):
        return 0.0
    exact = ({*words, *pairwise(words)} for words in (words_of(title, lang), words_of(heading, lang)))
    return _STEM_REWARD * shared + _FORM_REWARD * _f1(*exact)


def _f1(one: set[Any], other: set[Any]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


@cache
def _stop_words(lang: str) -> set[str]:
    return set(spacy_stop_words(lang))
