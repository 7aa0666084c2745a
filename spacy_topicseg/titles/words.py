"""The words that titles are made of, as arrays. They are larger than tokens: "mid-term", "Node.js", 电动汽车."""

import re
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.alphabet import HAN, LOWER, SYLLABLE, UPPER, code_points, fold_points, load_alphabet
from ..text.lexicon import lexicon
from ..text.tokens import BASE, find_tokens, hash_spans

# Flags for what a sign can do: "mid-term", "col·lecció", "it's", "AT&T", "C++", and "a_b", which is code.
_HYPHEN, _APOSTROPHE, _BETWEEN_NAMES, _TRAILING, _CODE = 1, 2, 4, 8, 16
_SIGNS = {"-.‐‑·׳״": _HYPHEN, "'’": _APOSTROPHE, "&/": _BETWEEN_NAMES, "+#": _TRAILING, "_/\\@=&<>{}|~^$": _CODE}
_SIGNS_END = 0x2100  # a code point above all of those signs
KANA_END = 0x3100  # Japanese kana are below this code point, and kanji above it
_LONGEST_WORD = 36  # characters
_ENDING, _STEM = 3, 6  # characters
_SHORTEST_PLURAL = 4  # characters
CODE_POINT_BITS = 21
_HASH_MIXER = np.uint64(0xD6E8FEB86659FD93)  # an odd multiplier that carries every bit into the highest ones
# What a final "s" adds to the hash of a word of 1, 2, ... characters.
_FINAL_S = np.array([ord("s") * BASE**power % (1 << 64) for power in range(_STEM)], np.uint64)
# Korean writes a noun and its particle, or the verb that is made from it, as one word.
_PARTICLES = r"""
[은는을를의에와과] 으?로[는서써의도]? 에[서게]?[는도의]? [와과][는의] 부터 까지 처럼 보다 이?라[는고] 이?란
들[은을이의에과]? [이가도만](?<!전문가)(?<![정제온속용지강밀]도)(?<![평증추작]가) 이[다며고었자나]\w* 입니다 였\w+
[하되시][는고여며면기게다지였었어므거려도자킨킬켜]\w* [한된]다\w* [합됩]니\w+ [했됐]\w+ 해[야서]\w* 적[인으]\w*
[한할된될함됨](?<![권제역분]\w)
"""
_PARTICLE = re.compile(f"(?:(?<=[가-힣]{{2}})|(?<=[A-Za-z\\d)]))(?:{'|'.join(_PARTICLES.split())})(?![가-힣])")


class Words(NamedTuple):
    """The words of a text, where each sign counts as a word too. Arrays are (words,) unless noted."""

    starts: NDArray[np.int32]  # character offsets
    ends: NDArray[np.int32]
    kinds: NDArray[np.uint8]  # of the first character
    forms: NDArray[np.uint64]  # hashes of the folded words
    stems: NDArray[np.uint64]  # hashes of their first characters, without a plural "s"
    endings: NDArray[np.uint32]  # (3, words): the last characters, folded, last first, padded with 0
    entries: NDArray[np.int32]  # a Chinese word's row in the lexicon, and 0 for other words
    barred: NDArray[np.bool_]  # unfit for a title: part of an address or of code, a particle, or too long


def find_words(text: str, lang: str) -> Words:
    """Tokenize the text, and join the tokens into words."""
    points = code_points(text)
    starts, ends, kinds = find_tokens(text, (), load_alphabet())
    particles = np.zeros(len(starts), bool)
    if lang == "ko":
        starts, ends, kinds, particles = _with_particles_apart(text, starts, ends, kinds)
    firsts, touches = points.take(starts), starts[1:] == ends[:-1]
    signs, folded = _sign_table().take(firsts, mode="clip"), fold_points(firsts)
    opens, entries = np.ones(len(starts), bool), np.zeros(len(starts), np.int32)
    opens[1:] = ~_joints(signs, kinds, touches, (folded == ord("s")) & (ends - starts == 1), lang)
    if len(han := (kinds == HAN).nonzero()[0]):
        follows = np.append(False, touches & (kinds[:-1] == HAN))[han]
        if lang == "ja":
            is_kana = folded < KANA_END
            opens[han] = ~follows | (is_kana[han] != is_kana[han - 1])
        else:
            opens[han], entries[han] = _chinese_words(folded[han], follows)
    is_code = opens & (signs & _CODE > 0)
    barred = np.append(False, touches & is_code[:-1]) | np.append(touches & is_code[1:], False)
    at = opens.nonzero()[0]
    lasts = np.append(at[1:], len(starts))[: len(at)] - 1
    starts, ends, kinds = starts.take(at), ends.take(lasts), kinds.take(at)
    barred = (barred.take(at) | barred.take(lasts)) & (kinds != HAN) & (kinds != SYLLABLE)
    barred |= particles.take(at) | (ends - starts > _LONGEST_WORD)
    back = ends - np.arange(1, _ENDING + 1, dtype=np.int32)[:, None]
    endings = fold_points(points.take(back, mode="clip")) * (back >= starts)
    forms, stems = hash_spans(text, starts, ends, load_alphabet())
    return Words(
        starts, ends, kinds, forms, _singular(forms, stems, endings, ends - starts), endings, entries.take(at), barred
    )


