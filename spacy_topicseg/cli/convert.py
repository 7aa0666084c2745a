"""`topicseg convert`: a training corpus from a user's own files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..core.characters import printable
from ..core.errors import TopicsegError
from ..core.files import write_together
from . import options
from .labelled import PARTS, Collector

_OWN_START = b'{"format": '  # of each line that this command writes


def convert(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE", help="A file or folder: documents with headings, captions with chapters, or labels."
        ),
    ],
    output: Annotated[
        Path, typer.Argument(metavar="OUTPUT", help="The folder for train.jsonl, dev.jsonl and test.jsonl.")
    ],
    dev: Annotated[float, typer.Option(metavar="SHARE", help="The share of documents to tune on.")] = 0.1,
    test: Annotated[float, typer.Option(metavar="SHARE", help="The share of documents to measure on.")] = 0.2,
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="Keep documents without boundaries, for the coherence model.")
    ] = False,
    spacy: Annotated[
        str | None,
        typer.Option(
            metavar="LANG", help="Also write each part as .spacy, with this language's tokenizer, such as en."
        ),
    ] = None,
    heading_pattern: options.HeadingPattern = None,
    encoding: options.Encoding = None,
    whole_page: options.WholePage = False,
) -> None:
    """Make a corpus for training. Headings become the labels."""
    from ..training.corpora.record import write_records
    from ..training.corpora.splitting import split_records

    files = [output / f"{name}.jsonl" for name in PARTS]
    _check(source, output, files, dev, test)
    binaries = [file.with_suffix(".spacy") for file in files]
    _check_binaries(binaries, is_wanted=spacy is not None)
    collector = Collector(
        unlabelled=unlabelled,
        encoding=encoding,
        whole_page=whole_page,
        heading_pattern=heading_pattern,
        exclude=files + binaries,
    )
    parts = dict(zip(files, split_records(collector.read(source), dev, test, collector.skip_copy), strict=True))
    with write_together(output) as draft:  # a new train.jsonl beside an old test.jsonl would flatter every score
        for file, part in parts.items():
            write_records(draft / file.name, part)
            if spacy is not None:
                from ..pipeline.doc_bins import write_doc_bin

                write_doc_bin(draft / f"{file.stem}.spacy", part, spacy)
    for file, part in parts.items():
        boundaries = sum(len(record.boundaries) for record in part)
        also = f" and {file.stem}.spacy" if spacy is not None else ""
        print(f"{printable(str(file))}{also}: {len(part)} documents, {boundaries} boundaries")
    if collector.skipped:
        print(f"{collector.skipped} skipped")
    collector.fail_if_unreadable("the corpus holds the rest")


def _check(source: Path, output: Path, files: Sequence[Path], dev: float, test: float) -> None:
    if not dev > 0:
        raise TopicsegError("the dev set would be empty: --dev must be above 0")
    if not (test >= 0 and dev + test < 1):
        raise TopicsegError("--dev and --test are shares, and together must leave some of 1 for training")
    if output.exists() and not output.is_dir():
        raise TopicsegError(f"{output}: the output must be a folder")
    if source.resolve() in [path.resolve() for path in (output, *files)]:
        raise TopicsegError(f"{output}: the corpus could overwrite its source; choose another output")
    for file in files:
        if file.exists() and not _is_converted(file):
            raise TopicsegError(
                f"{file}: this holds rows that convert did not write, which would be lost; choose another output"
            )


def _check_binaries(binaries: Sequence[Path], is_wanted: bool) -> None:
    """Refuse to write over a `.spacy` file, which may be the user's own: its content does not tell who wrote it."""
    for file in binaries if is_wanted else ():
        if file.exists():
            raise TopicsegError(f"{file}: this would be overwritten; remove it, or choose another output")


def _is_converted(file: Path) -> bool:
    """Tell whether every line of the file looks like one that this command wrote."""
    with file.open("rb") as lines:
        return all(line.startswith(_OWN_START) for line in lines)
