"""`topicseg dataset`: topics or chunks for a Parquet or JSON Lines dataset, through Ray Data."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.errors import TopicsegError
from . import options
from .console import open_output, warn


def dataset(
    source: Annotated[Path, typer.Argument(metavar="DATA", help="A Parquet or JSON Lines file, or a folder of them.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The result: a .parquet or a .jsonl file.")
    ],
    column: Annotated[str, typer.Option(metavar="NAME", help="The Parquet column that holds the text.")] = "text",
    max_size: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Add chunks of at most this size, in place of topics.")
    ] = None,
    min_size: options.MinSize = None,
    overlap: options.Overlap = 0,
    tokenizer: options.Tokenizer = None,
    prefix_titles: options.PrefixTitles = False,
    repeat_headers: options.RepeatHeaders = None,
    granularity: options.Granularity = 0.5,
    n_topics: options.TopicCount = None,
    model: options.Model = None,
    jobs: options.Jobs = 0,
    address: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="A running Ray cluster. Without it, Ray is started on this machine."),
    ] = None,
) -> None:
    """Add topics or chunks to a Parquet or JSON Lines dataset, on Ray."""
    if output.suffix.lower() not in (".parquet", ".jsonl"):
        raise TopicsegError(f"{output}: the output's name must end in .parquet or .jsonl")
    sizes = {"min_size": min_size, "overlap": overlap, "tokenizer": tokenizer, "prefix_titles": prefix_titles}
    sizes["repeat_headers"] = repeat_headers
    if max_size is None and any(sizes.values()):
        raise TopicsegError("the options for chunks need --max-size")
    if max_size is not None and n_topics is not None:
        raise TopicsegError("--n-topics does not go with --max-size")
    settings: dict[str, Any] = {"n_topics": n_topics} if max_size is None else {"max_size": max_size, **sizes}

    from ..integrations.ray import segment_dataset
    from . import tables
    from .cluster import ray_session

    files = tables.list_tables(source)
    with open_output(output, files, binary=True) as file, ray_session(address, jobs):
        rows = tables.read_tables(files, column)
        rows = segment_dataset(rows, column=column, granularity=granularity, model=model, **settings)
        failed = tables.write_table(rows, file, parquet=output.suffix.lower() == ".parquet")
    if failed:
        warn(f"{failed} {'row' if failed == 1 else 'rows'} failed: see the column error in {output}")
        raise typer.Exit(1)
