"""What users have written or stored must keep working. Add to tests/stored, but never change what is there."""

import dataclasses
import inspect
import json
import re
from importlib import import_module
from importlib.metadata import distribution

import pytest
import spacy
import typer
from spacy.tokens import DocBin

import spacy_topicseg
from spacy_topicseg import segment
from spacy_topicseg.cli.app import app
from spacy_topicseg.papers.cues.file import read_cues
from spacy_topicseg.training.corpora.record import read_records

from .conftest import ROOT

STORED = ROOT / "tests/stored"
# The changelog has their upgrade steps. The architectures still load, with these arguments: see test_stored_models.py.
RETIRED = re.compile(r"\.MixedCorpus\.v1|\.(CnnBlstm|ContextCoherence|TransformerBlstm)\.v1\(")
NEW_DEFAULTS = re.compile(r"min_(chunk_)?size=0\)")  # the changelog has this too
ADAPTERS = {
    "langchain": "TopicTextSplitter TopicLoader",
    "llama_index": "TopicNodeParser TopicReader",
    "haystack": "TopicSplitter",
    "ray": "segment_dataset",
}


def arguments(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if not each.name.startswith("_") and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            where = "keyword" if each.kind == each.KEYWORD_ONLY else place
            yield f"{name}({where}: {each.name}{'' if each.default is each.empty else f'={each.default!r}'})"


def public_surface():
    """One line for each thing that a program can depend on."""
    for name in spacy_topicseg.__all__:
        value = getattr(spacy_topicseg, name)
        yield name
        if dataclasses.is_dataclass(value):
            members = {*dir(value), *(field.name for field in dataclasses.fields(value))}
            yield from (f"{name}.{member}" for member in members if not member.startswith("_"))
        elif inspect.isfunction(value):
            yield from arguments(name, value)
    for module, names in ADAPTERS.items():
        for name in names.split():
            yield from arguments(name, getattr(import_module(f"spacy_topicseg.integrations.{module}"), name))
    for point in distribution("spacy-topicseg").entry_points:
        yield f"{point.group} {point.name}"
        yield from arguments(point.name, point.load())
    for name, command in typer.main.get_command(app).commands.items():
        yield from (f"topicseg {name} {flag}" for parameter in command.params for flag in parameter.opts)
    nlp = spacy.blank("en")
    for factory in "topic_segmenter", "coherence_scorer":
        yield from arguments(f"{factory}.initialize", nlp.add_pipe(factory).initialize)
        defaults = nlp.get_factory_meta(factory).default_config
        yield from (f"{factory} {key}={value!r}" for key, value in defaults.items() if key != "model")
    doc = nlp("Bees fly.")
    yield from (f"doc._.{name}" for name in doc._.doc_extensions)
    yield from (f"span._.{name}" for name in doc._.span_extensions)
    talk = spacy_topicseg.read(ROOT / "assets/examples/talk.srt")
    yield from (f"topic JSON {key}" for key in segment(talk)[0].to_dict())
    yield from (f"chunk JSON {key}" for key in spacy_topicseg.chunk(talk, 500)[0].to_dict())


def test_no_public_name_argument_or_flag_is_gone():
    released = NEW_DEFAULTS.sub(r"min_\1size=None)", (STORED / "interface.txt").read_text("utf-8"))
    gone = set(released.splitlines()) - set(public_surface())
    assert {line for line in gone if not RETIRED.search(line)} == set()


@pytest.fixture(scope="module")
def expected():
    return json.loads((STORED / "format1/expected.json").read_text("utf-8"))


@pytest.mark.parametrize("format", ["format1", "format2", "format3", "format4"])
def test_a_stored_pipeline_gives_its_results(format):
    expected = json.loads((STORED / format / "expected.json").read_text("utf-8"))
    doc = spacy.load(STORED / format / "pipeline")(expected["text"])
    for key, topics in expected["pipeline"].items():
        assert [span.start_char for span in doc.spans[key]] == [start for start, _ in topics]
        assert [span._.boundary_score for span in doc.spans[key]] == pytest.approx([s for _, s in topics], abs=1e-3)


def test_a_pipeline_of_format_1_loads_into_the_default_component_and_is_saved_again(expected, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("topic_segmenter").from_disk(STORED / "format1/pipeline/topics", exclude=["vocab"])
    nlp.to_disk(tmp_path)
    wanted = segment(expected["text"], granularity=1, model=STORED / "format1/pipeline")
    assert segment(expected["text"], granularity=1, model=tmp_path) == wanted
    assert wanted != segment(expected["text"], granularity=1)


def test_a_docbin_of_format_1_keeps_its_topics(expected):
    [doc] = DocBin().from_disk(STORED / "format1/docs.spacy").get_docs(spacy.blank("en").vocab)
    found = [
        [span.start_char, span._.boundary_score, span._.title, len(span._.subtopics)] for span in doc.spans["topics"]
    ]
    assert found == expected["docbin"]
    assert [list(gap) for gap in doc._.coherence] == expected["coherence"]


def test_a_corpus_of_format_1_opens():
    [record] = read_records(STORED / "format1/corpus.jsonl")
    assert record.document.text == "Lead.\n\nBees fly.\n\nQueens lay."
    assert record.boundaries == ((7, 1, "Bees"), (18, 2, "Queens"))
    assert record.document.bold == ((12, 15),)


def test_cues_of_format_1_open():
    assert read_cues(STORED / "format1/cues.tsv")[0] == ("prefix", 12, 0.8, ("首先", "其次"))
