"""`topicseg segment`: an outline for people, or JSON for programs."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

import spacy_topicseg

from ..core.characters import printable
from ..core.document import Document
from ..readers.settings import ReadSettings
from . import llm as llm_options
from . import options
from .console import json_line
from .titler import load_titler

if TYPE_CHECKING:
    from ..topics.outline import Topic


def segment(
    files: options.Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line, one line a document.")] = False,
    granularity: options.Granularity = 0.5,
    n_topics: options.TopicCount = None,
    model: options.Model = None,
    titler: options.Titler = None,
    llm_name: llm_options.Name = None,
    llm_url: llm_options.Url = None,
    llm_context: llm_options.Context = None,
    llm_mode: llm_options.Mode = None,
    llm_option: llm_options.Fields = None,
    encoding: options.Encoding = None,
    whole_page: options.WholePage = False,
    notes: options.Notes = False,
    output: options.Output = None,
    jobs: options.BatchJobs = None,
    gpu: options.Gpu = False,
    include: options.Include = None,
    exclude: options.Exclude = None,
) -> None:
    """Print the topics of documents."""
    from .batch import Job, run_batch

    llm = llm_options.language_model(llm_name, llm_url, llm_context, llm_mode, llm_option, jobs)
    render = partial(
        _render, as_json=as_json, granularity=granularity, n_topics=n_topics, model=model, titler=titler, llm=llm
    )
    job = Job(render, ReadSettings(encoding, whole_page, notes), gpu, llm)
    run_batch(job, files, output, 1 if jobs is None else jobs, include or (), exclude or ())


def _render(documents: Sequence[Document], *, as_json: bool, titler: str | None, **settings: Any) -> Iterator[str]:
    found = spacy_topicseg.segment_all(documents, titler=load_titler(titler), **settings)
    return map(partial(_text, as_json=as_json), documents, found)


def _text(document: Document, topics: list["Topic"], as_json: bool) -> str:
    if as_json:
        rows = [topic.to_dict() for topic in topics]
        return json_line({"id": document.id, "lang": document.lang, "text": document.text, "topics": rows})
    count = f"{len(topics) or 'no'} topic{'' if len(topics) == 1 else 's'}"
    lines = [f"{document.id} ({count})", *_outline(topics, document.lang)]
    return "".join(printable(line) + "\n" for line in lines) + "\n"


def _outline(topics: Sequence["Topic"], lang: str) -> Iterator[str]:
    from ..topics.outline import first_words

    digits = len(str(len(topics)))
    indent = " " * (digits + 4)
    for number, topic in enumerate(topics, 1):
        yield f"  {number:>{digits}}. {_heading(topic)}"
        yield indent + first_words(topic.text, lang)
        if topic.summary:
            yield indent + topic.summary
        for subtopic in topic.subtopics:
            if subtopic.start > topic.start or subtopic.title != topic.title:
                yield f"{indent}- {_heading(subtopic)}"


def _heading(topic: "Topic") -> str:
    from ..topics.outline import place

    title = " ".join(topic.title.split()) or "(untitled)"
    return f"{title} [{where}]" if (where := place(topic)) else title
