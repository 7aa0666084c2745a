"""Make a trained component the bundled one: `python -m scripts.bundle PIPELINE`."""

from pathlib import Path

import numpy as np
import typer

from spacy_topicseg.decoding.rule import Rule
from spacy_topicseg.errors import TopicsegError
from spacy_topicseg.features.table import bundled_table
from spacy_topicseg.files import write_whole
from spacy_topicseg.models.wrapping import NetworkModel, network_arrays
from spacy_topicseg.pipes.loading import load_pipeline
from spacy_topicseg.weights import BUNDLED, pack


def bundle(pipeline: Path, folder: Path = BUNDLED) -> None:
    """Write the rule and weights of PIPELINE's last topic component, at half precision and without the word table."""
    _, pipe = load_pipeline(pipeline)
    model = pipe.model
    if not (
        isinstance(model, NetworkModel) and model.bundled_name and model.table.data == bundled_table(model.edition).data
    ):
        raise TopicsegError(f"{pipeline} is not a default network on the bundled word table")
    write_bundled(model, pipe.rule, folder)


def write_bundled(model: NetworkModel, rule: Rule, folder: Path) -> None:
    arrays = network_arrays(model.network)
    halves = {name: array.astype(np.float16) if array.dtype == np.float32 else array for name, array in arrays.items()}
    with write_whole(folder / f"{model.bundled_name}.safetensors", binary=True) as file:
        file.write(pack(halves, {"rule": rule._asdict(), "network": model.architecture}))


if __name__ == "__main__":
    typer.run(bundle)
