"""Parse transcripts whose lines begin with a time, or a speaker and a time, as from websites and meeting tools."""

import re
from collections.abc import Container
from typing import NamedTuple

from ...core.characters import HAN
from .clock import CLOCK, seconds_of
from .joining import Caption
from .teams import NAME, NOTICE, with_clock_times

_SPEAKER = rf"(?P<speaker>{NAME}|[{HAN}]{{1,4}} ?\d{{0,2}})"
_TIME = rf"(?P<time>{CLOCK})(?: ?(?:-->|[-–]) ?(?P<end>{CLOCK}))?"
_SECONDS = r"\d{1,6}\.\d{1,9}"
_STAMPS = [
    re.compile(rf"[\[(]? ?(?P<time>{_SECONDS}) ?s? ?-{{1,2}}> ?(?P<end>{_SECONDS}) ?s?(?: ?[\])]:?|:?(?= |$))"),
    re.compile(rf"[\[(]?{_TIME}(?:[\])]:?|:?(?= |$))(?: [-–—|](?= ))?(?! ?[ap]\.?m\b)", re.IGNORECASE),
    re.compile(rf"\[?{_SPEAKER}\]?(?: ?:| [-–|·•])? ?[\[(]{_TIME}[\])]:?"),
    re.compile(rf"\[?{_SPEAKER}\]?(?: ?:| [-–|·•])? {_TIME}:?$"),
]
_NAME_ALONE = re.compile(f"{_SPEAKER} ?:?")
# What Whisper prints before the first words, also on standard error.
_WHISPERS_NOTICE = re.compile(
    r"Detect(?:ing language using up to|ed language: ).*|.*\.py:\d+: \w+Warning: .*|warnings\.warn\(.*"
)
_CHARACTERS_A_SECOND = 15  # the usual pace of speech
_LONGEST_PREAMBLE = 500  # characters
_LATEST_FIRST_WORD, _LATEST_FIRST_CAPTION = 120, 600  # seconds


class _Entry(NamedTuple):
    """A timestamp in seconds, with its speaker and the lines up to the next timestamp."""

    start: float
    end: float | None
    speaker: str
    lines: list[str]


def is_transcript(head: str) -> bool:
    """Tell from a text's first characters whether it is a transcript, mainly by whether it has the pace of speech.

    An agenda, a list of chapters or a log has times too, but there they are part of the content.
    """
    if not any(_stamp(line) for line in _lines(head[: 8 * _LONGEST_PREAMBLE])):
        return False
    preamble, *entries = _entries(head)
    starts, said = [entry.start for entry in entries], sum(len(line) for entry in entries for line in entry.lines)
    if all(entry.speaker and entry.end for entry in entries):  # people who talk at once may be listed in any order
        starts.sort()
    if len(starts) < 3 or starts != sorted(starts) or sum(map(len, preamble.lines)) > min(_LONGEST_PREAMBLE, said / 4):
        return False
    pace = said / max(starts[-1] - starts[0], 1)  # characters per second
    # "09:00" and "3:16" are more often a time of day and a verse than the first words of a recording.
    is_recorded = starts[0] < _LATEST_FIRST_WORD or all(entry.speaker for entry in entries)
    is_recorded = is_recorded or (starts[0] < _LATEST_FIRST_CAPTION and all(entry.end for entry in entries))
    is_dense = 3 < pace < 3 * _CHARACTERS_A_SECOND and is_recorded
    return is_dense or (starts[0] < 60 and 1 < pace < 200)


def line_captions(text: str, headings: Container[str] = ()) -> list[Caption]:
    """Parse timed lines into captions. Return an empty list if no line has a time.

    A first time of an hour or more is taken as the time of day, and all times then count from it. A line that is in
    `headings` becomes a turn of its own, at the time of the next timestamp.
    """
    preamble, *entries = _entries(text, headings)
    if not entries:
        return []
    origin = entries[0].start if entries[0].start >= 3600 else 0
    last = entries[-1].start + sum(map(len, entries[-1].lines)) / _CHARACTERS_A_SECOND
    captions = [Caption(0, entries[0].start - origin, preamble.lines)] if preamble.lines else []
    if any(map(NOTICE.fullmatch, preamble.lines)):  # the meeting's name and date, which nobody said
        captions = [captions[0]._replace(lines=[header := " ".join(preamble.lines)], label=len(header))]
    for entry, following in zip(entries, [*(entry.start for entry in entries[1:]), last], strict=True):
        start, end = (
            round(time - origin + 86400 * (time < origin / 2), 3) for time in (entry.start, entry.end or following)
        )
        lines = [f"{entry.speaker}: {' '.join(entry.lines)}".strip()] if entry.speaker else entry.lines
        label = len(entry.speaker) + 1 if entry.speaker else 0
        captions.append(Caption(start, end, [">>"] * bool(preamble.lines and entry is entries[0]) + lines, label))
    return captions


def _lines(text: str) -> list[str]:
    """Return the lines that are not blank, with single spaces, and with their times as clock times."""
    return with_clock_times([" ".join(words) for words in map(str.split, text.splitlines()) if words])


def _stamp(line: str) -> re.Match[str] | None:
    """Match the timestamp, with any speaker's name, at the start of a line."""
    may_have_one = ":" in line[:100] or "->" in line[:100]
    return next(filter(None, (pattern.match(line) for pattern in _STAMPS)), None) if may_have_one else None


def _entries(text: str, headings: Container[str] = ()) -> list[_Entry]:
    """Split a text into an entry for each timestamp, after a first entry that holds the lines before any timestamp."""
    entries = [_Entry(0, None, "", [])]
    headed = list[str]()  # a heading and the lines under it, which wait for a time
    for line in _lines(text):
        if stamp := _stamp(line):
            start, end = seconds_of(stamp["time"]), seconds_of(stamp["end"]) if stamp["end"] else None
            entries += [_Entry(start, None, "", headed)] if headed else []
            entries.append(_Entry(start, end, stamp.groupdict().get("speaker", ""), []))
            line, headed = line[stamp.end() :].strip(), []
        elif (NOTICE if len(entries) > 1 else _WHISPERS_NOTICE).fullmatch(line):
            continue
        elif line in headings:
            line, headed = ">>", [*headed, f">> {line}"]
        (headed or entries[-1].lines).extend([line] if line else [])
    entries[-1].lines.extend(headed)
    return _with_names_alone(entries)


def _with_names_alone(entries: list[_Entry]) -> list[_Entry]:
    """Set the entries' speakers, if a name stands on a line of its own above every timestamp or below every one."""
    for holders, place in (entries[:-1], -1), (entries[1:], 0):
        names = [_NAME_ALONE.fullmatch(entry.lines[place]) if entry.lines else None for entry in holders]
        speakers = [name["speaker"] for name in names if name]
        if len(set(speakers)) < len(speakers) == len(holders) and not any(entry.speaker for entry in entries):
            for holder in holders:
                del holder.lines[place]
            return [
                entries[0],
                *(entry._replace(speaker=name) for entry, name in zip(entries[1:], speakers, strict=True)),
            ]
    return entries