def slots(keys: NDArray[Any], salt: str, bits: int) -> NDArray[np.int64]:
    """Hash keys to slots in a table of 2 ** bits rows, which keys with a different `salt` can share."""
    mixed = keys + np.uint64(int.from_bytes(salt.encode()) * BASE % (1 << 64))
    mixed *= _HASH_MIXER
    mixed >>= np.uint64(64 - bits)
    return mixed.view(np.int64)


def ending_keys(endings: NDArray[np.uint32]) -> NDArray[np.uint64]:
    """Pack each word's last characters, (up to 3, words), into one number, (words,)."""
    shifts = np.arange(0, CODE_POINT_BITS * len(endings), CODE_POINT_BITS, dtype=np.uint64)
    return (endings.astype(np.uint64) << shifts[:, None]).sum(axis=0)


def _joints(
    signs: NDArray[np.uint8], kinds: NDArray[np.uint8], touches: NDArray[np.bool_], is_s: NDArray[np.bool_], lang: str
) -> NDArray[np.bool_]:
    """Tell whether each token after the first continues the word before it, (tokens - 1,)."""
    joints, is_word = np.zeros(len(touches) + 1, bool), np.append((kinds >= LOWER) & (kinds != SYLLABLE), False)
    at = (touches & (signs[1:] > 0)).nonzero()[0] + 1
    sign, before = signs[at], is_word[at - 1]
    inner = before & is_word[at + 1] & np.append(touches, False)[at]
    names = (sign & _BETWEEN_NAMES > 0) & (kinds[at - 1] == UPPER) & (kinds.take(at + 1, mode="clip") == UPPER)
    both, apostrophe = inner & ((sign & _HYPHEN > 0) | names), inner & (sign & _APOSTROPHE > 0)
    elides = lang in ("fr", "it", "ca")  # l'eau is "l'" and "eau", and NASA's is "NASA" and "'s"
    trailing = (sign & _TRAILING > 0) & ~inner & ((kinds[at - 1] == UPPER) | (signs[at - 1] == sign))
    joints[at - 1] = both | trailing | (apostrophe & (elides | ~is_s.take(at + 1, mode="clip")))
    joints[at] |= both | (apostrophe & (not elides))
    return joints[:-1]


def _chinese_words(characters: NDArray[np.uint32], follows: NDArray[np.bool_]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Split runs of Chinese characters into words. `follows` marks the characters that touch the one before.

    Returns:
        For each character, whether it starts a word, and if so that word's row in the lexicon.
    """
    at = np.arange(len(characters)) + (~follows).cumsum()
    row = np.zeros(at[-1] + 1, np.uint64)  # a 0 before each run keeps words from spanning two
    row[at] = characters
    starts, found = lexicon().split(row)
    opens, entries = np.zeros(len(row), bool), np.zeros(len(row), np.int32)
    opens[starts], entries[starts] = True, found
    return opens[at], entries[at]


def _with_particles_apart(text: str, *tokens: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """Split Korean particles off their tokens. Return the starts, ends and kinds, and which are particles."""
    starts, ends, kinds = tokens
    particles = np.array([found.start() for found in _PARTICLE.finditer(text)], np.int32)
    inner = np.setdiff1d(particles, starts)
    at = starts.searchsorted(inner)
    starts = np.insert(starts, at, inner)
    return starts, np.insert(ends, at - 1, inner), np.insert(kinds, at, SYLLABLE), np.isin(starts, particles)


def _singular(
    forms: NDArray[np.uint64], stems: NDArray[np.uint64], endings: NDArray[np.uint32], lengths: NDArray[np.int32]
) -> NDArray[np.uint64]:
    """Return the stems with the plural "s" taken out of the hashes of short words. Longer stems already lack it."""
    plural = (forms == stems) & (endings[0] == ord("s")) & (endings[1] != ord("s")) & (lengths >= _SHORTEST_PLURAL)
    return stems - _FINAL_S.take(lengths - 1, mode="clip") * plural


@cache
def _sign_table() -> NDArray[np.uint8]:
    """Build the table from a code point to its flags."""
    table = np.zeros(_SIGNS_END, np.uint8)
    for characters, sign in _SIGNS.items():
        table[code_points(characters)] |= sign
    return table
