"""The JSON of Whisper, WhisperX, whisper.cpp and the Transformers speech pipeline."""

import math
from typing import Any

from ..errors import TopicsegError
from .captions import Caption


def whisper_captions(data: dict[str, Any]) -> list[Caption]:
    """The timed segments of a transcript, or none if this is other JSON."""
    per_second = 1
    try:
        if "transcription" in data:
            segments, per_second = data["transcription"], 1000
            times = [(row["offsets"]["from"], row["offsets"]["to"]) for row in segments]
        elif "chunks" in data:
            segments = data["chunks"]
            times = [(row["timestamp"][0], row["timestamp"][1]) for row in segments]
        else:
            segments = data["segments"]
            times = [(row["start"], row["end"]) for row in segments]
            # Labelled corpora have "segments" too, with whole offsets.
            if "language" not in data and all(isinstance(time, int) for pair in times for time in pair):
                return []
        texts = [row["text"].split() for row in segments]
    except (KeyError, IndexError, TypeError, AttributeError):
        return []
    captions, speaker = [], None
    for number, (row, (start, end), words) in enumerate(zip(segments, times, texts, strict=True), 1):
        turn = [">>"] if row.get("speaker", speaker) != speaker else []
        speaker = row.get("speaker", speaker)
        end = start if end is None else end  # a recording that stops inside a word
        captions.append(
            Caption(_time(start, number) / per_second, _time(end, number) / per_second, [" ".join(turn + words)])
        )
    return captions


def _time(value: Any, segment: int) -> float:
    try:
        if math.isfinite(time := float(value)):
            return time
    except (TypeError, ValueError, OverflowError):
        pass
    raise TopicsegError(f"segment {segment} has the time {value!r:.40}, which is not a number")
