"""Editing in the viewer, in headless Chromium."""

import json
from itertools import pairwise

import pytest
from typer.testing import CliRunner

from spacy_topicseg import read, segment, view
from spacy_topicseg.chapters.choosing import make_chapters
from spacy_topicseg.chapters.formats import WRITERS
from spacy_topicseg.commands.app import app
from spacy_topicseg.topics import duration_of
from spacy_topicseg.training.corpora.labelled import read_labelled

from .test_viewer import EN, EXAMPLES, SLIDE

TALK = read(EXAMPLES / "talk.srt")
TOPICS = """() => [...document.querySelectorAll("section")].map(
    (section) => [Number(section.dataset.start), section.querySelector("h2 .title").textContent])"""


def topics_of(source):
    return [[topic.start, topic.title] for topic in segment(source)]


def sentence(page, words):
    return page.locator(".text > span", has_text=words).first


def saved(page, format):
    page.select_option("#format", format)
    with page.expect_download() as download:
        page.click("#save")
    return download.value.path().read_text("utf-8")


def inner_sentence(text, topic):
    """The offset of the topic's third sentence, and its first words."""
    start = topic.start + len(". ".join(topic.text.split(". ")[:2])) + 2
    return start, text[start : start + 25]


def test_adding_retitling_moving_and_removing_by_mouse_and_undoing_each(show):
    page, before = show(view(EN).html), topics_of(EN)
    start, words = inner_sentence(EN, segment(EN)[0])
    states = [before]

    def check(expected):
        assert page.evaluate(TOPICS) == expected != states[-1]
        states.append(expected)

    sentence(page, words).click()
    page.click("#add")
    check([before[0], [start, page.evaluate("document.activeElement.textContent")], *before[1:]])
    page.keyboard.type("Workers")
    page.keyboard.press("Enter")
    check([before[0], [start, "Workers"], *before[1:]])
    assert page.locator("nav button:has-text('Workers')").count() == 1
    page.locator("h2 .earlier").first.click()
    check([before[0], [EN.index(". ") + 2, "Workers"], *before[1:]])
    page.locator("h2 .remove").last.click()
    check(states[-1][:-1])
    for state in states[-2::-1]:
        page.click("#undo")
        assert page.evaluate(TOPICS) == state
    assert page.is_disabled("#undo")
    page.click("#redo")
    assert page.evaluate(TOPICS) == states[1]
    assert "".join(page.locator(".text").all_text_contents()) == EN


def test_all_of_it_works_by_keyboard(show):
    page, before = show(view(EN).html), topics_of(EN)
    start, _ = inner_sentence(EN, segment(EN)[0])

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)
        return page.evaluate(TOPICS)

    for _ in range(40):
        if page.evaluate("document.activeElement.id") != "text":
            press("Tab")
    assert press("ArrowRight ArrowRight ArrowRight Enter A t m Enter") == [before[0], [start, "Atm"], *before[1:]]
    assert press("t B Escape")[1] == [start, "Atm"]
    assert press("ArrowLeft m")[1] == [EN.index(". ") + 2, "Atm"]
    assert press("t C Enter")[1][1] == "C"
    assert press("Delete") == before
    assert press("Control+z")[1][1] == "C"
    assert press("Control+Shift+z") == before
    with page.expect_download() as download:
        press("Control+s")
    assert download.value.suggested_filename == "topics.labelled.jsonl"


def test_a_cut_cannot_pass_its_neighbour_or_the_start(show):
    page = show(view(EN).html)
    page.locator("h2 .earlier").first.focus()
    for _ in range(40):
        page.keyboard.press("Enter")
    starts = [start for start, _ in page.evaluate(TOPICS)]
    assert starts == [0, EN.index(". ") + 2, *(start for start, _ in topics_of(EN)[2:])]
    assert all(one < other for one, other in pairwise(starts))


def test_the_slider_loses_no_edit(show):
    page = show(view(EN).html)
    page.locator("h2 .title").first.fill("Mine")
    page.focus("#granularity")
    for step in 15, 20:
        page.eval_on_selector("#granularity", SLIDE, step)
    page.click("#undo")
    assert page.evaluate(TOPICS) == [[0, "Mine"], *topics_of(EN)[1:]]
    assert page.inner_text("#value") == "0.50"


def test_saved_chapters_are_those_of_the_command(show):
    page, title = show(view(TALK).html), '<b>=a;\t#1 & "it\'s" 中 😀 \\'
    page.locator("h2 .title").last.fill(title)
    *chapters, last = make_chapters(segment(TALK), duration_of(TALK))
    assert page.locator("#format option").count() == len(WRITERS) + 1
    for format, write in WRITERS.items():
        assert saved(page, format) == write([*chapters, last._replace(title=title.replace("\t", " "))])
    assert page.locator("main b").count() == 0


@pytest.mark.parametrize("name", ["talk.srt", "guide.md", "zh.txt"])
def test_the_labelled_document_is_training_data(show, tmp_path, name):
    document = read(EXAMPLES / name)
    page = show(view(document, granularity=0.8).html)
    page.locator("h2 .later").last.click()
    (path := tmp_path / "edited.jsonl").write_text(saved(page, "labelled"), "utf-8")
    [record] = read_labelled(path)
    assert [[start, title] for start, depth, title in record.boundaries if depth == 1] == page.evaluate(TOPICS)[1:]
    assert (record.document.text, record.document.blocks) == (document.text, document.blocks)
    assert (record.document.markup, record.spoken) == (document.markup, name == "talk.srt")
    result = CliRunner().invoke(app, ["evaluate", "--json", str(path)], catch_exceptions=False)
    assert json.loads(result.stdout)["f1"] < 1


@pytest.mark.parametrize("heading", ["## {}", "## **{}** ##", "{}\n---", "## [{}](https://example.org)"])
def test_a_heading_is_shown_once(show, tmp_path, heading):
    sections = (
        f"{heading.format(title)}\n\n### {title}ish\n\n{EN[:300]}\n\n### {title}y\n\nMore." for title in ("Qa", "Qb")
    )
    (path := tmp_path / "a.md").write_text("# Qtitle\n\n" + "\n\n".join(sections), "utf-8")
    words = " ".join(show(view(read(path)).html).locator("main .title, .text").all_inner_texts()).split()
    assert sorted(word for word in words if "Q" in word and word[-1] != ",") == [
        "Qa",
        "Qaish",
        "Qay",
        "Qb",
        "Qbish",
        "Qby",
        "Qtitle",
    ]
