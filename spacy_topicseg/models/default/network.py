"""The default network: a CNN reads the edges of each unit, and a BLSTM reads the units."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..layers import BiLSTM, Network

_HEAD, _TAIL, _KERNEL = 10, 3, 3  # tokens
_FEWEST_ROWS = 32


class WordingEncoder(nn.Module):
    """Learnt vectors of common words: a convolution over a unit's first and last tokens, and the mean of all."""

    def __init__(self, *, words: int, roles: int, width: int, filters: int, rate: float) -> None:
        super().__init__()
        self.words = nn.Embedding(words, width)
        self.roles = nn.Embedding(roles + 1, width)  # the last is for padding
        self.convolution = nn.Linear(_KERNEL * width, filters, bias=False)
        self.positions = nn.Parameter(torch.zeros(_HEAD + _TAIL - _KERNEL + 1, filters))
        self.rate = rate
        nn.init.normal_(self.words.weight, std=0.3)
        nn.init.normal_(self.roles.weight, std=0.05)

    def forward(self, rows: Tensor, roles: Tensor, lengths: Tensor) -> Tensor:
        """(tokens,), (tokens,) and (units,) to (units, filters + width)."""
        known = rows < self.words.num_embeddings
        if self.training:
            known &= torch.rand(len(rows), device=rows.device) >= self.rate
        rows = rows * known
        first = lengths.cumsum(0) - lengths
        bag = functional.embedding_bag(rows, self.words.weight, first, mode="sum") / (lengths[:, None] + 1).sqrt()

        edge = torch.arange(-_TAIL, _HEAD, device=rows.device).roll(-_TAIL)
        position = edge + (edge < 0) * lengths[:, None]
        inside = (position >= 0) & (position < lengths[:, None])
        token = (first[:, None] + position) * inside
        padding = self.roles.num_embeddings - 1
        vectors = self.words(rows[token] * inside) + self.roles(torch.where(inside, roles[token], padding))
        count = len(self.positions)
        grams = torch.cat([vectors[:, shift : shift + count] for shift in range(_KERNEL)], dim=2)
        found = self.convolution(grams) + self.positions
        return torch.cat([found.max(dim=1).values if found.requires_grad else found.amax(dim=1), bag], dim=1)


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
        count = len(lengths)
        # Tiny matrices take another kernel, whose rounding would make a result depend on its batch.
        extra = max(_FEWEST_ROWS - count, 0)
        if extra:
            lengths, dense = functional.pad(lengths, (0, extra)), functional.pad(dense, (0, 0, 0, extra))
        units = self.mix(self.dropout(torch.cat([self.cues(rows, roles, lengths), dense], dim=1)))[:count]
        units = self.norm(functional.gelu(units if added is None else units + added))
        states = functional.pad(torch.cat([self.lstm(units, windows), units], dim=1), (0, 0, 0, extra))
        return self.output(functional.relu(self.hidden(self.dropout(states))))[:count]
