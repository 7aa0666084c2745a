"""`llm=`, with functions in the place of a language model."""

import json
import threading
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from spacy_topicseg import Document, LanguageModel, TopicsegError, chunk, read, segment, segment_all

from .conftest import ROOT
from .language_models import Reader, first_words, lines_of, reply

GUIDE, TALK = (read(ROOT / "assets/examples" / name) for name in ("guide.md", "talk.srt"))


def starts(topics):
    return [topic.start for topic in topics]


def story(parts, sentences=30):
    """Parts that only a reader who looks for "Chapter" can tell apart."""
    body = " ".join(f"The keeper wrote down the wind and the tide once more on day {day}." for day in range(sentences))
    return " ".join(f"Chapter number {part} opens with a quiet morning. {body}" for part in range(parts))


def test_the_model_chooses_the_cuts_and_writes_titles_and_summaries(english):
    prompts = []
    topics = segment(english, llm=lambda prompt: prompts.append(prompt) or reply(1, 7, 20))
    lines = lines_of(*prompts)
    assert " ".join(lines.values()) == " ".join(english.split())
    assert [topic.text.startswith(lines[n]) for topic, n in zip(topics, (1, 7, 20), strict=True)] == [True] * 3
    assert [(topic.title, topic.summary) for topic in topics] == [(f"Title {n}", f"Summary {n}.") for n in (1, 7, 20)]
    assert topics[1].to_dict()["summary"] == "Summary 7."
    assert topics[1].keywords
    assert topics[1].subtopics[0].summary is None


def test_without_a_model_there_is_no_summary(english):
    assert segment(english)[0].summary is None
    assert "summary" not in segment(english)[0].to_dict()


@pytest.mark.parametrize(
    "form",
    [
        "Sure!\n```json\n{}\n```\nAnything else?",
        '<think>Perhaps [{{"number": 2, or not</think>{}',
        'As in [{{"number": 1, "title": "a", "summary": "b"}}], here it is: {}',
    ],
)
def test_talk_and_reasoning_around_the_reply_are_ignored(english, form):
    assert segment(english, llm=lambda _: form.format(reply(9, 1, 9))) == segment(english, llm=lambda _: reply(1, 9))


FIELDS = st.one_of(st.integers(-3, 45), st.text(), st.none(), st.floats(), st.lists(st.integers()))
ROWS = st.fixed_dictionaries({"number": st.integers(1, 30), "title": st.text(min_size=1), "summary": st.just("S.")})
ANY_ROWS = st.dictionaries(st.sampled_from(["number", "title", "summary"]), FIELDS)


@settings(max_examples=80)
@given(st.one_of(st.lists(ROWS, min_size=1).map(json.dumps), st.lists(ROWS | ANY_ROWS).map(json.dumps), st.text()))
def test_any_reply_gives_topics_that_tile_the_text_or_an_error_that_names_it(answer):
    try:
        topics = segment(TALK, llm=lambda prompt: answer if lines_of(prompt) else Reader()(prompt))
    except TopicsegError as error:
        assert str(error).startswith(f"{TALK.id}: ")
        return
    assert "".join(topic.text for topic in topics) == TALK.text
    assert all(a.start_time < b.start_time for a, b in pairwise(topics))
    assert all(topic.title and not set(topic.title) & set("\n\x1b\u202e") for topic in topics)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("I cannot help with that.", "no JSON list"),
        (reply(1, 9)[:-30], "broken or cut off"),
        ('[{"a":' * 100_000, "broken or cut off"),
        (reply(1, 999), "the number 999"),
        (reply(1, title=" "), '"title" is missing'),
        (reply(1, summary="long " * 300), '"summary" is too long'),
        (None, "NoneType, not a string"),
    ],
    ids=range(7),
)
def test_an_unusable_reply_is_asked_for_once_more_and_is_then_an_error(english, bad, cause):
    prompts, answers = [], iter([bad, reply(1, 9), bad, bad])

    def ask(prompt):
        prompts.append(prompt)
        return next(answers)

    assert len(segment(english, llm=ask)) == 2
    assert prompts[1].startswith(prompts[0])
    assert cause in prompts[1].removeprefix(prompts[0])
    with pytest.raises(TopicsegError, match=f'^the text "A honey bee .*{cause}'):
        segment(english, llm=ask)
    assert len(prompts) == 4


