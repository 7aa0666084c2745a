"""The part of the transformer tier that comes after the encoder."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from ...features.contrasts import SPANS, contrasts
from ...features.table import bundled_table
from ...text.units import Units
from ...weights import read_bundled, unpack
from ..bilingual.model import BilingualModel
from ..multilingual.model import MultilingualModel
from ..wrapping import NetworkModel, load_arrays

_CONTRASTS = 2 * SPANS * 2


@dataclass
class Encoded:
    units: Units
    vectors: torch.Tensor  # (units, width)

    def __len__(self) -> int:
        return len(self.units)


class Head(NetworkModel):
    def start(self, width: int) -> dict[str, Any]:
        """Take the bundled weights for the CNN and the BLSTM, and return their decision rule."""
        arrays, settings = unpack(read_bundled(self.bundled_name))
        base = {name: settings["network"].get(name, value) for name, value in self.network.settings["base"].items()}
        load_arrays(self.rebuild(base=base, inputs=width + _CONTRASTS).base, arrays)
        self.table = bundled_table(self.edition)
        return settings["rule"]

    def encode(self, batch: list[Any]) -> tuple[Any, ...]:
        inputs = []
        for each in batch:
            vectors = torch.nn.functional.normalize(each.vectors, dim=1)
            plain = vectors.detach().cpu().numpy()
            found = contrasts(
                np.stack([plain, plain - plain.mean(axis=0)], axis=1), each.units.opens_paragraph, np.array([len(each)])
            )
            inputs.append(torch.cat([vectors * plain.shape[1] ** 0.5 / 2, torch.from_numpy(found).to(vectors)], dim=1))
        joined = torch.cat(inputs)
        if joined.requires_grad:
            joined.retain_grad()  # Thinc reads it
        return joined, *super().encode([each.units for each in batch])


class BilingualHead(Head, BilingualModel):
    pass


class MultilingualHead(Head, MultilingualModel):
    pass
