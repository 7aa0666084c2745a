"""Mending words that a line end, an invisible sign or markup has broken, so that no title has half of one."""

import re
from collections.abc import Iterator

from ..core.document import Range
from ..inference.features.table import bundled_table
from ..text.index import UNKNOWN
from ..text.tokens import hash_words

SOFT_HYPHEN = "\xad"
_INVISIBLE = f"{SOFT_HYPHEN}\u200b\u2060\ufeff\x02\ufffe"  # the last two are PDFium's marks for a hyphen
# A break between two letters, and the rest of the word. The search is quick because it starts with a sign.
_BREAK = re.compile(rf"([-‐{_INVISIBLE}](?<=[^\W\d_].)(?:(?<![-‐])[\s{_INVISIBLE}]*|\s+))([^\W\d_][\w{_INVISIBLE}]*)")
_HEAD = re.compile(r"[^\W\d_]+\Z")
_FIRST_UNSPACED = "\u2e80"  # Chinese, Japanese and Korean words are not hyphenated
_WITHOUT_INVISIBLE = dict.fromkeys(map(ord, _INVISIBLE))
_LONGEST_HEAD = 30  # characters
_FUNCTION_WORD = 1e-3  # a share of running text


def mended_words(text: str) -> Iterator[tuple[Range, str]]:
    """Yield the range of each broken word, in order, and a spelling that is no longer than that range.

    "classifica- tion" becomes "classification", and "well- known" "well-known". In "pre- and post-war", the first word
    cannot be mended, and gets a "_", which bars it from titles.
    """
    breaks = [
        (head, found[1], found[2].translate(_WITHOUT_INVISIBLE), found.end())
        for found in _BREAK.finditer(text)
        if found[2] < _FIRST_UNSPACED
        and (head := _HEAD.search(text, max(found.start() - _LONGEST_HEAD, 0), found.start()))
    ]
    if not breaks:
        return
    table, words = bundled_table(), [word for head, _, tail, _ in breaks for word in (head[0] + tail, tail)]
    rows = table.find(hash_words(words)).reshape(-1, 2).tolist()
    for (head, gap, tail, end), (whole_row, tail_row) in zip(breaks, rows, strict=True):
        if whole_row != UNKNOWN or gap[0] in _INVISIBLE or (tail_row == UNKNOWN and tail.islower()):
            joint = ""
        else:
            joint = "_ " if table.shares[tail_row] > _FUNCTION_WORD else "-"
        yield (head.end(), end), joint + tail
