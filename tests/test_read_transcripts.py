"""One talk, as each tool saves it."""

import json
from html import escape

import pytest
from typer.testing import CliRunner

from spacy_topicseg import TopicsegError, read, read_all, segment
from spacy_topicseg.cli.app import app

CUES = [
    (0, 4.5, "Bees visit flowers, and bring back nectar."),
    (5, 9, "They fan it until most of the water is gone."),
    (10, 14, "At 3:15 we open the hive & take the honey."),
]
SAID = " ".join(text for *_, text in CUES)
TT = '<?xml version="1.0" encoding="utf-16"?>\n<tt xmlns="http://www.w3.org/ns/ttml"'
TT += ' xmlns:ttp="urn:p" {}><body>{}</body></tt>'
ASS = "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
ASS += "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"


def each(line, escape=False):
    return "".join(
        line.format(s=s, e=e, t=t.replace("&", "&amp;") if escape else t, d=e - s, S=s * 1000, E=round(e * 1000))
        for s, e, t in CUES
    )


def rows(make):
    return [make(*cue) for cue in CUES]


WITH_ENDS = {
    "sbv": each("0:00:{s:06.3f},0:00:{e:06.3f}\n{t}\n\n"),
    "ass": ASS
    + each("Dialogue: 0,0:00:{s:05.2f},0:00:{e:05.2f},Default,,0,0,0,,{{\\i1}}{t}\n")
    + "Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,no\n",
    "ttml": TT.format(
        "", "<div>" + each('<p begin="00:00:{s:06.3f}" end="{e}s"><span>{t}</span><br/></p>', True) + "</div>"
    ),
    "ttml, nested": TT.format("", each('<div begin="{s}s"><div><p dur="{d}s">{t}<!-- no --></p></div></div>', True)),
    "ttml, ticks": TT.format(
        'ttp:tickRate="1000"', "<div>" + each('<p begin="{S}t" end="{E}t">{t}</p>', True) + "</div>"
    ),
    "ttml, ends of divisions": TT.format("", each('<div begin="{s}s" end="{e}s"><p>{t}</p></div>', True)),
    "ttml, seven decimals": TT.format("", each('<p begin="00:00:{s:010.7f}" end="00:00:{e:010.7f}">{t}</p>', True)),
    "ttml, words": TT.format(
        "",
        "".join(
            f'<p begin="{s}" end="{e}">' + "".join(f'<span unit="word">{escape(w)}</span>' for w in t.split()) + "</p>"
            for s, e, t in CUES
        ),
    ),
    "ass, other fields": "[Script Info]\n[Events]\nFormat: End, Start, Text\n"
    + each("Dialogue: 0:00:{e:05.2f},0:00:{s:05.2f},{t}\n"),
    "seconds": each("[{s:.2f} --> {e:.2f}] {t}\n"),
    "faster-whisper": each("[{s:.2f}s -> {e:.2f}s] {t}\n"),
    "tsv": "start\tend\ttext\n" + each("{S}\t{E}\t{t}\n"),
    "whisper's console": each("[00:{s:06.3f} --> 00:{e:06.3f}]  {t}\n"),
    "whisper's console with its notices": (
        "/lib/whisper/transcribe.py:132: UserWarning: FP16 is not supported on CPU; using FP32 instead\n"
        '  warnings.warn("FP16 is not supported on CPU; using FP32 instead")\n'
        "Detecting language using up to the first 30 seconds. Use `--language` to specify the language\n"
        "Detected language: English\n" + each("[00:{s:06.3f} --> 00:{e:06.3f}]  {t}\n")
    ),
    "youtube api": json.dumps(rows(lambda s, e, t: {"text": t, "start": s, "duration": e - s})),
    "youtube api's command": json.dumps([rows(lambda s, e, t: {"text": t, "start": s, "duration": e - s})], indent=1),
    "podcasting": json.dumps(
        {
            "version": "1.0.0",
            "segments": rows(lambda s, e, t: {"speaker": "A", "startTime": s, "endTime": e, "body": t}),
        }
    ),
    "lines of json": "".join(
        json.dumps(row) + "\n" for row in rows(lambda s, e, t: {"id": s, "start": s, "end": e, "text": t})
    ),
    "out of order": json.dumps({"segments": rows(lambda s, e, t: {"start": s, "end": e, "text": t})[::-1]}),
}
WITH_STARTS = {
    "youtube": each("0:{s:02}\n{t}\n"),
    "one line": each("00:00:{s:02} {t}\n"),
    "brackets": each("[00:{s:02}] {t}\n\n"),
    "dash": each("(00:{s:02}) - {t}\n"),
}
WITH_SPEAKERS = {
    "time first": each("00:00:{s:02} Ann de Wit: {t}\n"),
    "name first": each("Ann de Wit (00:{s:02}):\n{t}\n\n"),
    "in one line": each("Ann de Wit [00:00:{s:02}]: {t}\n"),
    "spaces": each("Ann de Wit  0:{s:02}\n{t}\n\n"),
    "time of day": each("[Ann de Wit] 14:20:{s:02}\n{t}\n\n"),
    "name above": each("Ann de Wit\n00:{s:02}\n{t}\n"),
    "name below": each("00:{s:02}\nAnn de Wit\n{t}\n"),
    "html": each("<cite>Ann de Wit :</cite>\n<time>0:{s:02}</time>\n<p>{t}</p>\n", True),
}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="talk", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
@pytest.mark.parametrize("name", [*WITH_ENDS, *WITH_STARTS, *WITH_SPEAKERS])
def test_every_format_gives_the_same_words_and_times(saved, name, line_end, encoding):
    text = (WITH_ENDS | WITH_STARTS | WITH_SPEAKERS)[name].replace("\n", line_end)
    document = read(saved(text, encoding=encoding))
    assert document.text.replace("Ann de Wit: ", "") == SAID
    assert [document.text[start:end] for start, end in document.markup] == ["Ann de Wit:"] * 3 * (name in WITH_SPEAKERS)
    assert [timing.start_time for timing in document.times] == [0, 5, 10]
    assert name not in WITH_ENDS or [timing.end_time for timing in document.times] == [4.5, 9, 14]


