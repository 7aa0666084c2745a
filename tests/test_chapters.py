import json
import shutil
import subprocess
from itertools import accumulate, pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_topicseg import read, segment
from spacy_topicseg.chapters import Chapter, make_chapters, to_ffmetadata, to_webvtt, to_youtube
from spacy_topicseg.commands.app import app

EXAMPLES = Path(__file__).parent.parent / "assets" / "examples"
TALK = EXAMPLES / "talk.srt"


def run(*args):
    return CliRunner().invoke(app, ["chapters", *map(str, args)], catch_exceptions=False)


def topic(start, end, score, title, keywords=()):
    return SimpleNamespace(
        start=start, end=end, start_time=start, end_time=end, score=score, title=title, keywords=keywords
    )


def seconds(line):
    return sum(int(part) * 60**power for power, part in enumerate(reversed(line.split()[0].split(":"))))


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 4000), st.lists(st.tuples(st.floats(0, 40), st.floats(0, 1), st.text()), min_size=1))
def test_any_topics_meet_youtubes_rules(silence, parts):
    edges = list(accumulate((part[0] for part in parts), initial=silence))
    chapters = make_chapters([topic(*times, *part[1:]) for times, part in zip(pairwise(edges), parts, strict=True)])
    lines = to_youtube(chapters).splitlines()
    starts = [*map(seconds, lines), edges[-1]]
    assert len(lines) == len(chapters)
    assert lines[0].startswith("00:00 ")
    assert len(lines) == 1 or all(later - earlier >= 10 for earlier, later in pairwise(starts))
    assert all(line.partition(" ")[2].strip() and "\x1b" not in line for line in lines)
    assert all(one.end_time == other.start_time for one, other in pairwise(chapters))


def test_the_less_likely_of_two_close_cuts_goes_and_the_longer_topic_names_the_chapter():
    topics = [topic(4, 60, 1, "A"), topic(60, 65, 0.4, "b"), topic(65, 70, 0.9, "c"), topic(70, 99, 0.5, "D")]
    assert make_chapters([*topics, topic(99, 104, 1, "e")]) == [(0, 65, "A"), (65, 104, "D")]


@pytest.mark.parametrize(
    ("title", "keywords", "shown"),
    [
        ("Tyre", ["tyre", "old tube"], "Tyre, old tube"),
        ("因素", ["因素", "训练时间"], "因素、训练时间"),
        ("Road bike", ["frame"], "Road bike"),
        ("训练模型", ["硬件"], "训练模型"),
        ("", ["frame"], "Part 1"),
    ],
)
def test_a_title_of_one_word_gets_a_keyword(title, keywords, shown):
    assert make_chapters([topic(0, 60, 1, title, keywords)]) == [(0, 60, shown)]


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


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs FFmpeg")
def test_ffmpeg_reads_the_metadata_back(tmp_path):
    chapters = [Chapter(0, 12.5, "a=b; #1 \\ [CHAPTER]"), Chapter(12.5, 30, "C:\\"), Chapter(30, 45, "中文")]
    (path := tmp_path / "chapters.txt").write_text(to_ffmetadata(chapters), encoding="utf-8")
    probe = subprocess.run(["ffprobe", "-of", "json", "-show_chapters", path], capture_output=True, check=True)
    found = json.loads(probe.stdout)["chapters"]
    assert [(each["start"] / 1000, each["end"] / 1000, each["tags"]["title"].strip()) for each in found] == chapters


def test_the_command_prints_the_topics_times_and_titles():
    result = run(TALK, "--n-topics", 3)
    assert result.stdout == to_youtube(make_chapters(segment(read(TALK), n_topics=3)))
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
