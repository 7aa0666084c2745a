"""Make a trained component the bundled one: `python -m spacy_topicseg.training.bundle PIPELINE`."""

from pathlib import Path

import typer

from ..api import load_model
from ..errors import TopicsegError
from ..features.table import bundled_table
from ..files import write_whole
from ..models.bundled import to_bundled
from ..weights import BUNDLED


def bundle(pipeline: Path) -> None:
    """Write the weights and rule of PIPELINE's last topic component into the package."""
    _, pipe = load_model(pipeline)
    if pipe.model.attrs["table"].table.data != bundled_table().data:
        raise TopicsegError(f"{pipeline} was not trained on the bundled word table")
    with write_whole(BUNDLED / f"{pipe.bundled_name}.safetensors", binary=True) as file:
        file.write(to_bundled(pipe.model, pipe.rule._asdict()))


if __name__ == "__main__":
    typer.run(bundle)
