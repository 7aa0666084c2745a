"""Compare a published method with its baselines. An interrupted run goes on where it stopped.

usage: python -m benchmarks.replication 1|2 CORPUS
CORPUS is the folder that `spacy project run public-corpus` writes.
"""

from pathlib import Path
from typing import Annotated

import typer

from .experiments import Replication
from .report import first_paper, second_paper


def main(
    paper: Annotated[int, typer.Argument(min=1, max=2, help="1 for coherence ranking, 2 for the BLSTM.")],
    corpus: Path,
    output: Annotated[Path, typer.Option(help="Where results are kept. Other options need another.")] = Path(
        "metrics/replication"
    ),
    pages: Annotated[int, typer.Option(min=40, help="Chinese pages before the split; half as many English.")] = 3000,
    seeds: Annotated[int, typer.Option(min=1, help="Runs of each network.")] = 3,
    steps: Annotated[int | None, typer.Option(min=1, help="Stop each run here, converged or not.")] = None,
    vectors: Annotated[Path | None, typer.Option(help="A GloVe file, in place of the bundled table.")] = None,
) -> None:
    overrides = {"training.max_steps": steps, "training.eval_frequency": steps} if steps else {}
    results = Replication(corpus, output, pages, overrides, vectors).run(paper, seeds)
    print("\n".join((first_paper if paper == 1 else second_paper)(results)))


typer.run(main)
