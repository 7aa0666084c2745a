"""The editor's keys, buttons and messages on screens of several widths, in headless Chromium."""

from dataclasses import replace

import pytest

from spacy_topicseg import view
from spacy_topicseg.api import analyze
from spacy_topicseg.outputs.viewer.opening import OpeningTopic
from spacy_topicseg.outputs.viewer.page import make_page

from .test_editor import NESTED, SHOWN, TALK, TOPICS, saved, sentence
from .test_viewer import EN

WIDTHS = [360, 768, 1280]
COUNTED = "".join(f"This is sentence number {number}, which goes on for a while. " for number in range(2400))
HEBREW = "Python היא שפת תכנות נפוצה. הדבורים עפות בשדה. הים עולה ויורד.\n\nThe tide turns at noon."
# Whether the element is inside the window, with none of its text cut off.
IS_WHOLE = """(element) => {
    const { top, bottom, left, right, width } = element.getBoundingClientRect();
    const isInside = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
    return isInside && width > 0 && element.scrollWidth <= element.clientWidth + 1
        && element.scrollHeight <= element.clientHeight + 1;
}"""


@pytest.fixture
def show_at(show, tab):
    def open_page(html, width):
        tab.set_viewport_size({"width": width, "height": 640})
        return show(html)

    usual = tab.viewport_size
    yield open_page
    tab.set_viewport_size(usual)


def opened_at(source, *starts, title="Part"):
    return make_page(analyze(source), 0.5, None, [OpeningTopic(start, title) for start in starts]).html


def caret_title(page):
    return page.evaluate("document.activeElement.matches('.title') ? document.activeElement.textContent : null")


@pytest.mark.parametrize("width", WIDTHS)
def test_messages_buttons_and_titles_are_whole(show_at, width):
    talk = replace(TALK, id="recordings/" + "a_long_name" * 9 + ".srt")
    page = show_at(opened_at(talk, 0, 800, title="Telecommunications and international responsibilities"), width)
    saved(page, "youtube")
    assert "YouTube needs at least 3 chapters, and this has 2." in page.inner_text("#status")
    for element in page.locator("#status, .actions button:visible, #granularity").all():
        assert element.evaluate(IS_WHOLE)
    most_lines_of_a_word = """(title) => Math.max(...[...title.textContent.matchAll(/\\w+/g)].map((word) => {
        const range = new Range();
        range.setStart(title.firstChild, word.index);
        range.setEnd(title.firstChild, word.index + word[0].length);
        return range.getClientRects().length;
    }))"""
    assert page.locator("h2 .title").last.evaluate(most_lines_of_a_word) == 1
    assert page.evaluate("[...document.querySelectorAll('html, main')].every((e) => e.scrollWidth <= e.clientWidth)")


def test_the_warning_names_the_chapter_that_is_too_short(show):
    page = show(opened_at(TALK, 0, 793, 800))
    saved(page, "youtube")
    time = page.locator("nav small").nth(1).inner_text()
    assert f"at least 10 seconds, and chapter 2, at {time}, is shorter." in page.inner_text("#status")
    saved(page, "webvtt")
    assert page.inner_text("#status") == "Saved talk.chapters.vtt."


def test_a_message_quotes_whole_characters(show):
    page = show(view("A" + "👩‍🔬" * 30 + ".").html)
    page.press("#text", "ArrowRight")
    assert page.inner_text("#status") == "A" + "👩‍🔬" * 7 + "…"


def test_a_phone_has_an_outline(show_at):
    page = show_at(view(TALK).html, 360)
    assert page.is_hidden("nav")
    page.click("#contents")
    page.locator("nav button:not(.sub)").last.click()
    assert page.is_hidden("nav") and page.locator("h2 .title").last.evaluate(IS_WHOLE)
    page.click("#contents")
    page.keyboard.press("Escape")
    assert page.is_hidden("nav") and page.is_visible("main")


@pytest.mark.parametrize(
    ("width", "sentences", "first", "button"),
    [
        (360, 40, 9, "earlier"),  # up to the start of the text
        (1280, 40, 9, "earlier"),
        (360, 40, 31, "later"),  # down to its end
        (768, 2400, 1200, "earlier"),  # so long that only the topics in sight are laid out
        (360, 2400, 1200, "later"),
    ],
)
def test_an_arrow_stays_under_the_pointer(show_at, width, sentences, first, button):
    def start_of(number):
        return COUNTED.index(f"This is sentence number {number},")

    text = COUNTED[: start_of(sentences - 1)] + "The end."
    numbers = sorted({0, first, *(range(0, sentences, 20) if sentences > 40 else ())})
    page = show_at(opened_at(text, *map(start_of, numbers)), width)
    page.evaluate("(at) => document.querySelectorAll('nav button')[at].click()", numbers.index(first))
    arrow = page.locator(f"h2 .{button}").nth(numbers.index(first) - 1)
    arrow.hover()
    page.wait_for_timeout(200)
    box = arrow.bounding_box()
    for clicks in range(1, 9):
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert arrow.bounding_box() == pytest.approx(box, abs=0.5)
    moved = first + (8 if button == "later" else -8)
    assert page.evaluate(TOPICS)[numbers.index(first)][0] == min(start_of(moved), len(text) - len("The end."))


