"""From a file, through each framework, into an embedded Chroma and back out."""

import pytest

from spacy_topicseg import TopicsegError, chunk, read

from .test_adapters import count_words
from .test_read_pdf import write_pdf

chromadb = pytest.importorskip("chromadb")
haystack = pytest.importorskip("haystack")

PAGES = [[(700, 16, "Ferries"), (670, 10, "They leave at six.")], [(700, 16, "Tides"), (670, 10, "They turn at noon.")]]
TIDES = {"titles": "Tides", "headings": "Tides", "chunk_index": 1, "lang": "en"}


def for_index(source):
    last = chunk(source, 4000, min_size=0)[-1]
    return {"chunk_id": last.id, "topic_start": last.start, "topic_end": last.end}


@pytest.fixture
def find(tmp_path):
    """Stores texts with their metadata, and gives the one that is nearest to "noon"."""

    def embed(text):
        return [1.0, float("noon" in text)]

    def store_and_query(texts, metadatas):
        client = chromadb.PersistentClient(tmp_path / "db", chromadb.Settings(anonymized_telemetry=False))
        stored = client.create_collection("chunks", embedding_function=None)
        assert all(isinstance(value, str | int | float) for each in metadatas for value in each.values())
        stored.add(list(map(str, range(len(texts)))), list(map(embed, texts)), metadatas, texts)
        found = stored.query([embed("noon")], n_results=1, where={"lang": "en"})
        return found["documents"][0][0], found["metadatas"][0][0]

    return store_and_query


@pytest.fixture
def pdf(tmp_path):
    return write_pdf(tmp_path / "a.pdf", PAGES)


def test_langchain(pdf, find):
    from spacy_topicseg.integrations.langchain import TopicLoader, TopicTextSplitter

    [loaded] = TopicLoader(pdf.parent, include="*.pdf").load()
    parts = TopicTextSplitter(min_chunk_size=0, flat_metadata=True).split_documents([loaded])
    text, metadata = find([each.page_content for each in parts], [each.metadata for each in parts])
    assert text == "Tides\n\nThey turn at noon."
    assert metadata == TIDES | for_index(read(pdf)) | {"source": str(pdf), "first_page": 2, "last_page": 2}
    assert [each.metadata["pages"] for each in TopicTextSplitter().transform_documents([loaded])] == [[1, 2]]
    loaded.page_content = "Edited."
    assert [each.page_content for each in TopicTextSplitter().split_documents([loaded])] == ["Edited."]


def test_llama_index(pdf, find):
    from llama_index.core import SimpleDirectoryReader
    from llama_index.core.vector_stores.utils import metadata_dict_to_node, node_to_metadata_dict

    from spacy_topicseg.integrations.llama_index import TopicNodeParser, TopicReader

    documents = SimpleDirectoryReader(input_files=[pdf], file_extractor={".pdf": TopicReader()}).load_data()
    nodes = TopicNodeParser(min_chunk_size=0, flat_metadata=True)(documents)
    rows = [node_to_metadata_dict(node, remove_text=True, flat_metadata=True) for node in nodes]
    text, metadata = find([node.text for node in nodes], rows)
    node = metadata_dict_to_node(metadata, text)
    assert node.text == "Tides\n\nThey turn at noon."
    assert node.metadata.items() >= (TIDES | for_index(read(pdf)) | {"file_name": "a.pdf", "first_page": 2}).items()


def test_haystack(find):
    from spacy_topicseg.integrations.haystack import TopicSplitter

    parent = haystack.Document(
        content="# Ferries\n\nThey leave.\n\f\n# Tides\n\nThey turn at noon.", meta={"year": 2026}
    )
    parts = TopicSplitter(min_size=0, markdown=True, flat_metadata=True).run([parent])["documents"]
    text, metadata = find([each.content for each in parts], [each.meta for each in parts])
    assert text == "# Tides\n\nThey turn at noon."
    assert metadata == TIDES | for_index(parent.content) | {
        "year": 2026,
        "source_id": parent.id,
        "split_id": 1,
        "split_idx_start": 25,
        "page_number": 2,
    }


def test_a_haystack_pipeline_is_saved_and_loaded(english):
    from spacy_topicseg.integrations.haystack import TopicSplitter

    settings = {"max_size": 40, "overlap": 0.2, "tokenizer": count_words, "prefix_titles": True}
    pipeline = haystack.Pipeline()
    pipeline.add_component("split", TopicSplitter(**settings))
    loaded = haystack.Pipeline.loads(pipeline.dumps(), allowed_modules=["spacy_topicseg", "tests"])
    parts = loaded.run({"documents": [haystack.Document(content=english)]})["split"]["documents"]
    assert [(each.content, each.meta["titles"]) for each in parts] == [
        (c.text, c.titles) for c in chunk(english, **settings)
    ]


def test_haystack_names_what_it_cannot_take():
    from tokenizers import Tokenizer, models

    from spacy_topicseg.integrations.haystack import TopicSplitter

    with pytest.raises(TopicsegError, match="cannot be saved: give its name"):
        TopicSplitter(tokenizer=Tokenizer(models.BPE())).to_dict()
    with pytest.raises(TopicsegError, match="has no text"):
        TopicSplitter().run([haystack.Document()])
    with pytest.raises(TopicsegError, match="overlap"):
        TopicSplitter(10, overlap=10)


@pytest.mark.parametrize("prefix_titles", [False, True])
def test_haystacks_window_retriever_gets_all_the_text(english, prefix_titles):
    from haystack.components.retrievers import SentenceWindowRetriever
    from haystack.document_stores.in_memory import InMemoryDocumentStore

    from spacy_topicseg.integrations.haystack import TopicSplitter

    parts = TopicSplitter(300, prefix_titles=prefix_titles).run([haystack.Document(content=english)])["documents"]
    (store := InMemoryDocumentStore()).write_documents(parts)
    [window] = SentenceWindowRetriever(store, window_size=len(parts)).run(parts[:1])["context_windows"]
    assert window == "".join(each.content for each in parts)
    starts = [each.meta["source_start" if prefix_titles else "split_idx_start"] for each in parts]
    assert starts == [each.start for each in chunk(english, 300, prefix_titles=prefix_titles)]


def test_llama_index_reads_files_that_are_not_on_this_disk():
    from fsspec.implementations.memory import MemoryFileSystem
    from llama_index.core import SimpleDirectoryReader

    from spacy_topicseg.integrations.llama_index import TopicReader

    (remote := MemoryFileSystem()).pipe("/bucket/a.html", b"<h1>Tides</h1><p>They turn.")
    [document] = SimpleDirectoryReader("/bucket", fs=remote, file_extractor={".html": TopicReader()}).load_data()
    assert (document.text, document.metadata["source"]) == ("Tides\n\nThey turn.", "/bucket/a.html")
    with pytest.raises(TopicsegError, match="remote folder"):
        TopicReader().load_data("/bucket", fs=remote)
