"""The transcripts of Deepgram, AssemblyAI, AWS Transcribe and Teams."""

import json

import pytest

from spacy_topicseg import TopicsegError, read
from spacy_topicseg.core.document import without_markup

# Each word with its start in seconds and its speaker.
WORDS = [("Dig", 1, 0), ("here.", 1.5, 0), ("Why,", 62, 1), ("though?", 62.5, 1)]
BARE = [(text.rstrip(".,?"), text[len(text.rstrip(".,?")) :], at, who) for text, at, who in WORDS]


def deepgram(*channels):
    def word(text, at, who):
        return {"word": text.lower(), "punctuated_word": text, "start": at, "end": at + 0.5, "speaker": who}

    listed = [{"alternatives": [{"transcript": "", "words": [word(*each) for each in words]}]} for words in channels]
    return {"results": {"channels": listed}}


def aws(*, speakers_apart):
    items = []
    for text, stop, at, who in BARE:
        timed = {"start_time": str(at), "end_time": str(at + 0.5)} | ({} if speakers_apart else {"speaker_label": who})
        items += [{"alternatives": [{"content": text}], **timed}, *[{"alternatives": [{"content": stop}]}] * bool(stop)]
    labels = {"segments": [{"items": [{"start_time": str(at), "speaker_label": who}]} for _, at, who in WORDS]}
    return {
        "results": {"transcripts": [{"transcript": ""}], "items": items, "speaker_labels": speakers_apart and labels}
    }


SERVICES = {
    "deepgram": deepgram(WORDS),
    "aws": aws(speakers_apart=False),
    "older aws": aws(speakers_apart=True),
    "assemblyai": {
        "status": "completed",
        "audio_duration": 63,
        "text": "Dig here. Why, though?",
        "words": [
            {"text": text, "start": 1000 * at, "end": 1000 * at + 500, "speaker": who} for text, at, who in WORDS
        ],
    },
    "teams": {
        "entries": [
            {
                "text": "Dig here.",
                "startOffset": "00:00:01.0000000",
                "endOffset": "00:00:02",
                "speakerDisplayName": "A",
            },
            {"text": "Why, though?", "startOffset": "00:01:02.0", "endOffset": "00:01:03", "speakerDisplayName": "B"},
        ]
    },
}


def read_json(folder, data, name="a.json", indent=None):
    (folder / name).write_text(json.dumps(data, indent=indent))
    return read(folder / name)


@pytest.mark.parametrize(("name", "indent"), [("a.json", None), ("a", 2)])
@pytest.mark.parametrize("data", SERVICES.values(), ids=SERVICES)
def test_each_service_gives_the_same_words_turns_and_times(tmp_path, data, name, indent):
    document = read_json(tmp_path, data, name, indent)
    assert (document.text, document.times) == ("Dig here.\nWhy, though?", ((0, 1, 2), (10, 62, 63)))


def test_channels_that_overlap_take_turns_by_phrases(tmp_path):
    data = deepgram([("Dig", 1, 0), ("here.", 1.5, 0), ("Good.", 4, 0)], [("I", 1.2, 0), ("will.", 1.7, 0)])
    assert read_json(tmp_path, data).text == "Dig here.\nI will.\nGood."


def test_chinese_words_are_joined_without_spaces(tmp_path):
    assert read_json(tmp_path, deepgram([("我们", 1, 0), ("挖", 1.5, 0), ("井。", 2, 0)])).text == "我们挖井。"


def test_a_word_without_a_time_is_kept(tmp_path):
    data = deepgram(WORDS)
    for word in data["results"]["channels"][0]["alternatives"][0]["words"][::3]:
        word["start"] = None
    assert read_json(tmp_path, data).text == "Dig here.\nWhy, though?"


def test_a_bad_time_is_named(tmp_path):
    with pytest.raises(TopicsegError, match=r"not a number .*soon"):
        read_json(tmp_path, {"entries": [{"text": "Dig.", "startOffset": "soon"}]})


SAID = "We dig the new well behind the barn, as soon as the ground has thawed and the pump has come."
NAMES = ["Lee, Ann", "Bo Marsh (Guest)", "Lee, Ann", "Cy"]
TIMES = [("0:03", "0 minutes 3 seconds"), ("0:41", "41 seconds"), ("1:00", "1 minute"), ("1:01", "1 minute 1 second")]
TURNS = {
    "saved": "{name}   {clock}\n{said}\n",
    "in words": "{name} {words}\n{said}\n\n",
    "copied": "AL\n\n{name}\n{words}{clock}\n{name} {words}\n{said}\n",
    "older": "0:{short}.0 --> 0:{short}.900\n{name}\n{said}\n",
}


def meeting(turn):
    return "".join(
        turn.format(name=name, clock=clock, words=words, short=clock.replace(":0", ":"), said=SAID)
        for name, (clock, words) in zip(NAMES, TIMES, strict=True)
    )


@pytest.mark.parametrize("kind", ["txt", "docx"])
@pytest.mark.parametrize("turn", TURNS.values(), ids=TURNS)
def test_teams_exports(tmp_path, turn, kind):
    (path := tmp_path / f"a.{kind}").write_text(meeting(turn), newline="\r\n")
    if kind == "docx":
        pytest.importorskip("anydoc")
        file = pytest.importorskip("docx").Document()
        file.add_paragraph(meeting(turn))
        file.save(path)
    document = read(path)
    assert document.text == "\n".join(f"{name}: {SAID}" for name in NAMES)
    assert [timing.start_time for timing in document.times] == [3, 41, 60, 61]
    assert without_markup(document, (0, len(document.text))) == " ".join([SAID] * 4)


def test_the_name_of_a_meeting_and_its_notices_are_not_speech(tmp_path):
    text = f"Farm-Meeting Recording\n1m 9s\nCy started transcription\n{meeting(TURNS['saved'])}Cy stopped transcription"
    (tmp_path / "a.txt").write_text(text)
    document = read(tmp_path / "a.txt")
    assert document.text.startswith("Farm-Meeting Recording")
    assert without_markup(document, (0, len(document.text))) == " ".join([SAID] * 4)


def test_a_list_of_exercises_is_no_transcript(tmp_path):
    text = f"Plank 20 seconds\n{SAID}\nSquats 30 seconds\n{SAID}\nLunges 40 seconds\n{SAID}\n"
    (tmp_path / "a.txt").write_text(text)
    assert (read(tmp_path / "a.txt").text, read(tmp_path / "a.txt").times) == (text, ())
