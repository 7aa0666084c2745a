"""`topicseg chunk`: chunks under a size limit, as JSON Lines."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any

import typer

from ..core.document import Document
from ..readers.settings import ReadSettings
from . import llm as llm_options
from . import options
from .console import json_line
from .titler import load_titler


def chunk(
    files: options.Files,
    max_size: Annotated[int, typer.Option(min=1, metavar="N", help="No chunk is larger than this.")],
    min_size: options.MinSize = None,
    overlap: options.Overlap = 0,
    tokenizer: options.Tokenizer = None,
    prefix_titles: options.PrefixTitles = False,
    repeat_headers: options.RepeatHeaders = None,
    granularity: options.Granularity = 0.5,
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
    """Print chunks under a size limit, one JSON object a line."""
    from .batch import Job, run_batch

    llm = llm_options.language_model(llm_name, llm_url, llm_context, llm_mode, llm_option, jobs)
    render = partial(
        _render,
        max_size=max_size,
        min_size=min_size,
        overlap=overlap,
        tokenizer=tokenizer,
        prefix_titles=prefix_titles,
        repeat_headers=repeat_headers,
        granularity=granularity,
        model=model,
        titler=titler,
        llm=llm,
    )
    job = Job(render, ReadSettings(encoding, whole_page, notes), gpu, llm)
    run_batch(job, files, output, 1 if jobs is None else jobs, include or (), exclude or ())


def _render(documents: Sequence[Document], titler: str | None, **settings: Any) -> Iterator[str]:
    from ..api import chunk_all

    for document, chunks in zip(documents, chunk_all(documents, titler=load_titler(titler), **settings), strict=True):
        yield "".join(json_line({"id": document.id, **each.to_dict()}) for each in chunks)
