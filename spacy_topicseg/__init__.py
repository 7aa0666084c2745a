"""Topic segmentation for spaCy. The names below are imported on first use, since spaCy loads this package at start."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import chunk, segment, segment_all, view
    from .core.document import Document
    from .core.errors import TopicsegError
    from .llm.server import ChatServer
    from .llm.settings import LanguageModel
    from .outputs.chunks import Chunk
    from .pipeline.extensions import register_extensions
    from .pipeline.layout import make_doc
    from .pipeline.outlines import for_displacy
    from .pipeline.spans import restore_topics
    from .readers.files import read, read_all
    from .topics.outline import Topic

__all__ = [
    "ChatServer",
    "Chunk",
    "Document",
    "LanguageModel",
    "Topic",
    "TopicsegError",
    "chunk",
    "for_displacy",
    "make_doc",
    "read",
    "read_all",
    "register_extensions",
    "restore_topics",
    "segment",
    "segment_all",
    "view",
]

_HOMES = {"Chunk": "outputs.chunks", "Document": "core.document", "Topic": "topics.outline"}
_HOMES |= {
    "TopicsegError": "core.errors",
    "for_displacy": "pipeline.outlines",
    "ChatServer": "llm.server",
    "LanguageModel": "llm.settings",
}
_HOMES |= {"make_doc": "pipeline.layout", "read": "readers.files", "read_all": "readers.files"}
_HOMES |= {"register_extensions": "pipeline.extensions", "restore_topics": "pipeline.spans"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES.get(name, 'api')}", __name__), name)


def __dir__() -> list[str]:
    return __all__
