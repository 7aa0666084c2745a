"""What a spaCy user can do with the topics of a Doc."""

import json
import pickle

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy import displacy
from spacy.cli.evaluate import evaluate
from spacy.tokens import Doc, DocBin, Span
from spacy.util import ignore_error

from spacy_topicseg import LanguageModel, TopicsegError, chunk, for_displacy, make_doc, read, segment, view

from .conftest import ROOT
from .language_models import Reader, first_words, reply
from .test_command import run
from .test_reopening import SHOWN
from .test_spans import STORES, texts, values

GUIDE, TALK = (read(ROOT / "assets/examples" / name) for name in ("guide.md", "talk.srt"))
KEEPING = {
    **STORES,
    "copy": Doc.copy,
    "from_docs": lambda doc: Doc.from_docs([doc]),
}


def pipeline(*before, factory="topic_segmenter", **config):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    return nlp, nlp.add_pipe(factory, config=config)


def titles(doc, key="topics"):
    return [span._.title for span in doc.spans[key]]


def test_each_token_and_span_leads_to_the_topic_that_it_starts_in(pipelines, english):
    doc = pipelines["en"](english)
    for topic in doc.spans["topics"]:
        assert {token._.topic for token in topic} == {topic} == {each._.topic for each in topic._.subtopics}
        assert topic._.topic == doc[topic.end - 1 : topic.end + 5]._.topic == topic
        assert Span(doc, topic.start, topic.end, "X", span_id=5000)._.topic._.title == topic._.title
    doc.spans["topics"] = list(doc.spans["topics"])[1::2]
    assert doc[0]._.topic is doc[doc.spans["topics"][0].end]._.topic is None
    assert pipelines["en"].make_doc("Bees")[0]._.topic is None
    with pytest.raises(TopicsegError, match="cannot be set"):
        doc[0]._.topic = None


