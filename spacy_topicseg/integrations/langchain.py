"""A LangChain text splitter. Needs the extra `langchain`."""

import copy
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..api import chunk_all
from ..chunks import Chunk, check_limits
from ..errors import TopicsegError, import_extra
from ..readers.strings import as_document

import_extra("langchain_text_splitters", "langchain")

from langchain_core.documents import Document  # noqa: E402
from langchain_text_splitters import TextSplitter  # noqa: E402

__all__ = ["TopicTextSplitter"]


class TopicTextSplitter(TextSplitter):
    """Splits where the subject changes, and never gives a chunk above `chunk_size`.

    Each document's metadata gets "titles": those of its topic and its subtopic.
    """

    def __init__(
        self,
        chunk_size: int = 4000,
        chunk_overlap: int = 0,
        length_function: Callable[[str], int] = len,
        *,
        min_chunk_size: int = 0,
        markdown: bool = False,
        granularity: float = 0.5,
        model: str | Path | None = None,
        **kwargs: Any,
    ) -> None:
        check_limits(chunk_size, min_chunk_size, chunk_overlap)
        super().__init__(chunk_size, chunk_overlap, length_function, **kwargs)
        self._markdown = markdown
        self._settings: dict[str, Any] = {"min_size": min_chunk_size, "granularity": granularity, "model": model}

    def split_text(self, text: str) -> list[str]:
        return [content for _, content, _ in next(self._split([text]))]

    def create_documents(self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None) -> list[Document]:
        """The base class finds each start by searching, which goes wrong where the text repeats itself."""
        if metadatas and len(metadatas) != len(texts):
            raise TopicsegError(f"there are {len(texts)} texts but {len(metadatas)} metadatas")
        documents = []
        for parts, given in zip(self._split(texts), metadatas or [{}] * len(texts), strict=True):
            for start, content, source in parts:
                metadata = {**copy.deepcopy(given), "titles": source.titles}
                if self._add_start_index:
                    metadata["start_index"] = start
                documents.append(Document(page_content=content, metadata=metadata))
        return documents

    def _split(self, texts: list[str]) -> Iterator[list[tuple[int, str, Chunk]]]:
        found = chunk_all(
            (as_document(text, markdown=self._markdown) for text in texts),
            self._chunk_size,
            overlap=self._chunk_overlap,
            tokenizer=self._length_function,
            **self._settings,
        )
        return map(self._parts, found)

    def _parts(self, chunks: list[Chunk]) -> list[tuple[int, str, Chunk]]:
        if not self._strip_whitespace:
            return [(each.start, each.text, each) for each in chunks]
        return [self._stripped(each) for each in chunks if each.text.strip()]

    def _stripped(self, source: Chunk) -> tuple[int, str, Chunk]:
        content = source.text.strip()
        if self._length_function(content) > self._chunk_size:  # a word can take more tokens without its space
            return source.start, source.text, source
        return source.end - len(source.text.lstrip()), content, source
