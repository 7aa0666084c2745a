"""A LlamaIndex reader and node parser. Needs the extra `llama-index`."""

import hashlib
import os
import pickle
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import srsly

from ..api import analyze_all
from ..core import document
from ..core.errors import TopicsegError, import_extra
from ..outputs.chunks import Chunk, check_limits, cut_chunks, make_measure
from ..outputs.chunks.sizes import Measure
from ..readers.files import read_all, read_documents, without_errors
from ..readers.settings import ReadSettings
from ..readers.strings import as_document
from ..topics.analysis import Analysis
from .metadata import chunk_metadata, file_metadata

import_extra("llama_index.core", "llama-index")

from llama_index.core.bridge.pydantic import Field, model_validator  # noqa: E402
from llama_index.core.node_parser import NodeParser  # noqa: E402
from llama_index.core.node_parser.node_utils import build_nodes_from_splits  # noqa: E402
from llama_index.core.readers.base import BaseReader  # noqa: E402
from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode  # noqa: E402
from llama_index.core.utils import get_tqdm_iterable  # noqa: E402

__all__ = ["TopicNodeParser", "TopicReader"]

_PROBES = ("", "A", "The unbelievable bees, all 1,024 of them.\n\n\tThey fly!", "蜜蜂采蜜。Пчёлы 벌 🐝 " * 40)