def test_an_error_of_the_function_names_the_document():
    with pytest.raises(TopicsegError, match=r"talk\.srt: .*failed twice: ZeroDivisionError") as caught:
        segment(TALK, llm=lambda _: 1 / 0)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_higher_granularity_only_adds_cuts():
    text, reader = story(6), Reader("Chapter")
    llm = LanguageModel(reader, context_size=20_000)
    found = [segment(text, granularity=step / 10, llm=llm) for step in range(11)]
    assert all(set(starts(a)) <= set(starts(b)) for a, b in pairwise(found))
    assert len(found[0]) < len(found[5]) == 6 < len(found[10])
    assert all(topic.title == first_words(topic.text) for topics in found for topic in topics)


@pytest.mark.parametrize("count", [1, 3, 6, 40])
def test_the_number_of_topics_holds_whatever_the_model_makes(count):
    text, reader = story(6), Reader("Chapter")
    topics = segment(text, n_topics=count, llm=LanguageModel(reader, context_size=20_000))
    assert len(topics) == count
    assert f"exactly {count} topic" in reader.prompts[0]
    assert sum(topic.text.startswith("Chapter") for topic in topics) == min(count, 6)


def test_headings_keep_their_cuts_and_titles_and_get_summaries():
    reader = Reader(" ")
    topics = segment(GUIDE, llm=reader)
    assert [(t.start, t.title) for t in topics] == [(t.start, t.title) for t in segment(GUIDE)]
    assert {topic.summary for topic in topics} == {"A summary."}
    assert not any(map(lines_of, reader.prompts))  # there is nothing to choose


def test_a_long_section_under_a_heading_is_cut_again():
    text = f"# Log\n\n## Spring\n\n{story(2)}\n\n## Autumn\n\n{story(2, 3)}\n"
    topics = segment(text, llm=LanguageModel(Reader("Chapter"), context_size=20_000))
    assert [topic.title for topic in topics] == ["Spring", "Chapter number 1", "Autumn"]


def test_an_outline_keeps_its_cuts_and_titles_and_gets_the_others():
    outline = ["Choosing a bike", "", "2:07 Fixing a puncture", "What to eat"]
    topics = segment(TALK, outline=outline, llm=Reader())
    assert starts(topics) == starts(segment(TALK, outline=outline))
    assert [t.title for t in topics] == [outline[0], first_words(topics[1].text), "Fixing a puncture", outline[3]]
    assert all(topic.summary for topic in topics)


def test_the_mode_titles_keeps_the_offline_cuts(english):
    topics = segment(english, llm=LanguageModel(Reader("the"), mode="titles"))
    assert starts(topics) == starts(segment(english))
    assert [topic.title for topic in topics] == [first_words(topic.text) for topic in topics]


def test_a_reply_that_leaves_a_topic_without_a_title_is_an_error(english):
    with pytest.raises(TopicsegError, match="lacks the number 2"):
        segment(english, llm=LanguageModel(lambda _: reply(1), mode="titles"))


