"""The segmenter's network. `inference/segmenter_graph.py` is its forward pass without torch."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..inference.segmenter_graph import WORD_LENGTH
from .layers import FEWEST_ROWS, BiLSTM, Network
from .wording import WordingEncoder

_HIDDEN = 96
_PRIOR_LOGIT = -2.0  # of a start: most units start nothing


class CnnBlstm(Network):
    """A CNN reads the edges of each unit, and a BLSTM reads the units.

    A unit's first two outputs are logits: that a start here is top-level, and that there is one. Any others learn the
    vector of the heading above it.

    Args:
        width: Of the word table.
        features: The number of hand-made features of a unit.
        roles: The number of roles that a token can have.
        wording_words: How many of the table's commonest words have a vector of their own, beside its projection.
        wording_width: Of those vectors.
        filters: Of the CNN.
        unit_width: Of a unit's vector, which the BLSTM reads.
        lstm_width: The cells in each direction.
        depth: The layers of the BLSTM.
        outputs: For each unit.
        rate: Of dropout.
        blank: The share of training texts in which no word has a vector of its own, as in a new language.
        pair_width: Of the layer that compares the two sides of each gap, or 0 for none.
        hashed_stems: Whether its feature of word overlap numbers stems by their hashes. Otherwise they are numbered in
            order, and an edit anywhere in a long text moves cuts all over it.
    """

    def __init__(
        self,
        *,
        width: int,
        features: int,
        roles: int,
        wording_words: int,
        wording_width: int,
        filters: int,
        unit_width: int,
        lstm_width: int,
        depth: int,
        outputs: int,
        rate: float,
        blank: float,
        pair_width: int = 0,
        hashed_stems: bool = False,
    ) -> None:
        super().__init__(locals())
        self.wording = WordingEncoder(words=wording_words, roles=roles, width=wording_width, filters=filters)
        self.mix = nn.Linear(filters + wording_width + width + features, unit_width)
        self.norm = nn.LayerNorm(unit_width)
        self.lstm = BiLSTM(inputs=unit_width, width=lstm_width, depth=depth, rate=rate)
        self.hidden = nn.Linear(2 * lstm_width + unit_width, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, outputs)
        nn.init.constant_(self.output.bias[1:2], _PRIOR_LOGIT)
        self.shared = nn.Linear(width, wording_width, bias=False)
        if pair_width:
            self.sides = nn.Linear(2 * lstm_width, 2 * pair_width)
            self.pairs = nn.Linear(pair_width, _HIDDEN)

    def forward(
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

        Args:
            used: (words,), the table's rows that occur, the unknown word's first.
            vectors: (words, width), theirs.
            places: (tokens,), each token's index in `used`.
            roles: (tokens,).
            lengths: (units,), in tokens.
            dense: (units, width + features), each unit's meaning and its features.
            windows: The number of units in each sequence.
            added: (units, unit_width), a further input to the first layer.
        """
        words, places = self._word_vectors(used, vectors, places, lengths, windows)
        dense = dense[:, : self.settings["width"] + self.settings["features"]]  # a saved network may know fewer
        count, extra = len(lengths), max(FEWEST_ROWS - len(lengths), 0)
        if extra:
            lengths, dense = functional.pad(lengths, (0, extra)), functional.pad(dense, (0, 0, 0, extra))
        units = self.mix(self.dropout(torch.cat([self.wording(words, places, roles, lengths), dense], dim=1)))[:count]
        units = self.norm(functional.gelu(units if added is None else units + added))
        states = functional.pad(torch.cat([self.lstm(units, windows), units], dim=1), (0, 0, 0, extra))
        hidden = self.hidden(self.dropout(states))
        if self.settings["pair_width"]:
            hidden = hidden + self._compare_sides(states, windows)
        return self.output(functional.relu(hidden))[:count]

    def _word_vectors(
        self, used: Tensor, vectors: Tensor, places: Tensor, lengths: Tensor, windows: Sequence[int]
    ) -> tuple[Tensor, Tensor]:
        """Return a vector for each word, (rows, wording_width), and each token's row in them.

        A vector is a projection of the table's, which all languages share, plus the word's own. Training leaves the
        word's own out of some tokens and some whole texts, so that the projection alone is of use.
        """
        own, extra = self.wording.words, max(FEWEST_ROWS - len(used), 0)
        shared = self.shared(WORD_LENGTH * functional.normalize(functional.pad(vectors, (0, 0, 0, extra))))[: len(used)]
        words = shared + own(used * (used < own.num_embeddings))
        if not self.training:
            return words, places
        is_blank = torch.rand(len(windows), device=used.device) < self.settings["blank"]
        dropped = is_blank.repeat_interleave(torch.tensor(windows, device=used.device)).repeat_interleave(lengths)
        dropped |= torch.rand(len(places), device=used.device) < self.settings["rate"]
        return torch.cat([words, shared + own.weight[0]]), places + len(used) * dropped

    def _compare_sides(self, states: Tensor, windows: Sequence[int]) -> Tensor:
        """Multiply projections of the forward state before each gap and the backward state after it.

        A sum of the two could not tell whether they are alike. A row of `states` holds a unit's forward state, its
        backward state and its vector.
        """
        width = self.settings["lstm_width"]
        before = states[:, :width].roll(1, 0)
        before[[0, *accumulate(windows[:-1])]] = 0
        left, right = self.sides(torch.cat([before, states[:, width : 2 * width]], dim=1)).chunk(2, dim=1)
        return self.pairs(left * right)
