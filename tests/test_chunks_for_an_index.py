"""The default's joining of scraps, and the ids and topics' offsets of chunks."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_topicseg import chunk, segment

from .conftest import ROOT

SENTENCE = "The pump draws water from the well and sends it up the hill. "


def test_scraps_are_joined_under_the_headings_that_they_share():
    text = "# Manual\n\n## Pump\n\n### On\n\nPress A.\n\n### Off\n\nPress B.\n\n### Reset\n\n" + SENTENCE * 5
    text += "\n\n## Well\n\n" + SENTENCE * 7
    first, second = chunk(text, 600, prefix_titles=True)
    assert (first.headings, second.headings) == (["Manual", "Pump"], ["Manual", "Well"])
    assert first.text == "Manual > Pump\n\n" + text[: second.start]
    assert len(chunk(text, 600, min_size=0)) == 4


def test_sections_that_share_no_heading_get_no_prefix():
    text = "# Pump\n\nPress A.\n\n# Well\n\nIt is deep.\n"
    [whole] = chunk(text, 600, prefix_titles=True)
    assert whole.titles == ["Pump / Well"]
    assert (whole.text, whole.headings, whole.topic_start, whole.topic_end) == (text, [], 0, len(text))


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(1, 3), st.sampled_from([1, 1, 2, 5, 9, 20])), min_size=1, max_size=9))
def test_by_default_no_chunk_loses_its_heading_or_splits_a_sentence(sections):
    text, paths, path = "", {}, {}
    for number, (level, sentences) in enumerate(sections):
        path = {depth: name for depth, name in path.items() if depth < level} | {level: f"Part {number}"}
        paths[len(text)] = list(path.values())
        text += f"{'#' * level} Part {number}\n\n{SENTENCE * sentences}\n\n"
    for each in chunk(text, 500, prefix_titles=True):
        opening = max(start for start in paths if start <= each.start)
        touched = [paths[start] for start in paths if opening <= start < each.end]
        assert all(path[: len(each.headings)] == each.headings for path in touched)
        assert each.headings == touched[0] if len(touched) == 1 else each.start == opening
        assert text[each.start : each.end].rstrip().endswith(".")
        assert each.text.removesuffix(text[each.start : each.end]) in ("", " > ".join(each.headings) + "\n\n")


def test_the_default_leaves_no_scrap_in_plain_text(english):
    assert min(each.size for each in chunk(english, 1500)) > 1500 / 4
    assert min(each.size for each in chunk(english, 1500, granularity=1)) > 1500 / 4
    assert min(each.size for each in chunk(english, 1500, granularity=1, min_size=0)) < 1500 / 4


def test_an_id_depends_on_the_text_alone_and_tells_repeats_apart():
    section = f"# Note\n\n{SENTENCE * 4}\n\n"
    chunks, shifted = chunk(section * 3, 300), chunk(f"# Other\n\n{SENTENCE * 4}\n\n{section * 3}", 300)
    assert len({each.text for each in chunks}) == 1
    assert len({each.id for each in chunks}) == 3
    assert [each.id for each in shifted[1:]] == [each.id for each in chunks]
    assert (
        chunk("Bees fly.", 99)[0].id
        == chunk("Bees fly.", 99)[0].to_dict()["chunk_id"]
        == "d1ea06bf3539ff35d60ce889001da4b8"
    )


def test_a_new_paragraph_changes_few_chunks_and_no_score_far_from_it(english):
    files = sorted(ROOT.glob("assets/sample/en/*.md"))
    paragraphs = [each for file in files for each in file.read_text("utf-8").split("\n\n") if not each.startswith("#")]
    text, new = "\n\n".join(paragraphs), 0
    before, scores = {each.id for each in chunk(text, 500)}, last_scores(text)
    for paragraph in english.split("\n\n"):
        edited = "\n\n".join([*paragraphs[:2], paragraph, *paragraphs[2:]])
        new += sum(each.id not in before for each in chunk(edited, 500))
        assert last_scores(edited) == pytest.approx(scores, abs=0.04)
    assert 8 <= new <= 8 * len(before) / 10


def last_scores(text):
    return [sentence.score for sentence in segment(text, n_topics=10**6)[-100:]]


def test_a_chunk_has_the_offsets_of_the_topics_that_it_lies_in(english):
    edges = [*(topic.start for topic in segment(english)), len(english)]
    assert {(each.topic_start, each.topic_end) for each in chunk(english, 400, min_size=0, overlap=50)} == set(
        pairwise(edges)
    )
    for each in chunk(english, 3000):
        assert each.topic_start == max(edge for edge in edges if edge <= each.start)
        assert each.topic_end == min(edge for edge in edges if edge >= each.end)


def test_titles_do_not_repeat_themselves():
    assert [each.titles for each in chunk("# Report\n\nAll is well.", 99)] == [["Report"]]
