"""The trained segmenter, on ONNX Runtime."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.document import Document
from ..text.units import Units, split_all
from .features.inputs import UnitInputs, unit_inputs
from .features.table import WordTable
from .features.words import WordCache
from .prediction import Prediction
from .segmenter_graph import HEAD, TAIL, WORD_LENGTH, compile_network, compile_product
from .stored import Weights
from .windows import predict_units

BUNDLED_NAME = "multilingual_segmenter"
_EDGE = np.roll(np.arange(-TAIL, HEAD), -TAIL)  # a unit's first tokens from its start, then its last from its end
_NARROWEST_QUANTIZED = 32  # cells; a narrower LSTM is no faster at 8 bits
_KEPT_WORDS = 1 << 15
_BATCH = 512  # units, whose inputs stay in the processor's cache


def has_hashed_stems(settings: dict[str, Any]) -> bool:
    return bool(settings.get("hashed_stems"))


class CompiledSegmenter:
    """A `Predictor` that needs neither spaCy nor torch. If `quantized`, it multiplies at 8 bits."""

    def __init__(self, stored: Weights, table: WordTable, quantized: bool = True) -> None:
        weights, self._hashed_stems = stored.arrays, has_hashed_stems(stored.settings)
        self.table, self.languages = table, table.languages
        self._own_words, self._no_role = weights["wording.words.weight"], len(weights["wording.roles.weight"]) - 1
        self._dense = weights["mix.weight"].shape[1] - len(weights["wording.convolution.weight"])
        self._project = compile_product(WORD_LENGTH * weights["shared.weight"].T)
        self._words = WordCache(table, self._vectors, _KEPT_WORDS)
        is_wide = weights["lstm.forwards.0.weight_hh_l0"].shape[1] >= _NARROWEST_QUANTIZED
        self._network = compile_network(weights, quantized and is_wide)

    def split(self, documents: Sequence[Document]) -> list[Units]:
        return split_all(documents)

    def inputs(self, batch: list[Units]) -> UnitInputs:
        return unit_inputs(batch, self._words, self._hashed_stems)

    def predictions(self, documents: Sequence[Units]) -> list[Prediction]:
        return predict_units(self.predict, documents, windowed=True, size=_BATCH)

    def predict(self, batch: list[Units]) -> list[NDArray[np.float32]]:
        """Return each window's logits. They run one at a time: at 8 bits, one would change the others' rounding."""
        inputs = self.inputs(batch)
        words, lengths = inputs.vectors[1], inputs.lengths[:, None]
        bag = inputs.bags.sum(words) / np.sqrt(lengths + 1, dtype=np.float32)
        # A saved network may know fewer features.
        dense = np.concatenate([bag, inputs.meanings, inputs.features], axis=1)[:, None, : self._dense]
        position = _EDGE + (_EDGE < 0) * lengths
        inside, token = (position >= 0) & (position < lengths), lengths.cumsum(axis=0) - lengths + position
        places = inputs.places.take(token, mode="clip") * inside
        roles = np.where(inside, inputs.roles.take(token, mode="clip"), np.int32(self._no_role))
        return [
            self._network({"words": words, "places": places[a:b], "roles": roles[a:b], "dense": dense[a:b]})
            for a, b in pairwise(accumulate(map(len, batch), initial=0))
        ]

    def _vectors(self, rows: NDArray[np.int32]) -> list[NDArray[np.float32]]:
        """Return two vectors for each row of the table: for the meaning of a unit, and for its wording."""
        weighted = self.table.weighted(rows)
        wording = self._own_words.take(rows * (rows < len(self._own_words)), axis=0)
        wording += self._project({"rows": weighted}) / np.sqrt(np.vecdot(weighted, weighted) + 1e-20)[:, None]
        return [weighted, wording]
