"""On a CPU a component predicts with the compiled form of its network, and so gives the cuts of `segment`."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from ..runtime.model import FastModel
from ..runtime.prediction import Prediction
from ..runtime.windows import predict_units
from ..text.units import Units
from .wrapping import NetworkModel, network_arrays

# Kept outside the models, which are copied and pickled.
_compiled: WeakKeyDictionary[NetworkModel, tuple[dict[str, bytes], FastModel]] = WeakKeyDictionary()


def compiled_predictions(model: NetworkModel, documents: Sequence[Units]) -> list[Prediction]:
    if model.device.type != "cpu":
        return predict_units(model.predict, documents, windowed=True)
    weights = network_arrays(model.network)
    # Weights change in many ways, and torch counts only some. A sample of each array tells them all.
    sample = {name: array.ravel()[:: array.size // 256 | 1].tobytes() for name, array in weights.items()}
    known = _compiled.get(model)
    if known is None or known[0] != sample or known[1].table is not model.table:
        known = _compiled[model] = sample, FastModel(weights, model.table)
    return known[1].predictions(documents)
