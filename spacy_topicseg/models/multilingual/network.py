"""A CNN reads the edges of each unit, and a BLSTM the units. Words come through one table, for all languages."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..bilingual.network import CnnBlstm
from ..layers import FEWEST_ROWS


class SharedCnnBlstm(CnnBlstm):
    """The bilingual network, in which a word's vector is a projection of the table's, plus one of its own."""

    def __init__(self, *, width: int, facts: int, blank: float, pair_width: int = 0, **sizes: Any) -> None:
        super().__init__(dense=width + facts, **sizes)
        self.settings = {"width": width, "facts": facts, **sizes, "pair_width": pair_width, "blank": blank}
        self.shared = nn.Linear(width, sizes["cue_width"], bias=False)
        nn.init.normal_(self.cues.words.weight, std=0.05)
        if pair_width:
            self.sides = nn.Linear(2 * sizes["lstm_width"], 2 * pair_width)
            self.pairs = nn.Linear(pair_width, self.hidden.out_features)

    def forward(  # type: ignore[override]
        self,
        used: Tensor,
        vectors: Tensor,
        places: Tensor,
        roles: Tensor,
        lengths: Tensor,
        dense: Tensor,
        windows: Sequence[int],
        added: Tensor | None = None,
    ) -> Tensor:
        """The result is (units, outputs).

        `used` are the table's rows that occur, the unknown word's first, and `vectors` theirs. `places` has each
        token's index among them. `windows` holds the number of units of each sequence.
        """
        extra = max(FEWEST_ROWS - len(used), 0)
        shared = self.shared(4 * functional.normalize(functional.pad(vectors, (0, 0, 0, extra))))[: len(used)]
        words = shared + self.cues.words(used * (used < self.cues.words.num_embeddings))
        if self.training:  # without its own vector, now and then for a whole text, a word is read as in any language
            blank = torch.rand(len(windows), device=used.device) < self.settings["blank"]
            dropped = blank.repeat_interleave(torch.tensor(windows, device=used.device)).repeat_interleave(lengths)
            dropped |= torch.rand(len(places), device=used.device) < self.settings["rate"]
            words, places = torch.cat([words, shared + self.cues.words.weight[0]]), places + len(used) * dropped
        dense = dense[:, : self.settings["width"] + self.settings["facts"]]  # a saved network may know fewer facts
        return self.read_units(partial(self.cues.read, words, places, roles), lengths, dense, windows, added)

    def read_states(self, states: Tensor, windows: Sequence[int]) -> Tensor:
        """Products let the network compare what came before a gap with what follows it. Sums alone cannot."""
        hidden, width = super().read_states(states, windows), self.settings["lstm_width"]
        if not self.settings["pair_width"]:
            return hidden
        before = states[:, :width].roll(1, 0)
        before[[0, *accumulate(windows[:-1])]] = 0
        left, right = self.sides(torch.cat([before, states[:, width : 2 * width]], dim=1)).chunk(2, dim=1)
        return hidden + self.pairs(left * right)
