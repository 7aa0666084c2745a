"""Runs of about a sentence's length, where the sentences are far longer or the lines far shorter."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .alphabet import HAN, LOWER, MARK
from .lexicon import word_starts
from .sentences import are_commas, inside_url
from .tokens import Tokens

LONGEST_SENTENCE = 120  # in tokens
_RUN = 20
CONTEXT = 4  # characters on each side, to tell where a Chinese word starts
_MANY_UNITS, _TINY_UNIT = 200, 5
_PHRASE = 12  # characters; tokens this long on average are no words but phrases, as in Thai

WordFinder = Callable[[str, list[int]], Any]  # as `chinese_word_starts`


def run_starts(text: str, tokens: Tokens, edges: NDArray[np.intp], find_words: WordFinder) -> list[int]:
    """Return the tokens at which to break overlong sentences into runs. A sentence lies between two token `edges`."""
    found: list[int] = []
    for index in (edges[1:] - edges[:-1] > LONGEST_SENTENCE).nonzero()[0].tolist():
        first, stop = edges[index : index + 2].tolist()
        found += (first + at for at in _runs(text, tokens[first:stop], find_words))
    return found


def is_crumbled(edges: NDArray[np.intp], tokens: Tokens) -> bool:
    """Tell whether a long text has only a few words in each unit, as with a caption for every word."""
    if len(edges) <= _MANY_UNITS or edges[-1] >= _TINY_UNIT * len(edges):
        return False
    return bool(np.mean(tokens.ends - tokens.starts) < _PHRASE)


def joined_starts(edges: NDArray[np.intp], ranks: NDArray[np.int8]) -> NDArray[np.intp]:
    """Choose the units that stay when tiny ones are joined: in each run's length, the first of the highest rank."""
    runs = edges[:-1] // _RUN
    kept = np.lexsort((-ranks, runs))[np.diff(runs, prepend=-1) > 0]
    kept[0] = 0
    return kept


def _runs(text: str, tokens: Tokens, find_words: WordFinder) -> list[int]:
    """Return the tokens of one sentence that start runs: near each multiple of a run's length, the best gap."""
    han = tokens.kinds == HAN
    size = _RUN * 3 // 2 if 2 * np.count_nonzero(han) > len(tokens) else _RUN  # a Chinese token is less than a word
    if len(tokens) * _RUN <= LONGEST_SENTENCE * size:
        return []
    # How good a place the gap before each token is: after a comma, at a space, between Chinese characters.
    spaced = tokens.starts[1:] > tokens.ends[:-1]
    comma = are_commas(tokens)[:-1] & (spaced | han[1:])
    few_commas = 2 * size * np.count_nonzero(comma) < len(tokens)
    quality = np.zeros(len(tokens), np.int8)
    for number, gaps in enumerate([han[1:] & han[:-1] & few_commas, spaced, comma], 1):
        quality[1:][gaps] = number
    quality *= han | ((tokens.kinds >= LOWER) & (tokens.kinds != MARK))
    reach = size // 3
    nearest_first = np.argsort(np.abs(np.arange(-reach, reach + 1)), kind="stable") - reach
    places = np.arange(size, len(tokens) - size // 2, size)[:, None] + nearest_first
    best = places[np.arange(len(places)), quality[places].argmax(axis=1)]
    starts = tokens.starts[best]
    kept = np.array([text[at - 1].isspace() or not inside_url(text, at) for at in starts.tolist()], bool)
    if (in_chinese := kept & (quality[best] == 1)).any():
        starts[in_chinese] = find_words(text, starts[in_chinese].tolist())
    return tokens.starts.searchsorted(starts[kept & (quality[best] > 0)]).tolist()


def chinese_word_starts(text: str, places: list[int]) -> NDArray[np.intp]:
    """Return the start of the Chinese word that holds the character at each place."""
    around = (text[at - CONTEXT : at + CONTEXT].ljust(2 * CONTEXT + 1) for at in places)
    starts, centres = word_starts("".join(around)), CONTEXT + (2 * CONTEXT + 1) * np.arange(len(places))
    return np.array(places) + starts[starts.searchsorted(centres, "right") - 1] - centres
