"""The errors that name a user's mistake, as opposed to a fault of the package."""

import importlib
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class TopicsegError(ValueError):
    """Bad input, settings or model files. The message names the cause, in one line."""


class MissingExtraError(TopicsegError, ImportError):
    """An optional library is not installed."""


def each_or_error(
    work: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item], kinds: tuple[type[Exception], ...]
) -> list[Result | Exception]:
    """Return the results of `work` for all items, with an error in place of each item that raises one of `kinds`.

    The items are tried as one batch first, and one by one only if that fails.
    """
    try:
        return list(work(items))
    except kinds as error:
        if len(items) == 1:
            return [error.with_traceback(None)]  # its frames may hold the memory that ran out
    return [result for item in items for result in each_or_error(work, [item], kinds)]


def cause_of(error: Exception) -> str:
    """Describe an error for the user. The name of its type is included only if it is an unexpected one."""
    if isinstance(error, MemoryError):
        return "out of memory"
    return str(error) if isinstance(error, TopicsegError) else f"{type(error).__name__}: {error}"


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional library. If it is missing, raise an error that names the extra to install."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        advice = f'pip install "spacy-topicseg[{extra}]"'
        raise MissingExtraError(f"this needs the extra [{extra}], which brings {error.name}: {advice}") from error
