"""The architectures of `coherence_scorer`. Each maps a list of one `Pairs` to a list of one array of scores."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model

from ..features.pair_inputs import NO_KIND, SPANS, content_words, context_inputs
from ..features.pieces import Indices, Pairs, PieceShape, find_gaps, gap_pairs
from ..networks.coherence import ContextCoherence, SharedCnn
from ..text.units import Units
from .wrapping import Resources, TableSlot, network_of, reset_network, wrap

_TABLE_WIDTH = 128
_WINDOW = 512  # units scored at a time
_GLOVE_SPREAD = 0.7  # of one component; the paper's L2 weight goes with vectors of this size


def build_context_coherence(
    cue_words: int = 16000, cue_width: int = 32, hidden: int = 128, dropout: float = 0.1
) -> Model:
    """The default: up to 16 units on each side, compared by word vectors and by stems."""
    network = ContextCoherence(
        width=_TABLE_WIDTH,
        spans=len(SPANS),
        kinds=NO_KIND + 1,
        cue_words=cue_words,
        cue_width=cue_width,
        hidden=hidden,
        rate=dropout,
    )
    shape = PieceShape(SPANS[-1], crossing=True)
    return wrap(network, _encode_context, _init_context, table=TableSlot(), shape=shape)


def build_shared_cnn(
    width: int = 50,
    filters: int = 64,
    hidden: int = 128,
    sentences: int = 3,
    tokens: int = 40,
    tune_vectors: bool = False,
) -> Model:
    """The network as published. It reads the first `width` columns of the table, which are its main axes."""
    network = SharedCnn(width=width, filters=filters, hidden=hidden, tuned_words=int(tune_vectors))
    shape = PieceShape(sentences, crossing=False)
    return wrap(network, _encode_words, _init_cnn, table=TableSlot(), shape=shape, tokens=tokens)


def gap_scores(
    model: Model, documents: Sequence[Units], gaps_of: Callable[[Units], Indices] = find_gaps
) -> list[NDArray[np.float32]]:
    """For each document (units,): the raw score of the gap before a unit, and 0 where there is no gap.

    Each document goes through the network alone, so that its scores do not depend on the batch.
    """
    results = [np.zeros(len(units), np.float32) for units in documents]
    for units, scores in zip(documents, results, strict=True):
        gaps = gaps_of(units)
        for part in np.split(gaps, gaps.searchsorted(np.arange(_WINDOW, len(units), _WINDOW))):
            if len(part):
                scores[part] = model.predict([gap_pairs(units, part, model.attrs["shape"])])[0]
    return results


def _init_context(model: Model, X: Resources, Y: None = None) -> None:
    table = X.table()
    model.attrs["table"] = TableSlot(table)
    reset_network(model, width=table.width)


def _init_cnn(model: Model, X: Resources, Y: None = None) -> None:
    table, settings = X.table(), network_of(model).settings
    model.attrs["table"] = TableSlot(table)
    reset_network(model, width=min(settings["width"], table.width), tuned_words=settings["tuned_words"] and len(table))


def _encode_context(model: Model, batch: list[Pairs]) -> tuple[Any, ...]:
    [pairs] = batch
    return context_inputs(pairs, model.attrs["table"].table)


def _encode_words(model: Model, batch: list[Pairs]) -> tuple[Any, ...]:
    [pairs] = batch
    table, width = model.attrs["table"].table, network_of(model).settings["width"]
    rows = content_words(pairs, table, model.attrs["tokens"])
    scales = table.scales[rows] * np.float32(_GLOVE_SPREAD * table.width**0.5)
    return rows, table.codes[rows, :width] * scales[..., None]
