"""Topics stay right through what other code does to a Doc."""

import warnings
from itertools import pairwise

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_topicseg import make_doc, read

from .conftest import ROOT


def values(doc):
    return [
        (span._.boundary_score, span._.title, span._.keywords, span._.start_time, [s._.title for s in span._.subtopics])
        for span in doc.spans["topics"]
    ]


def texts(doc, key="topics"):
    return [span.text_with_ws for span in doc.spans[key]]


@pytest.mark.parametrize("factory", ["topic_segmenter", "coherence_scorer"])
def test_merged_entities_leave_the_topics_as_they_were(english, factory):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config={"n_topics": 4})
    plain = nlp(english)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": p} for p in ("honey bee", "Karl von Frisch")])
    nlp.add_pipe("merge_entities")
    assert len(nlp(english)) == len(plain) - 3
    stored = DocBin(docs=[nlp(english)]).get_docs(nlp.vocab)
    for doc in nlp(english), nlp(english).copy(), Doc(nlp.vocab).from_bytes(nlp(english).to_bytes()), *stored:
        assert (texts(doc), values(doc)) == (texts(plain), values(plain))
    assert nlp.get_pipe_meta(factory).retokenizes


@settings(max_examples=60)
@given(st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 2, 3, 60, 200])), min_size=1, max_size=5))
def test_topics_tile_the_doc_after_any_merges_and_splits(pipelines, english, changes):
    doc = pipelines["en"].make_doc(english)
    doc._.n_topics = 6
    titles = [row[1] for row in values(pipelines["en"](doc.copy()))]
    doc = pipelines["en"](doc)
    for place, length in changes:
        token = doc[int(place * (len(doc) - 1))]
        with doc.retokenize() as retokenizer:
            if length:
                retokenizer.merge(doc[token.i : token.i + length])
            elif len(token) > 1:
                retokenizer.split(token, [token.text[:1], token.text[1:]], [(token, 0), (token, 0)])
    assert "".join(texts(doc)) == "".join(texts(doc, "subtopics")) == english
    assert all("".join(s.text_with_ws for s in each._.subtopics) == each.text_with_ws for each in doc.spans["topics"])
    remaining = iter(titles)
    assert all(span._.title in remaining for span in doc.spans["topics"])


def test_a_merge_and_a_split_that_keep_the_number_of_tokens(pipelines, english):
    doc, plain = pipelines["en"](english), pipelines["en"](english)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
        retokenizer.split(doc[-3], ["un", "necessary"], [(doc[-3], 0), (doc[-3], 0)])
    assert len(doc) == len(plain)
    assert doc.spans["topics"][1].text == plain.spans["topics"][1].text


def test_joined_docs_keep_their_titles_scores_and_times(pipelines, english):
    nlp = pipelines["en"]
    files = [read(ROOT / "assets/examples" / name) for name in ("page.html", "talk.srt")]
    docs = [nlp(english.strip()), nlp(""), *(nlp(make_doc(nlp, each)) for each in files)]
    with warnings.catch_warnings(action="error"):
        joined = Doc.from_docs(docs)
    stored = Doc(nlp.vocab).from_bytes(joined.to_bytes())
    assert values(joined) == values(stored) == [row for doc in docs for row in values(doc)]
    assert values(Doc.from_docs([joined, docs[0]])) == values(joined) + values(docs[0])
    again = nlp(joined)
    assert values(Doc.from_docs([again])) == values(again) == values(nlp(again.text))


def test_docs_joined_without_user_data_get_titles_but_no_scores(pipelines, english):
    doc = pipelines["en"](english)
    joined = Doc.from_docs([doc], exclude=["user_data"])
    assert values(joined) == [(None, *row[1:]) for row in values(doc)]


def test_a_filtered_group_keeps_its_values(pipelines, english):
    doc = pipelines["en"](english)
    expected = values(doc)[1:]
    doc.spans["topics"] = list(doc.spans["topics"])[1:]
    assert values(doc) == expected


def test_a_topics_subtopics_are_found_without_reading_all(pipelines, monkeypatch):
    doc = pipelines["en"]("".join(f"# Part {n}\n\nBees fly.\n\n## More\n\nQueens lay.\n\n" for n in range(512)))
    topics, kind, reads = list(doc.spans["topics"]), type(doc.spans["subtopics"]), []
    get = kind.__getitem__
    monkeypatch.setattr(kind, "__getitem__", lambda group, index: reads.append(index) or get(group, index))
    found = [each._.subtopics for each in topics]
    assert [len(each) for each in found] == [2] * 512
    assert all(a[-1].end == b[0].start for a, b in pairwise(found))
    assert 2 * 512 <= len(reads) < 30 * 512


def test_a_users_own_title_stands_and_ours_has_another_name(pipelines, english):
    expected = [row[1] for row in values(pipelines["en"](english))]
    with pytest.raises(ValueError, match="E090"):
        Span.set_extension("title", default=None)
    Span.set_extension("title", default="theirs", force=True)
    try:
        nlp = spacy.blank("en")
        nlp.add_pipe("topic_segmenter")
        doc = nlp(english)
        assert [(s._.title, s._.topicseg_title) for s in doc.spans["topics"]] == [("theirs", each) for each in expected]
    finally:
        Span.remove_extension("title")
        spacy.blank("en").add_pipe("topic_segmenter")
    assert doc.spans["topics"][0]._.title == expected[0]
