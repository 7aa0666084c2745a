"""The compiled network and torch are two forms of one model, and the first needs neither spaCy nor torch."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.cli.package import package

from spacy_topicseg import TopicsegError, read, segment, segment_all
from spacy_topicseg.inference.segmenter import CompiledSegmenter
from spacy_topicseg.inference.windows import predict_units
from spacy_topicseg.readers.plain import parse_plain
from spacy_topicseg.text.units import split_all
from spacy_topicseg.topics.analysis import bundled_segmenter

from .conftest import ROOT
from .test_training import trained

EXAMPLES = ROOT / "assets/examples"
HEAVY = {"spacy", "thinc", "torch", "jieba"}


@pytest.fixture(scope="module")
def texts(english, chinese):
    samples = [read(file).text for file in sorted((ROOT / "assets/sample").rglob("*.md"))[::4]]
    return [
        english,
        chinese,
        read(EXAMPLES / "talk.srt").text,
        "Bees fly. Tea grows.",
        "\n\n".join(samples * 6),
        *samples,
    ]


@pytest.fixture(scope="module")
def tuned(english, tmp_path_factory):
    nlp, _ = trained(None, english, 3, rate=0.001)  # a higher rate flattens its output
    nlp.to_disk(folder := tmp_path_factory.mktemp("tuned"))
    return nlp, folder


def rows(topics):
    return [(topic.start, topic.score, [each.start for each in topic.subtopics]) for topic in topics]


def run(code, *arguments, **environment):
    """What the code prints as JSON, and the packages that it imported."""
    code += "\nimport json, sys; print(json.dumps(sorted({name.split('.')[0] for name in sys.modules})))"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    *printed, modules = subprocess.check_output(command, env=os.environ | environment, text=True).splitlines()
    return printed, set(json.loads(modules))


@pytest.mark.parametrize(("quantized", "mean", "most"), [(False, 1e-5, 1e-4), (True, 0.006, 0.1)])
@pytest.mark.parametrize("name", ["bundled", "tuned"])
def test_the_compiled_network_gives_the_probabilities_of_torch(name, quantized, mean, most, texts, tuned):
    pipe = tuned[0].get_pipe("topic_segmenter") if name == "tuned" else spacy.blank("en").add_pipe("topic_segmenter")
    rule, units = pipe.rule, split_all(list(map(parse_plain, texts)))
    compiled = (
        pipe.model if quantized else CompiledSegmenter(pipe.model.shim.weights, pipe.model.table, quantized=False)
    )
    assert max(map(len, units)) > 768  # several windows
    fast, slow = (
        np.concatenate([rule.probabilities(each)[1:] for each in predictions])
        for predictions in (compiled.predictions(units), predict_units(pipe.model.predict, units, windowed=True))
    )
    assert slow.std() > 0.05
    assert 0 < np.abs(fast - slow).mean() < mean
    assert np.abs(fast - slow).max() < most


def test_the_pipe_follows_its_weights_as_they_are_trained(english):
    nlp, example = trained(None, english, 0)
    before = nlp(english).spans["subtopics"].attrs["scores"]
    nlp.update([example], sgd=nlp.create_optimizer())
    assert nlp(english).spans["subtopics"].attrs["scores"] != before


def test_a_tuned_model_takes_the_fast_path_from_a_folder_and_from_a_package(tuned, english, tmp_path):
    nlp, folder = tuned
    package(folder, tmp_path, name="tuned", version="1.0.0", create_sdist=False, silent=True)
    installed = tmp_path / "en_tuned-1.0.0"
    shutil.copy(installed / "meta.json", installed / "en_tuned")  # as its setup.py does
    code = """
import sys
from spacy_topicseg import read, segment
for model in sys.argv[2:]:
    print([[topic.start, topic.score] for topic in segment(read(sys.argv[1]), n_topics=3, model=model)])
