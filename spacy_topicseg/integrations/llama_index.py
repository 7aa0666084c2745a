"""A LlamaIndex node parser. Needs the extra `llama-index`."""

from collections.abc import Sequence
from typing import Any, Self

from ..api import chunk_all
from ..chunks import Chunk, check_limits
from ..errors import import_extra
from ..readers.strings import as_document

import_extra("llama_index.core", "llama-index")

from llama_index.core.bridge.pydantic import Field, model_validator  # noqa: E402
from llama_index.core.node_parser import NodeParser  # noqa: E402
from llama_index.core.node_parser.node_utils import build_nodes_from_splits  # noqa: E402
from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode  # noqa: E402
from llama_index.core.utils import get_tqdm_iterable  # noqa: E402

__all__ = ["TopicNodeParser"]


class TopicNodeParser(NodeParser):
    """Splits where the subject changes, and never gives a node whose text is above `chunk_size`.

    Each node's metadata gets "titles": those of its topic and its subtopic.
    """

    chunk_size: int = Field(default=4000, description="The largest size of a node's text.")
    chunk_overlap: int = Field(default=0, description="The most that a node repeats of the text before it.")
    min_chunk_size: int = Field(default=0, description="Smaller nodes are merged or rebalanced.")
    tokenizer: Any = Field(default=None, description="What sizes count, as in `chunk`. Characters by default.")
    markdown: bool = Field(default=False, description="Whether to read the texts as Markdown.")
    granularity: float = Field(default=0.5, description="From 0 to 1. Higher gives more topics.")
    model: str | None = Field(default=None, description="A saved pipeline or an installed package.")

    @classmethod
    def class_name(cls) -> str:
        return "TopicNodeParser"

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        check_limits(self.chunk_size, self.min_chunk_size, self.chunk_overlap)
        return self

    def _parse_nodes(self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any) -> list[BaseNode]:
        found = chunk_all(
            (as_document(parent.get_content(MetadataMode.NONE), markdown=self.markdown) for parent in nodes),
            self.chunk_size,
            min_size=self.min_chunk_size,
            overlap=self.chunk_overlap,
            tokenizer=self.tokenizer,
            granularity=self.granularity,
            model=self.model,
        )
        parents = get_tqdm_iterable(nodes, show_progress, "Finding topics")
        return [node for parent, chunks in zip(parents, found, strict=True) for node in self._nodes(parent, chunks)]

    def _nodes(self, parent: BaseNode, chunks: list[Chunk]) -> list[TextNode]:
        nodes = build_nodes_from_splits([each.text for each in chunks], parent, id_func=self.id_func)
        # A node that is split again hands on its own source, so the offsets must be those in that source.
        shift = (getattr(parent, "start_char_idx", None) or 0) if parent.source_node else 0
        for node, each in zip(nodes, chunks, strict=True):
            node.start_char_idx, node.end_char_idx = each.start + shift, each.end + shift
            node.metadata["titles"] = each.titles
        return nodes

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]) -> list[BaseNode]:
        """The base class links the nodes, but also searches for their offsets, which fails on repeated text."""
        exact = [(node, node.start_char_idx, node.end_char_idx) for node in nodes if isinstance(node, TextNode)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in exact:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes
