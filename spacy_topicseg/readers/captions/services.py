"""Read the JSON of transcription services. They differ mostly in their keys, so a JMESPath query describes each."""

import re
from typing import Any

import jmespath

from ...core.characters import UNSPACED
from ...core.stops import ends_in_stop
from .clock import seconds_of

# A query gives a list of words for each channel, and a word as [text, start, end, speaker]. Beside it are the
# service's time units per second.
_SERVICES = {
    "AssemblyAI": (
        "audio_duration && (status || confidence) && [words || sentences || paragraphs]"
        "[*][*].[text, start, end, speaker]",
        1000,
    ),
    "AWS Transcribe": (
        "results.transcripts && (results.channel_labels.channels[*].items || [results.items])"
        "[*][*].[alternatives[0].content, start_time, end_time, speaker_label]",
        1,
    ),
    "Deepgram": ("results.channels[*].alternatives[0].words[*].[punctuated_word || word, start, end, speaker]", 1),
    "Teams": ("[entries[?startOffset].[text, startOffset, endOffset, speakerDisplayName]]", 1),
}
_SPEAKERS_APART = "results.speaker_labels.segments[].items[].[start_time, speaker_label]"  # as AWS used to list them
_PAUSE, _LONGEST_TEXT = 0.7, 120  # seconds and characters, at which a phrase ends
_UNSPACED_JOINT = re.compile(f"[{UNSPACED}]{{2}}")


def service_segments(data: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a service's words as phrases in the order of time, so that overlapping channels take turns by phrases."""
    phrases: list[dict[str, Any]] = []
    for query, per_second in _SERVICES.values():
        for channel, words in enumerate(filter(None, jmespath.search(query, data) or ())):
            speakers = dict(jmespath.search(_SPEAKERS_APART, data) or ()) if channel == 0 else {}
            for text, start, end, speaker in (word for word in words if word[0]):
                if start is not None:
                    start_time, end_time = (seconds_of(str(time)) / per_second for time in (start, end or start))
                    _add(phrases, text, start_time, end_time, (channel, speakers.get(start, speaker)))
                elif phrases and len(phrases[-1]["text"]) < 2 * _LONGEST_TEXT:  # punctuation has no time
                    phrases[-1]["text"] += " " * text[0].isalnum() + text
                else:
                    _add(phrases, text, time := phrases[-1]["end"] if phrases else 0, time, (channel, speaker))
    return sorted(phrases, key=lambda phrase: phrase["start"])


def _add(phrases: list[dict[str, Any]], text: str, start: float, end: float, speaker: object) -> None:
    """Add a word to the last phrase, or start a new one after a stop, a pause or a change of speaker."""
    last = phrases[-1] if phrases and phrases[-1]["speaker"] == speaker else None
    if last and start < last["end"] + _PAUSE and len(last["text"]) < _LONGEST_TEXT and not ends_in_stop(last["text"]):
        last.update(end=end, text=last["text"] + ("" if _UNSPACED_JOINT.match(last["text"][-1] + text) else " ") + text)
    else:
        phrases.append({"start": start, "end": end, "text": text, "speaker": speaker})
