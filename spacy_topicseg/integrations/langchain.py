"""A LangChain loader and text splitter. Needs the extra `langchain`."""

import copy
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from ..api import chunk_all
from ..core import document
from ..core.errors import TopicsegError, import_extra
from ..outputs.chunks import Chunk, check_limits, make_measure
from ..readers.files import read_all
from ..readers.strings import as_document
from .metadata import chunk_metadata, file_metadata

import_extra("langchain_text_splitters", "langchain")

from langchain_core.document_loaders import BaseLoader  # noqa: E402
from langchain_core.documents import Document  # noqa: E402
from langchain_text_splitters import TextSplitter  # noqa: E402

__all__ = ["TopicLoader", "TopicTextSplitter"]

_LEADING = re.compile(r"(?:\s*[\r\n])?[^\S\t]*")  # a tab there may be a row's empty first cell


class _Loaded(Document):
    """A document that keeps its layout in a private field, since other splitters copy metadata into every chunk."""

    _read: document.Document | None = None

    @classmethod
    def lc_id(cls) -> list[str]:
        return Document.lc_id()


class TopicLoader(BaseLoader):
    """Reads a file or a folder, with the settings of `read_all`. `TopicTextSplitter` gets the headings and pages."""

    def __init__(self, path: str | os.PathLike[str], **settings: Any) -> None:
        self._path, self._settings = path, settings

    def lazy_load(self) -> Iterator[Document]:
        for each in read_all(self._path, **self._settings):
            loaded = _Loaded(page_content=each.text, metadata=file_metadata(each))
            loaded._read = each
            yield loaded


class TopicTextSplitter(TextSplitter):
    """Splits where the subject changes, and never gives a chunk above `chunk_size`.

    Each document's metadata gets what `chunk_metadata` gives.
    """

    def __init__(
        self,
        chunk_size: int = 4000,
        chunk_overlap: int = 0,
        length_function: Callable[[str], int] = len,
        *,
        min_chunk_size: int | None = None,
        markdown: bool = False,
        granularity: float = 0.5,
        model: str | Path | None = None,
        tokenizer: Any = None,
        prefix_titles: bool = False,
        flat_metadata: bool = False,
        **kwargs: Any,
    ) -> None:
        check_limits(chunk_size, min_chunk_size, chunk_overlap)
        if tokenizer is not None and length_function is not len:
            raise TopicsegError("give a tokenizer or a length_function, not both")
        measure = length_function if tokenizer is None else make_measure(tokenizer)
        super().__init__(chunk_size, chunk_overlap, measure, **kwargs)
        self._markdown, self._flat = markdown, flat_metadata
        self._settings: dict[str, Any] = {"min_size": min_chunk_size, "granularity": granularity, "model": model}
        self._settings["prefix_titles"] = prefix_titles

    @classmethod
    def from_tiktoken_encoder(cls, *args: Any, **kwargs: Any) -> Self:
        """Make a splitter that counts tiktoken's tokens.

        By default "<|endoftext|>" in a text is counted as plain text, where the base class raises an error.
        """
        defaults: dict[str, Any] = {"disallowed_special": ()} if len(args) < 4 else {}
        return super().from_tiktoken_encoder(*args, **defaults | kwargs)

    def split_text(self, text: str) -> list[str]:
        return [content for _, content, _ in next(self._split([text]))]

    def create_documents(self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None) -> list[Document]:
        """Split the texts into documents, with exact start offsets.

        The base class finds each start by searching, which goes wrong where the text repeats itself.
        """
        if metadatas and len(metadatas) != len(texts):
            raise TopicsegError(f"there are {len(texts)} texts but {len(metadatas)} metadatas")
        return self._documents(texts, metadatas or [{}] * len(texts))

    def split_documents(self, documents: Iterable[Document]) -> list[Document]:
        documents = list(documents)
        return self._documents(list(map(_source, documents)), [each.metadata for each in documents])

    def _documents(self, sources: Sequence[str | document.Document], metadatas: list[dict[Any, Any]]) -> list[Document]:
        documents = []
        for parts, given in zip(self._split(sources), metadatas, strict=True):
            for start, content, chunk in parts:
                added = chunk_metadata(chunk, self._flat)
                metadata = copy.deepcopy(given) | added | ({"start_index": start} if self._add_start_index else {})
                documents.append(Document(page_content=content, metadata=metadata))
        return documents

    def _split(self, sources: Sequence[str | document.Document]) -> Iterator[list[tuple[int, str, Chunk]]]:
        """Yield a list for each source, with each chunk's start offset, its text, and the chunk itself."""
        found = chunk_all(
            (as_document(source, markdown=self._markdown) for source in sources),
            self._chunk_size,
            overlap=self._chunk_overlap,
            tokenizer=self._length_function,
            **self._settings,
        )
        return map(self._parts, found)

    def _parts(self, chunks: list[Chunk]) -> list[tuple[int, str, Chunk]]:
        if not self._strip_whitespace:
            return [(each.start, each.text, each) for each in chunks]
        return [self._stripped(each) for each in chunks if each.text[each.start - each.end :].strip()]

    def _stripped(self, chunk: Chunk) -> tuple[int, str, Chunk]:
        """Strip the white space around a chunk's body, unless that makes it too large. Return it as `_split` does."""
        prefix, body = chunk.text[: chunk.start - chunk.end], chunk.text[chunk.start - chunk.end :]
        kept = _LEADING.sub("", body, count=1) if "\t" in body.strip() else body.lstrip()
        content = prefix + kept.rstrip()
        if self._length_function(content) > self._chunk_size:  # a word can take more tokens without its space
            return chunk.start, chunk.text, chunk
        return chunk.end - len(kept), content, chunk


def _source(given: Document) -> str | document.Document:
    """Return the document that `TopicLoader` read, with its layout, or only the text if that has changed since."""
    read = getattr(given, "_read", None)
    return read if read and read.text == given.page_content else given.page_content
