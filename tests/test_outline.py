"""Finding where a user's titles start, and titles from a user's function."""

import json
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_topicseg import TopicsegError, chunk, read, segment, segment_all

from .conftest import ROOT

TALK = read(ROOT / "assets/examples/talk.srt")


def starts(topics):
    return [topic.start for topic in topics]


@pytest.mark.parametrize("flat", [False, True])
def test_each_title_is_found_where_its_subject_starts(english, flat):
    paragraphs, text = english.split("\n\n"), english.replace("\n\n", " ") if flat else english
    titles = ["The colony", "How honey is made", "The waggle dance", "Varroa mites"]
    topics = segment(text, outline=titles)
    assert [topic.title for topic in topics] == titles
    assert starts(topics) == [text.index(paragraph) for paragraph in paragraphs[::2]]


def test_the_title_decides_which_cut_is_made(english):
    paragraphs = english.split("\n\n")
    for title, paragraph in ("Nectar and honey", 2), ("Dances", 4), ("Mites", 6):
        assert segment(english, outline=["", title])[1].start == english.index(paragraphs[paragraph])


def test_chinese_titles_are_found(chinese):
    found = segment(chinese, n_topics=4)
    for topic in found[1:]:
        assert segment(chinese, outline=["", "、".join(topic.keywords[:2])])[1].start == topic.start


def test_an_empty_title_is_written_and_a_given_one_beats_a_heading(english):
    first, second = segment(english, outline=["", "Mites"])
    assert "bee" in first.title.lower() or "honey" in first.title.lower()
    assert second.keywords
    text = f"## Bees\n\n{english}\n\n## Tides\n\nThe moon moves the sea, twice a day."
    assert [(topic.title, topic.text[:7]) for topic in segment(text, outline=["", "The tides"])] == [
        ("Bees", "## Bees"),
        ("The tides", "## Tide"),
    ]


@pytest.mark.parametrize(
    "line", ["1:30 A", "01:30 - A", "(1:30) A", "[0:01:30] A", "1:30: A", "1:30–2:00 A", "A (1:30)", "A - 1:30"]
)
def test_a_time_pins_its_cut(line):
    _, pinned, last = segment(TALK, outline=["Start", line, "Food"])
    assert (pinned.title, pinned.start_time) == ("A", 90)
    assert TALK.text[pinned.start - 1].isspace()
    assert last.start_time > 90
    [caption] = [each for each in TALK.times if each.start_time <= 90 < each.end_time]
    assert caption.start <= pinned.start < caption.start + 100


def test_a_verse_or_an_hour_is_no_time():
    titles = ["John 3:16", "10:30 am coffee"]
    assert [topic.title for topic in segment(TALK, outline=titles)] == titles


def test_what_is_said_before_a_first_time_gets_a_topic():
    opening, pinned = segment(TALK, outline=["1:30 A"])
    assert (opening.start, pinned.start_time, pinned.title) == (0, 90, "A")


@settings(max_examples=40)
@given(st.lists(st.text(st.characters(exclude_characters=":"), max_size=20), min_size=1, max_size=8), st.data())
def test_any_outline_gives_one_topic_for_each_title(titles, data):
    times = [0, *sorted(data.draw(st.sets(st.integers(1, 9), min_size=len(titles) - 1, max_size=len(titles) - 1)))]
    pins = [20 * time if data.draw(st.booleans()) else None for time in times]
    lines = [
        title if pin is None else f"[{pin // 60}:{pin % 60:02}] x{title}"
        for title, pin in zip(titles, pins, strict=True)
    ]
    topics = segment(TALK, outline=lines)
    assert "".join(each.text for topic in topics for each in topic.subtopics) == TALK.text
    assert all(one.start < one.end == other.start for one, other in pairwise(topics))
    for topic, title, pin in zip(topics, titles, pins, strict=True):
        assert pin in (None, topic.start_time)
        assert topic.title == (" ".join((title if pin is None else f"x{title}").split()) or topic.title or None)


