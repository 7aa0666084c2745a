import asyncio
import importlib
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from spacy_topicseg import TopicsegError, chunk

ENGLISH = (Path(__file__).parents[1] / "assets" / "examples" / "en.txt").read_text(encoding="utf-8")
REPEATED = "The same line again. " * 40
MARKDOWN = "# Bees\n\nThey make honey.\n\n# Wasps\n\nThey hunt.\n"


def count_words(text):
    return len(text.split())


@pytest.fixture
def splitter():
    pytest.importorskip("langchain_text_splitters")
    return importlib.import_module("spacy_topicseg.integrations.langchain").TopicTextSplitter


@pytest.fixture
def schema():
    return pytest.importorskip("llama_index.core.schema")


@pytest.fixture
def parser(schema):
    return importlib.import_module("spacy_topicseg.integrations.llama_index").TopicNodeParser


@pytest.mark.parametrize("text", [ENGLISH, REPEATED], ids=["prose", "repeated"])
def test_langchain_honours_its_settings(splitter, text):
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter

    split = splitter(chunk_size=40, chunk_overlap=8, length_function=count_words, add_start_index=True)
    given = [Document(text, metadata={"tags": ["a"]}), Document(" \n")]
    documents, expected = split.transform_documents(given), chunk(text, 40, overlap=8, tokenizer=count_words)

    assert isinstance(split, TextSplitter)
    assert [each.page_content for each in documents] == split.split_text(text) == [c.text.strip() for c in expected]
    assert [each.metadata for each in documents] == [
        {"tags": ["a"], "titles": each.titles, "start_index": each.start} for each in expected
    ]
    documents[0].metadata["tags"].append("b")
    assert documents[1].metadata["tags"] == given[0].metadata["tags"] == ["a"]


def test_langchain_strips_white_space_unless_told_not_to(splitter):
    (document,) = splitter(add_start_index=True).create_documents(["\n  Bees fly. "])
    assert (document.page_content, document.metadata["start_index"]) == ("Bees fly.", 3)
    assert "".join(splitter(200, strip_whitespace=False).split_text(ENGLISH)) == ENGLISH


def test_langchain_keeps_the_space_that_a_word_needs_to_fit(splitter):
    split = splitter(2, length_function=lambda text: count_words(text) if text.startswith(" ") else len(text))
    assert split.split_text(" honeycomb") == [" honeycomb"]


def test_langchain_reads_markdown_on_request(splitter):
    documents = splitter(markdown=True).create_documents([MARKDOWN])
    assert [each.metadata for each in documents] == [{"titles": ["Bees", "Bees"]}, {"titles": ["Wasps", "Wasps"]}]


def test_langchain_refuses_bad_settings_at_once(splitter):
    with pytest.raises(TopicsegError, match="overlap"):
        splitter(chunk_size=10, chunk_overlap=10)
    with pytest.raises(TopicsegError, match="2 texts but 1 metadatas"):
        splitter().create_documents(["a", "b"], [{}])


@pytest.mark.parametrize("text", [ENGLISH, REPEATED], ids=["prose", "repeated"])
def test_llama_index_offsets_and_relationships(parser, schema, text):
    documents = [
        schema.Document(text=text, metadata={"file": "a"}),
        schema.Document(text=""),
        schema.Document(text="Hi."),
    ]
    *nodes, other = parser(chunk_size=40, chunk_overlap=8, tokenizer=count_words).get_nodes_from_documents(documents)

    assert [(node.start_char_idx, node.end_char_idx, node.text, node.metadata) for node in nodes] == [
        (each.start, each.end, each.text, {"file": "a", "titles": each.titles})
        for each in chunk(text, 40, overlap=8, tokenizer=count_words)
    ]
    assert {node.ref_doc_id for node in nodes} == {documents[0].id_}
    for before, after in pairwise(nodes):
        assert (before.next_node.node_id, after.prev_node.node_id) == (after.node_id, before.node_id)
    assert nodes[0].prev_node is nodes[-1].next_node is other.prev_node is None


def test_llama_index_in_a_pipeline_after_another_parser(parser, schema):
    from llama_index.core.ingestion import IngestionPipeline

    document = schema.Document(text=REPEATED)
    pipeline = IngestionPipeline(transformations=[parser(chunk_size=300), parser(chunk_size=12, tokenizer=count_words)])
    for nodes in (pipeline.run(documents=[document]), asyncio.run(pipeline.arun(documents=[document]))):
        assert [node.start_char_idx for node in nodes] == [0, *(node.end_char_idx for node in nodes[:-1])]
        assert "".join(node.text for node in nodes) == REPEATED
        assert {node.ref_doc_id for node in nodes} == {document.id_}


def test_llama_index_settings(parser, schema):
    saved = parser(markdown=True, include_prev_next_rel=False).to_dict()
    del saved["id_func"]  # LlamaIndex saves only its name
    nodes = parser.from_dict(saved)([schema.Document(text=MARKDOWN)])
    assert [(node.metadata["titles"][0], node.next_node) for node in nodes] == [("Bees", None), ("Wasps", None)]
    with pytest.raises(ValueError, match="overlap"):
        parser(chunk_size=10, chunk_overlap=10)


@pytest.mark.parametrize(
    ("adapter", "library", "extra"),
    [("langchain", "langchain_text_splitters", "langchain"), ("llama_index", "llama_index.core", "llama-index")],
)
def test_a_missing_library_names_the_extra(monkeypatch, adapter, library, extra):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"spacy_topicseg.integrations.{adapter}", raising=False)
    with pytest.raises(ImportError, match=rf"\[{extra}\]"):
        importlib.import_module(f"spacy_topicseg.integrations.{adapter}")
