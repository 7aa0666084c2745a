"""A CNN reads the edges of each unit, and a BLSTM reads the units."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..layers import FEWEST_ROWS, BiLSTM, Network
from .wording import WordingEncoder


class CnnBlstm(Network):
    """Two logits a unit: that a start here is top-level, and that there is one.

    Saved weights and configs name the part that reads the wording "cues". It has nothing to do with mined cues.
    """

    def __init__(
        self,
        *,
        dense: int,
        roles: int,
        cue_words: int,
        cue_width: int,
        filters: int,
        unit_width: int,
        lstm_width: int,
        depth: int,
        outputs: int,
        rate: float,
    ) -> None:
        super().__init__(locals())
        self.cues = WordingEncoder(words=cue_words, roles=roles, width=cue_width, filters=filters, rate=rate)
        self.mix = nn.Linear(dense + filters + cue_width, unit_width)
        self.norm = nn.LayerNorm(unit_width)
        self.lstm = BiLSTM(inputs=unit_width, width=lstm_width, depth=depth, rate=rate)
        self.hidden = nn.Linear(2 * lstm_width + unit_width, 96)
        self.output = nn.Linear(96, outputs)
        nn.init.constant_(self.output.bias[1:2], -2.0)  # most units start nothing

    def forward(
        self,
        rows: Tensor,
        roles: Tensor,
        lengths: Tensor,
        dense: Tensor,
        windows: Sequence[int],
        added: Tensor | None = None,
    ) -> Tensor:
        """The result is (units, outputs).

        `windows` holds the number of units of each sequence. `added` (units, unit_width) joins the first layer.
        """
        return self.read_units(partial(self.cues, rows, roles), lengths, dense, windows, added)

    def read_units(
        self,
        wording: Callable[[Tensor], Tensor],
        lengths: Tensor,
        dense: Tensor,
        windows: Sequence[int],
        added: Tensor | None = None,
    ) -> Tensor:
        """`wording` gives the encoder's result for units of the given lengths."""
        count = len(lengths)
        extra = max(FEWEST_ROWS - count, 0)
        if extra:
            lengths, dense = functional.pad(lengths, (0, extra)), functional.pad(dense, (0, 0, 0, extra))
        units = self.mix(self.dropout(torch.cat([wording(lengths), dense], dim=1)))[:count]
        units = self.norm(functional.gelu(units if added is None else units + added))
        states = functional.pad(torch.cat([self.lstm(units, windows), units], dim=1), (0, 0, 0, extra))
        return self.output(functional.relu(self.read_states(states, windows)))[:count]

    def read_states(self, states: Tensor, windows: Sequence[int]) -> Tensor:
        """A row holds a unit's forward state, its backward state, and its vector."""
        return self.hidden(self.dropout(states))
