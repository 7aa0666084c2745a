"""Topic segmentation for spaCy. The names below are imported on first use, since spaCy loads this package at start."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import segment
    from .chunking import chunk
    from .document import Document
    from .errors import TopicsegError
    from .pipes.layout import make_doc
    from .readers.files import read, read_all
    from .results.chunks import Chunk
    from .results.topics import Topic
    from .viewing import view

__all__ = ["Chunk", "Document", "Topic", "TopicsegError", "chunk", "make_doc", "read", "read_all", "segment", "view"]

_HOMES = {
    "Chunk": "results.chunks",
    "Document": "document",
    "Topic": "results.topics",
    "TopicsegError": "errors",
    "chunk": "chunking",
    "make_doc": "pipes.layout",
    "read": "readers.files",
    "read_all": "readers.files",
    "segment": "api",
    "view": "viewing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
