"""`spacy_topicseg.CnnBlstm.v2`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...features.inputs import count_facts, count_roles, unit_inputs
from ...features.table import BUNDLED_WIDTH, WordTable, bundled_table, distinct, placeholder_table
from ...features.words import Words
from ...languages import LANGUAGES
from ...runtime.prediction import Prediction
from ...text.tokens import LATEST
from ...text.units import Units
from ..base import Resources
from ..bilingual.model import CUE_WORDS, build_cnn_blstm
from ..compiled import compiled_predictions
from ..wrapping import NetworkModel
from .network import SharedCnnBlstm

_CUE_WORDS = 24000


def build_multilingual(
    cue_words: int = _CUE_WORDS,
    cue_width: int = 64,
    filters: int = 128,
    unit_width: int = 192,
    lstm_width: int = 128,
    depth: int = 2,
    heading_width: int = 48,
    dropout: float = 0.1,
    bfloat16: bool = False,
    coherence: bool = False,
    without: Sequence[str] = (),
) -> NetworkModel:
    """From a list of `Units` to a list of logits. `bfloat16` speeds up training on processors that have it.

    `coherence` and `without` give `CnnBlstm.v1`: a config that sets them and names no architecture was written for it.
    """
    if coherence or without:
        sizes = cue_width, filters, unit_width, lstm_width, depth, heading_width
        words = CUE_WORDS if cue_words == _CUE_WORDS else cue_words
        return build_cnn_blstm(words, *sizes, dropout, coherence, without, bfloat16)
    network = SharedCnnBlstm(
        width=BUNDLED_WIDTH,
        facts=count_facts(LATEST),
        roles=count_roles(LATEST),
        cue_words=cue_words,
        cue_width=cue_width,
        filters=filters,
        unit_width=unit_width,
        lstm_width=lstm_width,
        depth=depth,
        outputs=2 + heading_width,
        rate=dropout,
        pair_width=lstm_width // 2,
        blank=0.0,
    )
    model = MultilingualModel(network)
    model.table, model.bfloat16 = placeholder_table(), bfloat16
    return model


def batch_inputs(batch: Sequence[Units], table: WordTable) -> tuple[Any, ...]:
    """The arguments of `SharedCnnBlstm.forward`."""
    rows, places, _, roles, lengths, meanings, facts, _ = unit_inputs(batch, Words(table))
    used, *indexes = (each.astype(np.int64) for each in (distinct(rows), places, roles))
    return used, table.vectors(used), *indexes, lengths, np.hstack([meanings, facts]), list(map(len, batch))


class MultilingualModel(NetworkModel):
    bundled_name = "multilingual_segmenter"
    edition = LATEST
    languages = LANGUAGES

    def reset(self, resources: Resources) -> None:
        self.table = bundled_table(self.edition)
        self.rebuild()

    def encode(self, batch: list[Units]) -> tuple[Any, ...]:
        return batch_inputs(batch, self.table)

    def predictions(self, documents: Sequence[Units]) -> list[Prediction]:
        return compiled_predictions(self, documents)
