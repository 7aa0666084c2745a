"""The documents of the replication, and their splits."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS as ENGLISH_STOP_WORDS
from spacy.lang.zh.stop_words import STOP_WORDS as CHINESE_STOP_WORDS

from spacy_topicseg.papers.blstm.inputs import Paragraphs
from spacy_topicseg.papers.cues.file import Cue
from spacy_topicseg.papers.cues.mining import mine
from spacy_topicseg.text.units import split_units
from spacy_topicseg.training.corpora.labelling import Passage, record_from_passages, split_passages
from spacy_topicseg.training.corpora.record import TOP_LEVEL, UNKNOWN_DEPTH, Record, read_records

CHINESE = ("lctt", "mdn_zh", "taiwan_md", "oiwiki", "howtocook")
WIKIPEDIA = ("enwiki2015",)
OTHER_ENGLISH = ("openstax", "blog_18f", "kubernetes")
_PARAGRAPHS = range(8, 41)
_STOP_WORDS = ENGLISH_STOP_WORDS | CHINESE_STOP_WORDS


class Page:
    """A document with its top-level boundaries, as the numbers of the paragraphs that follow them."""

    def __init__(self, record: Record) -> None:
        self.record = replace(record, boundaries=tuple(b for b in record.boundaries if b.depth == TOP_LEVEL))
        self._starts = [block.start for block in record.document.blocks]
        self.length = len(self._starts)
        self.gold = self.paragraphs_at([each.start for each in self.record.boundaries])

    def paragraphs_at(self, offsets: Sequence[int]) -> list[int]:
        return [bisect(self._starts, offset) - 1 for offset in offsets]

    @cached_property
    def paragraphs(self) -> Paragraphs:
        """As in the papers, a topic may start at any paragraph, even at one under a line that looks like a title."""
        return Paragraphs(split_units(self.record.document).as_read)

    @cached_property
    def content(self) -> list[list[str]]:
        """Each paragraph's words, without stop words, numbers and punctuation."""
        return [[word for word in each if word.isalpha() and word not in _STOP_WORDS] for each in self.paragraphs.words]


class Split(NamedTuple):
    train: list[Page]
    dev: list[Page]
    tests: dict[str, list[Page]]


def chinese_split(corpus: Path, size: int, headings: bool) -> Split:
    records = _sample(corpus, CHINESE, "zh", size, most_characters=3000)
    pages = [Page(with_headings(record) if headings else record) for record in records]
    dev, test = len(pages) * 7 // 10, len(pages) * 8 // 10
    return Split(_usable(pages[:dev]), _usable(pages[dev:test]), {"chinese": _usable(pages[test:])})


def english_split(corpus: Path, size: int) -> Split:
    """Wikipedia to learn from, and two test sets: more of it, and as many documents of other domains."""
    pages = list(map(Page, _sample(corpus, WIKIPEDIA, "en", size, most_characters=9000)))
    dev, test = len(pages) * 7 // 10, len(pages) * 8 // 10
    other = list(map(Page, _sample(corpus, OTHER_ENGLISH, "en", len(pages) - test, most_characters=9000)))
    tests = {"wikipedia": _usable(pages[test:]), "other": _usable(other)}
    return Split(_usable(pages[:dev]), _usable(pages[dev:test]), tests)


def _sample(corpus: Path, sources: Sequence[str], lang: str, size: int, most_characters: int) -> list[Record]:
    """Short documents, like the paper's."""
    records = [
        record
        for record in _read(corpus, sources)
        if len(record.document.text) <= most_characters
        and len(record.document.blocks) in _PARAGRAPHS
        and {each.depth for each in record.boundaries} & {TOP_LEVEL, UNKNOWN_DEPTH} == {TOP_LEVEL}
        and record.document.lang == lang
    ]
    Random(0).shuffle(records)
    return records[:size]


def _usable(pages: Iterable[Page]) -> list[Page]:
    """Drop the pages with a paragraph of invisible characters, which the networks do not count as one."""
    return [page for page in pages if len(page.paragraphs) == page.length]


def with_headings(record: Record) -> Record:
    """Each heading of any depth as a paragraph in bold, as on a page whose headings are not marked up."""
    boundaries = {each.start: each for each in record.boundaries}
    passages = []
    for block, passage in zip(record.document.blocks, split_passages(record.document), strict=True):
        if mark := boundaries.get(block.start):
            passages += Passage("", "heading", mark.depth), Passage(mark.heading, bold=((0, len(mark.heading)),))
        passages.append(passage)
    return record_from_passages(passages, record.document.id, record.source)


def _read(corpus: Path, sources: Sequence[str]) -> Iterator[Record]:
    for source in sources:
        for part in "train", "dev":
            yield from read_records(corpus / part / f"{source}.jsonl")


def mine_records(records: Iterable[Record]) -> list[Cue]:
    return mine((each.document, [mark.start for mark in each.boundaries]) for each in records)
