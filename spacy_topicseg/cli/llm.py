"""The options that name a language model, and what the commands make of them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.errors import TopicsegError
from ..llm.server import KEY_VARIABLE, USUAL_TIMEOUT, ChatServer
from ..llm.settings import SMALLEST_CONTEXT, USUAL_CONTEXT, LanguageModel
from .console import progress_bar, warn

if TYPE_CHECKING:
    from tqdm import tqdm

USUAL_JOBS = 4  # documents at once


class ReadingMode(StrEnum):
    whole = "whole"
    digest = "digest"
    titles = "titles"


Name = Annotated[
    str | None,
    typer.Option("--llm", metavar="MODEL", help="A language model that chooses the topics, and describes each."),
]
Url = Annotated[
    str | None,
    typer.Option(
        metavar="URL", help=f"Its server, such as http://localhost:11434/v1. Any key is read from {KEY_VARIABLE}."
    ),
]
Context = Annotated[
    int | None,
    typer.Option(
        metavar="TOKENS",
        help=f"The size of its context on that server, at least {SMALLEST_CONTEXT}. [default: {USUAL_CONTEXT}]",
    ),
]
Mode = Annotated[
    ReadingMode | None,
    typer.Option(help="It reads the whole text (the default), reads a digest, or only writes titles and summaries."),
]
Fields = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUE",
        help=f"A field of each request, as temperature=0; or timeout={USUAL_TIMEOUT:g}, in seconds. Repeatable.",
    ),
]


def language_model(
    name: str | None,
    url: str | None,
    context: int | None,
    mode: ReadingMode | None,
    fields: list[str] | None,
    jobs: int | None = None,
) -> LanguageModel | None:
    """Return the language model that the options `--llm` to `--llm-option` describe, or None without them."""
    if name is None:
        if url or mode or fields or context is not None:
            raise TopicsegError("the options for a language model need --llm MODEL")
        return None
    if not url:
        raise TopicsegError("--llm needs --llm-url, such as http://localhost:11434/v1: no address is assumed")
    options = dict(map(_field, fields or ()))
    return LanguageModel(
        ChatServer(name, url, timeout=options.pop("timeout", USUAL_TIMEOUT), options=options),
        context_size=USUAL_CONTEXT if context is None else context,
        mode=(mode or ReadingMode.whole).value,  # type: ignore[arg-type]
        jobs=jobs or USUAL_JOBS,
    )


def _field(option: str) -> tuple[str, Any]:
    """Split NAME=VALUE. The value is JSON, or else a string."""
    name, equals, value = option.partition("=")
    if not (name and equals):
        raise TopicsegError("--llm-option must be NAME=VALUE, as in temperature=0")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


@contextmanager
def showing_tokens(llm: LanguageModel | None, bar: "tqdm[Any] | None" = None) -> Iterator[None]:
    """Show the tokens used so far on a bar of progress, by default one of its own, and their sum at the end."""
    server = llm and llm.ask
    if not isinstance(server, ChatServer):
        yield
        return
    shown = progress_bar(1) if bar is None else bar

    def tokens() -> str:
        return f"{server.tokens_read:,} tokens read, {server.tokens_written:,} written"

    def show() -> None:
        shown.set_postfix_str(tokens(), refresh=False)
        shown.update(0)

    shown.miniters, server.on_reply = 0, show
    try:
        yield
    finally:
        shown.close()
        if server.tokens_read:
            warn(f"{server.model}: {tokens()}")
