"""Opening the viewer on a given outline, and on a document that it saved, in headless Chromium."""

import json
from dataclasses import replace
from random import Random

import pytest
from typer.testing import CliRunner

from spacy_topicseg import TopicsegError, read, segment, view
from spacy_topicseg.api import analyze
from spacy_topicseg.cli.app import app
from spacy_topicseg.outputs.chapters.formats import WRITERS
from spacy_topicseg.outputs.viewer.opening import OpeningTopic
from spacy_topicseg.outputs.viewer.page import make_page
from spacy_topicseg.readers.strings import as_document

from .conftest import ROOT
from .test_editor import NESTED, SHOWN, TALK, TOPICS, random_edit, saved, sentence, slide
from .test_viewer import EN, EXAMPLES, ZH

SUMMARIES = """() => [...document.querySelectorAll("section")].map(
    (section) => section.querySelector("h2 + .summary")?.textContent ?? null)"""
PLACES = "h2 .title + small, h3 .title + small"
WIDE = "😀𠀀 " + EN.replace(". ", " 🐝. ") + "\r\n\r\n\ud800 \x00 \u2028" + ZH
DOCUMENTS = {
    "times": TALK,
    "subtopics": as_document(NESTED, "nested.md"),
    "pages": replace(as_document(WIDE), pages=tuple(range(0, len(WIDE), 700))),
}
MARKUP = "<img src=x onerror='window.ran = 1'></script> &amp;"
OPENING = [
    OpeningTopic(0, "First", MARKUP),
    OpeningTopic(EN.index(". ") + 9, "Inside a word", "The second."),
    OpeningTopic(len(EN) // 2, "", "The third."),
    OpeningTopic(len(EN) - 200, "Last"),
]


def run(*args, **settings):
    return CliRunner().invoke(app, ["view", *map(str, args)], **settings)


def corpus_line(**changes):
    return json.dumps({"format": 1, "id": "a", "text": EN, "layout": {}, "boundaries": [], **changes}) + "\n"


@pytest.fixture
def reopen(show, tmp_path):
    def open_saved(labelled, *options):
        (path := tmp_path / "saved.labelled.jsonl").write_text(labelled, "utf-8")
        return show(run(path, *options, catch_exceptions=False).stdout)

    return open_saved


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(DOCUMENTS)))
def test_saving_and_reopening_again_and_again_changes_nothing(show, reopen, seed, kind):
    document, random = DOCUMENTS[kind], Random(seed)
    page = show(view(document, granularity=0.8).html)
    formats = ["labelled", *(WRITERS if document.times else ())]

    def state():
        places = page.locator(PLACES).all_text_contents()
        return page.evaluate(SHOWN), places, [saved(page, format) for format in formats]

    for granularity in 0.5, 0, 1:
        for number in range(8):
            random_edit(page, random, number)
        shown, places, files = state()
        reopen(files[0], "--granularity", granularity)
        assert state() == (shown, places, files)
        assert all(places) == (kind != "subtopics")
        assert page.is_disabled("#undo")
    assert (json.loads(files[0])["text"], json.loads(files[0])["id"]) == (document.text, document.id or None)


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_a_saved_document_is_read_with_its_layout(show, tmp_path, kind):
    (path := tmp_path / "saved.jsonl").write_text(saved(show(view(DOCUMENTS[kind]).html), "labelled"), "utf-8")
    document, again = DOCUMENTS[kind], read(path)
    assert (again.text, again.times, again.pages) == (document.text, document.times, document.pages)
    assert again.blocks == document.blocks


@pytest.mark.parametrize("name", ["talk-0.1.1", "guide-0.1.1"])
def test_what_a_released_editor_saved_reopens(reopen, name):
    stored = (ROOT / f"tests/stored/editor/{name}.jsonl").read_text("utf-8")
    page, row = reopen(stored), json.loads(stored)
    shown = page.evaluate(SHOWN)
    assert shown[0][:2] == [0, 1] and shown[0][2]  # it did not save the first title
    row["boundaries"].insert(0, shown[0])
    assert shown == row["boundaries"]
    assert ("has no times" in page.inner_text("#status")) == row["spoken"]
    assert json.loads(saved(page, "labelled")) == row


def test_gold_still_compares_the_models_cuts_with_the_saved_ones(show, reopen):
    page = show(view(TALK).html)
    models = page.evaluate(TOPICS)
    page.locator("h2 .later").last.click()
    reopen(saved(page, "labelled"), "--gold")
    assert page.evaluate(TOPICS) == models
    assert f"{len(models) - 2} of {len(models) - 1} gold" in page.inner_text("#summary")


