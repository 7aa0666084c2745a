"""The likeliest phrases of each part, and pairs of the best, with their evidence."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .layers import as_rows
from .phrases import Phrases
from .tagging import NAME, NOUN
from .terms import Terms

SHORTLIST = 32
PAIRS = np.array(np.triu_indices(5, 1))  # of places among the best phrases
_LONGEST_PAIR = 4  # words, of which a Chinese character is half
_USUAL_SIZE = 2.5  # of a heading
_BITS = 20  # enough to number the uses of phrases
_LEAST_COSINE = 0.05  # between the nouns of a pair


class Candidates(NamedTuple):
    parts: NDArray[np.intp]
    places: NDArray[np.intp]  # among those of its part
    phrases: NDArray[np.intp]  # of pairs, two rows
    rows: NDArray[np.float32]


def shortlist(
    terms: Terms, phrases: Phrases, parts: NDArray[np.intp], chances: NDArray[np.float32], ending_odds: NDArray[Any]
) -> Candidates:
    """`parts` has each word's part. `chances`, (parts, terms + 1), are that a term is in a part's heading."""
    part, phrase, expected = parts.take(phrases.use_firsts), phrases.of_use, chances * terms.sizes
    cells = phrases.terms.take(phrase, axis=1) + part * (terms.count + 1)
    hits = expected.take(cells).sum(axis=0)
    overlaps = hits / (phrases.sizes.take(phrase) + _USUAL_SIZE) * (part == parts.take(phrases.use_lasts))
    ranks = 4095 - (np.sqrt(overlaps) * 4095).astype(np.int64)
    keys = np.sort((((part << 12 | ranks) << _BITS | phrase) << _BITS | np.arange(len(phrase)))[overlaps > 0])
    edges = np.concatenate([[-1], keys >> _BITS, [-2]])
    heads = (edges[1:] != edges[:-1]).nonzero()[0]
    uses, counts = keys.take(heads[:-1]) & (1 << _BITS) - 1, heads[1:] - heads[:-1]
    part, numbers = part.take(uses), np.arange(len(chances))
    leaders = part.searchsorted(numbers).take(part)
    kept = (np.arange(len(uses)) < leaders + SHORTLIST).nonzero()[0]
    best, places = uses.take(leaders.take(kept)), kept - leaders.take(kept)
    uses, part = uses.take(kept), part.take(kept)
    phrase, own, overlap = phrase.take(uses), chances.take(cells.take(uses, axis=1)), overlaps.take(uses)
    rows = as_rows(
        overlap,
        np.log(overlap),
        overlaps.take(best),
        np.log1p(places),
        hits.take(uses),
        own[0],
        chances[part, phrases.last_terms.take(phrase)],
        own.max(axis=0),
        np.log((own + (own == 0)).min(axis=0)),
        expected.sum(axis=1).take(part),
        np.log(counts.take(kept)),
        np.log1p(phrases.use_firsts.take(uses) - parts.searchsorted(numbers).take(part)),
        np.array([[terms.prose.lang in ("zh", "ja")], [terms.prose.lang == "en"]]).repeat(len(uses), axis=1),
        *phrases.facts(phrase, ending_odds),
    )
    return Candidates(part, places, phrase, rows)


def pairs(
    terms: Terms, phrases: Phrases, chances: NDArray[np.float32], worths: NDArray[Any], best: NDArray[np.intp]
) -> Candidates:
    """`worths` and `best` are (parts, places), best first. The two of a pair are simple, of one kind, and related."""
    worths, both = (each.take(PAIRS, axis=1).swapaxes(0, 1) for each in (worths, best))
    own, sizes, tags = phrases.terms.take(both, axis=1), phrases.sizes.take(both), phrases.last_tags.take(both)
    cosines = np.vecdot(*terms.vectors.take(phrases.last_terms.take(both), axis=0))
    fits = ((worths > 0) & ~(phrases.has_of | phrases.has_and).take(both)).all(axis=0)
    fits &= (sizes[0] + sizes[1] <= _LONGEST_PAIR) & ((cosines > _LEAST_COSINE) | (tags[0] == NAME))
    fits &= ~((own[:, None, 0] == own[None, :, 1]) & (own[:, 1] < terms.count)).any(axis=(0, 1))
    fits &= (tags[0] == tags[1]) & ((tags[0] == NOUN) | (tags[0] == NAME))
    (part, place), expected, sizes = fits.nonzero(), chances * terms.sizes, sizes[:, fits]
    hits = expected[part, own[:, :, fits]].sum(axis=0)
    overlaps, totals = (hits[0] + hits[1]) / (sizes[0] + sizes[1] + _USUAL_SIZE), expected.sum(axis=1).take(part)
    rows = as_rows(worths[:, fits], hits, sizes, tags[0][fits] == NAME, cosines[fits], totals, overlaps)
    return Candidates(part, place, both[:, fits], rows)
