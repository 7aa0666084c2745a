"""Runs of words that may make up a title, and how much each word looks like a noun.

There is no tagger. English words are judged by the function words beside them, and Chinese words
by jieba's dictionary.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..characters import HAN, is_chinese
from . import chinese, english

_LETTER = rf"(?:[^\W{HAN}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0eff])"  # \w lacks combining marks
# jieba takes quadratic time on a long run of unknown characters, hence the bound.
_TOKEN = re.compile(rf"([{HAN}]{{1,200}})|({_LETTER}+(?:[-.'’]{_LETTER}+)*(?:\+\+|#)?)|\S")
_STEM_TOKEN = re.compile(rf"[{HAN}]|{_LETTER}+")
_LONGEST_WORD = 30


class Word(NamedTuple):
    start: int
    end: int
    stem: str


class Run(NamedTuple):
    """Neighbouring words with no stop word or punctuation among them."""

    words: list[Word]
    before: str  # the token on either side, in lower case
    after: str


def stems(title: str) -> frozenset[str]:
    """What two titles are compared by: English stems and Chinese characters."""
    return frozenset(english.stem(token) for token in _STEM_TOKEN.findall(title.lower()))


def find_runs(prose: str, names: set[str]) -> list[Run]:
    """Every run, in order, leaving out the words of `names`."""
    banned = {token.lower() for name in names for _, token in _tokens(name)}
    known: dict[str, str] = {}
    runs: list[Run] = []
    words: list[Word] = []
    before = ""
    for start, token in _tokens(prose + "."):
        if token not in known:
            known[token] = "" if token.lower() in banned else _content_stem(token)
        if known[token]:
            words.append(Word(start, start + len(token), known[token]))
            continue
        token = token.lower().replace("’", "'")
        if words:
            runs.append(Run(words, before, token))
            words = []
        before = token
    return runs


def noun_scores(runs: list[Run]) -> dict[str, float]:
    """For each stem, how well it ends a title: 1 for a sure noun, below 0 for a verb or an adjective."""
    votes: Counter[str] = Counter()
    uses = Counter(word.stem for run in runs for word in run.words)
    for words, before, after in runs:
        if before in english.BEFORE_A_VERB:
            votes[words[0].stem] -= 1
        if after in english.AFTER_A_VERB:
            votes[words[-1].stem] -= 1
        elif before in english.BEFORE_A_NOUN or after in english.AFTER_A_NOUN:
            votes[words[-1].stem] += 1
    return {
        stem: chinese.noun_score(stem) if is_chinese(stem) else english.noun_score(stem, votes[stem], number)
        for stem, number in uses.items()
    }


def _tokens(text: str) -> Iterator[tuple[int, str]]:
    for match in _TOKEN.finditer(text):
        start, token = match.start(), match[0]
        if match[1]:
            for word in chinese.cut(token):
                yield start, word
                start += len(word)
        elif token[-2:].lower() in ("'s", "’s") and len(token) > 2:
            yield start, token[:-2]
            yield match.end() - 2, token[-2:]
        else:
            yield start, token


def _content_stem(token: str) -> str:
    """The form under which a word is counted, or "" if it has no place in a title."""
    if is_chinese(token):
        return token if chinese.is_content(token) else ""
    word = token.lower().replace("’", "'")
    is_word = 1 < len(word) <= _LONGEST_WORD and sum(map(str.isalpha, word)) * 2 >= len(word) and "_" not in word
    return english.stem(word) if is_word and english.is_content(word) else ""
