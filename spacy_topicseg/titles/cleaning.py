"""The text of a document that a title may be taken from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.characters import HAN
from ..core.document import Document, Range
from ..text.alphabet import lower_case
from ..text.asides import are_credits
from .broken_words import SOFT_HYPHEN, mended_words
from .introductions import find_introduced
from .people import find_people
from .words import find_words

_SOUNDS = r"(?i:music|applause|laugh\w{0,4}|inaudible|crosstalk|silence|speaker[ _]?\w{0,3}|音乐|音樂|掌声|掌聲|笑声?)"
# Addresses, inline code, tags, and captions of sounds. Each alternative starts with a sign, which speeds up the search.
_NOT_PROSE = re.compile(
    r"://[!-~]+|\.(?:com|org|net|edu|gov|io|cn|de|fr|ru|jp|html?)\b|`[^`\n]{1,200}`|\{[^{}\n]{1,80}\}"
    r"|</?[A-Za-z][^<>\n]{0,200}>|" + "|".join(rf"\{bracket} ?{_SOUNDS} ?[\])）】]" for bracket in "[(（【")
)
_SMALL_WORDS = re.compile(r"[a-zа-яα-ω]{2} [a-zа-яα-ω]{2}")
_CAPITAL_WORDS = re.compile(r"(?:[A-ZА-ЯΑ-Ω]{2,}\W+){4}")
_UNSPACED_NAME = re.compile(f"[{HAN}]{{2,}}")


class CleanText(NamedTuple):
    """A document's text, with the same offsets, in which all that is no prose is blanked out."""

    text: str
    lang: str
    block_starts: NDArray[np.int64]
    names: NDArray[np.uint64]  # hashes of the words in the names of those who speak or write
    handles: NDArray[np.uint64]  # likewise, of those that have no capital to tell them from ordinary words


def clean_text(document: Document) -> CleanText:
    """Blank out markup, code, addresses, credits, and the labels and headers that name people. Mend broken words."""
    text, lang = document.text, document.lang
    hidden = [(span, SOFT_HYPHEN if _is_inside_word(text, span) else " ") for span in document.markup]
    hidden += [
        ((start, end), " ")
        for start, end, kind, _ in document.blocks
        if kind == "code" or (kind != "line" and are_credits([text[start:end]]))
    ]
    text = _NOT_PROSE.sub(lambda match: "_".ljust(len(match[0]) - 1) + "_", text)  # a word that touches "_" is barred
    text = _overwrite(text, ((span, filler * (span[1] - span[0])) for span, filler in sorted(hidden)))
    text = text.replace(" et al.", "_     .").replace(" et al,", "_     ,")
    labels, names, handles = find_people(document, text)
    text = blank_out(text, sorted(labels))
    mended = list(mended_words(text))
    text = _overwrite(text, mended)
    # The lexicon may split a Chinese name differently in each sentence, so these are found as strings.
    if unspaced := sorted(_UNSPACED_NAME.findall(" ".join(names | handles)), key=len, reverse=True):
        text = re.sub("|".join(unspaced), lambda match: "_" * len(match[0]), text)
    if lang not in ("zh", "ja", "ko") and not _SMALL_WORDS.search(text) and _CAPITAL_WORDS.search(text):
        text, handles = lower_case(text), handles | names  # broadcast captions are in capitals
        handles |= {name for _, name in find_introduced(text, lang)}
    block_starts = _block_starts(document, [span for span, _ in mended])
    return CleanText(text, lang, block_starts, _hashed(names, lang), _hashed(handles, lang))


def blank_out(text: str, spans: Iterable[Range]) -> str:
    """Overwrite sorted ranges, which may overlap, with spaces. The text keeps its length."""
    return _overwrite(text, ((span, "") for span in spans))


def _overwrite(text: str, changes: Iterable[tuple[Range, str]]) -> str:
    """Put each string in the place of its range, padded with spaces. The ranges are sorted, and may overlap."""
    pieces, reached = [], 0
    for (start, end), new in changes:
        if end > reached:
            start = max(start, reached)
            pieces += [text[reached:start], new[: end - start].ljust(end - start)]
            reached = end
    return "".join([*pieces, text[reached:]])


def _block_starts(document: Document, words: list[Range]) -> NDArray[np.int64]:
    """Return the offsets at which blocks start, but for those inside one of the mended `words`."""
    starts = np.array([block.start for block in document.blocks], np.int64)
    return starts[np.ravel(words).searchsorted(starts, "right") % 2 == 0] if words else starts


def _is_inside_word(text: str, markup: Range) -> bool:
    """Tell whether some markup is emphasis or a link that starts or ends inside a word, as in "**class**ification"."""
    start, end = markup
    return text[end : end + 1].islower() and text[start - 1 : start].isalpha() and text[start] in "*_[]"


def _hashed(names: set[str], lang: str) -> NDArray[np.uint64]:
    """Return the hashes of the words in these names, without Chinese ones."""
    text = re.sub(f"[{HAN}]", " ", " ".join(names))
    return find_words(text, lang).forms if text.strip() else np.zeros(0, np.uint64)
