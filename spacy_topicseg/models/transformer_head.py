"""The part of the transformer tier that comes after the encoder."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from ..inference.decoding.rule import Rule
from ..inference.decoding.stored import read_rule
from ..inference.features.contrasts import SPANS, contrasts
from ..inference.features.table import bundled_table, placeholder_table
from ..inference.segmenter import BUNDLED_NAME
from ..inference.stored import read_bundled_weights
from ..networks.transformer import TransformerBlstm
from ..text.units import Units
from .network import NetworkModel
from .segmenter import batch_inputs, network_settings

_CONTRASTS = 2 * SPANS * 2  # cosines and their z-scores, of the encoder's vectors and of those less their mean


@dataclass
class Encoded:
    units: Units
    vectors: torch.Tensor  # (units, width)

    def __len__(self) -> int:
        return len(self.units)


class Head(NetworkModel):
    """From a list of `Encoded` to a list of logits."""

    def __init__(self) -> None:
        super().__init__(TransformerBlstm, {"base": network_settings(), "inputs": 1})
        self.table = placeholder_table()

    def start(self, width: int) -> Rule:
        """Take the bundled weights for the CNN and the BLSTM, and return their rule. `width` is the encoder's."""
        weights, rule = read_bundled_weights(BUNDLED_NAME)
        network = self.rebuild(base=network_settings() | weights.settings, inputs=width + _CONTRASTS)
        network.base.load_arrays(weights.arrays)
        self.table = bundled_table()
        return read_rule(rule)

    def encode(self, batch: list[Encoded]) -> tuple[Any, ...]:
        encoded = torch.cat(list(map(_with_contrasts, batch)))
        if encoded.requires_grad:
            encoded.retain_grad()  # Thinc reads it
        return encoded, *batch_inputs([each.units for each in batch], self.table, self.shim.settings["base"])


def _with_contrasts(encoded: Encoded) -> torch.Tensor:
    """Return, (units, width + contrasts), the encoder's vectors with the cosines across each gap."""
    vectors = torch.nn.functional.normalize(encoded.vectors, dim=1)
    plain = vectors.detach().cpu().numpy()
    spaces = np.stack([plain, plain - plain.mean(axis=0)], axis=1)
    found = contrasts(spaces, encoded.units.opens_paragraph, np.array([len(encoded)]))
    return torch.cat([vectors * plain.shape[1] ** 0.5 / 2, torch.from_numpy(found).to(vectors)], dim=1)
