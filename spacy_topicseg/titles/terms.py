"""The content words of some prose, and the features that do not depend on the topics.

Words with the same spelling, ignoring case, have the same *form*, and those with the same stem are the same *term*.
A content word is one that has a tag other than `OTHER`. Here and in the modules that build on this one, "words" in a
shape or a position means content words only.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..inference.features.table import bundled_table
from ..text.alphabet import DIGIT, HAN, STOP, UPPER, WIDE_STOP
from ..text.index import UNKNOWN
from ..text.lexicon import lexicon
from ..text.tokens import BASE
from .announcements import ANNOUNCES, find_roles
from .layers import as_rows
from .prose import Prose
from .words import Words, slots

CONTEXT_OFFSETS = np.array([[0], [-2], [-1], [1]])  # from a content word to itself, and to its neighbours
CONTEXT_BITS = 16  # each offset has a table of 2 ** 16 log odds
_CONTEXT_TABLE_STARTS = np.arange(len(CONTEXT_OFFSETS))[:, None] << CONTEXT_BITS
_HAN_CHARACTERS_A_WORD = 2
_RARE = 1e-6  # words with a smaller share of running text count as about equally rare
_COMMON = 3e-4  # a word with this share of running text has a weight of a half
_SMALL_SQUARED_NORM = 1e-6  # keeps a zero vector at zero

Indices = NDArray[np.intp]
Floats = NDArray[np.float32]


class Terms:
    """The content words of `prose`, which must have one, and their terms.

    Attributes:
        places: (words,), each content word's index among all the words and signs of the prose.
        tags: (words,), its part of speech.
        starts: (words,), its character offset.
        of_word: (words,), its term.
        forms: (words,), its form.
        sizes: (words,), its length in words: 1, or half the characters of a Chinese word.
        blocks: (words,), the number of its block.
        sentences: (words,), the number of its sentence.
        sentence_firsts: (words,), the first content word of its sentence.
        in_question: (words,), whether its sentence ends in a question mark.
        announced: (words,), 1 / sqrt(its distance from an announcement earlier in its sentence), or 0.
        has_capital: (words,), whether it starts with a capital that grammar does not call for.
        context_slots: (offsets, words), the slots of itself and its neighbours in the tables of `context_odds`.
        context_scores: (words,), the sum of the log odds in its neighbours' slots.
        vectors: (forms, width), each form's word vector, of length 1 or 0.
        rarity: (forms,), -log(its share of running text + `_RARE`).
        weights: (forms,), its smooth inverse frequency: `_COMMON` / (`_COMMON` + that share).
        rows: (forms, 5), its features for the network "words".
        roles: The result of `find_roles`, for all the words and signs.
        all_sentences: The number of the sentence, for all the words and signs.
        digit_starts: The character offsets of the words that start with a digit.
        question_starts: Those of the question marks.
    """

    def __init__(self, prose: Prose, context_odds: Floats) -> None:
        """`context_odds`, (offsets, slots), are the log odds that a word with a certain neighbour is in a heading."""
        self.prose, words = prose, prose.words
        self.places = places = prose.tags.nonzero()[0]
        self.tags, self.starts, kinds = prose.tags.take(places), words.starts.take(places), words.kinds.take(places)
        is_question_mark = words.endings[0] == ord("?")
        self.digit_starts, self.question_starts = words.starts[words.kinds == DIGIT], words.starts[is_question_mark]
        self.blocks = prose.opens.cumsum(dtype=np.int32).take(places)
        # A break is a sign that ends a sentence, or the first word of a block. Sentence n is ended by break n, from 0.
        is_break = (words.kinds == STOP) | (words.kinds == WIDE_STOP) | prose.opens
        self.all_sentences = is_break.cumsum(dtype=np.int32)
        self.sentences = self.all_sentences.take(places)
        self.in_question = np.append(is_question_mark[is_break], False).take(self.sentences)
        self.sentence_firsts = _run_firsts(self.sentences)
        self.roles = find_roles(words, prose.lang)
        self.announced = self._announced()
        follows_break = prose.opens.take(places) | is_break.take(places - 1) | (places == 0)
        self.has_capital = (kinds == UPPER) & ~follows_break & (prose.lang != "de")
        self.context_slots = slots(words.forms, prose.lang, CONTEXT_BITS).take(places + CONTEXT_OFFSETS, mode="clip")
        odds = context_odds.take(self.context_slots + _CONTEXT_TABLE_STARTS)
        self.context_scores = odds[1:].sum(axis=0)

        self.forms, firsts = number_keys(words.forms.take(places))
        first_places, is_han = places.take(firsts), kinds.take(firsts) == HAN
        term_of_form, distinct = number_keys(words.stems.take(first_places))
        self.of_word, self.count = term_of_form.take(self.forms), len(distinct)
        sizes = np.where(is_han, (words.ends - words.starts).take(first_places) / _HAN_CHARACTERS_A_WORD, 1)
        self.sizes = sizes.take(self.forms)
        is_known, self.vectors, shares = _look_up(words, first_places, is_han)
        self.rarity, self.weights = -np.log(shares + _RARE), _COMMON / (_COMMON + shares)
        self.rows = as_rows(self.rarity, is_known, is_han, sizes, odds[0].take(firsts))

    def _announced(self) -> NDArray[Any]:
        announcements = np.append(-1, (self.roles == ANNOUNCES).nonzero()[0])
        last = announcements.take(announcements.searchsorted(self.places) - 1)
        return ((last >= 0) & (self.all_sentences.take(last) == self.sentences)) / np.sqrt(self.places - last)


def number_keys(keys: NDArray[np.uint64]) -> tuple[Indices, Indices]:
    """Number the distinct hashes. Return each key's number, (keys,), and each number's first index, (distinct keys,).

    This is faster than `np.unique`: each key gives up its highest bits to carry its index, so a plain sort will do.
    """
    index_bits = len(keys).bit_length()
    packed = np.sort(keys << index_bits | np.arange(len(keys), dtype=np.uint64))
    order, sorted_keys = (packed & (1 << index_bits) - 1).astype(np.intp), packed >> index_bits
    is_new, numbers = np.ones(len(keys), bool), np.empty(len(keys), np.intp)
    is_new[1:] = sorted_keys[1:] != sorted_keys[:-1]
    numbers[order] = is_new.cumsum() - 1
    return numbers, order[is_new]


def normalized(vectors: NDArray[Any]) -> Floats:
    """Scale each row of (n, width) to a length of 1. A row of zeros stays as it is."""
    return vectors / np.sqrt(np.vecdot(vectors, vectors) + _SMALL_SQUARED_NORM)[:, None]


def _run_firsts(numbers: NDArray[np.int32]) -> Indices:
    """Return the index at which each element's run of equal numbers begins: [4, 4, 7, 7, 9] gives [0, 0, 2, 2, 4]."""
    firsts = np.arange(len(numbers))
    firsts[1:] *= numbers[1:] != numbers[:-1]
    return np.maximum.accumulate(firsts)


def _look_up(words: Words, places: Indices, is_han: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], Floats, Floats]:
    """Find the words at `places` in the table of word vectors, by their form or else by their stem.

    Failing both, a Chinese word takes the vector of its last two characters. Its share comes from the lexicon.

    Returns:
        Whether the table has the form, (places,); the unit vectors, (places, width); the shares of text, (places,).
    """
    table = bundled_table()
    rows = table.find(words.forms.take(places))
    is_known = rows != UNKNOWN
    rows[~is_known] = table.find(words.stems.take(places[~is_known]))
    shares = table.shares.take(rows)
    if is_han.any():
        is_missing, entries = is_han & (rows == UNKNOWN), words.entries.take(places)
        last, before_last = words.endings[:2].take(places[is_missing], axis=1).astype(np.uint64)
        rows[is_missing] = table.find(before_last + last * np.uint64(BASE))
        shares = np.where(entries, np.exp(-lexicon().costs.take(entries)), shares) if entries.any() else shares
    return is_known, normalized(table.vectors(rows)), shares
