"""`CnnBlstm.v1` and `ContextCoherence.v1`, which run without torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import srsly

from ..inference.coherence.echoes import ECHOES
from ..inference.features.inputs import UnitInputs
from ..inference.features.table import WordTable
from ..inference.prediction import Prediction
from ..inference.segmenter import CompiledSegmenter
from ..inference.stored import weights_in
from ..models.coherence import ContextCoherenceModel
from ..models.segmenter import SegmenterModel
from ..text.units import Units
from .base import FirstEdition
from .weights import SEGMENTER_FEATURES, upgrade_coherence, upgrade_segmenter

_JIEBA = ("jieba>=0.42.1",)  # for Chinese without punctuation


class FirstCoherence(FirstEdition, ContextCoherenceModel):
    requirements = _JIEBA

    def __init__(self, saved: dict[str, Any], node: int = 0) -> None:
        weights = upgrade_coherence(weights_in(saved, node), ECHOES)
        super().__init__(weights.settings)
        self.shim.load(weights)
        self.saved, self.table = saved, WordTable(saved["attrs"][node]["table"])


class FirstSegmenter(FirstEdition, SegmenterModel):
    requirements = _JIEBA

    def __init__(self, saved: dict[str, Any]) -> None:
        attributes = saved["attrs"][0]
        table, without = WordTable(attributes["table"]), srsly.msgpack_loads(attributes["without"])
        weights = upgrade_segmenter(weights_in(saved), table.width, without)
        super().__init__(weights.settings)
        self.shim.load(weights)
        self.saved, self.table = saved, table
        self.coherence = FirstCoherence(saved, node=1) if len(saved["nodes"]) > 1 else None

    def predictions(self, documents: Sequence[Units]) -> list[Prediction]:
        return self.compiled().predictions(documents)  # also beside a GPU

    def compile(self) -> CompiledSegmenter:
        return _Compiled(self)


class _Compiled(CompiledSegmenter):
    """It runs at 32 bits, and may read a coherence model's score of each gap as its last feature."""

    def __init__(self, model: FirstSegmenter) -> None:
        super().__init__(model.shim.weights, model.table, quantized=False)
        self._coherence = model.coherence

    def inputs(self, batch: list[Units]) -> UnitInputs:
        inputs = super().inputs(batch)
        if self._coherence:
            inputs.features[:, SEGMENTER_FEATURES] = np.concatenate(list(map(self._coherence.gap_scores, batch)))
        return inputs
