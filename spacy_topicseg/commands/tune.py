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

    from ..api import load_model
    from ..files import write_whole
    from ..training.reader import load_corpus
    from ..training.tuning import tune_rule

    records = load_corpus(dev)
    load_model.cache_clear()  # the folder may have been trained again since this process read it
    nlp, pipe = load_model(pipeline)
    rule = tune_rule(nlp, records)
    with write_whole(pipeline / pipe.name / "cfg") as file:
        json.dump(pipe.cfg, file, indent=2)
    typer.echo(f"Stored in {pipeline}: {rule}")
