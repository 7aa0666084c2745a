"""Running the small networks of the tagger and the ranker in NumPy. They are trained in torch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.weights import Arrays


def apply_layers(arrays: Arrays, name: str, rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Compute relu(rows @ hidden + hidden_bias) @ output + output_bias, from (n, inputs) to (n, outputs)."""
    hidden = rows @ arrays[f"{name}.hidden"]
    hidden += arrays[f"{name}.hidden_bias"]
    return np.maximum(hidden, 0, out=hidden) @ arrays[f"{name}.output"] + arrays[f"{name}.output_bias"]


def as_rows(*features: Any) -> NDArray[np.float32]:
    """Stack features, each (n,) or (several, n), into an array (n, features)."""
    return np.concatenate([each if each.ndim > 1 else each[None] for each in features], dtype=np.float32).T
