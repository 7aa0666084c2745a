"""SRT and WebVTT captions as running text with times."""

import html
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ..characters import HAN, UNSPACED
from ..document import Block, Document, Range, Timing
from ..errors import TopicsegError

_TIME = r"(?:(\d{1,4}):)?(\d{1,4}):(\d{1,2})(?:[.,:](\d{1,6}))?"
_TIMING = re.compile(rf"\s*+{_TIME}\s*+-{{1,2}}>\s*+{_TIME}")
_BROKEN_TIMING = re.compile(r"\s*+[-\d]++:[^\s>]*+\s*+-->")
_NOTE = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION|WEBVTT)\s*+$")
_TAG = re.compile(
    r"</?(?:[biuc]|v|lang|ruby|font|span)(?:[\s.][^<>]*+)?>|<[\d:.]++>|<rt>[^<]*+</rt>|\{\\[^{}]*+\}", re.I
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_BREAK = re.compile(r"<br\s*+/?>|\\N", re.I)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[\da-fA-F]{1,6});")
_TURN = re.compile(r"(?:^|\s)>>++\s*+")
_DASH = re.compile(r"[-–]\s*+(?=[^\d\s-])")
_LABEL = re.compile(r"([A-Za-z][\w.'-]{0,20}(?: [A-Z\d][\w.'-]{0,20}){0,2}):(?: |$)" rf"|([{HAN}]{{2,4}})：")
_WIDE = re.compile(f"[{UNSPACED}]")
_WIDE_STOPS = tuple("，。！？、；：")
_MOST_ROLLED_LINES = 4


class Caption(NamedTuple):
    start_time: float
    end_time: float
    lines: list[str]  # ">>" stands where the speaker changes


def parse_captions(text: str, id: str = "") -> Document:
    lines = re.split(r"\r\r?\n|\r|\n", text)
    timings = {}
    for index, line in enumerate(lines):
        if timing := _TIMING.match(line):
            timings[index] = _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])
        elif _BROKEN_TIMING.match(line):
            raise TopicsegError(f"line {index + 1} is not a valid pair of times: {line.strip()[:60]!r}")
    numbered = "".join(["", *"\n".join(lines[: min(timings, default=0)]).split()][-1:]).isdigit()
    captions, speaker = [], None
    for index, end in pairwise([*timings, len(lines)]):
        spoken = []
        for line in _payload(lines[index + 1 : end], numbered=numbered, is_last=end == len(lines)):
            if (voice := _VOICE.search(line)) and voice[1] != speaker:
                speaker, line = voice[1], line.replace(voice[0], " >> ", 1)
            line = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub("", _BREAK.sub(" ", line)))
            spoken += [" ".join(line.split())] if line.strip() else []
        captions.append(Caption(*timings[index], spoken))
    return join_captions(_without_rolling(sorted(captions, key=lambda caption: caption.start_time)), id)


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return round(int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}"), 3)


def _payload(lines: list[str], *, numbered: bool, is_last: bool) -> list[str]:
    """Of the lines between two timings, those that are neither a comment nor the next caption's name."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if filled and not is_last:
        last = filled[-1]
        is_name = last == len(lines) - 1 and last > 0 and not lines[last - 1].strip()
        if is_name or (numbered and lines[last].strip().isdigit()):
            lines = lines[:last]
    for index in range(1, len(lines)):
        if _NOTE.match(lines[index]) and not lines[index - 1].strip():
            return lines[:index]
    return lines


def _without_rolling(captions: list[Caption]) -> list[Caption]:
    """Rolling captions show the last lines again above each new one."""
    repeats = [0]
    for before, caption in pairwise(captions):
        counts = range(min(len(caption.lines), _MOST_ROLLED_LINES), 0, -1)
        repeats.append(next((count for count in counts if before.lines[-count:] == caption.lines[:count]), 0))
    rolled = sum(0 < count < len(caption.lines) for count, caption in zip(repeats, captions, strict=False))
    if rolled * 5 < len(captions):  # then a repeat is something that was said twice
        return captions
    return [caption._replace(lines=caption.lines[count:]) for count, caption in zip(repeats, captions, strict=False)]


def join_captions(captions: list[Caption], id: str) -> Document:
    """One line of text for each turn of a speaker. The end of a caption ends nothing."""
    said = [line for caption in captions for line in caption.lines]
    labels = Counter(label[0].strip() for line in said if (label := _LABEL.match(_TURN.sub("", line))))
    # Chinese captions without punctuation have only their caption ends to part the phrases.
    punctuated = sum(line.endswith(_WIDE_STOPS) for line in said) * 4 > len(said)
    pieces: list[str] = []
    turns: list[int] = []
    times: list[Timing] = []
    markup: list[Range] = []
    length, new_turn = 0, True
    for caption in captions:
        opens_caption = True
        for line in caption.lines:
            if dash := _DASH.match(line):
                line = ">> " + line[dash.end() :]
            for index, part in enumerate(_TURN.split(line)):
                label = _LABEL.match(part)
                named = label and (labels[label[0].strip()] > 1 or label[0].isupper())
                new_turn = new_turn or index > 0 or bool(named)
                if not part:
                    continue
                gap = (
                    "" if not pieces else "\n" if new_turn else _gap(pieces[-1], part, punctuated or not opens_caption)
                )
                length += len(gap)
                turns += [length] if new_turn else []
                times += (
                    [Timing(length, caption.start_time, max(caption.start_time, caption.end_time))]
                    if opens_caption
                    else []
                )
                markup += [(length, length + len(label[0].strip()))] if label and named else []
                pieces += [gap, part]
                length, new_turn, opens_caption = length + len(part), False, False
    # A turn starts a sentence only: taken for paragraphs, a lecture's few turns would draw every cut.
    blocks = [Block(start, end - 1, "line" if start else "paragraph") for start, end in pairwise([*turns, length + 1])]
    return Document("".join(pieces), id, tuple(blocks), markup=tuple(markup), times=tuple(times))


def _gap(before: str, after: str, joins_chinese: bool) -> str:
    both_wide = _WIDE.match(before[-1]) and _WIDE.match(after)
    return "" if both_wide and (joins_chinese or before.endswith(_WIDE_STOPS)) else " "
