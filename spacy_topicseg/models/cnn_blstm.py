"""The default architecture of `topic_segmenter`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from thinc.api import Model

from ..errors import TopicsegError
from ..features.inputs import CONTRASTS, FACTS, REPEATS, ROLES, unit_inputs
from ..networks.cnn_blstm import CnnBlstm
from ..text.units import Units
from .wrapping import Resources, TableSlot, reset_network, wrap

_PARTS = ("cues", "meanings", "contrasts", "repeats")
_TABLE_WIDTH = 128


def build_cnn_blstm(
    cue_words: int = 16000,
    cue_width: int = 64,
    filters: int = 128,
    unit_width: int = 192,
    lstm_width: int = 128,
    depth: int = 2,
    heading_width: int = 48,
    dropout: float = 0.1,
    without: Sequence[str] = (),
) -> Model:
    """From a list of `Units` to a list of logits. `without` blanks parts of the input, to measure their worth."""
    if unknown := set(without) - set(_PARTS):
        raise TopicsegError(f"`without` takes {', '.join(_PARTS)}; not {', '.join(sorted(unknown))}")
    network = CnnBlstm(
        dense=_TABLE_WIDTH + FACTS,
        roles=ROLES,
        cue_words=cue_words,
        cue_width=cue_width,
        filters=filters,
        unit_width=unit_width,
        lstm_width=lstm_width,
        depth=depth,
        outputs=2 + heading_width,
        rate=dropout,
    )
    return wrap(network, _encode, _init, table=TableSlot(), without=list(without), windowed=True)


def _init(model: Model, X: Resources, Y: None = None) -> None:
    table = X.table()
    model.attrs["table"] = TableSlot(table)
    words = reset_network(model, dense=table.width + FACTS).cues.words.weight
    known = torch.from_numpy(table.vectors(slice(len(words))))[:, : words.shape[1]]
    with torch.no_grad():
        words[: known.shape[0], : known.shape[1]] = 0.3 * known / known.std()


def _encode(model: Model, windows: list[Units]) -> tuple[Any, ...]:
    table, without = model.attrs["table"].table, model.attrs["without"]
    rows, roles, lengths, meanings, facts = map(
        np.concatenate, zip(*(unit_inputs(units, table) for units in windows), strict=True)
    )
    blanks = {"cues": [rows], "meanings": [meanings], "contrasts": [facts[:, CONTRASTS]]}
    blanks["repeats"] = [facts[:, REPEATS], roles]
    for part in without:
        for array in blanks[part]:
            array[:] = 0
    return rows.astype(np.int64), roles, lengths, np.hstack([meanings, facts]), [len(units) for units in windows]
