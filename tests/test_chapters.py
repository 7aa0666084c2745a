import json
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import feedparser
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from typer.testing import CliRunner

from spacy_topicseg import read, segment
from spacy_topicseg.cli.app import app
from spacy_topicseg.outputs.chapters.choosing import Chapter, make_chapters
from spacy_topicseg.outputs.chapters.formats import (
    WRITERS,
    to_ffmetadata,
    to_podcast,
    to_podlove,
    to_webvtt,
    to_youtube,
)

EXAMPLES = Path(__file__).parent.parent / "assets" / "examples"
TALK = EXAMPLES / "talk.srt"
SENTENCES = (EXAMPLES / "en.txt").read_text("utf-8").replace("\n\n", " ").split(". ")


def run(*args):
    return CliRunner().invoke(app, ["chapters", *map(str, args)], catch_exceptions=False)


def recording(path, cues):
    rows = [{"start": start, "end": end, "text": text} for start, end, text in cues]
    path.write_text(json.dumps({"segments": rows, "language": "en"}))
    return path


def chapters_of(*args):
    rows = json.loads(run(*args, "--format", "podcast").stdout)["chapters"]
    return [Chapter(row["startTime"], row["endTime"], row["title"]) for row in rows]


def seconds(line):
    return sum(int(part) * 60**power for power, part in enumerate(reversed(line.split()[0].split(":"))))


@settings(max_examples=15)
@given(st.floats(0, 4000), st.lists(st.floats(0, 12), min_size=len(SENTENCES), max_size=len(SENTENCES)))
def test_any_pace_meets_youtubes_rules_and_more_granularity_keeps_every_chapter(tmp_path_factory, silence, lengths):
    edges = [silence + sum(lengths[:at]) for at in range(len(lengths) + 1)]
    cues = [(*times, f"{text}.") for times, text in zip(pairwise(edges), SENTENCES, strict=True)]
    path, before = recording(tmp_path_factory.mktemp("talk") / "talk.json", cues), set()
    for granularity in 0, 0.3, 0.5, 0.6, 0.8, 1:
        lines = run(path, "--granularity", granularity).stdout.splitlines()
        starts = [*map(seconds, lines), edges[-1]]
        assert lines[0].startswith("00:00 ")
        assert len(lines) == 1 or all(later - earlier >= 9.999 for earlier, later in pairwise(starts))
        assert before <= (before := set(starts))


@settings(max_examples=15)
@given(st.lists(st.floats(1, 20), min_size=len(SENTENCES), max_size=len(SENTENCES)), st.integers(21, 200))
def test_max_length_keeps_every_chapter_and_leaves_none_longer(tmp_path_factory, lengths, longest):
    edges = [sum(lengths[:at]) for at in range(len(lengths) + 1)]
    cues = [(*times, f"{text}.") for times, text in zip(pairwise(edges), SENTENCES, strict=True)]
    path = recording(tmp_path_factory.mktemp("talk") / "talk.json", cues)
    found = chapters_of(path, "--max-length", longest)
    assert max(each.end_time - each.start_time for each in found) <= longest + 0.002
    assert {each.start_time for each in chapters_of(path, "--min-length", 60)} <= {
        each.start_time for each in chapters_of(path, "--min-length", 60, "--max-length", 120)
    }


def test_max_length_says_when_it_cannot_be_met(tmp_path):
    cues = [(0, 20, f"{SENTENCES[0]}."), (20, 120, f"{SENTENCES[1]}."), (120, 140, f"{SENTENCES[2]}.")]
    result = run(recording(tmp_path / "talk.json", cues), "--max-length", "1:00")
    assert [seconds(line) for line in result.stdout.splitlines()] == [0, 20, 120]
    assert "is longer than --max-length" in result.stderr
    assert "twice --min-length" in run(TALK, "--max-length", 60, "--min-length", 40).stderr
    assert "not 2: the longest were cut again" in run(TALK, "--max-length", 60, "--n-topics", 2).stderr


@given(st.lists(st.text(), min_size=1))
def test_any_titles_are_one_printable_line_in_every_format(titles):
    chapters = make_chapters([SimpleNamespace(start_time=at, title=title) for at, title in enumerate(titles)], 999)
    lines = to_youtube(chapters).splitlines()
    assert len(lines) == len(titles)
    assert all(line.partition(" ")[2].strip() and "\x1b" not in line for line in lines)
    assert all(one.end_time == other.start_time for one, other in pairwise(chapters))
    assert len(etree.fromstring(to_podlove(chapters))) == len(titles)


