"""`spacy_topicseg.CnnBlstm.v1`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ...errors import TopicsegError
from ...features.inputs import CONTRASTS, REPEATS, count_facts, count_roles, unit_inputs
from ...features.table import BUNDLED_WIDTH, placeholder_table
from ...features.words import Words
from ...runtime.prediction import Prediction
from ...runtime.windows import predict_units
from ...text.units import Units
from ..base import Resources, Saved
from ..coherence.model import CoherenceModel, build_context_coherence
from ..compiled import compiled_predictions
from ..wrapping import NetworkModel
from .network import CnnBlstm

CUE_WORDS = 16000
_PARTS = ("cues", "meanings", "contrasts", "repeats")


def build_cnn_blstm(
    cue_words: int = CUE_WORDS,
    cue_width: int = 64,
    filters: int = 128,
    unit_width: int = 192,
    lstm_width: int = 128,
    depth: int = 2,
    heading_width: int = 48,
    dropout: float = 0.1,
    coherence: bool = False,
    without: Sequence[str] = (),
    bfloat16: bool = False,
) -> "BilingualModel":
    """From a list of `Units` to a list of logits.

    `coherence` adds the bundled coherence model's score of each gap to the input. `without` blanks parts of the input,
    to measure their worth. `bfloat16` speeds up training on processors that have it.
    """
    if unknown := set(without) - set(_PARTS):
        raise TopicsegError(f"`without` takes {', '.join(_PARTS)}; not {', '.join(sorted(unknown))}")
    network = CnnBlstm(
        dense=BUNDLED_WIDTH + count_facts(1) + coherence,
        roles=count_roles(1),
        cue_words=cue_words,
        cue_width=cue_width,
        filters=filters,
        unit_width=unit_width,
        lstm_width=lstm_width,
        depth=depth,
        outputs=2 + heading_width,
        rate=dropout,
    )
    model = BilingualModel(network)
    model.table, model.without, model.bfloat16 = placeholder_table(), list(without), bfloat16
    if coherence:
        model.layers.append(build_context_coherence())  # never trained here, but saved with the weights
    return model


class BilingualModel(NetworkModel):
    bundled_name = "topic_segmenter"
    without = Saved[Sequence[str]](())

    @property
    def _scorers(self) -> list[CoherenceModel]:
        return [layer for layer in self.layers if isinstance(layer, CoherenceModel)]

    def reset(self, resources: Resources) -> None:
        for scorer in self._scorers:
            scorer.load_bundled()
        self.table = resources.table()
        words = self.rebuild(dense=self.table.width + count_facts(1) + len(self._scorers)).cues.words.weight
        known = torch.from_numpy(self.table.vectors(slice(len(words))))[:, : words.shape[1]]
        with torch.no_grad():
            words[: known.shape[0], : known.shape[1]] = 0.3 * known / known.std()

    def encode(self, batch: list[Units]) -> tuple[Any, ...]:
        rows, _, _, roles, lengths, meanings, facts, _ = unit_inputs(batch, Words(self.table))
        blanks: list[list[Any]] = [[rows], [meanings], [facts[:, CONTRASTS]], [facts[:, REPEATS], roles]]
        for part in self.without:
            for array in blanks[_PARTS.index(part)]:
                array[:] = 0
        coherence = [np.concatenate(list(map(scorer.gap_scores, batch)))[:, None] for scorer in self._scorers]
        dense = np.hstack([meanings, facts, *coherence])
        return rows.astype(np.int64), roles.astype(np.int64), lengths, dense, list(map(len, batch))

    def predictions(self, documents: Sequence[Units]) -> list[Prediction]:
        if self.without or self._scorers:
            return predict_units(self.predict, documents, windowed=True)
        return compiled_predictions(self, documents)