@pytest.mark.parametrize(
    ("source", "settings", "cause"),
    [
        (TALK, {"outline": "Bees"}, "list of titles"),
        (TALK, {"outline": []}, "no titles"),
        (TALK, {"outline": ["a", None]}, "must be a string"),
        (TALK, {"outline": ["a"], "n_topics": 2}, "number of topics"),
        (TALK, {"outline": ["0:00 a", "2:00 b", "1:00 c"]}, "01:00 follows 02:00"),
        (TALK, {"outline": ["0:00 a", "b", "c", "0:02 d"]}, "3 titles do not fit"),
        ("Bees fly. Cats purr.", {"outline": ["a", "b", "c"]}, "3 titles do not fit the 2 sentences"),
        ("Bees fly. Cats purr.", {"outline": ["a", "0:10 b"]}, "the text has no times"),
        (TALK, {"titler": "mine:titles"}, "must be a function"),
        (TALK, {"titler": lambda texts: "a"}, "must return a list"),
        (TALK, {"titler": lambda texts: [*texts, "a"]}, "one title a text"),
        (TALK, {"titler": lambda texts: [None for _ in texts]}, "must return strings"),
    ],
)
def test_mistakes_are_named(source, settings, cause):
    with pytest.raises(TopicsegError, match=cause):
        segment(source, **settings)


def lengths(texts):
    return [f" {len(text)}\ncharacters" for text in texts]


def test_a_titler_gets_all_topics_at_once_and_subtopics_only_when_asked(english):
    calls = []
    topics = segment(english * 3, n_topics=2, granularity=1, titler=lambda texts: calls.append(texts) or lengths(texts))
    assert calls == [[topic.text for topic in topics]]
    every = [*topics, *(each for topic in topics for each in topic.subtopics)]
    assert [each.title for each in every] == [f"{len(each.text)} characters" for each in every]
    assert len(calls) == 2
    assert topics[0].keywords == segment(english * 3, n_topics=2)[0].keywords


def test_headings_and_an_outline_come_before_a_titler_and_the_ranker_after(english):
    assert segment(f"# Bees\n\n{english}", titler=lengths)[0].title == "Bees"
    first, second = segment(english, outline=["", "Mites"], titler=lengths)
    assert (first.title, second.title) == (f"{first.end} characters", "Mites")
    blank = segment(english, titler=lambda texts: [""] * len(texts))
    assert [topic.title for topic in blank] == [topic.title for topic in segment(english)]


def test_chunks_and_batches_take_a_titler(english):
    chunks = chunk(english, 300, prefix_titles=True, titler=lengths)
    assert all(each.text.startswith(each.titles[0]) and each.size <= 300 for each in chunks)
    assert {each.titles[0] for each in chunks} == {
        topic.title for topic in next(segment_all([english], titler=lengths))
    }
    assert chunks[0].titles[0].endswith(" characters")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["segment", "--json", "--jobs", "2", TALK.id], '"title": "Mine"'),
        (["chunk", "--max-size", "900"], '"titles": ["Mine"'),
        (["chapters"], "00:00 Mine"),
    ],
    ids=["segment", "chunk", "chapters"],
)
def test_the_command_takes_a_titler_from_the_working_folder(tmp_path, arguments, expected):
    (tmp_path / "mine.py").write_text("def titles(texts):\n    print('thinking')\n    return ['Mine'] * len(texts)\n")

    def run(name):
        command = [sys.executable, "-P", "-m", "spacy_topicseg", *arguments, TALK.id, "--titler", name]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    done = run("mine:titles")
    assert expected in done.stdout and "thinking" not in done.stdout
    assert arguments == ["chapters"] or all(map(json.loads, done.stdout.splitlines()))
    failed = run("mine:other")
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)
    assert "--titler mine:other: AttributeError" in failed.stderr