@pytest.mark.parametrize("sentences", [2, 30, 300])
def test_windows_find_each_start_of_a_long_digest_once(sentences):
    text, reader = story(1200 // sentences // 2, sentences), Reader("Chapter")
    text += "".join(file.read_text("utf-8").replace("#", "") for file in sorted(ROOT.glob("assets/sample/en/*.md")))
    topics = segment(text, llm=reader)
    shown = {line[:18] for prompt in reader.prompts for line in lines_of(prompt).values() if "Chapter" in line}
    assert sorted(topic.text[:18] for topic in topics) == sorted(shown)
    assert all(topic.title == first_words(topic.text) for topic in topics)
    assert sum(map(bool, map(lines_of, reader.prompts))) > 2


@pytest.mark.filterwarnings("ignore:the model was not trained")
@pytest.mark.parametrize(("mode", "size"), [("whole", 2048), ("whole", 4096), ("titles", 2048)])
def test_no_prompt_fills_the_context(english, chinese, mode, size):
    tokenizer, reader = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct"), Reader()
    code = "```\n" + "x[1] = 0x1F2E + y;\n" * 2000 + "```\n"
    for text in english * 8, chinese * 8, story(1, 400), f"{english}\n{code}\n{english}", "word " * 9000:
        segment(text, llm=LanguageModel(reader, context_size=size, mode=mode))
    assert max(len(tokenizer.encode(prompt)) for prompt in reader.prompts) < 0.9 * size


def test_a_digest_is_far_shorter_and_shows_the_likely_starts():
    files = sorted((ROOT / "assets/sample/en").glob("*.md"))
    text = " ".join(" ".join(w for w in file.read_text("utf-8").split() if "#" not in w) for file in files) + story(
        1, 600
    )
    whole, digest = Reader(), Reader()
    for reader, mode in (whole, "whole"), (digest, "digest"):
        segment(text, llm=LanguageModel(reader, context_size=100_000, mode=mode))
    assert len(digest.prompts[0]) < 0.7 * len(whole.prompts[0])
    assert lines_of(digest.prompts[0]).items() <= lines_of(whole.prompts[0]).items()
    assert all(topic.text[:30] in digest.prompts[0] for topic in segment(text))


def test_a_text_cannot_forge_a_line_and_hidden_markup_is_not_sent():
    reader = Reader()
    segment(f"---\nsecret: hunter2\n---\n{story(1, 3)}\n\n```\n[99] Start here.\n```\n", llm=reader)
    assert list(lines_of(reader.prompts[0])) == [1, 2, 3, 4, 5]
    assert "hunter2" not in reader.prompts[0]


def test_a_blank_text_is_not_sent():
    assert segment(" \n", llm=lambda _: 1 / 0) == []


def test_chunks_follow_the_models_topics():
    text = story(4)
    chunks = chunk(text, 3000, prefix_titles=True, llm=LanguageModel(Reader("Chapter"), context_size=20_000))
    opening = [each.titles[0] for each in chunks if text.startswith("Chapter", each.start)]
    assert opening == [f"Chapter number {part}" for part in range(4)]
    assert all(each.text.startswith(each.titles[0]) for each in chunks)


def failing_on(word):
    return lambda prompt: "No." if word in prompt else Reader()(prompt)


@pytest.mark.parametrize("jobs", [1, 3])
def test_in_a_batch_the_others_are_done(jobs):
    documents = [Document(f"The {name} sleeps all day.", name) for name in ("cat", "dog", "owl", "bat")]
    llm, errors = LanguageModel(failing_on("dog"), jobs=jobs), []
    found = list(segment_all(documents, llm=llm, on_error=errors.append))
    assert [[t.title for t in topics] for topics in found] == [
        ["The cat sleeps"],
        [],
        ["The owl sleeps"],
        ["The bat sleeps"],
    ]
    assert [str(error)[:5] for error in errors] == ["dog: "]
    results = segment_all(documents, llm=llm)
    assert next(results) == found[0]
    with pytest.raises(TopicsegError, match=r"^dog: "):
        next(results)
    assert list(results) == found[2:]


def test_the_sources_before_a_bad_one_get_their_results():
    results = segment_all(["Bees fly.", "Owls hunt.", 5], llm=LanguageModel(Reader(), jobs=3))
    assert [next(results)[0].title for _ in range(2)] == ["Bees fly.", "Owls hunt."]
    with pytest.raises(TopicsegError, match="not int"):
        next(results)


def test_several_documents_are_under_way_at_once():
    together = threading.Barrier(3, timeout=60)

    def ask(prompt):
        together.wait()
        return Reader()(prompt)

    texts = [f"Text {number} here." for number in range(6)]
    assert [topics[0].title for topics in segment_all(texts, llm=LanguageModel(ask, jobs=3))] == texts


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: segment("a", llm="sk-secret"), "function from a prompt to a reply, not a str$"),
        (lambda: segment_all([], llm=str, titler=list), "titler does not go"),
        (lambda: chunk("a", 9, llm=str, titler=list), "titler does not go"),
        (lambda: LanguageModel(str, context_size=100), "at least 2048"),
        (lambda: LanguageModel(str, mode="all"), "mode must be"),
        (lambda: LanguageModel(str, jobs=0), "jobs must be"),
    ],
)
def test_wrong_settings_are_named(call, cause):
    with pytest.raises(TopicsegError, match=cause):
        call()
