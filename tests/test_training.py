from itertools import islice, pairwise
from random import Random

import numpy as np
import pytest
import spacy
from spacy.training import Example
from typer.testing import CliRunner

from spacy_topicseg import TopicsegError, segment
from spacy_topicseg.commands.app import app
from spacy_topicseg.corpora.augment.variation import vary
from spacy_topicseg.corpora.record import Record, read_records, write_records
from spacy_topicseg.readers.plain import parse_plain

from .conftest import ROOT

TINY = {"@architectures": "spacy_topicseg.CnnBlstm.v1", "cue_words": 2000, "cue_width": 8, "filters": 8}
TINY |= {"unit_width": 24, "lstm_width": 12, "heading_width": 4, "dropout": 0.0}
STARTS = [0, 1, 6]  # not where a reader would cut


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    assert CliRunner().invoke(app, ["convert", str(ROOT / "assets/sample"), str(folder)]).exit_code == 0
    return folder


def example_of(nlp, text, key="topics"):
    reference = nlp.make_doc(text)
    paragraphs = [0, *(token.i + 1 for token in reference[:-1] if token.text == "\n\n")]
    edges = [*(paragraphs[at] for at in STARTS), len(reference)]
    reference.spans[key] = [reference[a:b] for a, b in pairwise(edges)]
    return Example(nlp.make_doc(text), reference)


def trained(model, text, steps, key="topics", **initialize):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("topic_segmenter", config={"model": model} if model else {})
    nlp.config["initialize"]["components"]["topic_segmenter"] = initialize
    example = example_of(nlp, text, key)
    optimizer = nlp.initialize(lambda: [example])
    optimizer.learn_rate = 0.01
    for _ in range(steps):
        nlp.update([example], sgd=optimizer)
    return nlp, example


@pytest.mark.parametrize("changes", [{}, {"coherence": True, "bfloat16": True}, {"without": ["cues", "repeats"]}])
def test_a_network_from_scratch_learns_plain_span_labels_and_keeps_them(english, tmp_path, changes):
    nlp, example = trained(TINY | changes, english, 60)
    assert nlp.evaluate([example])["topics_f1"] == 1
    nlp.to_disk(tmp_path)
    resumed, _ = trained(TINY | changes, english, 0, resume=str(tmp_path))
    assert resumed.evaluate([example])["topics_f1"] == 1
    assert [topic.start for topic in segment(english, model=tmp_path)] == [
        s.start_char for s in example.y.spans["topics"]
    ]


def test_from_scratch_forgets_the_bundled_weights(english):
    nlp, _ = trained(None, english, 0, from_scratch=True)
    assert len(nlp(english).spans["topics"]) == 1 < len(segment(english))


def test_boundaries_of_unknown_depth_do_not_teach_the_top_level(english):
    nlp, example = trained(TINY, english, 0, key="subtopics")
    pipe = nlp.get_pipe("topic_segmenter")
    [analysis] = pipe.predict([example.predicted])
    _, [gradient] = pipe.get_loss([example], [(analysis.units, np.zeros((len(analysis.units), 2), "f"))])
    assert not gradient[:, 0].any()
    assert np.count_nonzero(gradient[:, 1] < 0) == 2


def test_a_doc_without_gold_is_an_error(english):
    nlp, _ = trained(TINY, english, 0)
    with pytest.raises(TopicsegError, match="no gold topics"):
        nlp.update([Example.from_dict(nlp.make_doc(english), {})])


@pytest.mark.parametrize("reader", ["Corpus", "MixedCorpus"])
def test_an_unusable_corpus_is_named(tmp_path, reader):
    write_records(tmp_path / "flat.jsonl", [Record(parse_plain("Bees fly."), ())])
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "newer.jsonl").write_text('{"format": 9}')
    for name, cause in ("flat", "no document has a topic boundary"), ("empty", "is empty"), ("newer", "newer"):
        with pytest.raises(TopicsegError, match=cause):
            read = spacy.registry.readers.get(f"spacy_topicseg.{reader}.v1")(str(tmp_path / f"{name}.jsonl"))
            next(read(spacy.blank("xx")))


def test_the_mixed_reader_is_seeded_and_keeps_gold_off_the_input(corpus):
    read = spacy.registry.readers.get("spacy_topicseg.MixedCorpus.v1")(str(corpus / "train.jsonl"))
    first, second = (list(islice(read(spacy.blank("xx")), 40)) for _ in range(2))
    assert [each.text for each in first] == [each.text for each in second]
    assert all(not each.predicted.spans and each.reference.text == each.predicted.text for each in first)


def test_variants_keep_boundaries_in_order_and_at_the_start_of_a_line(corpus):
    records, rng = list(read_records(corpus / "train.jsonl")), Random(0)
    variants = [vary(rng.choice(records), records, rng) for _ in range(500)]
    for variant in variants:
        text, starts = variant.document.text, [each.start for each in variant.boundaries]
        assert starts == sorted(set(starts))
        assert all(text[start - 1] == "\n" and not text[start].isspace() for start in starts)
    assert any(not each.boundaries for each in variants)
    assert any(each.document.text.islower() and "." not in each.document.text for each in variants)
