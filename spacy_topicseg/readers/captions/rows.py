"""Parse JSON and TSV transcripts: those of speech recognizers, youtube-transcript-api and Podcasting 2.0."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from ...core.errors import TopicsegError
from .joining import Caption
from .services import service_segments

Row = dict[str, Any]

# For the field that identifies each kind of row: a getter of its start, end and text, and its time units per second.
_KINDS: dict[str, tuple[Callable[[Row], tuple[Any, Any, str]], int]] = {
    "offsets": (lambda row: (row["offsets"]["from"], row["offsets"]["to"], row["text"]), 1000),
    "timestamp": (lambda row: (row["timestamp"][0], row["timestamp"][1], row["text"]), 1),
    "startTime": (lambda row: (row["startTime"], row.get("endTime"), row["body"]), 1),
    "end": (lambda row: (row["start"], row["end"], row["text"]), 1),
    "duration": (lambda row: (row["start"], row["start"] + row["duration"], row["text"]), 1),
}
_LISTS = "transcription", "chunks", "segments", "snippets"
_SEGMENT_FIELDS = """id seek start end duration text speaker words tokens temperature avg_logprob compression_ratio
no_speech_prob confidence language"""


def json_captions(data: Row) -> list[Caption]:
    """Return a caption for each timed segment of a JSON transcript, or an empty list if this is other JSON."""
    try:
        rows = service_segments(data) or next((data[name] for name in _LISTS if data.get(name)), [])
        rows = rows or _timed_words(data)
        field = next(field for field in _KINDS if field in rows[0])
        get, per_second = _KINDS[field]
        found = [(start, end, text.split()) for start, end, text in map(get, rows)]
    except (LookupError, TypeError, AttributeError, StopIteration, OverflowError):
        return []
    except ValueError as error:
        raise TopicsegError(f"this transcript has a time that is not a number ({error!s:.80})") from None
    if field == "end" and "language" not in data and _are_offsets(rows, "text" in data):
        return []
    captions, speaker = [], None
    for number, (row, (start, end, words)) in enumerate(zip(rows, found, strict=True), 1):
        turn = [">>"] if row.get("speaker", speaker) != speaker else []
        speaker = row.get("speaker", speaker)
        times = (_time(each, number) / per_second for each in (start, start if end is None else end))
        captions.append(Caption(next(times), next(times), [" ".join(turn + words)]))
    return captions


def are_segments(rows: list[Any]) -> bool:
    """Tell whether the first rows of a JSON Lines file are segments of one transcript, and not separate documents."""
    fields = set(_SEGMENT_FIELDS.split())
    if len(rows) < 2 or not all(isinstance(row, dict) and fields.issuperset(row) for row in rows):
        return False
    starts = [caption.start_time for caption in json_captions({"segments": rows})]
    return sum(earlier < later for earlier, later in pairwise(starts)) >= 0.8 * (len(rows) - 1)


def table_captions(text: str) -> list[Caption]:
    """Parse Whisper's TSV, whose times are in milliseconds."""
    captions = []
    for number, line in enumerate(filter(str.strip, text.strip().splitlines()[1:]), 1):
        start, end, said, *_ = *line.split("\t", 2), "", ""
        captions.append(Caption(_time(start, number) / 1000, _time(end, number) / 1000, [" ".join(said.split())]))
    return captions


def _are_offsets(rows: list[Row], has_text: bool) -> bool:
    """Tell whether the rows' "start" and "end" are character offsets, and not seconds.

    Labelled corpora have "segments" too. One way to tell them apart is that speech has far fewer seconds than
    characters. `has_text` says that the JSON object also holds the full text.
    """
    if not all(isinstance(row[name], int) for row in rows for name in ("start", "end")):
        return False
    return (
        has_text
        or rows[0]["start"] > 600
        or 2 * sum(row["end"] - row["start"] for row in rows) > sum(len(row["text"]) for row in rows)
    )


def _timed_words(data: Row) -> list[Row]:
    """Make a timed row for each word, with the times from `data["words"]` and the punctuation from `data["text"]`."""
    text, rows, reached = data["text"], list[Row](), 0
    for word in data["words"]:
        said = word["word"].strip()
        if (at := text.find(said, reached, reached + len(said) + 100)) < 0:
            continue
        reached = at + len(said)
        at -= len(text[max(at - 3, 0) : at]) - len(text[max(at - 3, 0) : at].rstrip("\"'“‘([¿¡$"))
        if rows and text[at - 1].isascii() and not text[at - 1].isspace():  # the second half of "well-known"
            rows[-1]["end"] = word["end"]
        else:
            rows.append({"start": word["start"], "end": word["end"], "at": at if rows else 0})
    ends = [*(row["at"] for row in rows[1:]), len(text)]
    return [row | {"text": text[row["at"] : end]} for row, end in zip(rows, ends, strict=False)]


def _time(value: Any, segment: int) -> float:
    """Convert a time to a finite float, or raise a TopicsegError that gives the number of its segment."""
    try:
        if math.isfinite(time := float(value)):
            return time
    except (TypeError, ValueError, OverflowError):
        pass
    raise TopicsegError(f"segment {segment} has the time {value!r:.40}, which is not a number")