@pytest.mark.parametrize(
    "text",
    [
        "9:00 Welcome, and news from the chair\n9:30 The budget for next year\n10:15 Coffee\n",
        "09:00 Welcome and coffee in the hall\n09:15 A briefing by the site manager\n09:30 Group work on the plan\n",
        "0:00 Intro\n2:10 Bees\n7:45 Honey\n",
        "12:00:01 INFO: the server has started\n12:00:04 INFO: a client came\n12:00:09 WARN: it left again\n",
        f"{SAID}\n\n{SAID}\n0:00 a\n0:01 b\n0:02 c\n",
    ],
    ids=["agenda", "full agenda", "chapters", "log", "prose"],
)
def test_other_text_with_times_keeps_them(saved, text):
    document = read(saved(text))
    assert (document.text, document.times) == (text, ())


@pytest.mark.parametrize(
    ("name", "line"), [("zoom.txt", "14:20:{s:02} {t}\n"), ("site.md", "**Ann** (0:{s:02}): {t}\n\n")]
)
def test_chapters_takes_any_lines_with_times(saved, name, line):
    result = CliRunner().invoke(app, ["chapters", "--format", "podcast", str(saved(each(line), name))])
    [chapter] = json.loads(result.stdout)["chapters"]
    assert 10 < chapter["endTime"] < 15


@pytest.mark.parametrize("top", ["---\ntitle: Hives\nshow: 3\n---\n", "# Hives\n\n## Transcript\n\n"])
def test_a_transcript_in_markdown_is_one_for_every_command(saved, top):
    document = read(path := saved(top + each("**Ann** (0:{s:02}):\n{t}\n\n"), "talk.md"))
    assert (document.title, document.text.replace("Ann: ", "")) == ("Hives", SAID)
    assert [timing.start_time for timing in document.times] == [0, 5, 10]
    assert CliRunner().invoke(app, ["chapters", str(path)]).stdout == f"00:00 {segment(document)[0].title}\n"


def test_the_headings_inside_a_transcript_start_its_topics(saved):
    turns = each("Ann (0:{s:02}): {t}\n\n").replace("Ann (0:10)", "## Harvest\n\nAnn (0:10)")
    topics = segment(read(saved("## Nectar\n\n" + turns, "talk.md")))
    assert [(topic.title, topic.start_time) for topic in topics] == [("Nectar", 0), ("Harvest", 10)]


