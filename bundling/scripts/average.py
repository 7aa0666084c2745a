"""Average the weights of networks: `python -m scripts.average OUTPUT WEIGHTS...`.

They must have been trained from one start, which may be among them. The mean then does better than any of them, and as
well as their ensemble.
"""

from pathlib import Path

import numpy as np
import typer

from spacy_topicseg.core.files import write_whole
from spacy_topicseg.inference.stored import Weights, read_weights, write_weights


def main(output: Path, weights: list[Path]) -> None:
    """Write the mean at half precision, with the settings of the first of the WEIGHTS."""
    networks = [read_weights(path.read_bytes()) for path in weights]
    means = {name: np.mean([each.arrays[name] for each in networks], axis=0) for name in networks[0].arrays}
    halves = {name: array.astype(np.float16) for name, array in means.items()}
    with write_whole(output, binary=True) as file:
        file.write(write_weights(Weights(halves, networks[0].settings)))


if __name__ == "__main__":
    typer.run(main)
