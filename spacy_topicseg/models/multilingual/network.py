"""A CNN reads the edges of each unit, and a BLSTM the units. Words come through one table, for all languages."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..bilingual.wording import WordingEncoder
from ..layers import FEWEST_ROWS, BiLSTM, Network


class SharedCnnBlstm(Network):
    """Two logits a unit: that a start here is top-level, and that there is one."""

    def __init__(
        self,
        *,
        width: int,
        facts: int,
        roles: int,
        cue_words: int,
        cue_width: int,
        filters: int,
        unit_width: int,
        lstm_width: int,
        depth: int,
        outputs: int,
        rate: float,
        blank: float,
    ) -> None:
        super().__init__(locals())
        self.cues = WordingEncoder(words=cue_words, roles=roles, width=cue_width, filters=filters, rate=rate)
        self.shared = nn.Linear(width, cue_width, bias=False)
        self.mix = nn.Linear(filters + cue_width + width + facts, unit_width)
        self.norm = nn.LayerNorm(unit_width)
        self.lstm = BiLSTM(inputs=unit_width, width=lstm_width, depth=depth, rate=rate)
        self.hidden = nn.Linear(2 * lstm_width + unit_width, 96)
        self.output = nn.Linear(96, outputs)
        nn.init.normal_(self.cues.words.weight, std=0.05)
        nn.init.constant_(self.output.bias[1:2], -2.0)  # most units start nothing

    def forward(
        self,
        used: Tensor,
        vectors: Tensor,
        places: Tensor,
        roles: Tensor,
        lengths: Tensor,
        dense: Tensor,
        windows: Sequence[int],
    ) -> Tensor:
        """The result is (units, outputs).

        `used` are the table's rows that occur, the unknown word's first, and `vectors` theirs. `places` has each
        token's index among them. `windows` holds the number of units of each sequence.
        """
        count = len(lengths)
        extra, extra_words = max(FEWEST_ROWS - count, 0), max(FEWEST_ROWS - len(used), 0)
        shared = self.shared(4 * functional.normalize(functional.pad(vectors, (0, 0, 0, extra_words))))[: len(used)]
        words = shared + self.cues.words(used * (used < self.cues.words.num_embeddings))
        if self.training:  # without its own vector, now and then for a whole text, a word is read as in any language
            blank = torch.rand(len(windows), device=used.device) < self.settings["blank"]
            dropped = blank.repeat_interleave(torch.tensor(windows, device=used.device)).repeat_interleave(lengths)
            dropped |= torch.rand(len(places), device=used.device) < self.settings["rate"]
            words, places = torch.cat([words, shared + self.cues.words.weight[0]]), places + len(used) * dropped
        wording = self.cues.read(words, places, roles, functional.pad(lengths, (0, extra)))
        units = self.mix(self.dropout(torch.cat([wording, functional.pad(dense, (0, 0, 0, extra))], dim=1)))[:count]
        units = self.norm(functional.gelu(units))
        states = functional.pad(torch.cat([self.lstm(units, windows), units], dim=1), (0, 0, 0, extra))
        return self.output(functional.relu(self.hidden(self.dropout(states))))[:count]
