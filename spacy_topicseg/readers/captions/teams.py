"""Rewrite the transcripts that Microsoft Teams exports, or that are copied from it, as ordinary timed lines."""

import re
from collections import Counter

from ...core.characters import PERSON

NAME = rf"{PERSON}(?:, {PERSON})?(?: ?\([^():]{{1,30}}\))?"  # as a company lists it: Lee, Ann (Guest)
_IN_WORDS = r"(?=\d++ [hms])(?:(\d{1,3}) hours? ?)?(?:(\d{1,3}) minutes? ?)?(?:(\d{1,2}) seconds?)?"
_TURN = re.compile(rf"({NAME}) {_IN_WORDS}")  # Ann Lee 1 minute 13 seconds
_ECHO = re.compile(rf"{_IN_WORDS}(?:\d[\d:]++)?")  # 1 minute 13 seconds1:13
_UNPADDED = r"(\d{1,2}):(\d{1,2}):(\d{1,2})\.(\d{1,3})"  # 0:1:3.50 is 63.05 seconds
_RANGE = re.compile(f"{_UNPADDED} --> {_UNPADDED}")
OLD_EXPORT = r"\s*+0:\d:\d{1,2}\.\d{1,3} --> "
_LONGEST_HEADER = 20  # lines
NOTICE = re.compile(rf"{NAME} (?:started|stopped) transcription|AI-generated content may be incorrect\.?")


def with_clock_times(lines: list[str]) -> list[str]:
    """Write Teams' times as clock times, and drop the initials, name and time that a copy repeats above each turn.

    Times in words count only if a speaker recurs, which "Plank 30 seconds" in a list of exercises does not.
    """
    names = Counter(turn[1] for line in lines if (turn := _TURN.fullmatch(line)))
    in_words, kept = max(names.values(), default=0) > 1, list[str]()
    is_unpadded = any(re.match(OLD_EXPORT, line) for line in lines[:_LONGEST_HEADER])
    for line in lines:
        if (times := _RANGE.fullmatch(line)) and is_unpadded:
            line = "{}:{:0>2}:{:0>2}.{:0>3} --> {}:{:0>2}:{:0>2}.{:0>3}".format(*times.groups())
        elif in_words and (turn := _TURN.fullmatch(line)):
            if kept[-1:] == [turn[1]]:
                del kept[-2 if re.fullmatch("[A-Z]{1,2}", "".join(kept[-2:-1])) else -1 :]
            line = "{} {}:{:0>2}:{:0>2}".format(*turn.groups("0"))
        elif in_words and _ECHO.fullmatch(line):
            continue
        kept.append(line)
    return kept
