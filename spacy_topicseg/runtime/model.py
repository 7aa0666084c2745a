"""A trained CnnBlstm of either version, on ONNX Runtime."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ..features.inputs import unit_inputs
from ..features.table import WordTable
from ..features.words import Words
from ..languages import LANGUAGES
from ..text.units import Units
from ..weights import Arrays
from .network import HEAD, TAIL, compile_network, compile_product
from .prediction import Prediction
from .windows import predict_units

_EDGE = np.roll(np.arange(-TAIL, HEAD), -TAIL)
_WORTH_BYTES = 32  # the least width of an LSTM that gains by 8 bits
_KEPT_WORDS = 1 << 15
_BATCH = 512  # units, whose inputs stay in the processor's cache


class FastModel:
    """The first version keeps 32 bits, so that a pipeline saved with it gives its old cuts."""

    def __init__(self, weights: Arrays, table: WordTable) -> None:
        weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self.table, self.edition = table, table.edition
        self.languages: tuple[str, ...] = LANGUAGES if self.edition > 1 else ()
        self._own_words, self._no_role = weights["cues.words.weight"], len(weights["cues.roles.weight"]) - 1
        self._dense = weights["mix.weight"].shape[1] - len(weights["cues.convolution.weight"])
        self._project = compile_product(4 * weights["shared.weight"].T) if self.edition > 1 else None
        self._words = Words(table, self._vectors, _KEPT_WORDS)
        is_wide = weights["lstm.forwards.0.weight_hh_l0"].shape[1] >= _WORTH_BYTES
        self._network = compile_network(weights, in_bytes=is_wide and self.edition > 1)

    def predictions(self, documents: Sequence[Units]) -> list[Prediction]:
        return predict_units(self.predict, documents, windowed=True, size=_BATCH)

    def predict(self, batch: list[Units]) -> list[NDArray[np.float32]]:
        """The network takes one window at a time, because at 8 bits each would scale the others."""
        inputs = unit_inputs(batch, self._words)
        words, lengths = inputs.vectors[1], inputs.lengths[:, None]
        bag = inputs.bags.sum(words) / np.sqrt(lengths + 1, dtype=np.float32)
        # A saved network may know fewer facts.
        dense = np.concatenate([bag, inputs.meanings, inputs.facts], axis=1)[:, None, : self._dense]
        position = _EDGE + (_EDGE < 0) * lengths
        inside, token = (position >= 0) & (position < lengths), lengths.cumsum(axis=0) - lengths + position
        places = inputs.places.take(token, mode="clip") * inside
        roles = np.where(inside, inputs.roles.take(token, mode="clip"), np.int32(self._no_role))
        return [
            self._network({"words": words, "places": places[a:b], "roles": roles[a:b], "dense": dense[a:b]})
            for a, b in pairwise(accumulate(map(len, batch), initial=0))
        ]

    def _vectors(self, rows: NDArray[np.int32]) -> list[NDArray[np.float32]]:
        """For the meaning of a unit, and for its wording."""
        weighted, wording = (
            self.table.weighted(rows),
            self._own_words.take(rows * (rows < len(self._own_words)), axis=0),
        )
        if self._project:
            wording += self._project({"rows": weighted}) / np.sqrt(np.vecdot(weighted, weighted) + 1e-20)[:, None]
        return [weighted, wording]
