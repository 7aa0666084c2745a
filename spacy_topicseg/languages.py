"""Which language a text is in."""

import re

from .characters import HAN

LANGUAGES = ("en", "zh", "de", "es", "fr", "it", "pt", "ru", "ja", "ko")  # those of the multilingual model

_HAN, _KANA, _HANGUL = (re.compile(f"[{each}]+") for each in (HAN, "\u3041-\u30ff", "\uac00-\ud7a3"))
_LATIN_WORD = re.compile(r"[A-Za-z]+")
_ENGLISH = frozenset("the and that with this you it are be have from which not they to of".split())  # noqa: SIM905
_SAMPLE = 2000
_FEWEST_WORDS = 12
_NARROWLY = 1.15  # a ratio of log probabilities


def identify(text: str) -> str:
    """The ISO 639 code. English and the scripts of East Asia are known without the second that the identifier takes."""
    sample = _sample(text)
    words = _LATIN_WORD.findall(sample.lower())
    han, kana, hangul = (0 if sample.isascii() else _count(each, sample) for each in (_HAN, _KANA, _HANGUL))
    if 3 * (han + kana + hangul) > len(words):
        return "ko" if hangul > han + kana else "ja" if 5 * kana > han else "zh"
    is_ascii = len(words) < _FEWEST_WORDS and not any(each.isalpha() and not each.isascii() for each in sample)
    if is_ascii or 10 * sum(word in _ENGLISH for word in words) > len(sample.split()):
        return "en"
    import py3langid

    scores = py3langid.rank(sample.encode("utf-8", "replace").decode())
    found, best = scores[0]
    # Code, numbers and lists of names are no language, or pass narrowly for a rare one.
    is_doubtful = found == "zxx" or (found not in LANGUAGES and dict(scores)["en"] > _NARROWLY * best)
    return "en" if is_doubtful else str(found)


def is_mostly_han(text: str) -> bool:
    """Chinese technical writing is full of English words, but not the other way round."""
    sample = _sample(text)
    return 3 * _count(_HAN, sample) > len(_LATIN_WORD.findall(sample))


def _sample(text: str) -> str:
    return "".join(text[at : at + _SAMPLE] for at in range(0, len(text), max(len(text) // 8, _SAMPLE)))


def _count(runs: re.Pattern[str], text: str) -> int:
    return sum(map(len, runs.findall(text)))
