"""Text as people type and save it, through both components, `segment` and `chunk`."""

import re
import textwrap
from itertools import accumulate

import pytest
import spacy

from spacy_topicseg import Document, TopicsegError, chunk, make_doc, segment

from .conftest import ROOT

ALL = 10_000


@pytest.fixture(scope="module", params=["segment", "chunk", "topic_segmenter", "coherence_scorer"])
def cut(request):
    """A function from a text to the parts that one way in makes of it."""
    if request.param == "segment":
        return lambda text: [topic.text for topic in segment(text)]
    if request.param == "chunk":
        return lambda text: [
            each.text
            for each in chunk(text, 150, tokenizer=lambda part: len(re.findall(r"[a-z]+|\S", part.strip("\ufeff"))))
        ]
    nlp = spacy.blank("en")
    nlp.add_pipe(request.param)

    def run(text):
        doc = nlp(text)
        return [span.text_with_ws for span in doc.spans["topics"]]

    return run


def visible(parts):
    return [re.sub(r"[\s\ufeff]", "", part) for part in parts]


def sentences(text):
    return [topic.text.strip() for topic in segment(text, n_topics=ALL)]


def wrapped(text, width, joint="\n\n", indent=""):
    width = width if text.isascii() or "e" in text else width // 2
    paragraphs = text.strip().split("\n\n")
    return joint.join(textwrap.fill(each, width, initial_indent=indent, break_on_hyphens=False) for each in paragraphs)


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "runs of blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n \n"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "ideographic indent": lambda text: "\u3000\u3000" + text.replace("\n\n", "\n\u3000\u3000"),
    "a paragraph a line": lambda text: text.replace("\n\n", "\n"),
    "wrapped": lambda text: wrapped(text, 72),
    "wrapped narrow": lambda text: wrapped(text, 40),
    "wrapped and indented": lambda text: wrapped(text, 66, "\n", "    "),
    "wrapped and double spaced": lambda text: wrapped(text, 72).replace("\n", "\n\n"),
    "form feed": lambda text: re.sub(r"(?<=\w)\n(?=\w)", "\n\n\f", wrapped(text, 72), count=1),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_another_way_of_saving_gives_the_same_cuts(cut, english, chinese, variant):
    for text in english, chinese:
        changed = VARIANTS[variant](text)
        assert "".join(cut(changed)) == changed
        assert visible(cut(changed)) == visible(cut(text))


def test_one_sentence_a_line_reads_as_one_block(cut, english, chinese):
    for text in english, chinese:
        block = cut(" ".join(sentences(text)))
        assert visible(cut("\n".join(sentences(text)))) == visible(block)
        assert all(part.rstrip()[-1] in ".。" for part in block)


@pytest.mark.parametrize(("text", "count"), [("", 0), (" \n\r\n", 0), ("Bees", 1), ("Bees fly far.", 1), ("蜜蜂。", 1)])
def test_tiny_texts(cut, text, count):
    assert len(cut(text)) == count


@pytest.mark.parametrize(
    "expected",
    [
        ['Mr. Smith said "no."', "J. K. Rowling wrote, e.g. Books.", "It isn't.", "Pi is 3.14 or so!"],
        ["他用了v1.2.3版本。", "“真的吗？”", "這是繁體字！", "Python很好。"],
        ["hey !", "do you like cats ?", "i do . . .", "yes"],
    ],
)
def test_more_topics_than_sentences_gives_one_a_sentence(expected):
    assert sentences(("" if "版" in expected[0] else " ").join(expected)) == expected


def test_speech_without_punctuation_has_several_topics(cut, english):
    other = "the bank raised interest rates because prices and wages kept rising and investors sold their bonds " * 12
    text = " ".join(re.findall(r"[a-z']+", f"{english} {other} {english}".lower()))
    parts = cut(text)
    assert len(parts) > 1
    assert " ".join(part.strip() for part in parts) == text


@pytest.mark.parametrize(
    "text",
    ["Ünïcödé\0text.\x07 Next\x1b[0m one.", "Пчёлы летают. Чай растёт.", "ผึ้งบิน " * 200, "蜂が飛ぶ。お茶を飲む。"],
)
def test_control_characters_and_other_languages_tile(cut, text):
    assert "".join(cut(text)) == text


def test_half_a_surrogate_pair(pipelines):
    text = "Bees \ud83d fly. Tea grows."
    assert [topic.text for topic in segment(text, n_topics=2)] == ["Bees \ud83d fly. ", "Tea grows."]
    with pytest.raises(TopicsegError, match="surrogate"):
        make_doc(pipelines["en"], Document(text))


def test_headings_start_topics_and_subtopics_and_never_stand_alone():
    text = "# T\n\nLead.\n\n## A\n\n### A1\n\nOne.\n\n### A2\n\nTwo.\n\n## Empty\n\n## B\n\nThree.\n\n## Last\n"
    topics = segment(text, granularity=0)
    assert [topic.text.split("\n")[0] for topic in topics] == ["# T", "## A", "## Empty"]
    assert [subtopic.title for subtopic in topics[1].subtopics] == ["A1", "A2"]
    assert len(segment(text, n_topics=ALL)) == 4


def test_a_long_section_is_cut_further(english, chinese):
    topics = segment(f"# Notes\n\nRead on.\n\n## All\n\n{english}\n{chinese}\n## End\n\nThat is all.")
    assert sum(len(topic.subtopics) for topic in topics) > 4


def test_no_cut_is_inside_a_fence_or_a_table():
    fence, table = "```\n# One. Two.\n\nThree. Four.\n```", "| A. B | C |\n|---|---|\n| One. Two. | Three |"
    assert sentences(f"# T\n\nBees fly.\n\n{fence}\n\n{table}\n\nTea grows.")[1:] == [fence, table, "Tea grows."]


def test_a_text_beyond_spacys_limit_is_cut_in_windows():
    files = sorted((ROOT / "assets/sample").rglob("*.md"))
    articles = [re.sub(r"(?m)^#.*\n+", "", file.read_text("utf-8")) + "\n" for file in files] * 45
    text = "".join(articles)
    assert len(text) > 1_000_000
    topics = segment(text)
    assert "".join(topic.text for topic in topics) == text
    changes = set(accumulate(map(len, articles[:-1])))
    # Recurring words hide some changes, but windows that were out of step would hit almost none.
    assert len(changes & {each.start for topic in topics for each in topic.subtopics}) > 0.5 * len(changes)


def test_a_stray_line_before_a_heading_is_no_topic(english, chinese):
    topics = segment(f"# Notes\n\n{english * 6}\nReuters\n\n## Tea\n\n{chinese}", granularity=0.7)
    assert not [each for topic in topics for each in topic.subtopics if each.text.strip() == "Reuters"]


def test_an_empty_item_under_the_first_heading_leaves_no_blank_topic():
    text = "\n\n## Title\n\n- \n\n## Bees\n\nBees fly."
    assert [topic.text for topic in segment(text, n_topics=ALL)] == [text]
