"""The weights inside the package: half precision, and without the word table, which has a file of its own."""

from typing import Any

import numpy as np
from thinc.api import Model

from ..features.table import bundled_table
from ..weights import pack, read_bundled, unpack
from .wrapping import TableSlot, load_arrays, network_arrays, network_of


def load_bundled(model: Model, name: str) -> dict[str, Any] | None:
    """Give the model the bundled weights and return their decision rule, or None if it has another architecture."""
    arrays, settings = unpack(read_bundled(name))
    if not model.shims or settings["network"] != _architecture(model):
        return None
    load_arrays(network_of(model), arrays)
    model.attrs["table"] = TableSlot(bundled_table())
    return settings["rule"]


def to_bundled(model: Model, rule: dict[str, Any]) -> bytes:
    arrays = network_arrays(network_of(model))
    halves = {name: array.astype(np.float16) if array.dtype == np.float32 else array for name, array in arrays.items()}
    return pack(halves, {"rule": rule, "network": _architecture(model)})


def _architecture(model: Model) -> dict[str, Any]:
    """What decides whether weights fit. The dropout rate does not."""
    network = network_of(model)
    return {"class": type(network).__name__, **{key: value for key, value in network.settings.items() if key != "rate"}}
