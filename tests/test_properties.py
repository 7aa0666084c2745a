"""What holds for any text and any settings."""

from itertools import pairwise

import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_topicseg import segment

WHOLE = [
    "3.14",
    "1,000.50",
    "https://example.org/a.b?c=d!e",
    "https://例子.测试/中文.页面",
    "naïve",
    "e\u0301",
    "👩‍👩‍👧",
    "👍🏽",
    "v1.2.3",
]
WORDS = [
    "The bees fly",
    "Tea grows",
    "prices fell",
    "茶叶生长在山上",
    "蜜蜂采蜜",
    "um",
    "Dr.",
    "word " * 130,
    "经济发展" * 50,
]
JOINTS = [". ", "。", "! ", "？", " ", ", ", "\n", "\n\n", "\r\n", "\r", "\t", "\u3000", "\xa0", "\f", ".” ", "\ufeff"]
MARKUP = ["\n\n## Title\n\n", "\n\n### Part\n", "\n```\n", "\n- ", "**", "[a](b) ", "<b>", "\0", "\u0301", "\u200d"]

texts = st.lists(st.sampled_from(WHOLE + WORDS + JOINTS * 2 + MARKUP) | st.text(max_size=5), max_size=50).map("".join)
prose = st.lists(st.tuples(st.sampled_from(WHOLE + WORDS), st.sampled_from(JOINTS)), min_size=1, max_size=30)
options = st.fixed_dictionaries({"granularity": st.floats(0, 1), "n_topics": st.none() | st.integers(1, 200)})


def is_blank(text):
    return not text.replace("\ufeff", "").strip()


@given(texts, options)
@settings(max_examples=300)
def test_topics_tile_the_text_and_subtopics_their_topic(text, options):
    topics = segment(text, **options)
    assert "".join(topic.text for topic in topics) == ("" if is_blank(text) else text)
    assert all(a.end == b.start for a, b in pairwise(topics))
    for topic in topics:
        assert "".join(subtopic.text for subtopic in topic.subtopics) == topic.text
        for each in topic, *topic.subtopics:
            assert each.text == text[each.start : each.end]
            assert not is_blank(each.text)
            assert 0 <= each.score <= 1


@given(texts)
def test_no_cut_is_inside_a_grapheme(text):
    edges = {match.start() for match in regex.finditer(r"\X", text)}
    assert {topic.start for topic in segment(text, n_topics=10_000)} <= edges


@given(prose)
def test_no_cut_is_inside_a_word_a_number_or_a_url(parts):
    text = " ".join(part + joint for part, joint in parts)
    cuts = {topic.start for topic in segment(text, n_topics=10_000)}
    for pattern in *map(regex.escape, WHOLE), "[A-Za-z]+", "经济|发展":
        for match in regex.finditer(pattern, text):
            assert not cuts & set(range(match.start() + 1, match.end()))


@given(texts, st.lists(st.floats(0, 1), min_size=2, max_size=4))
def test_a_higher_granularity_only_adds_cuts(text, granularities):
    cuts = [{topic.start for topic in segment(text, granularity=each)} for each in sorted(granularities)]
    assert all(coarse <= fine for coarse, fine in pairwise(cuts))


@given(texts, st.integers(1, 40))
def test_n_topics_is_exact_while_there_are_places_to_cut(text, count):
    assert len(segment(text, n_topics=count)) == min(count, len(segment(text, n_topics=10_000)))


@given(st.lists(texts, min_size=1, max_size=6), st.sampled_from(["en", "zh"]), st.sampled_from([None, 3, 10_000]))
@settings(max_examples=60)
def test_a_pipeline_cuts_where_segment_does_in_any_batch(pipelines, batch, lang, count):
    nlp = pipelines[lang]
    docs = [nlp.make_doc(text) for text in batch]
    for doc in docs:
        doc._.n_topics = count
    for text, doc in zip(batch, nlp.pipe(docs), strict=True):
        topics = segment(text, n_topics=count)
        assert doc.text == text
        assert [span.text_with_ws for span in doc.spans["topics"]] == [topic.text for topic in topics]
        assert [span.text_with_ws for span in doc.spans["subtopics"]] == [s.text for t in topics for s in t.subtopics]
        for span, topic in zip(doc.spans["topics"], topics, strict=True):
            assert abs(span._.boundary_score - topic.score) < 2e-4  # the last digit depends on the processor's kernels