def test_saving_leaves_the_caret_in_its_title(show):
    page = show(view(EN).html)
    page.locator("h2 .title").first.fill("Bees ")
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    assert '[0,1,"Bees"]' in download.value.path().read_text("utf-8")
    page.keyboard.type("matter")
    assert caret_title(page) == "Bees matter"
    page.keyboard.press("Escape")
    assert page.evaluate(TOPICS)[0] == [0, "Bees"]


@pytest.mark.parametrize("letters", ["mtzys", "MTZYS", "ьеяны", "ЬЕЯНЫ"])
def test_shortcuts_work_with_caps_lock_and_in_other_scripts(show, letters):
    page = show(view(EN).html)
    before = page.evaluate(TOPICS)

    def press(latin, **held):
        event = {"key": letters["MTZYS".index(latin)], "code": f"Key{latin}", **held}
        page.locator(":focus").dispatch_event("keydown", event)
        return page.evaluate(TOPICS)

    page.locator(".text > span").nth(1).click()
    moved = press("M")
    assert moved[1][0] == EN.index(". ") + 2
    assert [press("Z", ctrlKey=True), press("Y", ctrlKey=True)] == [before, moved]
    assert [press("Z", metaKey=True), press("Z", ctrlKey=True, shiftKey=True)] == [before, moved]
    press("T", shiftKey=True)
    assert caret_title(page) == moved[1][1]
    with page.expect_download():
        press("S", ctrlKey=True)


def test_shortcuts_work_after_a_button_was_clicked(show):
    page = show(view(EN).html)
    page.locator(".text > span").nth(1).click()
    for button in "h2 .later", "#undo":
        page.locator(button).last.click()
        page.keyboard.press("Shift+M")
        assert page.evaluate(TOPICS)[1][0] == EN.index(". ") + 2


def test_the_keys_undo_and_redo_every_edit_also_from_a_title(show):
    page = show(view(NESTED).html)
    states = [page.evaluate(SHOWN)]

    def note():
        assert page.evaluate(SHOWN) != states[-1]
        states.append(page.evaluate(SHOWN))

    page.locator("h3 .remove").last.click()
    note()
    page.locator("h2 .later").click()
    note()
    page.locator("h3 .title").first.fill("Canvas")
    note()
    sentence(page, "Another does too").click()
    page.keyboard.press("Enter")
    note()
    page.keyboard.type("Masts")
    note()
    page.keyboard.press("Control+z")
    assert caret_title(page) == ""  # so that typing on is no shortcut
    page.keyboard.press("Control+y")
    assert caret_title(page) == "Masts"
    for keys, expected in ("Control+z", states[-2::-1]), ("Control+Shift+z", states[1:]):
        for state in expected:
            page.keyboard.press(keys)
            assert page.evaluate(SHOWN) == state


def test_a_cancelled_title_leaves_redo_as_it_was(show):
    page = show(view(EN).html)
    page.locator("h2 .remove").last.click()
    removed = page.evaluate(TOPICS)
    page.click("#undo")
    page.locator("h2 .title").first.fill("No")
    page.keyboard.press("Escape")
    page.keyboard.press("Control+y")
    assert page.evaluate(TOPICS) == removed


def test_undo_shows_what_it_took_back(show):
    page = show(view(TALK).html)
    page.locator("h2 .remove").last.click()
    page.locator("nav button").first.click()
    page.keyboard.press("Control+z")
    assert page.inner_text("#status") == "Undone: removing a cut."
    assert page.locator("h2 .title").last.evaluate(IS_WHOLE)


def test_right_to_left_text_runs_and_steps_from_the_right(show):
    page = show(view(HEBREW, granularity=0).html)
    text = page.locator(".text").first.bounding_box()
    first, english = (sentence(page, words).bounding_box() for words in ("Python", "The tide"))
    assert (first["x"] + first["width"], english["x"]) == pytest.approx((text["x"] + text["width"], text["x"]), abs=1)
    sentence(page, "Python").click()
    page.keyboard.press("ArrowLeft")
    assert page.inner_text(".chosen").startswith("הדבורים")
