"""The words at the two ends of a paragraph, which is all that a cue looks at."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice
from typing import Literal

from ..text.chinese import jieba_tokenizer

Side = Literal["prefix", "suffix"]
SIDES: tuple[Side, ...] = ("prefix", "suffix")
LONGEST_PHRASE = 4  # words

_RUN = re.compile(r"([\u3400-\u9fff]{1,8})|[^\W_\u3400-\u9fff]+")
_REACH = 120  # characters from the end of the paragraph


def edge_word(text: str, side: Side) -> str:
    """The first or last word in lower case, or "" if there is none. Punctuation is passed over."""
    return next(_words_inwards(text, side), "")


def edge_keys(text: str, side: Side) -> Iterator[str]:
    """The `phrase_key` of every phrase that matches this end of the text."""
    words = islice(_words_inwards(text, side), LONGEST_PHRASE)
    return accumulate(words, lambda key, word: key + word if side == "prefix" else word + key)


@lru_cache(maxsize=1 << 14)
def phrase_key(phrase: str) -> str:
    return "".join(run[0] for run in _RUN.finditer(phrase.lower()))


@lru_cache(maxsize=1 << 14)  # a cue file repeats few phrases many times
def count_words(phrase: str) -> int:
    return sum(1 for _ in _words_inwards(phrase, "prefix"))


def _words_inwards(text: str, side: Side) -> Iterator[str]:
    step = 1 if side == "prefix" else -1
    edge = text[:_REACH] if side == "prefix" else text[-_REACH:]
    for run in _RUN.finditer(edge.lower()[::step]):
        yield from _chinese_words(run[0][::step])[::step] if run[1] else [run[0][::step]]


@lru_cache(maxsize=1 << 12)
def _chinese_words(run: str) -> tuple[str, ...]:
    return tuple(jieba_tokenizer().cut(run, HMM=False))
