"""Read the one document that a subcommand takes, from a file that may hold several."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from ..core.document import Document
from ..core.errors import TopicsegError
from ..readers.files import read_all

Item = TypeVar("Item")


def read_one(path: str, encoding: str | None) -> Document:
    """Read the only document of a file."""
    documents = read_all(path, encoding=encoding)
    return choose_one(((document.id, document) for document in documents), path, None)


def choose_one(items: Iterable[tuple[str, Item]], path: str, id: str | None) -> Item:
    """Return the item with this id, or the only item if `id` is None. `path` is for the error messages."""
    found = list(islice((pair for pair in items if id in (None, pair[0])), 2 if id is None else 1))
    if not found:
        raise TopicsegError(f"{path}: holds no document" + ("" if id is None else f" with the id {id!r}"))
    if len(found) > 1:
        raise TopicsegError(f"{path}: holds several documents, such as {found[0][0]!r}, and this takes one")
    return found[0][1]
