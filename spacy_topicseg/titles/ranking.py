"""Scoring the candidates for a title, by their expected overlap with the heading that an author would write.

There are five small networks, which `bundling/scripts/titles/ranker.py` trains:
- "words" gives the probability that a term is in a part's heading.
- "phrases" scores the shortlisted phrases, from those probabilities.
- "pairs" scores pairs of the best phrases.
- "openings" scores the question or the announcement that opens a part.
- "headings" scores common headings, such as "History", which the text need not contain.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..core.weights import Arrays, read_bundled, unpack
from ..inference.logits import sigmoid
from ..text.chinese import simplified
from .candidates import FEWEST_WORDS, SHORTLIST, Candidates, Expectation, openings, pairs, shortlist
from .features import part_features
from .grammar import grammar_of
from .layers import apply_layers
from .phrases import Phrases, Uses
from .prose import Prose
from .substance import Substance
from .terms import Indices, Terms

CONTEXT_ODDS = "cues"  # the stored name of the array that `Terms` takes
_KINDS = "phrases", "pairs", "openings", "headings"  # of candidate
# A wrong common heading misleads more than a wrong phrase from the text, and one word says little even if it is right.
_LEAST_HEADING_PROBABILITY, _LEAST_FOR_ONE_WORD = 0.35, 0.6
_SAME_WORD_PREFIX = 4  # characters; two phrases that share a beginning this long make no pair
_SCRIPT_SAMPLE, _CHARACTERS_A_TRADITIONAL = 200, 25  # text is traditional if over 1 in 25 of its first 200 are


class Ranker(NamedTuple):
    """The weights and settings of the five networks."""

    arrays: Arrays
    headings: list[str]  # the common headings of all languages
    languages: dict[str, list[int]]  # the start and stop of each language's headings in that list
    factors: dict[str, float]  # on the scores of "pairs", "openings" and "headings"

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays, settings = unpack(data)
        return cls({name: array.astype(np.float32) for name, array in arrays.items()}, **settings)


class Choice(NamedTuple):
    """A possible title, and its score, which is about the expected overlap with a heading."""

    text: str
    score: float


class _Offers(NamedTuple):
    """The scored candidates of one kind. Each array is (candidates,)."""

    parts: Indices
    indices: Indices
    scores: NDArray[Any]


@cache
def bundled_ranker() -> Ranker:
    """Load the bundled ranker, once."""
    return Ranker.from_bytes(read_bundled("title_ranker"))


def heading_language(lang: str, text: str) -> str:
    """Return the language whose common headings suit the text: `lang`, or "zh-Hant" for traditional Chinese."""
    sample = text[:_SCRIPT_SAMPLE]
    traditional = sum(map(str.__ne__, sample, simplified(sample))) if lang == "zh" else 0
    return "zh-Hant" if traditional > len(sample) / _CHARACTERS_A_TRADITIONAL else lang


class AnalyzedProse:
    """The terms and phrases of some prose, which must have a content word. They serve any division into parts."""

    def __init__(self, prose: Prose, ranker: Ranker, heading_lang: str) -> None:
        self.ranker, self.terms = ranker, Terms(prose, ranker.arrays[CONTEXT_ODDS])
        self.uses = Uses(self.terms)
        self.headings = range(*ranker.languages.get(heading_lang, (0, 0)))
        self.substance = Substance(self.terms)


class Ranking:
    """The ranked titles and keywords of the parts between `edges`, (parts + 1,), which are character offsets.

    Each step is computed on first use, so that training can get a network's inputs before that network exists.
    """

    def __init__(self, analyzed: AnalyzedProse, edges: NDArray[Any]) -> None:
        self.analyzed, self._count = analyzed, len(edges) - 1
        self._terms, self._arrays = analyzed.terms, analyzed.ranker.arrays
        self.features = part_features(self._terms, edges)

    def titles(self, part: int) -> Iterator[Choice]:
        """Yield the possible titles of a part, best first."""
        bounds, scores, kinds, indices = self._choices
        for at in range(bounds[part], bounds[part + 1]):
            if text := self.spell(_KINDS[kinds[at]], indices[at]):
                yield Choice(text, float(scores[at]))

    def spell(self, kind: str, index: int) -> str:
        """Return the text of a candidate, or "" for a pair that repeats a word. `kind` is the name of its network."""
        phrases = self.shortlist[0]
        if kind == "phrases":
            return phrases.spell(index)
        if kind == "headings":
            return self.analyzed.ranker.headings[index]
        if kind == "openings":
            return self._terms.prose.spell(*self.openings.members[:, index])
        both = self.pairs.members[:, index].tolist()
        # A link could seem to take in both phrases, unless the phrase that has it comes last.
        one, other = map(phrases.spell, both[::-1] if phrases.links[:, both[0]].any() else both)
        if _repeat_a_word(one.lower(), other.lower()):
            return ""
        return grammar_of(self._terms.prose.lang).pair.format(one, other)

    def keywords(self, most: int) -> list[list[str]]:
        """Return up to `most` keywords for each part: its best phrases that share no term and have no "and"."""
        (scores, best), phrases, parts = self._best, self.shortlist[0], np.arange(self._count)
        own = self.features.cells.take(phrases.words).take(best, axis=1)
        _, has_and, _ = phrases.links
        free = (scores > 0) & ~has_and.take(best)
        taken, found = np.zeros(len(self.features.cell_firsts), bool), []
        for _ in range(most):
            places = free.argmax(axis=1)
            is_found = free[parts, places]
            found.append(np.where(is_found, best[parts, places], -1))
            taken[own[:, parts, places][:, is_found]] = True
            free &= ~taken.take(own).any(axis=0)
        return [[phrases.spell(each) for each in row if each >= 0] for row in np.array(found).T.tolist()]

    @cached_property
    def shortlist(self) -> tuple[Phrases, Candidates]:
        """Choose the phrases that the network "phrases" scores."""
        return shortlist(self._terms, self.analyzed.uses, self.features, self._expectation, self._arrays["endings"])

    @cached_property
    def pairs(self) -> Candidates:
        """Choose the pairs that the network "pairs" scores."""
        return pairs(self._terms, self.shortlist[0], self.features, self._expectation, *self._best)

    @cached_property
    def openings(self) -> Candidates:
        """Find the questions and announcements that the network "openings" scores."""
        return openings(self._terms, self.features, self._expectation)

    @cached_property
    def _expectation(self) -> Expectation:
        return Expectation(self._terms, self.features, self._predict("words", self.features.cell_rows))

    @cached_property
    def _best(self) -> tuple[NDArray[Any], Indices]:
        """Return the scores and the phrases, both (parts, SHORTLIST), best first. Padding has a score of 0."""
        phrases, (parts, _, rows) = self.shortlist
        firsts = parts.searchsorted(np.arange(self._count))
        scores = np.zeros((self._count, SHORTLIST))
        ranks = np.arange(len(parts)) - firsts.take(parts)
        scores[parts, ranks] = self._predict("phrases", rows) * (1 - phrases.penalties)
        order = (-scores).argsort(axis=1, kind="stable")
        scores = scores[np.arange(self._count)[:, None], order]
        return scores, (firsts[:, None] + order) * (scores > 0)

    @cached_property
    def _choices(self) -> tuple[list[int], NDArray[Any], Indices, Indices]:
        """Sort the candidates of all kinds by part, and then by falling score.

        Returns:
            Where each part's candidates start, (parts + 1,); and each candidate's score, its kind as an index of
            `_KINDS`, and its index among those of its kind.
        """
        offers = [self._phrase_offers(), self._pair_offers(), self._opening_offers(), self._heading_offers()]
        parts, indices, scores = map(np.concatenate, zip(*offers, strict=True))
        kinds = np.arange(len(offers)).repeat([len(each.parts) for each in offers])
        order = (parts - scores / (scores.max(initial=0) + 1)).argsort(kind="stable")
        bounds = parts.take(order).searchsorted(np.arange(self._count + 1)).tolist()
        return bounds, scores.take(order), kinds.take(order), indices.take(order)

    def _phrase_offers(self) -> _Offers:
        scores, best = self._best
        indices = best[scores > 0]
        kept = self.analyzed.substance.shares(*self.shortlist[1].members[:, None, indices])
        return _Offers((scores > 0).nonzero()[0], indices, scores[scores > 0] * kept)

    def _pair_offers(self) -> _Offers:
        parts, both, rows = self.pairs
        scores = self._predict("pairs", rows) * (1 - self.shortlist[0].penalties.take(both).max(axis=0))
        scores *= self.analyzed.substance.shares(*self.shortlist[1].members.take(both, axis=1))
        return _Offers(parts, np.arange(len(parts)), scores * self.analyzed.ranker.factors["pairs"])

    def _opening_offers(self) -> _Offers:
        parts, spans, rows = self.openings
        if not len(parts):  # as in most writing
            return _Offers(parts, parts, np.zeros(0))
        firsts, stops = self._terms.starts.searchsorted(spans[:, None])
        scores = self._predict("openings", rows) * self.analyzed.substance.opening_shares(firsts, stops - 1)
        return _Offers(parts, np.arange(len(parts)), scores * self.analyzed.ranker.factors["openings"])

    def _heading_offers(self) -> _Offers:
        own, is_section = self.analyzed.headings, (np.diff(self.features.starts) >= FEWEST_WORDS) & (self._count > 1)
        scores = sigmoid(apply_layers(self._arrays, "headings", self.features.part_rows)[:, own.start : own.stop])
        parts, columns = ((scores >= _LEAST_HEADING_PROBABILITY) & is_section[:, None]).nonzero()
        ranker, indices, scores = self.analyzed.ranker, columns + own.start, scores[parts, columns]
        kept = (scores >= _LEAST_FOR_ONE_WORD) | np.array([" " in ranker.headings[at] for at in indices], bool)
        return _Offers(parts[kept], indices[kept], scores[kept] * ranker.factors["headings"])

    def _predict(self, name: str, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        """Run the named network on (n, features), and return its probabilities, (n,)."""
        return sigmoid(apply_layers(self._arrays, name, rows))[:, 0]


def _repeat_a_word(one: str, other: str) -> bool:
    """Tell whether either phrase contains the beginning of the other, as "tax" and "taxation" do."""
    return one[:_SAME_WORD_PREFIX] in other or other[:_SAME_WORD_PREFIX] in one
