"""What the networks share."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

_STEP = 16


class Network(nn.Module):
    """A module that `type(network)(**network.settings)` builds again, so that it is saved without pickle."""

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.settings = settings


def dropout(values: Tensor, rate: float) -> Tensor:
    """Dropout that follows the gradient mode, which is each thread's own.

    Thinc switches a module's `training` flag around each prediction, under the feet of other threads.
    """
    if not rate or not torch.is_grad_enabled():
        return values
    return values * ((torch.rand(values.shape, device=values.device) >= rate).to(values.dtype) / (1 - rate))


class BiLSTM(nn.Module):
    """A bidirectional LSTM over sequences laid end to end: (units, inputs) to (units, 2 * width).

    Packed sequences miss the fast CPU kernel. Here the backward half reads each sequence reversed, so the padding
    comes last in both directions and never reaches a result.
    """

    def __init__(self, *, inputs: int, width: int, depth: int = 1, rate: float = 0.0) -> None:
        super().__init__()
        sizes = [inputs] + [2 * width] * (depth - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, width) for size in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, width) for size in sizes)
        self.rate = rate

    def forward(self, units: Tensor, lengths: Sequence[int]) -> Tensor:
        size = torch.tensor(lengths, device=units.device)
        first = size.cumsum(0) - size
        steps = -(-max(lengths) // _STEP) * _STEP  # the kernel is compiled anew for each shape
        time = torch.arange(steps, device=units.device)[:, None]
        sequence = torch.repeat_interleave(size)
        position = torch.arange(len(units), device=units.device) - first[sequence]
        # For each direction: the unit at each (step, sequence), and the step and sequence of each unit.
        ahead = first + torch.minimum(time, size - 1), position * len(lengths) + sequence
        behind = first + (size - 1 - time).clamp(min=0), (size[sequence] - 1 - position) * len(lengths) + sequence
        for layer, pair in enumerate(zip(self.forwards, self.backwards, strict=True)):
            units = dropout(units, self.rate) if layer else units
            halves = []
            for lstm, (spread, collect) in zip(pair, (ahead, behind), strict=True):
                states, _ = lstm(units.index_select(0, spread.flatten()).unflatten(0, spread.shape))
                halves.append(states.flatten(0, 1).index_select(0, collect))
            units = torch.cat(halves, dim=1)
        return units
