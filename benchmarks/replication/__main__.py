"""Compare both published methods with their baselines. An interrupted run goes on where it stopped.

usage: python -m benchmarks.replication CORPUS
CORPUS is the folder that `spacy project run public-corpus` writes.
"""

from pathlib import Path
from typing import Annotated

import typer

from .experiments import Replication, Sizes
from .report import report


def main(
    corpus: Path,
    output: Annotated[Path, typer.Option(help="Where each result is kept.")] = Path("metrics/replication"),
    chinese: Annotated[int, typer.Option(min=20, help="Chinese pages, before the split.")] = 1500,
    english: Annotated[int, typer.Option(min=20, help="Wikipedia articles, before the split.")] = 750,
    epochs: Annotated[int, typer.Option(min=1, help="The most epochs of a segmenter.")] = 8,
    steps: Annotated[int, typer.Option(min=1, help="Training steps of a coherence network.")] = 400,
    seeds: Annotated[int, typer.Option(min=1, help="Final runs of each network.")] = 1,
) -> None:
    results = Replication(corpus, output, Sizes(chinese, english, epochs, steps)).run(seeds)
    print("\n".join(report(results)))


typer.run(main)
