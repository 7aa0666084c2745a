"""Have a language model choose the units at which topics start."""

from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from ..inference.decoding.cuts import all_cuts, topic_cuts
from ..inference.decoding.headings import LONG_SECTION, heading_cuts
from ..inference.decoding.rule import TOPIC
from ..text.units import Units
from ..topics.analysis import Analysis
from .budget import room_for_text, topics_a_reply
from .describing import Descriptions
from .excerpts import estimate_tokens, windows
from .prompts import FIXED_START, OMISSION, choosing_prompt
from .replies import ask_for_topics
from .settings import LanguageModel

_PLACES_A_TOPIC, _FURTHER_PLACES = 2.5, 2  # in a digest, for the topics that the offline model finds
_BEFORE_A_PLACE, _AFTER_A_PLACE = 25, 60  # the tokens that a digest shows


def choose_cuts(
    llm: LanguageModel, analysis: Analysis, texts: Sequence[str], n_topics: int | None
) -> tuple[list[int], Descriptions]:
    """Return the sorted units that the model chose, and what it wrote about the topics that it saw from end to end.

    `texts` holds each unit's text. A text that does not fit in one prompt is read as a digest, and a digest that does
    not fit is read in windows.
    """
    units, cuts, descriptions = analysis.units, list[int](), Descriptions()
    fixed, is_free = set(heading_cuts(units, TOPIC)), _free_units(units)
    shown, room = list(range(len(units))), room_for_text(llm)
    lines = _numbered_lines(units, texts, shown, fixed)
    if llm.mode == "digest" or sum(map(estimate_tokens, lines)) > room:
        shown = _digest(analysis, n_topics)
        lines = _numbered_lines(units, texts, shown, fixed)
    edges = [*shown, len(units)]  # a line stands for the units up to the next line

    for window, decided in windows(np.array(list(map(estimate_tokens, lines))), room):
        first, stop = edges[window.start], edges[window.stop]
        if not is_free[edges[decided.start] : edges[decided.stop]].any():
            continue
        asked = n_topics and min(_share_of(n_topics, units, first, stop), topics_a_reply(llm))
        prompt = choosing_prompt(
            units.document,
            "\n".join(lines[window.start : window.stop]).strip(),
            first + 1,
            asked,
            is_part=len(window) < len(lines),
            is_digest=len(shown) < len(units),
        )
        topics = ask_for_topics(llm, prompt, range(first + 1, stop + 1), all_of_them=False)
        starts = [first, *(number - 1 for number in islice(topics, 1, None))]  # the first topic takes in any opening
        cuts += (unit for unit in starts if is_free[unit] and edges[decided.start] <= unit < edges[decided.stop])
        for (start, end), description in zip(pairwise([*starts, stop]), topics.values(), strict=True):
            if (start > first or first == 0) and (end < stop or stop == len(units)):
                descriptions.setdefault((start, end), description)
    return cuts, descriptions


def _free_units(units: Units) -> NDArray[np.bool_]:
    """Tell, (units,), where the model may add a cut: anywhere if there are no headings, and else in long sections."""
    edges = [0, *units.headed, len(units)]
    lengths = np.diff(edges)
    is_free = (lengths >= (LONG_SECTION[TOPIC] if units.headed else 0)).repeat(lengths)
    is_free[edges[:-1]] = False
    return is_free


def _share_of(n_topics: int, units: Units, first: int, stop: int) -> int:
    """Return how many of a document's topics reach into the units from `first` to `stop`, if all are equally long."""
    at = units.token_starts
    return 1 + round((n_topics - 1) * int(at[stop] - at[first]) / max(int(at[-1]), 1))


def _digest(analysis: Analysis, n_topics: int | None) -> list[int]:
    """Return the sorted units around the offline model's best places, of which there are far more than topics."""
    units, at = analysis.units, analysis.units.token_starts
    n_topics = n_topics or len(topic_cuts(units, analysis.probabilities, analysis.rule, granularity=0.5))
    count = int(_PLACES_A_TOPIC * n_topics) + _FURTHER_PLACES + len(units.headed)
    is_shown = np.zeros(len(units), bool)
    for place in islice(all_cuts(units, analysis.probabilities, analysis.rule), min(count, len(units))):
        first, stop = at.searchsorted([at[place] - _BEFORE_A_PLACE, at[place] + _AFTER_A_PLACE]).tolist()
        is_shown[max(min(first, place - 1), 0) : stop] = True
    return is_shown.nonzero()[0].tolist()


def _numbered_lines(units: Units, texts: Sequence[str], shown: list[int], fixed: set[int]) -> list[str]:
    """Return a line for each unit that is shown, with its number from 1, and with what lies between it and the next."""
    lines, opens = [], units.opens_paragraph.tolist()
    for unit, following in pairwise([*shown, len(units)]):
        mark = f" {FIXED_START}" * (unit in fixed)
        gap = f"\n{OMISSION}" * (following > unit + 1)
        lines.append("\n" * opens[unit] + f"[{unit + 1}]{mark} {texts[unit]}{gap}")
    return lines
