"""`spacy_topicseg.CnnBlstm.v2`."""

from collections.abc import Sequence
from typing import Any

from ...languages import LANGUAGES
from ...text.tokens import LATEST
from ...text.units import Units
from ..base import Prediction, Resources
from ..bilingual.inputs import FACTS, count_roles
from ..table import BUNDLED_WIDTH, bundled_table, placeholder_table
from ..windows import predict_units
from ..wrapping import NetworkModel
from .inputs import batch_inputs
from .network import SharedCnnBlstm


def build_multilingual(
    cue_words: int = 24000,
    cue_width: int = 64,
    filters: int = 128,
    unit_width: int = 192,
    lstm_width: int = 128,
    depth: int = 2,
    heading_width: int = 48,
    dropout: float = 0.1,
    bfloat16: bool = False,
) -> "MultilingualModel":
    """From a list of `Units` to a list of logits. `bfloat16` speeds up training on processors that have it."""
    network = SharedCnnBlstm(
        width=BUNDLED_WIDTH,
        facts=FACTS,
        roles=count_roles(LATEST),
        cue_words=cue_words,
        cue_width=cue_width,
        filters=filters,
        unit_width=unit_width,
        lstm_width=lstm_width,
        depth=depth,
        outputs=2 + heading_width,
        rate=dropout,
        blank=0.0,
    )
    model = MultilingualModel(network)
    model.table, model.bfloat16 = placeholder_table(), bfloat16
    return model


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
        return predict_units(self, documents, windowed=True)
