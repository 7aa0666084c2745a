"""The noun phrases of some prose."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.languages import LANGUAGES
from ..text.alphabet import HAN, UPPER
from ..text.tokens import BASE
from .grammar import AND, ARTICLE, GOVERNS, OF, PREPOSITION, grammar_of
from .tagging import ADJECTIVE, GERUND, NAME, NOUN, VERB
from .terms import Indices, Terms
from .words import Words, ending_keys, slots

LONGEST = 4  # content words in a phrase
_LONGEST_UNTAGGED = 3  # without a tagger, a longer run is seldom one phrase
ENDING_BITS = 15  # a table of the log odds of word endings has 2 ** 15 slots
_LINKS = np.array([OF, AND, PREPOSITION])[:, None, None]
_NEXT_TO = PREPOSITION + 1  # the tie between adjacent words of a phrase; the other ties are the `_LINKS`
_MOST_LINKS = 1  # in a phrase
# Penalties, as shares of a phrase's score.
_CUT_LEFT, _CUT_RIGHT, _NEVER_ALONE, _OBLIQUE = 0.15, 0.2, 0.35, 0.35
_LARGEST_PENALTY = 0.9
_ALWAYS = 0.99  # a share of a phrase's uses
_USES_A_PLAIN_USE = 3  # a phrase is spelt without capitals if at least 1 use in 3 has none
_PREFIX_FACTOR, _LINK_FACTOR = np.uint64(BASE**64 % (1 << 64)), np.uint64(3)  # for hashing a sequence of words
# Endings that mark a Russian case other than the nominative.
_RUSSIAN_OBLIQUE = "ой го ую ых ом ов ам ми ах ях ям ию ью ей ем ым их ев ке ку ту му те ве ре не ну ру ле лу"
_FEATURE_TAGS = np.array([[NAME], [ADJECTIVE], [GERUND], [VERB]], np.uint8)


class Uses:
    """Every occurrence of a noun phrase. It serves any division of the prose into parts.

    Attributes:
        firsts, lasts: (uses,), each use's first and last content word.
        keys: (uses,), a hash of its words, ignoring case.
        ties: (words,), how a phrase may go on from each word to the next.
        is_plain: (uses,), whether it has no capital.
        beside: (4, uses), whether it is tied to the word before by `_NEXT_TO`, and by `OF`; then to the next word.
        is_oblique: (uses,), whether it seems to be in a case other than the nominative.
    """

    def __init__(self, terms: Terms) -> None:
        self.ties = ties = _find_ties(terms)
        self.firsts, self.lasts, self.keys = _find_uses(terms, ties)
        capitals = np.append(0, (terms.prose.words.kinds.take(terms.places) == UPPER).cumsum())
        self.is_plain = capitals.take(self.lasts + 1) == capitals.take(self.firsts)
        outer = ties.take(self.firsts - 1), ties.take(self.lasts)
        self.beside = np.array([each == kind for each in outer for kind in (_NEXT_TO, OF)])
        has_cases = terms.prose.lang in ("de", "ru")
        self.is_oblique = _oblique(terms, ties).take(self.firsts) if has_cases else np.zeros(len(self.keys), bool)


class Phrases:
    """Some distinct noun phrases, each of one part, and described by its uses in that part alone.

    Attributes:
        firsts, lasts: (phrases,), the first and the last content word of the use that gives each its spelling.
        counts: (phrases,), its number of uses.
        words: (LONGEST, phrases), its content words, of which the last is repeated as padding.
        terms: (LONGEST, phrases), their terms.
        links: (3, phrases), whether it has a link by `OF`, by `AND` and by a `PREPOSITION`.
        penalties: (phrases,), the share of its score that it loses for being a fragment or in an oblique case.
    """

    def __init__(self, terms: Terms, uses: Uses, of_use: Indices, chosen: Indices) -> None:
        """`of_use`, (uses,), numbers the phrases, or is their count for another use. `chosen` are their first uses."""
        self._terms, own = terms, (of_use < len(chosen)).nonzero()[0]
        of_use = of_use.take(own)
        self.counts = np.bincount(of_use)

        is_plain, spelling = uses.is_plain.take(own), chosen.copy()
        is_usual = is_plain ^ (_USES_A_PLAIN_USE * np.bincount(of_use, is_plain) < self.counts).take(of_use)
        spelling[of_use[is_usual]] = own[is_usual]
        self.firsts, self.lasts = first, last = uses.firsts.take(spelling), uses.lasts.take(spelling)
        self.words = np.minimum(first + np.arange(LONGEST)[:, None], last)
        self.terms = terms.of_word.take(self.words)
        inner = uses.ties.take(self.words[:-1]) * (self.words[:-1] < last)
        self.links = (inner == _LINKS).any(axis=1)
        words, places = terms.prose.words, terms.places
        self._starts, self._ends = words.starts.take(places.take(first)), words.ends.take(places.take(last))
        self._is_ordinary = (
            (terms.tags.take(first) != NAME) & ~terms.has_capital.take(first) & (terms.prose.lang != "de")
        )

        # A fragment of a longer phrase may overlap as much with a heading, but reads worse.
        self._cut_off = np.array([np.bincount(of_use, each) for each in uses.beside.take(own, axis=1)]) / self.counts
        self.penalties = _CUT_LEFT * self._cut_off[0] + _CUT_RIGHT * self._cut_off[2]
        always_goes_on = (self._cut_off[::2] + self._cut_off[1::2]).max(axis=0) > _ALWAYS
        self.penalties += _NEVER_ALONE * (always_goes_on & (self.counts > 1))
        self.penalties += _OBLIQUE * (np.bincount(of_use, ~uses.is_oblique.take(own)) == 0)
        self.penalties = self.penalties.clip(max=_LARGEST_PENALTY)

    def spell(self, phrase: int) -> str:
        """Return a phrase's text, without a capital that it owes to the start of a sentence."""
        text = self._terms.prose.spell(self._starts.item(phrase), self._ends.item(phrase))
        return text.lower() if text[0].isupper() and self._is_ordinary[phrase] and text[1:].islower() else text

    def features(self, ending_odds: NDArray[np.float32]) -> list[NDArray[Any]]:
        """Return the features of the phrases' form. Each is (phrases,) or (features, phrases).

        `ending_odds`, (2, slots), are the log odds of each word ending in the first and the last word of a heading.
        """
        terms, at = self._terms, np.concatenate([self.firsts, self.lasts])
        endings = ending_slots(terms.prose.words, terms.places.take(at), terms.prose.lang).reshape(2, -1)
        first, last = terms.tags.take(at).reshape(2, -1)
        return [
            np.log(self.counts),
            self.links,
            self.lasts - self.firsts,
            self._cut_off,
            ending_odds[0].take(endings[0]),
            ending_odds[1].take(endings[1]),
            first == _FEATURE_TAGS,
            last == _FEATURE_TAGS,
            terms.rarity.take(terms.forms.take(at)).reshape(2, -1),
        ]


