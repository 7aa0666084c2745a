"""The candidates for each part's title, with their features: phrases, pairs of the best ones, and openings."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .announcements import ANNOUNCES, ASKS, find_opening
from .features import PartFeatures
from .layers import as_rows
from .phrases import Phrases, Uses
from .tagging import NAME, VERB
from .terms import Floats, Indices, Terms, number_keys

SHORTLIST = 24  # phrases for each part
_PAIRED = 8  # a pair is made from this many best phrases
_PAIRS = np.array(np.triu_indices(_PAIRED, 1))  # (2, pairs): the ranks of each pair's two phrases
_LONGEST_PAIR = 5  # words, of which a Chinese character is half
FEWEST_WORDS = 15  # in a part that gets a pair or a common heading
_FIRST_SENTENCES = 4  # of a part, in which its opening is sought
_USUAL_HEADING = 2.5  # words
_TINY = 1e-5  # keeps a logarithm finite
_INDEX_BITS, _OVERLAP_BITS = 24, 16  # in a sort key: for the number of a use, and for a rounded overlap
_OVERLAP_STEPS = (1 << _OVERLAP_BITS) - 1
_PART_FACTOR = np.uint64(0xD6E8FEB86659FD93)  # for hashing a phrase together with its part


class Candidates(NamedTuple):
    """The candidates of one kind, for all the parts together, sorted by part."""

    parts: Indices  # (candidates,)
    members: Indices  # (2, candidates): a phrase's first and last word, a pair's phrases, or an opening's offsets
    rows: Floats  # (candidates, features)


class Expectation:
    """How much of each part's heading a run of its words is expected to hit.

    hits = the sum over the words of probability * size, and overlap = hits / (their size + `_USUAL_HEADING`).

    Attributes:
        probabilities: (words,), that each word's term is in its part's heading.
        part_rows: (features, parts), the expected size of the heading, and the part's layout.
    """

    def __init__(self, terms: Terms, features: PartFeatures, cell_probabilities: NDArray[Any]) -> None:
        self.probabilities, firsts = cell_probabilities.take(features.cells), features.cell_firsts
        self._sums = np.zeros((2, len(terms.sizes) + 1))
        np.cumsum([self.probabilities * terms.sizes, terms.sizes], axis=1, out=self._sums[:, 1:])
        expected = cell_probabilities * terms.sizes.take(firsts)
        heading_sizes = np.bincount(features.parts.take(firsts), expected, len(features.layout))
        self.part_rows = as_rows(heading_sizes, features.layout.T).T

    def of(self, firsts: Indices, lasts: Indices) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Return the hits, the sizes and the overlaps of the runs from `firsts` to `lasts`, inclusive."""
        hits, sizes = self._sums.take(lasts + 1, axis=1) - self._sums.take(firsts, axis=1)
        return hits, sizes, hits / (sizes + _USUAL_HEADING)


def shortlist(
    terms: Terms, uses: Uses, features: PartFeatures, expectation: Expectation, ending_odds: Floats
) -> tuple[Phrases, Candidates]:
    """Choose the phrases of each part that are expected to overlap most with its heading, best first.

    `ending_odds` are as for `Phrases.features`.
    """
    part_of_use = features.parts.take(uses.firsts)
    of_use, chosen = number_keys(uses.keys + part_of_use.astype(np.uint64) * _PART_FACTOR)
    count, firsts, lasts = len(chosen), uses.firsts.take(chosen), uses.lasts.take(chosen)
    is_whole = part_of_use.take(chosen) == features.parts.take(lasts)  # a use may straddle two parts
    chosen = _best_first(chosen[is_whole], part_of_use, expectation.of(firsts, lasts)[2][is_whole])
    parts = part_of_use.take(chosen)
    ranks = np.arange(len(chosen)) - parts.searchsorted(np.arange(len(features.layout))).take(parts)
    chosen, parts, ranks = (each[ranks < SHORTLIST] for each in (chosen, parts, ranks))
    numbers = np.full(count, len(chosen))
    numbers[of_use.take(chosen)] = np.arange(len(chosen))
    phrases = Phrases(terms, uses, numbers.take(of_use), chosen)

    hits, sizes, overlaps = expectation.of(phrases.firsts, phrases.lasts)
    by_word, first_uses = expectation.probabilities.take(phrases.words), uses.firsts.take(chosen)
    term_uses = np.bincount(features.cells).take(features.cells.take(phrases.words))
    rows = as_rows(
        overlaps,
        np.log(overlaps + _TINY),
        overlaps.take(np.arange(len(ranks)) - ranks),  # of the part's best
        np.log1p(ranks),
        hits,
        sizes,
        by_word[0],
        by_word[-1],
        by_word.max(axis=0),
        np.log(by_word.min(axis=0) + _TINY),
        phrases.counts / term_uses.min(axis=0),
        phrases.counts / term_uses.max(axis=0),
        np.log1p(first_uses - features.starts.take(parts)),
        terms.announced.take(first_uses),
        terms.in_question.take(first_uses),
        expectation.part_rows.take(parts, axis=1),
        np.array([[terms.prose.lang in ("zh", "ja")], [terms.prose.lang == "en"]]).repeat(len(parts), axis=1),
        *phrases.features(ending_odds),
    )
    return phrases, Candidates(parts, np.array([phrases.firsts, phrases.lasts]), rows)


