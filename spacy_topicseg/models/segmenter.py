"""The default model of `topic_segmenter`, `spacy_topicseg.CnnBlstm.v2`."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..core.weights import Arrays
from ..inference.features.inputs import FEATURES, ROLES, unit_inputs
from ..inference.features.table import BUNDLED_WIDTH, WordTable, bundled_table, distinct, placeholder_table
from ..inference.features.words import WordCache
from ..inference.prediction import Prediction
from ..inference.segmenter import BUNDLED_NAME, CompiledSegmenter, has_hashed_stems
from ..inference.windows import predict_units
from ..text.units import Units
from .base import Resources
from .network import NetworkModel

# Kept outside the models, which are copied and pickled.
_compiled: WeakKeyDictionary["SegmenterModel", tuple[Arrays, CompiledSegmenter]] = WeakKeyDictionary()


def network_settings(
    wording_words: int = 24000,
    wording_width: int = 64,
    filters: int = 128,
    unit_width: int = 192,
    lstm_width: int = 128,
    depth: int = 2,
    heading_width: int = 48,
    rate: float = 0.1,
) -> dict[str, Any]:
    """Return the arguments of `CnnBlstm`, which explains them. The defaults are those of the bundled weights."""
    fixed = {"width": BUNDLED_WIDTH, "features": FEATURES, "roles": ROLES, "blank": 0.0, "hashed_stems": True}
    wording = {"wording_words": wording_words, "wording_width": wording_width, "filters": filters}
    units = {"unit_width": unit_width, "lstm_width": lstm_width, "depth": depth, "pair_width": lstm_width // 2}
    return fixed | wording | units | {"outputs": 2 + heading_width, "rate": rate}


def batch_inputs(batch: Sequence[Units], table: WordTable, settings: dict[str, Any]) -> tuple[Any, ...]:
    """Return the arguments of `forward`, for a `CnnBlstm` with these settings."""
    inputs = unit_inputs(batch, WordCache(table), has_hashed_stems(settings))
    used, places, roles = (each.astype(np.int64) for each in (distinct(inputs.rows), inputs.places, inputs.roles))
    dense = np.hstack([inputs.meanings, inputs.features])
    return used, table.vectors(used), places, roles, inputs.lengths, dense, list(map(len, batch))


def _build_network(**settings: Any) -> Any:
    from ..networks.segmenter import CnnBlstm

    return CnnBlstm(**settings)


class SegmenterModel(NetworkModel):
    """From a list of `Units` to a list of logits, each (units, outputs)."""

    bundled_name = BUNDLED_NAME

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(_build_network, settings)
        self.table = placeholder_table()

    @property
    def languages(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.table.languages

    def reset(self, resources: Resources) -> None:
        self.table = bundled_table()
        self.rebuild()

    def encode(self, batch: list[Units]) -> tuple[Any, ...]:
        return batch_inputs(batch, self.table, self.shim.settings)

    def predictions(self, documents: Sequence[Units]) -> list[Prediction]:
        """On a CPU this runs the graph that `segment` runs, so the two give the same cuts."""
        if self.ops.device_type != "cpu":
            return predict_units(self.predict, documents, windowed=True)
        return self.compiled().predictions(documents)

    def compiled(self) -> CompiledSegmenter:
        """Return the graph of the present weights, which is compiled again when they have changed."""
        arrays, (compiled_from, compiled) = self.shim.arrays, _compiled.get(self, (None, None))
        if compiled is None or compiled_from is not arrays or compiled.table is not self.table:
            compiled = self.compile()
            _compiled[self] = arrays, compiled
        return compiled

    def compile(self) -> CompiledSegmenter:
        return CompiledSegmenter(self.shim.weights, self.table)