class _Loaded(Document):
    """A document that keeps its layout in a private field, since other parsers copy metadata into every node."""

    _read: document.Document | None = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore the layout too when unpickling, since the base class drops private attributes."""
        super().__setstate__(state)
        self._read = state["__pydantic_private__"]["_read"]


class TopicReader(BaseReader):
    """Reads a file or a folder, with the settings of `read_all`. `TopicNodeParser` gets the headings and pages."""

    def __init__(self, **settings: Any) -> None:
        self._settings = settings

    def lazy_load_data(
        self, path: str | os.PathLike[str], extra_info: Any = None, fs: Any = None, **_: Any
    ) -> Iterator[Document]:
        """Yield the documents at `path`. `fs` is its fsspec file system, which `SimpleDirectoryReader` may give."""
        for each in read_all(path, **self._settings) if fs is None else self._read_remote(os.fspath(path), fs):
            fields: dict[str, Any] = {"text": each.text, "metadata": file_metadata(each) | (extra_info or {})}
            loaded = _Loaded(**fields, excluded_embed_metadata_keys=["source"], excluded_llm_metadata_keys=["source"])
            loaded._read = each
            yield loaded

    def _read_remote(self, path: str, fs: Any) -> Iterator[document.Document]:
        if fs.isdir(path):
            raise TopicsegError(f"{path}: for a remote folder, make this the file_extractor of SimpleDirectoryReader")
        settings = ReadSettings(
            **{name: self._settings[name] for name in ReadSettings._fields if name in self._settings}
        )
        results = read_documents(Path(path), settings, lambda _, mode: fs.open(path, mode))
        return without_errors(results, self._settings.get("on_error"))


class TopicNodeParser(NodeParser):
    """Splits where the subject changes, and never gives a node that is above `chunk_size` with its metadata.

    Each node's metadata gets what `chunk_metadata` gives.
    """

    chunk_size: int = Field(default=4000, description="The largest size of a node's text, with its metadata.")
    chunk_overlap: int = Field(default=0, description="The most that a node repeats of the text before it.")
    min_chunk_size: int | None = Field(default=None, description="As `min_size` in `chunk`.")
    tokenizer: Any = Field(default=None, description="What sizes count, as in `chunk`. Characters by default.")
    markdown: bool = Field(default=False, description="Whether to read the texts as Markdown.")
    granularity: float = Field(default=0.5, description="From 0 to 1. Higher gives more topics.")
    model: str | None = Field(default=None, description="A saved pipeline or an installed package.")
    prefix_titles: bool = Field(default=False, description="Whether to put headings or titles before each text.")
    flat_metadata: bool = Field(default=False, description="Whether to write strings and numbers only, and no lists.")

    @classmethod
    def class_name(cls) -> str:
        return "TopicNodeParser"

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        check_limits(self.chunk_size, self.min_chunk_size, self.chunk_overlap)
        return self

    def to_dict(self, **kwargs: Any) -> dict[str, Any]:
        """Return the settings, with a digest of the tokenizer.

        The ingestion cache hashes this as a string, in which it could not otherwise tell one function from another.
        """
        saved = super().to_dict(**kwargs)
        return saved if self.tokenizer is None else _Settings(saved, tokenizer_digest=_digest(self.tokenizer))

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the tokenizer by value, since the base class drops what `pickle` cannot take, such as a lambda."""
        return NodeParser.__getstate__(self.model_copy(update={"tokenizer": _ByValue(self.tokenizer)}))

    def _parse_nodes(self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any) -> list[BaseNode]:
        measure = make_measure(self.tokenizer)
        found = analyze_all((as_document(_source(parent), markdown=self.markdown) for parent in nodes), self.model)
        parents = get_tqdm_iterable(nodes, show_progress, "Finding topics")
        return [
            node
            for parent, analysis in zip(parents, found, strict=True)
            for node in self._nodes(parent, self._chunks(parent, analysis, measure))
        ]

    def _chunks(self, parent: BaseNode, analysis: Analysis, measure: Measure) -> list[Chunk]:
        """Cut a node's text into chunks that leave room for its metadata."""
        limits = check_limits(self.chunk_size, self.min_chunk_size, self.chunk_overlap)
        if self.include_metadata and (front := max(_fronts(parent), key=measure)):
            if (size := measure(front)) + limits.overlap >= limits.maximum:
                raise TopicsegError(
                    f"the metadata of {parent.node_id} counts {size}, which leaves no room in a chunk_size of "
                    f"{limits.maximum}: raise that, or exclude keys from the embedding and the LLM"
                )
            measure = _with_fronts(measure, _fronts(parent))
        return cut_chunks(analysis, limits, measure, granularity=self.granularity, prefix_titles=self.prefix_titles)

    def _nodes(self, parent: BaseNode, chunks: list[Chunk]) -> list[TextNode]:
        nodes = build_nodes_from_splits([each.text for each in chunks], parent, id_func=self.id_func)
        # A node that is split again hands on its own source, so the offsets must be those in that source.
        shift = (getattr(parent, "start_char_idx", None) or 0) if parent.source_node else 0
        for node, each in zip(nodes, chunks, strict=True):
            node.start_char_idx, node.end_char_idx = each.start + shift, each.end + shift
            added = chunk_metadata(each, self.flat_metadata)
            node.metadata |= added | {"topic_start": each.topic_start + shift, "topic_end": each.topic_end + shift}
            node.excluded_embed_metadata_keys = [*dict.fromkeys([*node.excluded_embed_metadata_keys, *added])]
            node.excluded_llm_metadata_keys = [*dict.fromkeys([*node.excluded_llm_metadata_keys, *added])]
        return nodes

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]) -> list[BaseNode]:
        """Let the base class link the nodes, then restore their offsets: its search for them fails on repeated text."""
        exact = [(node, node.start_char_idx, node.end_char_idx) for node in nodes if isinstance(node, TextNode)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in exact:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes


def _source(parent: BaseNode) -> str | document.Document:
    """Return the document that `TopicReader` read, with its layout, or only the text if that has changed since."""
    text, read = parent.get_content(MetadataMode.NONE), getattr(parent, "_read", None)
    return read if read and read.text == text else text


def _fronts(parent: BaseNode) -> set[str]:
    """Return the metadata text that LlamaIndex adds to this node's content, for the embedding and for the LLM."""
    template = getattr(parent, "text_template", "{metadata_str}\n\n{content}")
    shown = (parent.get_metadata_str(mode).strip() for mode in (MetadataMode.EMBED, MetadataMode.LLM))
    return {template.format(metadata_str=each, content="") if each else "" for each in shown}


def _with_fronts(measure: Measure, fronts: set[str]) -> Measure:
    """Return a measure that counts a text together with the largest of `fronts`."""
    return lambda text: max(measure(front + text) for front in fronts)


def _digest(tokenizer: Any) -> str:
    """Hash a tokenizer by its pickle, and by its counts on sample texts, as a module's function pickles as a name."""
    digest = hashlib.sha256(str(list(map(make_measure(tokenizer), _PROBES))).encode())
    with suppress(TypeError, pickle.PicklingError):
        digest.update(srsly.pickle_dumps(tokenizer))
    return digest.hexdigest()


class _Settings(dict[str, Any]):
    """A dict whose repr omits the tokenizer, since its memory address differs from run to run."""

    def __repr__(self) -> str:
        return repr({**self, "tokenizer": None})


class _ByValue:
    """Wraps a value that `pickle` may refuse, such as a lambda. Unpickling the wrapper gives the value itself."""

    def __init__(self, value: Any) -> None:
        self._pickled = srsly.pickle_dumps(value)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self._pickled,)