@pytest.mark.parametrize(("given", "shortest"), [("20", 20), ("0:45", 45), ("1:10", 70)])
def test_no_chapter_is_shorter_than_asked_the_last_included(given, shortest):
    chapters = chapters_of(TALK, "--granularity", 1, "--min-length", given)
    assert 1 < len(chapters) < len(segment(read(TALK), granularity=1))
    assert min(end - start for start, end, _ in chapters) >= shortest


def test_a_long_recording_has_no_chapter_under_a_minute(tmp_path):
    cues = [(8 * at, 8 * at + 8, f"{text}.") for at, text in enumerate(SENTENCES * 6)]
    path = recording(tmp_path / "talk.json", cues)
    assert min(end - start for start, end, _ in chapters_of(path, "--granularity", 1)) >= 60
    assert min(end - start for start, end, _ in chapters_of(path, "--granularity", 1, "--min-length", 0)) < 60
    assert len(chapters_of(path, "--n-topics", 25)) == 25


def test_the_last_chapter_ends_with_the_longest_caption(tmp_path):
    path = recording(tmp_path / "talk.json", [(0, 60, "Bees fly far."), (5, 7, "Yes.")])
    assert [chapter.end_time for chapter in chapters_of(path)] == [segment(read(path))[-1].end_time] == [60]


def test_a_preview_has_each_chapters_first_words():
    lines, topics = run(TALK, "--preview", "--min-length", 1).stdout.splitlines(), segment(read(TALK))
    assert lines[::2] == run(TALK, "--min-length", 1).stdout.splitlines()
    assert [line.strip()[1:30] for line in lines[1::2]] == [topic.text[:29] for topic in topics]


def test_the_chapters_are_the_topics_of_segment(tmp_path):
    cues = [{"start": 60 * n, "end": 60 * n + 60, "text": f" The bee flies to flower {n}."} for n in range(60)]
    transcript = {"text": "".join(cue["text"] for cue in cues), "segments": cues, "language": "en"}
    (path := tmp_path / "whisper.json").write_text(json.dumps(transcript))
    assert run(path).stdout.count("\n") == len(segment(read(path)))
    assert run(path, "--granularity", 1).stdout.count("\n") == len(segment(read(path), granularity=1)) > 1


def test_formats_keep_titles_as_text():
    chapters = [Chapter(0, 3725.5, "a=b; #1 \\ <i> --> &"), Chapter(3725.5, 3999.9996, "中文")]
    assert to_youtube(chapters) == "00:00 a=b; #1 \\ ‹i› --› &\n1:02:05 中文\n"
    assert to_webvtt(chapters) == (
        "WEBVTT\n\n1\n00:00:00.000 --> 01:02:05.500\na=b; #1 \\ &lt;i&gt; --&gt; &amp;\n"
        "\n2\n01:02:05.500 --> 01:06:40.000\n中文\n"
    )
    assert "START=0\nEND=3725500\ntitle=a\\=b\\; \\#1 \\\\ <i> --> &\n" in to_ffmetadata(chapters)


def test_podcast_chapters_have_the_fields_of_version_1_2():
    assert json.loads(to_podcast([Chapter(0, 12.5, 'a "b" 中'), Chapter(12.5, 30, "c")])) == {
        "version": "1.2.0",
        "chapters": [
            {"startTime": 0, "endTime": 12.5, "title": 'a "b" 中'},
            {"startTime": 12.5, "endTime": 30, "title": "c"},
        ],
    }


def test_a_feed_reader_reads_podlove_chapters():
    chapters = [Chapter(0, 3725.5, 'a & "b" <i> 中'), Chapter(3725.5, 4000, "c")]
    feed = feedparser.parse(f'<rss version="2.0"><channel><item>{to_podlove(chapters)}</item></channel></rss>'.encode())
    found = feed.entries[0].psc_chapters
    assert (feed.bozo, found.version) == (False, "1.2")
    assert [(each.start_parsed.total_seconds(), each.title) for each in found.chapters] == [
        (0, chapters[0].title),
        (3725.5, "c"),
    ]


