import asyncio
import importlib
import re
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from spacy_topicseg import TopicsegError, chunk

ENGLISH = (Path(__file__).parents[1] / "assets" / "examples" / "en.txt").read_text(encoding="utf-8")
REPEATED = "The same line again. " * 40
HIDING = ["excluded_embed_metadata_keys", "excluded_llm_metadata_keys"]
MARKDOWN = "# Bees\n\nThey make honey.\n\n# Wasps\n\nThey hunt.\n"


def metadata_of(piece):
    own = {"titles": piece.titles, "chunk_id": piece.id, "chunk_index": piece.index, "lang": "en"}
    return own | {"topic_start": piece.topic_start, "topic_end": piece.topic_end}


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
        {"tags": ["a"], **metadata_of(each), "start_index": each.start} for each in expected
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
    documents = splitter(markdown=True, min_chunk_size=0).create_documents([MARKDOWN])
    assert [(each.metadata["titles"], each.metadata["headings"]) for each in documents] == [
        ([name], [name]) for name in ("Bees", "Wasps")
    ]
    assert len(splitter(markdown=True).create_documents([MARKDOWN])) == 1  # by default, such scraps are joined


def test_langchain_takes_a_tokenizer_and_a_prefix(splitter):
    split = splitter(9, tokenizer=count_words, prefix_titles=True, add_start_index=True, markdown=True)
    found = [(each.page_content, each.metadata["start_index"]) for each in split.create_documents([MARKDOWN])]
    assert found == [("Bees\n\n# Bees\n\nThey make honey.", 0), ("Wasps\n\n# Wasps\n\nThey hunt.", 26)]


def test_langchain_keeps_a_rows_empty_first_cell(splitter):
    assert splitter(9).split_text("a\tb\tc\n\t5\t6\n7\t8\t9\n") == ["a\tb\tc", "\t5\t6", "7\t8\t9"]


def test_langchain_reads_a_special_token_as_text(splitter, monkeypatch):
    tiktoken = pytest.importorskip("tiktoken")
    ranks = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding("bytes", pat_str=r"(?s:.)", mergeable_ranks=ranks, special_tokens={"<|end|>": 256})
    monkeypatch.setattr(tiktoken, "get_encoding", lambda name: encoding)
    assert splitter.from_tiktoken_encoder("bytes", chunk_size=14).split_text("Say <|end|> to stop it.") == [
        each.text.strip() for each in chunk("Say <|end|> to stop it.", 14)
    ]


def test_langchain_refuses_bad_settings_at_once(splitter):
    with pytest.raises(TopicsegError, match="overlap"):
        splitter(chunk_size=10, chunk_overlap=10)
    with pytest.raises(TopicsegError, match="2 texts but 1 metadatas"):
        splitter().create_documents(["a", "b"], [{}])


@pytest.mark.parametrize("text", [ENGLISH, REPEATED], ids=["prose", "repeated"])
def test_llama_index_offsets_and_relationships(parser, schema, text):
    documents = [
        schema.Document(text=text, metadata={"file": "a"}, **dict.fromkeys(HIDING, ("file",))),
        schema.Document(text=""),
        schema.Document(text="Hi."),
    ]
    *nodes, other = parser(chunk_size=40, chunk_overlap=8, tokenizer=count_words).get_nodes_from_documents(documents)

    assert [(node.start_char_idx, node.end_char_idx, node.text, node.metadata) for node in nodes] == [
        (each.start, each.end, each.text, {"file": "a", **metadata_of(each)})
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


def test_llama_index_counts_the_metadata(parser, schema):
    metadata = {"file": "bees.txt", "summary": "All about the bees"}
    document = schema.Document(text=ENGLISH, metadata=metadata, excluded_embed_metadata_keys=["summary"])
    nodes = parser(chunk_size=150, prefix_titles=True)([document])
    assert 140 < max(len(node.get_content(mode)) for node in nodes for mode in ("embed", "llm")) <= 150
    for node in nodes:
        assert re.fullmatch(".+\n\n", node.text.removesuffix(ENGLISH[node.start_char_idx : node.end_char_idx]))
    with pytest.raises(TopicsegError, match=r"metadata .* no room"):
        parser(chunk_size=40)([document])


def test_llama_index_caches_by_tokenizer(parser, schema):
    from llama_index.core.ingestion import IngestionCache, IngestionPipeline

    def ids(letters):
        split = parser(chunk_size=100, tokenizer=lambda text: len(text) // letters)
        alive.append(split)  # so that each lambda has another address
        return [node.id_ for node in IngestionPipeline(transformations=[split], cache=cache).run(documents=documents)]

    cache, documents, alive = IngestionCache(), [schema.Document(text=REPEATED)], []
    first = ids(1)
    assert len(ids(4)) < len(first)
    assert ids(1) == first


def test_llama_index_takes_a_lambda_and_the_layout_to_its_workers(parser, tmp_path):
    from llama_index.core.ingestion import IngestionPipeline

    from spacy_topicseg.integrations.llama_index import TopicReader

    for name in "ab":
        (tmp_path / f"{name}.html").write_text(f"<html><h2>Lines</h2><p>{REPEATED}")
    pipeline = IngestionPipeline(transformations=[parser(chunk_size=500, tokenizer=lambda text: len(text.split()))])
    nodes = pipeline.run(documents=TopicReader().load_data(tmp_path), num_workers=2)
    assert [(node.text, node.metadata["headings"]) for node in nodes] == [
        (f"Lines\n\n{REPEATED}".strip(), ["Lines"])
    ] * 2


def test_llama_index_settings(parser, schema):
    saved = parser(markdown=True, min_chunk_size=0, include_prev_next_rel=False).to_dict()
    del saved["id_func"]  # LlamaIndex saves only its name
    nodes = parser.from_dict(saved)([schema.Document(text=MARKDOWN)])
    assert [(node.metadata["titles"][0], node.next_node) for node in nodes] == [("Bees", None), ("Wasps", None)]
    with pytest.raises(ValueError, match="overlap"):
        parser(chunk_size=10, chunk_overlap=10)


@pytest.mark.parametrize(
    ("adapter", "library", "extra"),
    [
        ("langchain", "langchain_text_splitters", "langchain"),
        ("llama_index", "llama_index.core", "llama-index"),
        ("haystack", "haystack", "haystack"),
    ],
)
def test_a_missing_library_names_the_extra(monkeypatch, adapter, library, extra):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"spacy_topicseg.integrations.{adapter}", raising=False)
    with pytest.raises(ImportError, match=rf"\[{extra}\]"):
        importlib.import_module(f"spacy_topicseg.integrations.{adapter}")