def test_a_tokens_topic_is_found_without_reading_all(pipelines, monkeypatch):
    doc = pipelines["en"]("".join(f"# Part {n}\n\nBees fly.\n\n" for n in range(1024)))
    kind, reads = type(doc.spans["topics"]), []
    get = kind.__getitem__
    monkeypatch.setattr(kind, "__getitem__", lambda group, index: reads.append(index) or get(group, index))
    assert doc[len(doc) // 2]._.topic.text.startswith("# Part 512\n")
    assert 10 <= len(reads) < 15


def test_topics_under_another_key_are_found(english):
    nlp, _ = pipeline(spans_key="parts")
    doc = nlp(english)
    assert doc[-1]._.topic == doc.spans["parts"][-1]
    nlp.add_pipe("topic_segmenter", "whole", config={"n_topics": 1})
    doc = nlp(english)
    assert (doc[-1]._.topic, doc.spans["parts_subtopics"][-1]._.topic) == (
        doc.spans["topics"][0],
        doc.spans["parts"][-1],
    )


@pytest.mark.parametrize("store", KEEPING.values(), ids=KEEPING)
def test_titles_and_keywords_that_are_set_are_kept(pipelines, store):
    doc = pipelines["en"]("Bees fly. They make honey.")
    topic, subtopic = doc.spans["topics"][0], doc.spans["subtopics"][0]
    topic._.title, topic._.keywords, subtopic._.title, doc[:2]._.title = "Mine", ["a", "b"], "Inner", "A span's"
    stored = store(doc)
    assert (titles(stored), titles(stored, "subtopics")) == (["Mine"], ["Inner"])
    assert stored.spans["topics"][0]._.keywords == ["a", "b"]
    assert titles(pipelines["en"](stored)) == [segment(doc.text)[0].title]  # new topics start afresh


def test_json_keeps_a_title_if_it_is_asked_to(pipelines, english):
    doc = pipelines["en"](english)
    doc.spans["topics"][1]._.title = "Mine"
    assert titles(Doc(doc.vocab).from_json(doc.to_json(underscore=["title"]))) == titles(doc)


@pytest.mark.parametrize("store", [lambda doc: doc, *KEEPING.values()], ids=["itself", *KEEPING])
def test_another_label_erases_nothing(pipelines, english, store):
    doc = pipelines["en"](english)
    expected = values(doc)
    for key in "topics", "subtopics":
        for at, span in enumerate(doc.spans[key]):
            span.label_ = "BEES"
            doc.spans[key][at] = span
    assert values(store(doc)) == expected


def test_spans_that_are_made_anew_with_another_label_keep_their_values(pipelines, english):
    doc = pipelines["en"](english)
    expected = values(doc)
    doc.spans["topics"] = [Span(doc, each.start, each.end, each._.title) for each in doc.spans["topics"]]
    assert values(doc) == expected


def test_no_two_spans_share_an_id(pipelines, english):
    doc = pipelines["en"](english)
    ids = [span.id_ for key in ("topics", "subtopics") for span in doc.spans[key]]
    assert len(set(ids)) == len(ids) > 4


@settings(max_examples=25)
@given(st.randoms(), st.sampled_from([None, 3, 500]), st.sampled_from(["topic_segmenter", "coherence_scorer"]))
def test_cuts_fall_between_the_docs_own_sentences(english, random, n_topics, factory):
    nlp, _ = pipeline(factory=factory, n_topics=n_topics, granularity=0.8)
    doc, starts = nlp.make_doc(english), [0]
    while starts[-1] < len(doc):
        starts.append(starts[-1] + random.randint(1, 80))
    for token in doc:
        token.is_sent_start = token.i in starts
    doc = nlp(doc)
    assert "".join(texts(doc)) == english
    assert {span.start for span in doc.spans["subtopics"]} <= set(starts)
    assert len(doc.spans["topics"]) == 3 or n_topics != 3
    assert [sentence.start for sentence in doc.sents] == starts[:-1]


def test_a_sentencizer_changes_neither_the_subjects_nor_the_headings(pipelines, english):
    nlp, _ = pipeline("sentencizer")
    for document in english, GUIDE:
        doc, plain = nlp(make_doc(nlp, document)), pipelines["en"](make_doc(nlp, document))
        assert [each.strip() for each in texts(doc)] == [each.strip() for each in texts(plain)]
        assert titles(doc) == titles(plain)
    doc = nlp(english)
    assert sum(len(list(topic.sents)) for topic in doc.spans["topics"]) == len(list(doc.sents))


def test_a_text_that_is_one_endless_sentence_is_still_cut(english):
    nlp, _ = pipeline("sentencizer", n_topics=4)
    assert len(nlp(" ".join(english.replace(".", "").replace("?", "").lower().split())).spans["topics"]) == 4


@pytest.mark.parametrize("before", [(), ("sentencizer",)])
def test_an_outline_for_one_doc(before):
    nlp, _ = pipeline(*before, n_topics=2)
    doc, outline = make_doc(nlp, TALK), ["Choosing a bike", "", "2:07 Fixing a puncture", "What to eat"]
    doc._.outline = outline
    found = [(topic._.title, int(topic._.start_time)) for topic in nlp(doc).spans["topics"]]
    assert found == [(topic.title, int(topic.start_time)) for topic in segment(TALK, outline=outline)]
    doc._.n_topics = 3
    with pytest.raises(TopicsegError, match="does not go with"):
        nlp(doc)


@pytest.mark.filterwarnings("ignore:.W101")
@pytest.mark.parametrize("factory", ["topic_segmenter", "coherence_scorer"])
@pytest.mark.parametrize("store", KEEPING.values(), ids=KEEPING)
def test_a_titler_and_a_language_model_write_what_is_kept(english, factory, store):
    nlp, pipe = pipeline(factory=factory, n_topics=3)
    pipe.titler = lambda found: list(map(first_words, found))
    doc = store(nlp(english))
    assert all(span._.title == first_words(span.text) for key in ("topics", "subtopics") for span in doc.spans[key])
    assert doc.spans["topics"][0]._.summary is None
    pipe.titler, pipe.llm = None, lambda _: reply(1, 7, 20)
    doc = store(nlp(english))
    assert [(span.start_char, span._.title, span._.summary) for span in doc.spans["topics"]] == [
        (topic.start, topic.title, topic.summary) for topic in segment(english, llm=pipe.llm)
    ]
    assert doc.spans["topics"][0]._.keywords


def test_a_language_model_is_not_saved_with_the_pipeline(english, tmp_path):
    nlp, pipe = pipeline()
    pipe.llm = Reader()
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("topic_segmenter").llm is None
    with pytest.raises(Exception, match="llm"):
        spacy.load(tmp_path, config={"components.topic_segmenter.llm": "http://127.0.0.1:9/v1"})
    assert titles(pickle.loads(pickle.dumps(nlp))(english)) == ["A honey bee"]  # as for `n_process`


def test_a_language_models_error_costs_only_its_own_doc():
    nlp, pipe = pipeline()
    pipe.llm = LanguageModel(lambda prompt: "No." if "dog" in prompt else Reader()(prompt), jobs=2)
    sentences = ["The cat sleeps.", "The dog sleeps.", "The owl sleeps."]
    with pytest.raises(TopicsegError, match="The dog sleeps"):
        list(nlp.pipe(sentences))
    nlp.set_error_handler(ignore_error)
    assert [titles(doc) for doc in nlp.pipe(sentences)] == [sentences[:1], sentences[2:]]


def test_the_coherence_scorer_leaves_topics_that_are_there(pipelines, english):
    nlp, pipe = pipeline("topic_segmenter", factory="coherence_scorer", n_topics=9)
    doc = nlp(english)
    assert values(doc) == values(pipelines["en"](english))
    assert len(doc._.coherence) > 5
    assert (
        len(
            pipeline("topic_segmenter", factory="coherence_scorer", n_topics=9, overwrite=True)[0](english).spans[
                "topics"
            ]
        )
        == 9
    )
    alone = pipe(nlp.make_doc(english))
    alone._.n_topics = 2
    assert len(pipe(alone).spans["topics"]) == 2  # its own topics it does replace


def edited(nlp, english):
    """A Doc with a cut that no model would make, inside a sentence, and with titles of its own."""
    doc = nlp.make_doc(english)
    doc.spans["topics"] = [Span(doc, 0, 104, "TOPIC"), Span(doc, 104, len(doc), "TOPIC")]
    for topic, title in zip(doc.spans["topics"], ("First", "<b>Second</b>"), strict=True):
        topic._.title = title
    return doc


def test_chunks_follow_a_docs_own_topics(pipelines, english):
    doc = edited(pipelines["en"], english)
    chunks = chunk(doc, 700, min_size=0)
    assert "".join(each.text for each in chunks) == english
    expected = {(topic._.title, topic.start_char) for topic in doc.spans["topics"]}
    assert {(*each.titles, each.topic_start) for each in chunks} == expected
    assert doc[104].idx in [each.start for each in chunks]
    with pytest.raises(TopicsegError, match="on the component"):
        chunk(doc, 700, llm=Reader())


@pytest.mark.parametrize("document", [GUIDE, TALK], ids=["guide", "talk"])
def test_a_doc_gives_the_chunks_of_its_document(pipelines, document):
    nlp, expected = pipelines["en"], [each.to_dict() for each in chunk(document, 400, prefix_titles=True)]
    for doc in make_doc(nlp, document), nlp(make_doc(nlp, document)), STORES["DocBin"](nlp(make_doc(nlp, document))):
        assert [each.to_dict() for each in chunk(doc, 400, prefix_titles=True)] == expected


def test_the_viewer_opens_on_a_docs_own_topics(pipelines, english, show):
    tab = show(view(edited(pipelines["en"], english)).html)
    assert [title for _, _, title in tab.evaluate(SHOWN)] == ["First", "<b>Second</b>"]


@pytest.mark.parametrize("style", ["span", "ent"])
def test_displacy_shows_the_titles_as_text(pipelines, english, style):
    page = displacy.render(for_displacy(edited(pipelines["en"], english)), style, manual=True, jupyter=False)
    assert "First" in page
    assert "&lt;b&gt;Second" in page
    assert "TOPIC" not in page
    assert "<b>" not in page


def test_vectors_match_the_same_subject_in_another_document(pipelines):
    halves = [[topic.text for topic in segment(read(file))] for file in sorted(ROOT.glob("assets/sample/*/*.md"))]
    first, second = (
        np.array([segment("".join(parts[side::2]), n_topics=1)[0].vector for parts in halves]) for side in (0, 1)
    )
    assert np.mean((first @ second.T).argmax(axis=1) == np.arange(len(halves))) > 0.9
    assert first.shape[1] == 4096
    assert np.linalg.norm(first, axis=1) == pytest.approx(1)
    doc = pipelines["en"](make_doc(pipelines["en"], GUIDE))
    assert (doc.spans["topics"][1]._.vector == segment(GUIDE)[1].vector).all()
    assert not segment("The!")[0].vector.any()


def test_spacy_evaluate_prints_the_near_scores_of_a_converted_corpus(pipelines, tmp_path):
    corpus = tmp_path / "corpus"
    assert run("convert", ROOT / "assets/sample", corpus, "--spacy", "en").exit_code == 0
    pipelines["en"].to_disk(tmp_path / "model")
    scores = evaluate(str(tmp_path / "model"), corpus / "train.spacy", spans_key="topics")
    own = json.loads(run("evaluate", corpus / "train.jsonl", "--json").stdout)
    assert scores["spans_topics_f"] == pytest.approx(own["near"], abs=0.03)
    assert scores["spans_topics_p"] != scores["spans_topics_r"] > 0.3
    docs = DocBin().from_disk(corpus / "train.spacy").get_docs(spacy.blank("en").vocab)
    for doc, line in zip(docs, (corpus / "train.jsonl").read_text("utf-8").splitlines(), strict=True):
        assert [span.start_char for span in doc.spans["subtopics"]][1:] == [
            b[0] for b in json.loads(line)["boundaries"]
        ]
    assert "would be overwritten" in run("convert", ROOT / "assets/sample", corpus, "--spacy", "en").stderr
