"""`topicseg tune`."""

from pathlib import Path
from typing import Annotated

import typer


def tune(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline's folder.")],
    dev: Annotated[Path, typer.Argument(help="The development corpus.")],
) -> None:
    """Tune a trained pipeline's decision rule on a development set, and store it with the weights."""
    import json

    from ..files import write_whole
    from ..pipes.loading import load_pipeline
    from ..training.corpora.record import load_corpus
    from ..training.tuning import tune_rule

    records = load_corpus(dev)
    segmenter, pipe = load_pipeline(pipeline)
    pipe.rule = rule = tune_rule(segmenter, records)
    with write_whole(pipeline / pipe.name / "cfg") as file:
        json.dump(pipe.cfg, file, indent=2)
    typer.echo(f"Stored in {pipeline}: {rule}")