def ending_slots(words: Words, at: NDArray[np.intp], lang: str) -> NDArray[np.int64]:
    """Hash the last two characters of the words `at` to slots in a table of endings."""
    return slots(ending_keys(words.endings[:2].take(at, axis=1)), lang, ENDING_BITS)


def _oblique(terms: Terms, ties: NDArray[Any]) -> NDArray[np.bool_]:
    """Guess whether each German or Russian word is in a case other than the nominative, (words,)."""
    words, lang = terms.prose.words, terms.prose.lang
    kinds = grammar_of(lang).kinds_of(words.forms.take(terms.places - 1))
    governed = (kinds == OF) | (kinds == PREPOSITION) | (kinds == GOVERNS)
    last, before = words.endings[:2].take(terms.places, axis=1)
    if lang == "de":  # a noun shows its case only by a plural -n or a genitive -s
        return governed & ((last == ord("n")) | (last == ord("s")))
    follows = np.roll(ties == _NEXT_TO, 1)
    found = governed | (follows & (np.roll(terms.tags, 1) != ADJECTIVE))
    found |= np.isin(before << 16 | last, [ord(each[0]) << 16 | ord(each[1]) for each in _RUSSIAN_OBLIQUE.split()])
    return found | (follows & np.roll(found, 1))


def _find_ties(terms: Terms) -> NDArray[Any]:
    """Return how a phrase may go on from each word to the next, (words,): by a link or `_NEXT_TO`, or 0 if not."""
    prose, places, grammar = terms.prose, terms.places, grammar_of(terms.prose.lang)
    left, right, steps = terms.tags[:-1], terms.tags[1:], np.diff(places)
    kinds = grammar.kinds_of(prose.words.forms.take(places[:-1] + np.array([[1], [2]]), mode="clip"))
    next_to = np.where(
        steps == 1, grammar.follows[left, right], (steps == 2) & (kinds[0] == ARTICLE) & (left == GERUND)
    )
    fits = (steps == 2) | ((steps == 3) & (kinds[0] != AND) & (kinds[1] == ARTICLE))
    fits &= grammar.closes.take(left) & (kinds[0] < ARTICLE) & ((kinds[0] != AND) | (left == right))
    blocks = terms.blocks
    return np.append(np.where(next_to, _NEXT_TO, kinds[0] * fits) * (blocks[1:] == blocks[:-1]) * (right != GERUND), 0)