@pytest.mark.parametrize("form", WRITERS)
def test_each_format_is_read_back_as_an_outline(form, tmp_path):
    chapters = [
        Chapter(0, 47, "- a=b; #1 & 3:16 \\"),
        Chapter(47, 49, "1. 中文"),
        Chapter(49, chapters_of(TALK)[-1].end_time, "End (1:00)"),
    ]
    chapters[0] = chapters[0]._replace(title=chapters[0].title[2:]) if form == "youtube" else chapters[0]
    (path := tmp_path / "list").write_text(WRITERS[form](chapters), "utf-8")
    assert chapters_of(TALK, "--outline", path) == chapters


@pytest.mark.parametrize("options", [(), ("--preview",)])
def test_the_printed_list_is_read_back_unchanged(options, tmp_path):
    run(TALK, *options, "-o", tmp_path / "list.txt")
    assert run(TALK, *options, "--outline", tmp_path / "list.txt").stdout == run(TALK, *options).stdout


def test_the_heading_above_a_list_is_no_chapter(tmp_path):
    (path := tmp_path / "notes.md").write_text("# Agenda\n\n- Bikes\n- Traffic\n- Food\n", "utf-8")
    assert [chapter.title for chapter in chapters_of(TALK, "--outline", path)] == ["Bikes", "Traffic", "Food"]


@pytest.mark.parametrize("layout", ["{t}\n", "- {t}\r\n\r\n", "{n}. **{t}**\n", "## {t}\n\n", "• {t} \n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_outline_as_people_save_it(layout, encoding, tmp_path):
    titles = ["Choosing a bike", "Riding in traffic", "Punctures", "What to eat"]
    (path := tmp_path / "notes.txt").write_bytes(
        "".join(layout.format(n=n, t=t) for n, t in enumerate(titles, 1)).encode(encoding)
    )
    assert [chapter[::2] for chapter in chapters_of(TALK, "--outline", path)][1:] == [
        (topic.start_time, topic.title) for topic in segment(read(TALK), outline=titles)[1:]
    ]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("\n", (), "no titles"),
        ('{"chapters": [{"title": "a"}]}', (), "startTime"),
        ('{"chapters": [{"startTime": -5}]}', (), "impossible time"),
        ("0:00 a\n59:00 b", (), "59:00 is not before the transcript's end"),
        ("a\nb", ("--n-topics", 3), "--n-topics"),
        ("a\nb", ("--preview", "--format", "webvtt"), "--preview"),
    ],
)
def test_a_bad_outline_is_named(text, options, cause, tmp_path):
    (path := tmp_path / "notes").write_text(text)
    result = run(TALK, "--outline", path, *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs FFmpeg")
def test_ffmpeg_reads_the_metadata_back(tmp_path):
    chapters = [Chapter(0, 12.5, "a=b; #1 \\ [CHAPTER]"), Chapter(12.5, 30, "C:\\"), Chapter(30, 45, "中文")]
    (path := tmp_path / "chapters.txt").write_text(to_ffmetadata(chapters), encoding="utf-8")
    probe = subprocess.run(["ffprobe", "-of", "json", "-show_chapters", path], capture_output=True, check=True)
    found = json.loads(probe.stdout)["chapters"]
    assert [(each["start"] / 1000, each["end"] / 1000, each["tags"]["title"].strip()) for each in found] == chapters


def test_the_command_prints_the_topics_times_and_titles():
    result = run(TALK, "--n-topics", 3)
    assert result.stdout == to_youtube(make_chapters(segment(read(TALK), n_topics=3), 999))
    assert result.stdout.startswith("00:00 ")


def test_fewer_than_three_is_a_warning_for_youtube_only():
    result = run(TALK, "--n-topics", 1)
    assert (result.exit_code, result.stdout.count("\n")) == (0, 1)
    assert "at least 3 chapters" in result.stderr
    for form, start in [("webvtt", "WEBVTT\n"), ("ffmetadata", ";FFMETADATA1\n")]:
        result = run(TALK, "--n-topics", 1, "--format", form)
        assert result.stdout.startswith(start)
        assert result.stderr == ""


def test_text_without_times_is_refused():
    result = run(EXAMPLES / "en.txt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "no timed text" in result.stderr