@pytest.mark.parametrize("line", ["9:00 -> 9:30", "9:00 --> 9:30 is for coffee"])
def test_a_pair_of_times_in_a_caption_is_text(saved, line):
    document = read(
        saved(f"WEBVTT\n\nNOTE\n{line}\n\n00:01.000 --> 00:02.000\nThe slot\n{line}\n\n00:03 --> 00:04\nYes")
    )
    assert document.text == f"The slot {line} Yes"
    assert [timing.start_time for timing in document.times] == [1, 3]


def test_a_path_and_the_words_beside_a_drawing_are_kept(saved):
    assert read(saved("1\n00:00:01,000 --> 00:00:02,000\nOpen C:\\new\\notes\\Nnow")).text == r"Open C:\new\notes now"
    assert read(saved(ASS + r"Dialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,{\p1}m 0 0 l 1 1{\p0}Exit")).text == "Exit"


def test_captions_without_any_times_are_refused(saved):
    assert read(saved("WEBVTT\nKind: captions\n\nNOTE silence\n")).text == ""
    with pytest.raises(TopicsegError, match="no line with a pair of times"):
        read(saved("WEBVTT\n\n1 to 2\nBees fly.\n"))


@pytest.mark.parametrize(
    "row",
    [
        lambda s, t: {"start": 50 * s, "end": 50 * s + len(t), "text": t},
        lambda s, t: {"audio": s, "start": s, "end": s + 0.5, "text": t},
    ],
)
def test_rows_that_are_documents_stay_so(saved, row):
    assert len(list(read_all(saved("".join(json.dumps(row(s, t)) + "\n" for s, _, t in CUES))))) == 3


def test_timed_words_get_the_punctuation_of_the_text(saved):
    text, words = 'A well-known "bee", it flies.', ["A", "well", "known", "bee", "it", "flies"]
    data = {"text": text, "words": [{"word": word, "start": at + 0.5, "end": at + 1} for at, word in enumerate(words)]}
    document = read(saved(json.dumps(data)))
    assert (document.text, document.times[2]) == (text, (13, 3.5, 4))


def test_chinese_words_are_joined(saved):
    chunks = [{"text": word, "timestamp": [at, at + 1]} for at, word in enumerate(["蜜蜂", "在", "春天", "采蜜"])]
    assert read(saved(json.dumps({"chunks": chunks}))).text == "蜜蜂在春天采蜜"


@pytest.mark.parametrize("loop", [["Mind the smoker."], ["Mind the smoker.", "It is hot."], ["Mind the smoker. " * 5]])
def test_a_recognizers_loop_stays_in_the_text_but_is_no_topic(saved, english, loop):
    said = [f"{each}." for each in english.replace("\n\n", " ").split(". ")]

    def topics(lines):
        segments = [{"start": 5.0 * at, "end": 5.0 * at + 5, "text": line} for at, line in enumerate(lines)]
        return segment(read(saved(json.dumps(segments))), granularity=0.6)

    stuck = topics([*said[:3], *loop * 40, *said[3:]])
    assert "".join(topic.text for topic in stuck).count("smoker") >= 40
    assert not any("smoker" in topic.title.lower() for topic in stuck)
    once = [" ".join(loop)[:27].removesuffix(" Mind the s")]
    assert [topic.text[:20] for topic in stuck] == [each.text[:20] for each in topics([*said[:3], *once, *said[3:]])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"start": -30.0, "end": 1, "text": "a"}]', "impossible time of -30"),
        ('[{"start": 0.0, "end": 1e300, "text": "a"}]', "impossible time of 1e\\+300"),
        ("1\n-00:00:30,000 --> 00:00:01,000\na\n", "line 2 is not a valid pair of times"),
        ("start\tend\ttext\n0\t10\ta\nb\n", "segment 2 has the time 'b'"),
        (TT.format("", '<div><p begin="soon">a</p></div>'), "'soon' is not a valid time"),
        (TT.format("", "<div><p>a</div>"), "TTML is damaged"),
        (ASS + "Dialogue: 0,soon,later,Default,,0,0,0,,a\n", "subtitles are damaged"),
        (WITH_ENDS["lines of json"] + '{"start": 15, "text"\n', "bad JSON"),
        (WITH_ENDS["lines of json"] + '{"start": 15.5}\n', "lacks its times or its text"),
    ],
)
def test_what_is_wrong_is_named(saved, text, cause):
    with pytest.raises(TopicsegError, match=cause):
        read(saved(text))
