"""Networks that give one number for a pair of pieces of text: the higher, the more coherent."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..layers import Network

_ENDS = 4  # tokens at each end of a unit whose order counts


class SharedCnn(Network):
    """The network of Wang, Li, Lv and Wang (2017). Tuned vectors are the table's plus a learnt change."""

    def __init__(self, *, width: int, filters: int, hidden: int, tuned_words: int) -> None:
        super().__init__(locals())
        self.changes = nn.Parameter(torch.zeros(tuned_words, width)) if tuned_words else None
        self.convolutions = nn.ModuleList(nn.Linear(size * width, filters) for size in (2, 3))
        self.hidden = nn.Linear(4 * filters, hidden)
        self.output = nn.Linear(hidden, 1)

    def forward(self, rows: Tensor, vectors: Tensor) -> Tensor:
        """(pairs, 2, tokens) and (pairs, 2, tokens, width) to (pairs,). Row 0 is padding."""
        if self.changes is not None:
            vectors = vectors + functional.embedding(rows, self.changes, padding_idx=0)
        found = [
            convolution(vectors.flatten(2).unfold(2, convolution.weight.shape[1], vectors.shape[3])).max(dim=2).values
            for convolution in self.convolutions
            if isinstance(convolution, nn.Linear)
        ]
        encodings = functional.relu(torch.cat(found, dim=2))
        return self.output(functional.relu(self.hidden(encodings.flatten(1))))[:, 0]


class ContextCoherence(Network):
    """Compares spans of growing length on the two sides of a gap, and reads the wording of the units next to it."""

    def __init__(
        self, *, width: int, spans: int, kinds: int, cue_words: int, cue_width: int, hidden: int, rate: float
    ) -> None:
        super().__init__(locals())
        self.words = nn.Embedding(cue_words, cue_width)
        self.kinds = nn.Embedding(kinds, cue_width)
        self.cues = nn.Linear(2 * (2 * _ENDS + 1) * cue_width, hidden)
        self.meaning = nn.Linear(width, cue_width, bias=False)
        self.likeness = nn.Linear(4 * spans * (2 * spans - 1) + 2 * spans + 4 * cue_width, hidden)
        self.hidden = nn.Linear(hidden, hidden // 2)
        self.output = nn.Linear(hidden // 2, 1)
        nn.init.normal_(self.words.weight, std=0.1)
        nn.init.normal_(self.kinds.weight, std=0.1)

    def forward(self, words: Tensor, kinds: Tensor, meanings: Tensor, products: Tensor, sizes: Tensor) -> Tensor:
        """The result is (pairs,). The spans are those of the first piece, then those of the second, shortest first.

        `words` and `kinds`, (pairs, 2, tokens): the first and last tokens of the unit on each side.
        `meanings`, (pairs, spans, width): weighted sums of word vectors. `sizes`, (pairs, spans): the sums of weights.
        `products`, (pairs, 2, spans, spans): dot products of those sums, and of the counts of stems.
        """
        return self.judge(self.own_vectors(words), 0, kinds, meanings, products, sizes)

    def own_vectors(self, rows: Tensor) -> Tensor:
        return self.words(rows * (rows < self.words.num_embeddings))

    def judge(
        self, tokens: Tensor, added: Tensor | int, kinds: Tensor, meanings: Tensor, products: Tensor, sizes: Tensor
    ) -> Tensor:
        ends = torch.cat([tokens[:, :, :_ENDS], tokens[:, :, -_ENDS:]], dim=2)
        ends = ends + self.kinds(torch.cat([kinds[:, :, :_ENDS], kinds[:, :, -_ENDS:]], dim=2))
        wording = torch.cat([ends.flatten(1), 3 * tokens.mean(dim=2).flatten(1)], dim=1)

        near = meanings.unflatten(1, (2, -1))[:, :, [0, 2]]
        first, second = self.meaning(4 * functional.normalize(near, dim=3, eps=0.1)).flatten(2).unbind(1)
        likeness = [_cosines(products), _cosines(_centred(products, sizes)), sizes.log1p() - 2.5]
        likeness += [first * second, (first - second).abs()]
        mixed = functional.relu(self.cues(self.dropout(wording)) + self.likeness(torch.cat(likeness, dim=1)) + added)
        return self.output(functional.relu(self.hidden(mixed)))[:, 0]


class EchoCoherence(ContextCoherence):
    """It also reads how words come back across the gap. A word is a projection of its table row, plus its own."""

    def __init__(self, *, echoes: int, **sizes: Any) -> None:
        super().__init__(**sizes)
        self.settings = {"echoes": echoes, **sizes}
        self.shared = nn.Linear(sizes["width"], sizes["cue_width"], bias=False)
        self.echoes = nn.Linear(echoes, sizes["hidden"], bias=False)

    def forward(  # type: ignore[override]
        self, used: Tensor, vectors: Tensor, places: Tensor, echoes: Tensor, *rest: Tensor
    ) -> Tensor:
        """`used` are the table's rows that occur, and `vectors` theirs. `places` has each token's index among them."""
        words = self.own_vectors(used) + self.shared(2 * functional.normalize(vectors))
        return self.judge(functional.embedding(places, words), self.echoes(echoes), *rest)


def _centred(products: Tensor, sizes: Tensor) -> Tensor:
    """The products that the spans would have without what the whole pair shares."""
    count = sizes.shape[1]
    whole = sizes.new_zeros(count)
    whole[[count // 2 - 1, count - 1]] = 1
    shares = sizes / (sizes @ whole + 1)[:, None]
    centring = (torch.eye(count, device=sizes.device) - shares[:, :, None] * whole)[:, None]
    return centring @ products @ centring.mT


def _cosines(products: Tensor) -> Tensor:
    """Of every two different spans, on a scale that suits a linear layer."""
    norms = (products.diagonal(dim1=2, dim2=3).clamp(min=0) + 0.1).sqrt()
    one, other = torch.triu_indices(products.shape[2], products.shape[2], 1, device=products.device)
    return 2 * (products / norms[..., None] / norms[..., None, :])[:, :, one, other].flatten(1)