def _find_uses(terms: Terms, ties: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """Find every well-formed noun phrase. Return the first word, the last word and a hash of each, (uses,).

    A phrase starts at each word that may open one, and all grow together, by a word in each step of the loop.
    """
    words, places, tags, lang = terms.prose.words, terms.places, terms.tags, terms.prose.lang
    grammar, is_name = grammar_of(lang), (tags == NAME) & (lang in ("en", "de", "ru", "es", "fr", "it", "pt"))
    name_goes_on = np.append(is_name[:-1] & is_name[1:], False) & (ties == _NEXT_TO)
    is_noun, before = (tags == NOUN) | (tags == NAME), np.arange(len(tags)) - 1
    opens = grammar.opens.take(tags) & ~name_goes_on.take(before)
    opens &= (words.kinds.take(places) != HAN) | (words.endings[1].take(places) > 0)  # one character is a suffix
    if lang == "de":  # another ending needs an article or a preposition
        opens &= (tags != ADJECTIVE) | (words.endings[0].take(places) == ord("e"))
    closes = grammar.closes.take(tags) & ~name_goes_on
    if lang == "vi":  # it writes the syllables of a word apart, so only a stop word is sure to be a word's edge
        opens, closes = opens & (ties.take(before) != _NEXT_TO), closes & (ties != _NEXT_TO)
    after_noun = (ties.take(before) == _NEXT_TO) & is_noun.take(before)
    forms, links = words.forms.take(places), words.forms.take(places + 1, mode="clip")
    firsts = opens.nonzero()[0]
    keys, linked, found = forms.take(firsts), np.zeros(len(firsts), np.intp), []
    longest = LONGEST if lang in (*LANGUAGES, "vi") else _LONGEST_UNTAGGED
    for more in range(longest):
        lasts = firsts + more
        is_complete = closes.take(lasts) & ((tags.take(lasts) != ADJECTIVE) | (after_noun.take(lasts) & (more > 0)))
        found.append((firsts[is_complete], lasts[is_complete], keys[is_complete]))
        if more + 1 == longest or not len(firsts):
            break
        tie = ties.take(lasts)
        linked = linked + (tie < _NEXT_TO)
        goes_on = (tie > 0) & (linked <= _MOST_LINKS) & (is_complete | (tie == _NEXT_TO))
        goes_on &= (tags.take(lasts) != VERB) | (more == 0)  # with words on both sides, it would make a clause
        for earlier in range(more + 1):  # a phrase has no term twice
            goes_on &= terms.of_word.take(firsts + earlier) != terms.of_word.take(lasts + 1, mode="clip")
        firsts, lasts, linked = firsts[goes_on], lasts[goes_on], linked[goes_on]
        keys = (keys[goes_on] * _PREFIX_FACTOR + links.take(lasts)) * _LINK_FACTOR + forms.take(lasts + 1)
    return tuple(map(np.concatenate, zip(*found, strict=True)))
