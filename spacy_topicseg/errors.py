"""The errors that name a user's mistake, as opposed to a fault of the package."""

import importlib
from types import ModuleType


class TopicsegError(ValueError):
    """Bad input, settings or model files. The message names the cause, in one line."""


class MissingExtraError(TopicsegError, ImportError):
    """An optional library is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed: install spacy-topicseg with the extra [{extra}]"
        ) from error