def pairs(
    terms: Terms,
    phrases: Phrases,
    features: PartFeatures,
    expectation: Expectation,
    scores: NDArray[Any],
    best: Indices,
) -> Candidates:
    """Pair each part's best phrases, for titles such as "Costs and benefits".

    The two must be short, share no term, end in no verb, and have no "and", and no more than one other link.

    Args:
        scores: (parts, SHORTLIST), the scores of each part's phrases, best first, padded with 0.
        best: (parts, SHORTLIST), those phrases.
    """
    scores, both = (each.take(_PAIRS, axis=1).swapaxes(0, 1) for each in (scores, best))  # (2, parts, pairs)
    hits, sizes, _ = expectation.of(phrases.firsts, phrases.lasts)
    (has_of, has_and, has_preposition), tags = phrases.links, terms.tags.take(phrases.lasts)
    own, is_linked = phrases.terms.take(both, axis=1), (has_of | has_preposition).take(both)
    fits = ((scores > 0) & (~has_and & (tags != VERB)).take(both)).all(axis=0) & ~is_linked.all(axis=0)
    fits &= ~(own[:, None, 0] == own[None, :, 1]).any(axis=(0, 1)) & (sizes.take(both).sum(axis=0) <= _LONGEST_PAIR)
    fits &= (np.diff(features.starts) >= FEWEST_WORDS)[:, None]

    parts, both = fits.nonzero()[0], both[:, fits]
    hits, sizes, lasts = hits.take(both), sizes.take(both), phrases.lasts.take(both)
    rows = as_rows(
        scores[:, fits],
        hits,
        sizes,
        hits.sum(axis=0) / (sizes.sum(axis=0) + _USUAL_HEADING),
        tags.take(both) == NAME,
        is_linked[:, fits],
        np.log(phrases.counts.take(both)),
        np.vecdot(*terms.vectors.take(terms.forms.take(lasts), axis=0)),
        expectation.part_rows.take(parts, axis=1),
    )
    return Candidates(parts, both, rows)


def openings(terms: Terms, features: PartFeatures, expectation: Expectation) -> Candidates:
    """Find the short questions and announcements in each part's first sentences."""
    at = ((terms.roles == ANNOUNCES) | (terms.roles == ASKS)).nonzero()[0]
    parts = features.parts.take(terms.places.searchsorted(at), mode="clip")  # of the next content word
    sentences_before = terms.all_sentences.take(at) - terms.sentences.take(features.starts.take(parts))
    found = [
        (index, *opening)
        for index in (sentences_before < _FIRST_SENTENCES).nonzero()[0].tolist()
        if (opening := find_opening(terms.prose, terms.roles, int(at[index])))
    ]
    kept, first, last, is_question = np.array(found, np.intp).reshape(-1, 4).T
    parts, sentences_before = parts.take(kept), sentences_before.take(kept)
    hits, sizes, overlaps = expectation.of(
        terms.places.searchsorted(first), terms.places.searchsorted(last, "right") - 1
    )
    rows = as_rows(
        hits,
        sizes,
        overlaps,
        np.log(overlaps + _TINY),
        last - first,
        is_question,
        sentences_before,
        expectation.part_rows.take(parts, axis=1),
    )
    words = terms.prose.words
    return Candidates(parts, np.array([words.starts.take(first), words.ends.take(last)]), rows)


def _best_first(uses: Indices, part_of_use: Indices, overlaps: NDArray[Any]) -> Indices:
    """Sort some uses by part, and then by their falling `overlaps`. One packed key is faster than `np.lexsort`."""
    falling = _OVERLAP_STEPS - (np.sqrt(overlaps.clip(0)) * _OVERLAP_STEPS).astype(np.int64)
    return np.sort((part_of_use.take(uses) << _OVERLAP_BITS | falling) << _INDEX_BITS | uses) & (1 << _INDEX_BITS) - 1
