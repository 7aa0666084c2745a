"""Where sentences start, and where to break a stretch that has no sentence ends."""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .chinese import jieba_tokenizer
from .tokens import CLOSER, DIGIT, HAN, LOWER, MARK, STOP, UPPER, WIDE_STOP, Tokens, hash_words, tokenize

_ABBREVIATIONS = """mr mrs ms dr prof st mt ft jr sr vs cf fig figs eq vol pp al ca approx gen col lt sgt capt
rev gov sen rep inc co corp jan feb aug sept oct nov dec"""
_LONGEST_SENTENCE = 120  # in tokens
_RUN = 20


@cache
def _hashes(words: str) -> NDArray[np.uint64]:
    return hash_words(words.split())


def sentence_starts(text: str, tokens: Tokens, block_starts: NDArray[np.intp]) -> NDArray[np.intp]:
    """The indexes of the tokens that follow a sentence end."""
    kinds, last = tokens.kinds, len(tokens) - 1
    stops = np.flatnonzero((kinds[:-1] == STOP) | (kinds[:-1] == WIDE_STOP))
    after = stops + 1
    for _ in range(3):  # closing quotes and brackets stay with their sentence
        after += (kinds[after] == CLOSER) & (tokens.starts[after] == tokens.ends[after - 1]) & (after < last)
    following, before = kinds[after], np.maximum(stops - 1, 0)
    spaced = tokens.starts[after] > tokens.ends[after - 1]
    cased = 100 * np.count_nonzero(kinds == UPPER) > np.count_nonzero(kinds == LOWER)

    length = tokens.ends[before] - tokens.starts[before]
    is_initial = (length == 1) & ((kinds[before] == UPPER) | (kinds[before] == LOWER))
    is_initial &= tokens.hashes[before - 1] != _hashes("'")[0]  # not the end of "don't."
    opens_block = np.zeros(len(tokens), bool)
    opens_block[block_starts] = True
    is_list_number = (kinds[before] == DIGIT) & opens_block[before]
    is_short_form = (tokens.hashes[before, None] == _hashes(_ABBREVIATIONS)).any(axis=1)
    is_no_end = (is_initial | is_list_number | is_short_form) & (tokens.hashes[stops] == _hashes(".")[0])

    between_han = (kinds[before] == HAN) & (following == HAN)
    narrow = (spaced & ~is_no_end & ((following != LOWER) | (not cased))) | between_han
    ends = np.where(kinds[stops] == WIDE_STOP, True, narrow)
    ends &= (following != STOP) & (following != WIDE_STOP) & (following != MARK) & ((following != CLOSER) | spaced)
    if "://" in text:
        unsure = np.flatnonzero(ends & between_han & (kinds[stops] == STOP))
        ends[unsure] = [not _inside_url(text, at) for at in tokens.starts[after[unsure]].tolist()]
    return after[ends]


def split_sentences(text: str) -> list[str]:
    """The sentences of one paragraph, without the white space around them."""
    tokens = tokenize(text)
    if not len(tokens):
        return []
    starts = tokens.starts[np.unique(sentence_starts(text, tokens, np.zeros(1, np.intp)))].tolist()
    return [text[start:end].strip() for start, end in pairwise([0, *starts, len(text)])]


def run_starts(text: str, tokens: Tokens, starts: NDArray[np.intp]) -> NDArray[np.intp]:
    """Further starts, between words, that break each overlong sentence of `starts` into short runs."""
    lengths = np.diff(starts, append=len(tokens))
    found: list[int] = []
    for index in np.flatnonzero(lengths > _LONGEST_SENTENCE).tolist():
        first = int(starts[index])
        found += (first + at for at in _runs(text, tokens[first : first + lengths[index]]))
    return np.array(found, np.intp)


def _runs(text: str, tokens: Tokens) -> list[int]:
    han = tokens.kinds == HAN
    size = _RUN * 3 // 2 if 2 * np.count_nonzero(han) > len(tokens) else _RUN  # a Chinese token is less than a word
    if len(tokens) * _RUN <= _LONGEST_SENTENCE * size:
        return []
    # How good a place the gap before each token is: after a comma, at a space, between Chinese characters.
    spaced = tokens.starts[1:] > tokens.ends[:-1]
    comma = (tokens.hashes[:-1, None] == _hashes(", ; 、")).any(axis=1) & (spaced | han[1:])
    opens_word = han[1:] | ((tokens.kinds[1:] >= LOWER) & (tokens.kinds[1:] != MARK))
    quality = np.zeros(len(tokens), np.int8)
    few_commas = 2 * size * np.count_nonzero(comma) < len(tokens)  # otherwise spare the second that jieba takes to load
    quality[1:] = np.select([comma, spaced, han[1:] & han[:-1] & few_commas], [3, 2, 1]) * opens_word
    reach = size // 3
    nearest_first = np.argsort(np.abs(np.arange(-reach, reach + 1)), kind="stable") - reach
    places = np.arange(size, len(tokens) - size // 2, size)[:, None] + nearest_first
    best = places[np.arange(len(places)), quality[places].argmax(axis=1)]
    runs = []
    for index, kind in zip(best.tolist(), quality[best].tolist(), strict=True):
        at = int(tokens.starts[index])
        if kind == 0 or (not text[at - 1].isspace() and _inside_url(text, at)):
            continue
        runs.append(index if kind > 1 else int(tokens.starts.searchsorted(np.int32(_word_start(text, at)))))
    return runs


def _word_start(text: str, at: int) -> int:
    """The start of the Chinese word that holds the character at `at`."""
    left = max(at - 4, 0)
    words = jieba_tokenizer().tokenize(text[left : at + 4], HMM=False)
    return next(left + start for _, start, end in words if left + end > at)


def _inside_url(text: str, at: int) -> bool:
    found = text.rfind("://", max(at - 200, 0), at)
    return found >= 0 and not any(character.isspace() or character in "，。；、" for character in text[found:at])
