"""What a well-formed noun phrase is, in each language."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.tokens import hash_words
from .tagging import TAGS

# The kinds of function word. The first three link the words of a phrase. In German and Russian, `OF`, `PREPOSITION` and
# `GOVERNS` put the next words in a case other than the nominative.
OF, AND, PREPOSITION, ARTICLE, GOVERNS = 1, 2, 3, 4, 5
_LETTERS = "-NPAGV"  # for the tags: other, noun, proper name, adjective, gerund, verb
_ROMANCE = "AN AP NA NP PP PA", "NPA", "NPA"
_UNSPACED = "AN AP NN NP PN PP NV PV VN VP", "NPAV", "NPV"
_UNTAGGED = "NN NP PN PP", "NP", "NP"  # any words between stop words
# For each language: the pairs of tags that may be adjacent, the tags that may open a phrase, those that may close it,
# and then the function words of each kind.
_RULES = {
    "en": (
        "AA AN AP NN NP PN PP GA GN GP",
        "NPAG",
        "NP",
        "of for in 's",
        "and &",
        "with on vs versus without",
        "the a an your",
    ),
    "de": (
        "AA AN AP NP PP",
        "NPA",
        "NP",
        "der des von für",
        "und",
        "in im zum zur beim mit bei",
        "",
        "dem den eines einem einen am vom aus nach",
    ),
    "ru": (
        "AA AN AP NN NP NA PP",
        "NPA",
        "NP",
        "для",
        "и",
        "в на с о",
        "",
        "во со к по об от из у за при без до над под между",
    ),
    "es": (*_ROMANCE, "de del", "y", "en para con", "el la los las un una"),
    "fr": (*_ROMANCE, "de du des d' à", "et", "en pour sur", "le la l' un une"),
    "it": (*_ROMANCE, "di del dello della dell' dei degli delle", "e", "in per con", "un una"),
    "pt": (*_ROMANCE, "de do da dos das", "e", "em no na para com", "um uma"),
    "zh": (*_UNSPACED, "的", "和 与 及"),
    "ja": (*_UNSPACED, "の", "と"),
    "ko": (*_UNSPACED, "의", "및 와 과"),
    "ar": (*_UNTAGGED, "", "و"),
    "bn": (*_UNTAGGED, "", "ও এবং"),
    "ca": (*_UNTAGGED, "de del dels d'", "i", "", "el la els les l'"),
    "cs": (*_UNTAGGED, "pro", "a"),
    "da": (*_UNTAGGED, "af", "og"),
    "el": (*_UNTAGGED, "του της των", "και"),
    "fa": (*_UNTAGGED, "", "و"),
    "fi": (*_UNTAGGED, "", "ja"),
    "gl": (*_UNTAGGED, "de do da dos das", "e"),
    "he": (*_UNTAGGED, "של", ""),
    "hi": (*_UNTAGGED, "का की के", "और"),
    "hu": (*_UNTAGGED, "", "és"),
    "id": (*_UNTAGGED, "", "dan"),
    "nl": (*_UNTAGGED, "van voor", "en", "", "de het een"),
    "pl": (*_UNTAGGED, "dla", "i oraz"),
    "ro": (*_UNTAGGED, "de", "și"),
    "sk": (*_UNTAGGED, "pre", "a"),
    "sv": (*_UNTAGGED, "av", "och"),
    "tr": (*_UNTAGGED, "", "ve"),
    "uk": (*_UNTAGGED, "для", "та і"),
    "vi": (*_UNTAGGED, "của", "và"),
}
_UNKNOWN = "", "NP", "NP", "", ""
# The templates that join two phrases, where "and" is no word between spaces.
_PAIRS = {"zh": "{}和{}", "ja": "{}と{}", "ar": "{} و{}", "he": "{} ו{}"}


class Grammar(NamedTuple):
    """One language's rules, as arrays."""

    follows: NDArray[np.bool_]  # (tags, tags): whether the second may follow the first
    opens: NDArray[np.bool_]  # (tags,): whether it may open a phrase
    closes: NDArray[np.bool_]  # (tags,): whether it may close one
    links: NDArray[np.uint64]  # the sorted hashes of the function words
    link_kinds: NDArray[np.uint8]  # their kinds
    pair: str  # the template that joins two phrases, such as "{} and {}"

    def kinds_of(self, forms: NDArray[np.uint64]) -> NDArray[np.uint8]:
        """Return the kind of function word that each hash stands for, or 0 for any other word."""
        at = self.links.searchsorted(forms)
        return self.link_kinds.take(at, mode="clip") * (self.links.take(at, mode="clip") == forms)


@cache
def grammar_of(lang: str) -> Grammar:
    """Build the rules of a language. In one that has none, a phrase is a single word."""
    pairs, opening, closing, *lists = _RULES.get(lang, _UNKNOWN)
    follows = np.array([[one + other in pairs.split() for other in _LETTERS] for one in _LETTERS])
    opens, closes = (np.array([_LETTERS[tag] in letters for tag in TAGS]) for letters in (opening, closing))
    kinds = {"\0": 0} | {word: kind for kind, words in enumerate(lists, OF) for word in words.split()}
    order = (links := hash_words(list(kinds))).argsort()
    pair = _PAIRS.get(lang, f"{{}} {[*lists[1].split(), '/'][0]} {{}}")
    return Grammar(follows, opens, closes, links[order], np.array(list(kinds.values()), np.uint8)[order], pair)
