"""The default network, with a transformer's vector of each unit as a further input."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from ..bilingual.network import CnnBlstm
from ..layers import Network


class TransformerBlstm(Network):
    def __init__(self, *, base: dict[str, Any], inputs: int) -> None:
        super().__init__(locals())
        self.base = CnnBlstm(**base)
        self.project = nn.Linear(inputs, base["unit_width"], bias=False)
        nn.init.zeros_(self.project.weight)  # so that training can start from a trained base and lose nothing

    def forward(
        self, encoded: Tensor, rows: Tensor, roles: Tensor, lengths: Tensor, dense: Tensor, windows: Sequence[int]
    ) -> Tensor:
        """`encoded` is (units, inputs). The rest is as for `CnnBlstm`."""
        return self.base(rows, roles, lengths, dense, windows, self.project(self.base.dropout(encoded)))
