"""Varying the ranker's training documents, so that it learns to title what the segmenter really gives it."""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise
from random import Random

from spacy_topicseg.core.document import Block
from spacy_topicseg.text.alphabet import lower_case

from .sections import Sections

# Shares of the documents.
_MOVED_CUTS, _WITHOUT_OPENING, _ONE_SECTION = 0.35, 0.3, 0.04
_UNPUNCTUATED = 0.08  # of the spoken ones
_LARGEST_MOVE = 0.3  # of a cut, as a share of the section that it moves into
_SENTENCE_END = re.compile(r"[.?!] |[\n。？！]")
_PUNCTUATION = re.compile(r"[.,;:!?](?=\s)|[，。？！]")


def vary(each: Sections, rng: Random) -> Sections:
    """Perhaps move the cuts, strip speech as a recognizer does, and drop the untitled opening or all but one section.

    Without the last two, no part with a heading would ever be the first or the only one.
    """
    if rng.random() < _MOVED_CUTS:
        each = _with_moved_cuts(each, rng)
    if each.spoken and rng.random() < _UNPUNCTUATED:
        text = lower_case(_PUNCTUATION.sub(" ", each.document.text))
        each = each._replace(document=replace(each.document, text=text, blocks=(Block(0, len(text)),)))
    kept = slice(int(rng.random() < _WITHOUT_OPENING), None)
    if rng.random() < _ONE_SECTION:
        kept = slice(at := rng.randrange(1, len(each.spans)), at + 1)
    return each._replace(spans=each.spans[kept], headings=each.headings[kept])


def _with_moved_cuts(each: Sections, rng: Random) -> Sections:
    """Move each cut a little, to the start of a sentence."""
    places, edges = [found.end() for found in _SENTENCE_END.finditer(each.document.text, 0, each.spans[-1][1])], [0]
    for (start, cut), (_, end) in pairwise(each.spans):
        lowest, highest = cut - _LARGEST_MOVE * (cut - start), cut + _LARGEST_MOVE * (end - cut)
        edges.append(rng.choice([cut, *places[bisect_left(places, lowest) : bisect_left(places, highest)]]))
    return each._replace(spans=list(pairwise([*edges, each.spans[-1][1]])))
