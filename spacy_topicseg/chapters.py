"""Topics with times as the chapters of a recording, in the formats that players take."""

import html
import re
from bisect import bisect, insort
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .characters import HAN, UNPRINTABLE
from .topics import Topic, clock

# YouTube shows no chapters at all if one is shorter, or if there are fewer.
SHORTEST_SECONDS = 10
FEWEST_CHAPTERS = 3

_CONTROLS = re.compile(f"[{UNPRINTABLE}]")
_ONE_WORD = re.compile(f"(?P<chinese>[{HAN}]{{1,3}})|[^ {HAN}]+")
_FFMETADATA_SPECIAL = re.compile(r"[=;#\\]")


class Chapter(NamedTuple):
    start_time: float
    end_time: float
    title: str


def make_chapters(topics: Sequence[Topic]) -> list[Chapter]:
    """Chapters that tile the recording from 0. Of two cuts that are too close, the less likely is dropped."""
    if not topics:
        return []
    starts = [0.0, *(topic.start_time or 0.0 for topic in topics[1:])]
    for index in range(1, len(starts)):  # captions may overlap or be out of order
        starts[index] = max(starts[index - 1 : index + 1])
    starts.append(max(starts[-1], *(topic.end_time or 0.0 for topic in topics)))

    cuts = [0, len(topics)]
    for index in sorted(range(1, len(topics)), key=lambda index: -topics[index].score):
        at = bisect(cuts, index)
        if min(starts[index] - starts[cuts[at - 1]], starts[cuts[at]] - starts[index]) >= SHORTEST_SECONDS:
            insort(cuts, index)

    chapters = []
    for number, (first, stop) in enumerate(pairwise(cuts), 1):
        longest = max(topics[first:stop], key=lambda topic: topic.end - topic.start)
        title = " ".join(_CONTROLS.sub(" ", _title(longest)).split())
        chapters.append(Chapter(starts[first], starts[stop], title or f"Part {number}"))
    return chapters


def _title(topic: Topic) -> str:
    """One word says too little in a list that has no text beside it, so it gets the next keyword."""
    word = _ONE_WORD.fullmatch(topic.title)
    others = [each for each in topic.keywords if topic.title.casefold() not in each.casefold()]
    return f"{topic.title}{'、' if word['chinese'] else ', '}{others[0]}" if word and others else topic.title


def to_youtube(chapters: Sequence[Chapter]) -> str:
    # YouTube refuses a description that holds an angle bracket.
    lines = "".join(f"{clock(chapter.start_time)} {chapter.title}\n" for chapter in chapters)
    return lines.replace("<", "‹").replace(">", "›")


def to_webvtt(chapters: Sequence[Chapter]) -> str:
    cues = (
        f"\n{number}\n{_timestamp(start)} --> {_timestamp(end)}\n{html.escape(title, quote=False)}\n"
        for number, (start, end, title) in enumerate(chapters, 1)
    )
    return "WEBVTT\n" + "".join(cues)


def to_ffmetadata(chapters: Sequence[Chapter]) -> str:
    text = ";FFMETADATA1\n"
    for start, end, title in chapters:
        # FFmpeg takes even an escaped backslash at the end of a line to continue that line.
        escaped = _FFMETADATA_SPECIAL.sub(r"\\\g<0>", title + " " * title.endswith("\\"))
        text += f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={round(start * 1000)}\nEND={round(end * 1000)}\ntitle={escaped}\n"
    return text


def _timestamp(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"