def test_a_line_of_a_corpus_is_chosen_by_its_id_also_on_standard_input(show):
    lines = corpus_line() + corpus_line(id="b", boundaries=[[300, 3, "Deep"], [100, 0, "Unknown"], 200, [len(EN), 1]])
    page = show(run("-", "--id", "b", input="\ufeff" + lines.replace("\n", "\r\n")).stdout)
    assert page.evaluate(SHOWN)[1:] == [[100, 1, "Unknown"], [200, 1, ""], [300, 2, "Deep"]]
    assert len(show(run("-", "--id", "a", input=lines).stdout).evaluate(SHOWN)) == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"boundaries": [[99999, 1, "A"]]}, "boundary 99999 is outside"),
        ({"boundaries": [["9", 1, "A"]]}, "whole numbers"),
        ({"layout": {"blocks": [[0, 99999, "paragraph", 0]]}}, "offsets outside the text"),
        ({"layout": {"blocks": [[0, 9, "Paragraph", 0]]}}, "unknown kind or level"),
        ({"layout": {"blocks": [[0, 9, "heading", "1"]]}}, "unknown kind or level"),
        ({"layout": {"times": [[0, "0:01", 2]]}}, "not numbers of seconds"),
        ({"summaries": ["A summary"]}, '"summaries" must be'),
        ({"format": 2}, "newer than this release"),
    ],
)
def test_a_damaged_file_gets_its_cause_named(tmp_path, changes, cause):
    (path := tmp_path / "a.jsonl").write_text(corpus_line(**changes), "utf-8")
    result = run(path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "a.jsonl, line 1" in result.stderr and cause in result.stderr
    if "layout" in changes or "format" in changes:
        with pytest.raises(TopicsegError, match=cause):
            read(path)


def test_the_page_starts_from_exactly_the_opening_and_the_slider_leads_back_to_it(show):
    page = show(make_page(analyze(EN), 0.5, None, OPENING[::-1]).html)
    topics, summaries = [[each.start, each.title] for each in OPENING], [each.summary for each in OPENING]
    assert page.evaluate(SHOWN) == [[start, 1, title] for start, title in topics]
    assert (page.evaluate(SUMMARIES), page.evaluate("[window.ran, document.images.length]")) == (summaries, [None, 0])
    assert page.evaluate("window.dispatchEvent(new Event('beforeunload', { cancelable: true }))")
    assert slide(page, 0) == topics
    finest = slide(page, 20)
    assert len(finest) > len(topics) and all(topic in finest for topic in topics)
    assert page.evaluate(SUMMARIES).count("The second.") == 0
    assert (slide(page, 10), page.evaluate(SUMMARIES)) == (topics, summaries)


def test_a_summary_lasts_as_long_as_its_topics_extent(show, reopen):
    page = show(make_page(analyze(EN), 0.5, None, OPENING).html)
    page.locator("h2 .title").nth(1).fill("Another title")
    assert page.evaluate(SUMMARIES) == [MARKUP, "The second.", "The third.", None]
    for button, left in (".later", [MARKUP, None, None, None]), (".remove", [MARKUP, None, None]):
        page.locator(f"h2 {button}").nth(1).click()
        assert page.evaluate(SUMMARIES) == left
        page.click("#undo")
        assert page.evaluate(SUMMARIES) == [MARKUP, "The second.", "The third.", None]
    sentence(page, EN[len(EN) * 3 // 4 :].split(". ")[1][:20]).click()
    page.click("#add")
    assert page.evaluate(SUMMARIES) == [MARKUP, "The second.", None, None, None]
    assert reopen(saved(page, "labelled")).evaluate(SUMMARIES) == [MARKUP, "The second.", None, None, None]


def test_a_cut_can_go_back_to_a_start_inside_a_sentence(show):
    page = show(make_page(analyze(EN), 0.5, None, OPENING).html)
    before = page.evaluate(TOPICS)
    page.locator("h2 .earlier").first.click()
    assert page.evaluate(TOPICS)[1][0] == EN.index(". ") + 2
    page.locator("h2 .later").first.click()
    assert page.evaluate(TOPICS) == before


def test_a_first_subtopic_can_be_removed_once_it_is_the_only_one(show, reopen):
    page = reopen(saved(show(view(NESTED).html), "labelled"))
    for _ in range(2):
        page.locator("h3 .remove").first.click()
    assert [title for *_, title in page.evaluate(SHOWN)] == ["Boats", "Tides", "Ebb", "Flood"]
    page.click("#undo")
    assert [title for *_, title in page.evaluate(SHOWN)] == ["Boats", "Sails", "Tides", "Ebb", "Flood"]


def test_text_before_the_opening_becomes_a_topic_with_its_own_title(show):
    guide = read(EXAMPLES / "guide.md")
    first, second, *_ = segment(guide)
    page = show(make_page(analyze(guide), 0.5, None, [OpeningTopic(second.start, "Rest")]).html)
    assert page.evaluate(SHOWN) == [[0, 1, first.title], [second.start, 1, "Rest"]]


@pytest.mark.parametrize(
    "topics", [[(-1, "A")], [(6, "A")], [(1.5, "A")], [(0, None)], [(0, "A", 7)], [(0, "A", None, 3)], [(2, "A")] * 2]
)
def test_a_wrong_opening_is_refused(topics):
    with pytest.raises(TopicsegError, match="opening"):
        make_page(analyze("Short."), 0.5, None, [OpeningTopic(*each) for each in topics])
