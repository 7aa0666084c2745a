"""Scoring the phrases of a range as titles for it."""

import math
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..characters import is_chinese
from ..document import Document, Range
from ..features.table import bundled_table
from ..languages import is_mostly_han
from . import chinese, english
from .prose import find_prose
from .words import Run, find_runs, noun_scores

_LONGEST_PHRASE = 4
_SHORTLIST = 30
_SAMPLE = 20_000
_RARE = 1e-5  # words rarer than this count as equally rare


class _Evidence(NamedTuple):
    """A phrase's score is the sum of these, each times its weight."""

    repeats: float  # of the phrase in the range
    word_repeats: float  # the mean over its words
    main_word: float  # the repeats of its most repeated word
    exclusive: float  # how much of the document's use of its words is in the range
    rare: float  # in the language at large
    late: float  # how far into the range it first appears
    noun: float  # its last word
    verb_inside: float  # the least noun-like of its other words
    cut_left: float  # the share of its uses that are part of a longer run
    cut_right: float
    introduced: float  # the share of its uses that follow an article or a preposition
    single_word: float
    vague: float  # how common it is, if it is a single word
    long: float
    chance_pair: float  # several words that met only once


# Fitted to the headings of training documents, then moved towards phrases that are whole and end in a noun.
_WEIGHTS = _Evidence(
    repeats=0.8,
    word_repeats=0.7,
    main_word=1.0,
    exclusive=0.6,
    rare=0.2,
    late=-1.0,
    noun=1.3,
    verb_inside=0.8,
    cut_left=-0.5,
    cut_right=-0.8,
    introduced=0.2,
    single_word=-1.3,
    vague=-0.7,
    long=-0.4,
    chance_pair=-1.0,
)


class Phrase(NamedTuple):
    text: str
    stems: tuple[str, ...]


@dataclass(slots=True)
class _Uses:
    position: int  # of the first, in words
    spans: list[Range] = field(default_factory=list)
    cut_left: int = 0
    cut_right: int = 0
    introduced: int = 0


class PhraseRanker:
    def __init__(self, document: Document) -> None:
        self._prose, speakers = find_prose(document)
        self._runs = find_runs(self._prose, speakers)
        self._starts = [run.words[0].start for run in self._runs]
        self._counts = Counter(word.stem for run in self._runs for word in run.words)
        self._best: dict[Range, list[Phrase]] = {}
        self._noun = noun_scores(self._runs)
        self._rarity = _rarities(list(self._counts))
        capitals, small = (sum(map(test, self._prose[:_SAMPLE])) for test in (str.isupper, str.islower))
        self._shouts = capitals > 5 * small and not is_mostly_han(document.text)  # as broadcast captions do

    def best(self, span: Range) -> list[Phrase]:
        """The range's best phrases, best first."""
        if span not in self._best:
            uses, evidence = self.candidates(span)
            phrases = list(uses)
            order = np.argsort(-(evidence * _WEIGHTS).sum(axis=1), kind="stable")[:_SHORTLIST]
            self._best[span] = [Phrase(self._spelling(uses[phrases[at]]), phrases[at]) for at in order]
        return self._best[span]

    def candidates(self, span: Range) -> tuple[dict[tuple[str, ...], _Uses], np.ndarray]:
        """The range's phrases by their stems, and a row of evidence for each."""
        runs = self._runs[bisect_left(self._starts, span[0]) : bisect_left(self._starts, span[1])]
        uses = _find_phrases(runs, span[1])
        counts = Counter(word.stem for run in runs for word in run.words)
        repeats = {stem: math.log(number) for stem, number in counts.items()}
        exclusive = {stem: math.log(number / (self._counts[stem] + 1)) for stem, number in counts.items()}
        rows = []
        for stems, use in uses.items():
            length, number = len(stems), len(use.spans)
            rows.append(
                _Evidence(
                    repeats=math.log(number),
                    word_repeats=sum(map(repeats.__getitem__, stems)) / length,
                    main_word=max(map(repeats.__getitem__, stems)),
                    exclusive=sum(map(exclusive.__getitem__, stems)) / length,
                    rare=sum(map(self._rarity.__getitem__, stems)) / length,
                    late=math.log(use.position + 2),
                    noun=self._noun[stems[-1]],
                    verb_inside=min([0.0, *map(self._noun.__getitem__, stems[:-1])]),
                    cut_left=use.cut_left / number,
                    cut_right=use.cut_right / number,
                    introduced=use.introduced / number,
                    single_word=length == 1,
                    vague=(length == 1) * (-math.log(_RARE) - self._rarity[stems[0]]),
                    long=max(length - 2, 0),
                    chance_pair=length > 1 and number == 1,
                )
            )
        return uses, np.array(rows, dtype=float).reshape(-1, len(_WEIGHTS))

    def _spelling(self, use: _Uses) -> str:
        """The commonest one, and of those the one with the fewest capitals."""
        spellings = Counter(" ".join(self._prose[start:end].split()) for start, end in use.spans)
        best = max(spellings, key=lambda spelling: (spellings[spelling], spelling))
        return best.lower() if self._shouts else best


def _find_phrases(runs: list[Run], limit: int) -> dict[tuple[str, ...], _Uses]:
    uses: dict[tuple[str, ...], _Uses] = {}
    position = 0
    for words, before, _ in runs:
        for first, word in enumerate(words):
            position += 1
            if len(word.stem) == 1:  # a Chinese suffix
                continue
            stems: tuple[str, ...] = ()
            for last, (_, end, stem) in enumerate(words[first : first + _LONGEST_PHRASE], first):
                if end > limit or stem in stems:  # a stutter
                    break
                stems += (stem,)
                use = uses.get(stems) or uses.setdefault(stems, _Uses(position))
                use.spans.append((word.start, end))
                use.cut_left += first > 0
                use.cut_right += last < len(words) - 1
                use.introduced += first == 0 and before in english.BEFORE_A_NOUN
    return uses


def _rarities(stems: list[str]) -> dict[str, float]:
    others = [stem for stem in stems if not is_chinese(stem)]
    shares = dict(zip(others, map(float, bundled_table().frequencies(others)), strict=True))
    return {stem: -math.log((shares[stem] if stem in shares else chinese.frequency(stem)) + _RARE) for stem in stems}
