"""Where sentences start, and where to break a stretch that has no sentence ends."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .chinese import jieba_tokenizer
from .tokens import CLOSER, DIGIT, HAN, LATEST, LOWER, MARK, STOP, UPPER, WIDE_STOP, Tokens, hash_words, tokenize

_ABBREVIATIONS = """mr mrs ms dr prof st mt ft jr sr vs cf fig figs eq vol pp al ca approx gen col lt sgt capt
rev gov sen rep inc co corp jan feb aug sept oct nov dec"""
# The second edition adds these. None is also a word that often ends a sentence in one of the languages.
_MORE_ABBREVIATIONS = """messrs hon pres supt dept univ assn bros ave blvd viz resp ibid
abb bzw bspw evtl ggf inkl exkl sog vgl zzgl hrn mio mrd nr
ee sra srta sres dra dña ud uds vd aprox ej avda gral mme mmes mlle mgr env av
sig sigg dott avv geom cfr pag pagg exmo exma profa pág págs núm
ул проф акад рис табл стр напр тыс англ лат св ср"""
# These are abbreviations only before a number.
_BEFORE_A_NUMBER = """art arts reg regs no nos sec secs ch chap cl para par sect sched tab ref op ed est max min
abs bd kap ziff cap num tel ст гл п mar apr jun jul sep"""
# A number between one of these and a full stop is a German ordinal.
_BEFORE_AN_ORDINAL = "am im vom zum zur beim ab bis dem den der des das die seit seinem ihrem"
_MONTHS = "januar februar märz april mai juni juli oktober dezember jahrhundert jahrhunderts"
_LONGEST_SENTENCE = 120  # in tokens
_RUN = 20
_INNER_STOP = re.compile(r"[.!?…।؟。！？][^\w.!?…।؟。！？]*\w")


@cache
def _hashes(words: str) -> NDArray[np.uint64]:
    return np.sort(hash_words(words.split()))


def sentence_starts(text: str, tokens: Tokens, block_starts: NDArray[np.intp], edition: int) -> NDArray[np.intp]:
    """The indexes of the tokens that follow a sentence end."""
    kinds, last = tokens.kinds, len(tokens) - 1
    stops = np.flatnonzero((kinds[:-1] == STOP) | (kinds[:-1] == WIDE_STOP))
    after = stops + 1
    for _ in range(3):  # closing quotes and brackets stay with their sentence
        closes = (kinds[after] == CLOSER) & (tokens.starts[after] == tokens.ends[after - 1])
        if edition > 1:
            closes |= _is_closing_quote(tokens, after) & (kinds[stops] == STOP)
        after += closes & (after < last)
    following, before = kinds[after], np.maximum(stops - 1, 0)
    spaced = tokens.starts[after] > tokens.ends[after - 1]
    cased = 100 * np.count_nonzero(kinds == UPPER) > np.count_nonzero(kinds == LOWER)

    length = tokens.ends[before] - tokens.starts[before]
    is_initial = (length == 1) & ((kinds[before] == UPPER) | (kinds[before] == LOWER))
    is_initial &= tokens.hashes[before - 1] != _hashes("'")[0]  # not the end of "don't."
    opens_block = np.zeros(len(tokens), bool)
    opens_block[block_starts] = True
    is_list_number = (kinds[before] == DIGIT) & opens_block[before]
    is_short_form = _among(tokens, before, _ABBREVIATIONS)
    if edition > 1:
        is_short_form |= _among(tokens, before, _MORE_ABBREVIATIONS)
        is_short_form |= _among(tokens, before, _BEFORE_A_NUMBER) & (following == DIGIT)
        is_ordinal = _among(tokens, before - 1, _BEFORE_AN_ORDINAL) | _among(tokens, after, _MONTHS)
        is_short_form |= is_ordinal & (kinds[before] == DIGIT) & (length < 3)
    is_no_end = (is_initial | is_list_number | is_short_form) & (tokens.hashes[stops] == _hashes(".")[0])

    between_han = (kinds[before] == HAN) & (following == HAN)
    narrow = (spaced & ~is_no_end & ((following != LOWER) | (not cased))) | between_han
    ends = np.where(kinds[stops] == WIDE_STOP, True, narrow)
    ends &= (following != STOP) & (following != WIDE_STOP) & (following != MARK) & ((following != CLOSER) | spaced)
    if edition > 1:
        ends &= ~(_among(tokens, after, "と っ") & (kinds[after - 1] == CLOSER))  # a Japanese quotation goes on
    if "://" in text:
        unsure = np.flatnonzero(ends & between_han & (kinds[stops] == STOP))
        ends[unsure] = [not _inside_url(text, at) for at in tokens.starts[after[unsure]].tolist()]
    return after[ends]


def _among(tokens: Tokens, indexes: NDArray[np.intp], words: str) -> NDArray[np.bool_]:
    known, hashes = _hashes(words), tokens.hashes[indexes]
    return known.take(known.searchsorted(hashes), mode="clip") == hashes


def _is_closing_quote(tokens: Tokens, indexes: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Languages differ in which sign closes, and French sets it off. One that has a space after it opens nothing."""
    following = np.minimum(indexes + 1, len(tokens) - 1)
    touches_stop = tokens.starts[indexes] == tokens.ends[indexes - 1]
    is_quote = _among(tokens, indexes, '"') & (touches_stop | (tokens.kinds[indexes] == CLOSER))
    return is_quote & (tokens.starts[following] > tokens.ends[indexes])


def split_sentences(text: str) -> list[str]:
    """The sentences of one paragraph, without the white space around them."""
    if not _INNER_STOP.search(text):
        return [text.strip()] if text.strip() else []
    tokens = tokenize(text, edition=LATEST)
    starts = tokens.starts[np.unique(sentence_starts(text, tokens, np.zeros(1, np.intp), LATEST))].tolist()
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
