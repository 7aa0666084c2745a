"""`topicseg convert`: a training corpus from a user's own files."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..characters import printable
from ..errors import TopicsegError
from . import options
from .console import progress_bar, warn

if TYPE_CHECKING:
    from ..training.corpora.record import Record


def convert(
    source: Annotated[
        Path,
        typer.Argument(metavar="SOURCE", help="A file or folder: Markdown, HTML, Word, JSON Lines, Wiki-727K or Choi."),
    ],
    output: Annotated[
        Path, typer.Argument(metavar="OUTPUT", help="The folder for train.jsonl, dev.jsonl and test.jsonl.")
    ],
    dev: Annotated[float, typer.Option(metavar="SHARE", help="The share of documents to tune on.")] = 0.1,
    test: Annotated[float, typer.Option(metavar="SHARE", help="The share of documents to measure on.")] = 0.2,
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="Keep documents without boundaries, for the coherence model.")
    ] = False,
    encoding: options.Encoding = None,
    whole_page: options.WholePage = False,
) -> None:
    """Make a corpus for training. Headings become the labels."""
    from ..training.corpora.labelled import NothingToLearn, read_labelled
    from ..training.corpora.record import write_records
    from ..training.corpora.splitting import split_records

    files = {name: output / f"{name}.jsonl" for name in ("train", "dev", "test")}
    _check(source, output, files.values(), dev, test)
    harmless: list[bool] = []

    def skip(error: TopicsegError) -> None:
        warn(f"skipped {error}")
        harmless.append(isinstance(error, NothingToLearn))

    def skip_copy(copy: "Record", original: "Record") -> None:
        skip(NothingToLearn(f"{copy.document.id}: the same text as {original.document.id}"))

    def usable(records: Iterable["Record"]) -> Iterator["Record"]:
        with progress_bar() as bar:
            for record in records:
                bar.update()
                if record.boundaries or unlabelled:
                    yield record
                else:
                    skip(NothingToLearn(f"{record.document.id}: no boundaries"))

    found = read_labelled(
        source, skip, unlabelled=unlabelled, encoding=encoding, whole_page=whole_page, exclude=files.values()
    )
    records = list(usable(found))
    if not records:
        raise TopicsegError(
            f"{source}: no documents with any text"
            if unlabelled
            else f"{source}: no boundaries in any document; they need headings or labels, or else pass --unlabelled"
        )
    for name, part in split_records(records, dev, test, skip_copy).items():
        write_records(files[name], part)
        boundaries = sum(len(record.boundaries) for record in part)
        print(f"{printable(str(files[name]))}: {len(part)} documents, {boundaries} boundaries")
    if harmless:
        print(f"{len(harmless)} skipped")
    if not all(harmless):
        raise TopicsegError(f"{harmless.count(False)} of the inputs could not be read; the corpus holds the rest")


def _check(source: Path, output: Path, files: Iterable[Path], dev: float, test: float) -> None:
    if not dev > 0:
        raise TopicsegError("the dev set would be empty: --dev must be above 0")
    if not (test >= 0 and dev + test < 1):
        raise TopicsegError("--dev and --test are shares, and together must leave some of 1 for training")
    if output.exists() and not output.is_dir():
        raise TopicsegError(f"{output}: the output must be a folder")
    if source.resolve() in [path.resolve() for path in (output, *files)]:
        raise TopicsegError(f"{output}: the corpus could overwrite its source; choose another output")
