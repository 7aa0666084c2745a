"""The attributes under `doc._`, `span._` and `token._`. They are registered only for a program that uses the plugin."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..core.errors import TopicsegError
from .spans import SETTABLE
from .values import set_span_value, span_value, topic_of, vector_of

_OF_A_DOC = ("n_topics", "outline", "coherence")


def register_extensions() -> None:
    """Register `span._.title` and the other extensions, for a program that reads stored Docs without a component.

    Making or loading a component does this too. An existing extension of the same name is not overwritten.
    """
    for name in _OF_A_DOC:
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
    for name in (*SETTABLE, "topicseg_title", "subtopics"):
        value = name.removeprefix("topicseg_")
        _add(Span, name, partial(span_value, name=value), partial(set_span_value, name=value))
    for kind, name, getter in (Token, "topic", topic_of), (Span, "topic", topic_of), (Span, "vector", vector_of):
        _add(kind, name, getter, partial(_refuse, name=name))


def _add(kind: Any, name: str, getter: Callable[..., Any], setter: Callable[..., None]) -> None:
    if not kind.has_extension(name):
        kind.set_extension(name, getter=getter, setter=setter)


def _refuse(part: Token | Span, value: Any, name: str) -> None:
    """spaCy would accept a value for an extension that has no setter, and then ignore it."""
    raise TopicsegError(f"._.{name} is computed, and cannot be set")
