"""`topicseg mine-cues`: the sequences of phrases that mark topics in a training corpus."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import TopicsegError
from .console import open_output, warn


def mine_cues(
    corpus: Annotated[Path, typer.Argument(metavar="CORPUS", help="The training part of a corpus from convert.")],
    output: Annotated[Path, typer.Argument(metavar="OUTPUT", readable=False, help="The cue file to write.")],
    minsup: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Documents that must hold a sequence. Default: 1 in 100, at least 3."),
    ] = None,
    maxlen: Annotated[int, typer.Option(min=1, metavar="N", help="The most phrases in a sequence.")] = 3,
) -> None:
    """Mine cue phrases for the published network."""
    from ..corpora.record import read_records
    from ..cues.file import format_cues
    from ..cues.mining import mine

    corpus = _training_part(corpus)
    with open_output(output, [corpus]) as file:
        cues = mine(read_records(corpus), minsup, maxlen)
        file.write(format_cues(cues))
    warn(f"wrote {len(cues)} cues from {corpus} to {output}" + ("" if cues else "; a lower --minsup may find some"))


def _training_part(corpus: Path) -> Path:
    """Cues from development or test documents would flatter every later score."""
    for part in (corpus / "train.jsonl", corpus / "train"):
        if part.exists():
            return part
    if (corpus / "dev.jsonl").exists() or (corpus / "test.jsonl").exists():
        raise TopicsegError(f"{corpus}: has no train.jsonl; cues are mined from training documents only")
    return corpus
