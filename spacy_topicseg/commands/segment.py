"""`topicseg segment`: an outline for people, or JSON for programs."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

import spacy_topicseg

from ..characters import printable
from ..document import Document
from . import options
from .console import json_line

if TYPE_CHECKING:
    from ..topics import Topic

_PREVIEW = 60  # characters of a topic's start; half as many in Chinese, whose characters are twice as wide


def segment(
    files: options.Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line, one line a document.")] = False,
    granularity: options.Granularity = 0.5,
    n_topics: options.TopicCount = None,
    model: options.Model = None,
    encoding: options.Encoding = None,
    whole_page: options.WholePage = False,
    output: options.Output = None,
    jobs: options.Jobs = 1,
    gpu: options.Gpu = False,
) -> None:
    """Print the topics of documents."""
    from .batch import Job, run_batch

    render = partial(_render, as_json=as_json, granularity=granularity, n_topics=n_topics, model=model)
    run_batch(Job(render, encoding, whole_page, gpu), files, output, jobs)


def _render(documents: Sequence[Document], *, as_json: bool, **settings: Any) -> Iterator[str]:
    return map(partial(_text, as_json=as_json), documents, spacy_topicseg.segment_all(documents, **settings))


def _text(document: Document, topics: list["Topic"], as_json: bool) -> str:
    if as_json:
        rows = [topic.to_dict() for topic in topics]
        return json_line({"id": document.id, "lang": document.lang, "text": document.text, "topics": rows})
    count = f"{len(topics) or 'no'} topic{'' if len(topics) == 1 else 's'}"
    lines = [
        f"{document.id} ({count})",
        *_outline(topics, _PREVIEW // 2 if document.lang in ("zh", "ja", "ko") else _PREVIEW),
    ]
    return "".join(printable(line) + "\n" for line in lines) + "\n"


def _outline(topics: Sequence["Topic"], width: int) -> Iterator[str]:
    digits = len(str(len(topics)))
    indent = " " * (digits + 4)
    for number, topic in enumerate(topics, 1):
        yield f"  {number:>{digits}}. {_heading(topic)}"
        yield indent + _preview(topic.text, width)
        for subtopic in topic.subtopics:
            if subtopic.start > topic.start or subtopic.title != topic.title:
                yield f"{indent}- {_heading(subtopic)}"


def _heading(topic: "Topic") -> str:
    from ..topics import place

    title = " ".join(topic.title.split()) or "(untitled)"
    return f"{title} [{where}]" if (where := place(topic)) else title


def _preview(text: str, width: int) -> str:
    start = " ".join(text.lstrip("\ufeff").split(maxsplit=width)[:width])
    if len(start) <= width:
        return f'"{start}"'
    last_space = start.rfind(" ", 3 * width // 4, width + 1)
    return f'"{start[: last_space if last_space > 0 else width]}…"'