"""
    printed, modules = run(code, EXAMPLES / "en.txt", folder, "en_tuned", PYTHONPATH=str(installed))
    doc = nlp.make_doc(english)
    doc._.n_topics = 3
    wanted = [[span.start_char, span._.boundary_score] for span in nlp(doc).spans["topics"]]
    assert list(map(json.loads, printed)) == [wanted, wanted]
    assert wanted != [[topic.start, topic.score] for topic in segment(english, n_topics=3)]
    assert not modules & HEAVY


@pytest.mark.parametrize(
    "code",
    [
        "from spacy_topicseg import segment; print(len([topic.title for topic in segment(text)]))",
        "from spacy_topicseg import chunk; print(len(chunk(re.sub('[。，]', '', text), 50, prefix_titles=True)))",
        "from spacy_topicseg.cli.app import app; app(['segment', sys.argv[1]], standalone_mode=False)",
        "from spacy_topicseg.integrations.llama_index import TopicNodeParser; from llama_index.core import Document\n"
        "print(len(TopicNodeParser(chunk_size=300)([Document(text=text)])))",
    ],
)
def test_nothing_heavy_is_imported(code):
    opening = "import re, sys; text = ''.join(open(name, encoding='utf-8').read() for name in sys.argv[1:])\n"
    printed, modules = run(opening + code, EXAMPLES / "zh.txt", EXAMPLES / "en.txt")
    assert printed
    assert "onnxruntime" in modules
    assert not modules & {*HEAVY, "py3langid"}


# Stands in for the C library's own functions, so it also hears threads and libraries that are not Python's.
LISTENER = """
#include <stdio.h>
static int heard(const char *name) { printf("%s\\n", name); fflush(stdout); return -1; }
int socket(int domain, int type, int protocol) { return heard("socket"); }
int getaddrinfo(const char *host, const char *service, const void *hints, void *found) { return heard("lookup"); }
"""


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs LD_PRELOAD and a C compiler")
def test_no_socket_is_opened_and_nothing_is_left_behind(tmp_path):
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-o", tmp_path / "listener.so", "-xc", "-"], input=LISTENER.encode(), check=True
    )
    (home := tmp_path / "home").mkdir()
    code = """
import ctypes, time
from spacy_topicseg import segment
segment("Bees fly far. They make honey.")[0].title
time.sleep(1)
ctypes.CDLL(None).socket(0, 0, 0)  # to show that a call is heard
"""
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "TMPDIR"), str(home))
    printed, _ = run(code, LD_PRELOAD=str(tmp_path / "listener.so"), ORT_DISABLE_TELEMETRY="0", **places)
    assert printed == ["socket"]
    assert list(home.iterdir()) == []


PIECES = st.sampled_from(
    ["Bees fly far. ", "Tea grows on hills.\n\n", "蜜蜂飞得很远。", "茶", "# Rivers\n\n", "- one\n", "Dr", " ", '."']
)


@settings(max_examples=40)
@given(st.lists(st.lists(PIECES, max_size=30).map("".join), max_size=6))
def test_a_text_gets_the_same_topics_whatever_its_neighbours(some):
    assert [rows(topics) for topics in segment_all(some, granularity=0.9)] == [
        rows(segment(each, granularity=0.9)) for each in some
    ]


def test_segment_all_and_threads_give_what_segment_gives(texts):
    wanted = [segment(text, n_topics=4) for text in texts]
    assert list(segment_all(iter(texts), n_topics=4)) == wanted
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda text: segment(text, n_topics=4), texts)) == wanted


def test_segment_all_reads_only_a_little_ahead():
    numbers = count()
    found = segment_all(f"Row {number} is short." for number in numbers)
    assert next(numbers) == 0
    assert [topics[0].text for topics in islice(found, 2)] == ["Row 1 is short.", "Row 2 is short."]
    assert next(numbers) < 200


def test_segment_all_names_a_mistake_and_loses_nothing_before_it():
    found = segment_all(["Bees fly.", None])
    assert next(found)[0].text == "Bees fly."
    with pytest.raises(TopicsegError, match="not NoneType"):
        next(found)
    with pytest.raises(TopicsegError, match="not one str"):
        segment_all("Bees fly.")
    with pytest.raises(TopicsegError, match="granularity"):
        segment_all([], granularity=2)


def test_a_text_that_is_read_in_pieces_gets_the_same_topics(texts, monkeypatch):
    wanted = [rows(segment(text)) for text in texts]
    monkeypatch.setattr("spacy_topicseg.text.tokens._LONG_TEXT", 100)
    monkeypatch.setattr("spacy_topicseg.text.tokens._SLICE", 997)
    monkeypatch.setattr("spacy_topicseg.api._load", lambda *_: fresh)
    fresh = bundled_segmenter.__wrapped__()
    monkeypatch.setattr(fresh.model._words, "_capacity", 300)
    assert [rows(segment(text)) for text in texts] == wanted


def test_lines_of_a_few_words_are_joined_into_runs(english):
    words = english.replace(".", "").split() * 2
    text = "\n".join(" ".join(words[at : at + 3]) for at in range(0, len(words), 3))
    [units] = split_all([parse_plain(text)])
    assert 15 < len(units.tokens) / len(units) < 25
    assert all(text[start - 1] == "\n" for start in units.starts[1:])


def test_the_pipe_follows_weights_that_are_edited_in_place(english):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("topic_segmenter")
    before = nlp(english).spans["subtopics"].attrs["scores"]
    for weights in pipe.model.network.parameters():
        if weights.numel() > 10_000:
            weights.data.view(-1)[1:20] += 3
    edited = nlp(english).spans["subtopics"].attrs["scores"]
    reloaded = spacy.blank("en").add_pipe("topic_segmenter").from_bytes(pipe.to_bytes())
    assert before != edited == reloaded(nlp.make_doc(english)).spans["subtopics"].attrs["scores"]
