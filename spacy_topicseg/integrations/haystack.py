"""A Haystack document splitter. Needs the extra `haystack`."""

import copy
import inspect
import os
from pathlib import Path
from typing import Any, Self

from ..api import chunk_all
from ..core.errors import TopicsegError, import_extra
from ..inference.decoding.rule import check_settings
from ..outputs.chunks import Chunk, check_limits
from ..readers.strings import as_document
from ..titles import Titler, check_titler
from .metadata import chunk_metadata

import_extra("haystack", "haystack")

from haystack import Document, component, default_from_dict, default_to_dict  # noqa: E402
from haystack.utils import deserialize_callable, serialize_callable  # noqa: E402

__all__ = ["TopicSplitter"]

_FUNCTIONS = ("tokenizer", "titler")


@component
class TopicSplitter:
    """Splits where the subject changes. The arguments are those of `chunk`, with `markdown` and `flat_metadata`."""

    def __init__(
        self,
        max_size: int = 4000,
        *,
        min_size: int | None = None,
        overlap: float = 0,
        tokenizer: Any = None,
        prefix_titles: bool = False,
        granularity: float = 0.5,
        model: str | Path | None = None,
        titler: Titler | None = None,
        repeat_headers: bool | None = None,
        markdown: bool = False,
        flat_metadata: bool = False,
    ) -> None:
        check_limits(max_size, min_size, overlap)
        check_settings(granularity, None)
        check_titler(titler)
        self._markdown, self._flat = markdown, flat_metadata
        self._settings: dict[str, Any] = {
            "max_size": max_size,
            "min_size": min_size,
            "overlap": overlap,
            "tokenizer": tokenizer,
            "prefix_titles": prefix_titles,
            "granularity": granularity,
            "model": model,
            "titler": titler,
            "repeat_headers": repeat_headers,
        }

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        for each in documents:
            if each.content is None:
                raise TopicsegError(f"the document {each.id} has no text")
        found = chunk_all((as_document(each.content, markdown=self._markdown) for each in documents), **self._settings)
        pairs = zip(documents, found, strict=True)
        return {"documents": [part for parent, chunks in pairs for part in self._parts(parent, chunks)]}

    def _parts(self, parent: Document, chunks: list[Chunk]) -> list[Document]:
        """Make a Haystack document of each chunk, with the metadata keys that Haystack's own splitters write.

        Page numbers come from counting form feeds, which Haystack's converters put between pages.
        """
        text, page, counted, parts = parent.content or "", 1, 0, []
        for chunk in chunks:
            first_word = chunk.end - len(text[chunk.start : chunk.end].lstrip())
            page, counted = page + text.count("\f", counted, first_word), max(counted, first_word)
            own = {"source_id": parent.id, "split_id": chunk.index, "split_idx_start": chunk.start, "page_number": page}
            meta = copy.deepcopy(parent.meta) | chunk_metadata(chunk, self._flat) | own
            if len(chunk.text) > chunk.end - chunk.start:  # Haystack would drop as much text as the prefix is long
                meta["source_start"] = meta.pop("split_idx_start")
            parts.append(Document(content=chunk.text, meta=meta))
        return parts

    def to_dict(self) -> dict[str, Any]:
        saved = {name: _saved(name, value) for name, value in self._settings.items()}
        return default_to_dict(self, **saved, markdown=self._markdown, flat_metadata=self._flat)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        given = data["init_parameters"]
        functions = {
            name: deserialize_callable(given[name]["function"])
            for name in _FUNCTIONS
            if isinstance(given.get(name), dict)
        }
        return default_from_dict(cls, data | {"init_parameters": given | functions})


def _saved(name: str, value: Any) -> Any:
    """Return a setting in a form that Haystack can serialize, or raise TopicsegError if it has none."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if name not in _FUNCTIONS or value is None or isinstance(value, str):
        return value
    if not inspect.isroutine(value):
        others = "" if name == "titler" else "its name, its path or "
        raise TopicsegError(f"a {name} of the type {type(value).__name__} cannot be saved: give {others}a function")
    return {"function": serialize_callable(value)}
