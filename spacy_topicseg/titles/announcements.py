"""The question or the announcement with which a speaker opens a topic."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.alphabet import HAN, LOWER
from .prose import Prose
from .words import Words, find_words, slots

# For each language: the one or two words that a subject is announced by, and the words that start a question.
_WORDS = {
    "en": (
        "talk about|talking about|chat about|bit about|more about|us about|me about|you about|ask about|what about"
        "|how about|curious about|question about|question on|question is|speaking of|move on|moving on|on to|move to"
        "|turn to|turning to|get into|dive into|dig into|jump into|go over|touch on|start with|next up|up next"
        "|next is|item is|topic is|topic of|brings us|switch to|gears to|discuss|explain|introduce",
        "what how why when where which who",
    ),
    "de": (
        "lass uns|lasst uns|uns über|wir über|mal über|kommen wir|wir zum|wir zur|zum Thema|das Thema|nächste Thema"
        "|nächsten Thema|es um|Frage ist|Stichwort|apropos",
        "was wie warum wieso wann wo welche welcher welches wer wofür wozu",
    ),
    "es": (
        "hablar de|hablar sobre|hablemos de|hablando de|tema de|tema del|pasamos a|pasemos a|preguntarle|acerca de",
        "qué cómo cuándo dónde cuál cuáles quién",
    ),
    "fr": (
        "parler de|parler du|parler des|parlons|passons|question de|propos de|sujet de|venons|aborder",
        "comment pourquoi quand où quel quelle quels quelles",
    ),
    "it": (
        "parlare di|parliamo|parlando di|passiamo|proposito di|tema di|tema del|veniamo a",
        "cosa come perché quando dove quale quali chi",
    ),
    "pt": (
        "falar de|falar sobre|falar do|falar da|falando de|questão do|questão da|tema de|passamos",
        "como quando onde qual quais quem",
    ),
    "ru": (
        "поговорим|поговорить|обсудим|обсудить|перейдём|расскажи|расскажите|рассказать|по поводу|что касается|вопрос о",
        "как почему зачем когда где какой какая какие кто",
    ),
    "nl": ("hebben over|praten over|vraag over|dan over", "wat hoe waarom wanneer waar welke wie"),
    "pl": ("porozmawiajmy|przejdźmy|omówimy|pomówmy", "jak dlaczego kiedy gdzie czym jakie"),
    "zh": ("聊聊|谈谈|讲讲|说说|聊一聊|谈一谈|关于|接下来|下面|介绍|请问|请教|讨论", ""),
    "ja": ("次に|続いて|テーマ", ""),
    "ko": ("다음|이번|이어서|주제", ""),
}
# Words that may stand before a question.
_LEADING_IN = "so and but now well okay like also und aber y pero et mais alors e ma quindi mas então а и но en maar"
ANNOUNCES, ASKS = 1, 2
_LONGEST_OPENING = 9  # words
_FILTER_BITS = 14


class Opening(NamedTuple):
    """A question, or what is announced. `first` and `last` count all the words and signs of the prose."""

    first: int
    last: int
    is_question: bool


def find_roles(words: Words, lang: str) -> NDArray[np.uint8]:
    """Return each word's role: `ANNOUNCES` if it ends an announcement, `ASKS` if it is a question word, or else 0."""
    roles, may_end = _roles(lang)
    found = np.zeros(len(words.forms), np.uint8)
    at = may_end.take(slots(words.forms, lang, _FILTER_BITS)).nonzero()[0]
    pairs = zip(words.forms.take(at - 1).tolist(), words.forms.take(at).tolist(), strict=True)
    found[at] = [roles.get(pair) or roles.get(pair[1:], 0) for pair in pairs]
    return found


def find_opening(prose: Prose, roles: NDArray[np.uint8], start: int) -> Opening | None:
    """Read a short clause from the word `start`, which announces or asks, if it names nobody and has a content word.

    A question runs from its question word to its question mark. What is announced runs to the end of its clause, from
    a question word or a content word: "let's talk about how bees find food", or "about the price of honey".
    """
    words, reach = prose.words, slice(start + 1, start + _LONGEST_OPENING + 2)
    shapes = enumerate(zip(words.kinds[reach].tolist(), words.endings[1, reach].tolist(), strict=True), start + 1)
    stop = next((at for at, (kind, is_long) in shapes if HAN < kind < LOWER and not is_long), start + 1)  # at a sign
    content = [at for at, tag in enumerate(prose.tags[start + 1 : stop].tolist(), start + 1) if tag]
    if not content or prose.barred[start:stop].any():
        return None
    if roles[start] == ASKS:
        is_question = words.endings[0, stop] == ord("?") and _starts_clause(prose, start)
        return Opening(start, stop, True) if is_question else None
    if content[-1] < stop - 1:
        return None
    if roles[start + 1] == ASKS:
        return Opening(start + 1, stop - 1, False)
    return Opening(content[0], stop - 1, False) if content[0] <= start + 2 else None  # an article may stand between


def _starts_clause(prose: Prose, at: int) -> bool:
    before = prose.text[prose.words.starts[at - 1] : prose.words.ends[at - 1]].lower()
    return at == 0 or bool(prose.opens[at]) or not before[0].isalnum() or before in _LEADING_IN.split()


@cache
def _roles(lang: str) -> tuple[dict[tuple[int, ...], int], NDArray[np.bool_]]:
    """Return the role of each word or pair of words, by their hashes, and which slots their last words hash to."""
    announcing, asking = _WORDS.get(lang, ("", ""))
    lists = {ANNOUNCES: announcing.split("|"), ASKS: asking.split()}
    roles = {
        tuple(find_words(phrase, lang).forms[-2:].tolist()): role
        for role, phrases in lists.items()
        for phrase in filter(None, phrases)
    }
    may_end = np.zeros(1 << _FILTER_BITS, bool)
    may_end[slots(np.array([key[-1] for key in roles], np.uint64), lang, _FILTER_BITS)] = True
    return roles, may_end
