"""Tagging parts of speech, as far as titles need them. `bundling/scripts/titles/tagger.py` trains the tagger."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.languages import LANGUAGES
from ..core.weights import Arrays, read_bundled, unpack
from ..inference.features.table import bundled_table
from ..text.alphabet import DIGIT, HAN, LOWER, SYLLABLE, UPPER, code_points
from ..text.index import UNKNOWN, HashIndex
from ..text.lexicon import lexicon
from ..text.tokens import hash_words
from .layers import apply_layers
from .words import CODE_POINT_BITS, KANA_END, Words, ending_keys, slots

TAGS = OTHER, NOUN, NAME, ADJECTIVE, GERUND, VERB = range(6)
TAGGED = ("en", "de", "es", "fr", "it", "pt", "ru")
BITS = 17  # the embedding table has 2 ** 17 rows
REACH = 2  # words on each side that the tagger reads
_LAST_TWO = np.uint64((1 << 2 * CODE_POINT_BITS) - 1)  # characters of an ending's key
_STOP_KEY_BITS = 40
_LONGEST_SHAPE, _KIND_BITS = 12, 4  # a word's shape is its length, up to 12 characters, and its kind
_LONGEST_FUNCTION_WORD = 4  # characters; a guess for languages without a list of stop words

# jieba's tags. Before a noun, an adverb is an adjective. The others are those of pronouns, particles and numbers.
_CHINESE = {NOUN: "n ng j vn an s k", NAME: "ns nt nz nr nrt nrfg", ADJECTIVE: "a b d l", VERB: "v"}
_CHINESE_SUFFIXES = "性化器率者法机库表图权费税队馆业学型式值端层树链码"
_KOREAN_VERB_STEMS = "하되있없않았었겠으"  # what is left of a verb whose ending looks like a particle
_KOREAN_VERB_ENDINGS = "다요는은을를며면게고서어아여던운른된한할될히까죠데록듯니라려러져쳐켜룰릴줄올볼진친낸"


def tag_words(words: Words, lang: str) -> NDArray[np.uint8]:
    """Return the tag of each word, (words,). Signs, stop words, fillers and barred words are `OTHER`."""
    (arrays, stop_words), kinds, lengths = _tagger(), words.kinds, words.ends - words.starts
    is_lettered = (kinds == LOWER) | (kinds == UPPER) | ((kinds == DIGIT) & (words.endings[0] >= ord("A")))
    # Every word that could be a content word starts as a name. Without a tagger, those in lower case become nouns.
    has_stop_words = lang in bundled_table().languages
    tags = np.uint8(NAME) * (is_lettered & (lengths > (1 if has_stop_words else _LONGEST_FUNCTION_WORD)))
    if lang not in LANGUAGES:
        tags[(kinds == LOWER) & (tags == NAME)] = NOUN
    if len(unspaced := ((kinds == HAN) | (kinds == SYLLABLE)).nonzero()[0]):
        tags[unspaced] = _unspaced_tags(words, unspaced, lang)
    tags *= (stop_words.find(stop_keys(words.forms, lang)) == UNKNOWN) & ~words.barred
    if lang in TAGGED:
        own, *others = arrays["table"].take(tagger_rows(words, lang), axis=0)
        at = (tags * is_lettered).nonzero()[0]
        around = sum(others, own).take(at[:, None] + np.arange(2 * REACH + 1), axis=0)
        tags[at] = apply_layers(
            arrays, "tags", around.reshape(-1, len(arrays["tags.hidden"])).astype(np.float32)
        ).argmax(axis=1)
    return tags


def tagger_rows(words: Words, lang: str) -> NDArray[np.int64]:
    """Return the embedding rows of each word's form, last three characters, last two characters and shape.

    The result is (4, words + 2 * REACH), with `REACH` columns of padding at each end.
    """
    rows = np.zeros((4, len(words.starts) + 2 * REACH), np.int64)
    shapes = np.minimum(words.ends - words.starts, _LONGEST_SHAPE).astype(np.uint64) << _KIND_BITS | words.kinds
    endings = ending_keys(words.endings)
    for number, keys in enumerate([words.forms, endings, endings & _LAST_TWO, shapes]):
        rows[number, REACH:-REACH] = slots(keys, f"{lang}{number}", BITS)
    return rows


def stop_keys(forms: NDArray[np.uint64], lang: str) -> NDArray[np.uint64]:
    """Turn word hashes into keys for the one list that holds the stop words of all languages."""
    return slots(forms, lang, _STOP_KEY_BITS).view(np.uint64)


def _unspaced_tags(words: Words, at: NDArray[np.intp], lang: str) -> NDArray[Any]:
    """Tag the words `at`: by their endings in Korean and Japanese, and otherwise by the Chinese lexicon."""
    last, is_long = words.endings[0].take(at), words.endings[1].take(at) > 0
    if lang == "ko":
        is_bare_verb = ~words.barred.take(at + 1, mode="clip") & np.isin(last, code_points(_KOREAN_VERB_ENDINGS))
        return NOUN * (is_long & ~is_bare_verb & ~np.isin(last, code_points(_KOREAN_VERB_STEMS)))
    if lang == "ja":  # a character alone is mostly the stem of a verb
        return NOUN * (is_long & ((last > KANA_END) | (words.kinds.take(at) == SYLLABLE)))
    entries = words.entries.take(at)
    return _chinese_tags().take(entries) * (is_long | (_chinese_tags().take(entries) == NOUN))


@cache
def _chinese_tags() -> NDArray[np.uint8]:
    """Return our tag for each row of the lexicon."""
    ours = {name: tag for tag, names in _CHINESE.items() for name in names.split()}
    tags = np.array([ours.get(name, OTHER) for name in lexicon().tag_names], np.uint8).take(lexicon().tags)
    tags[lexicon().find(hash_words(_CHINESE_SUFFIXES))] = NOUN
    return tags


@cache
def _tagger() -> tuple[Arrays, HashIndex]:
    """Load the tagger's weights and the index of stop words, once."""
    arrays = unpack(read_bundled("title_tagger"))[0]
    lists = [each["stop_words"].view(np.uint64) for each in (arrays, unpack(read_bundled("title_stop_words"))[0])]
    return arrays, HashIndex(np.append(np.uint64(0), np.union1d(*lists)))
