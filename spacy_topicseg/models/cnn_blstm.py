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
from .bundled import load_bundled
from .coherence import build_context_coherence, gap_scores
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
    coherence: bool = False,
    without: Sequence[str] = (),
    bfloat16: bool = False,
) -> Model:
    """From a list of `Units` to a list of logits.

    `coherence` adds the bundled coherence model's score of each gap to the input. `without` blanks parts of the input,
    to measure their worth. `bfloat16` speeds up training on processors that have it.
    """
    if unknown := set(without) - set(_PARTS):
        raise TopicsegError(f"`without` takes {', '.join(_PARTS)}; not {', '.join(sorted(unknown))}")
    network = CnnBlstm(
        dense=_TABLE_WIDTH + FACTS + coherence,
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
    attrs = {"table": TableSlot(), "without": list(without), "bfloat16": bfloat16, "windowed": True}
    model = wrap(network, encode_windows, _init, **attrs)
    if coherence:
        model.layers.append(build_context_coherence())  # never trained here, but saved with the weights
    return model


def _init(model: Model, X: Resources, Y: None = None) -> None:
    for scorer in model.layers:
        load_bundled(scorer, "coherence_scorer")
    table = X.table()
    model.attrs["table"] = TableSlot(table)
    words = reset_network(model, dense=table.width + FACTS + len(model.layers)).cues.words.weight
    known = torch.from_numpy(table.vectors(slice(len(words))))[:, : words.shape[1]]
    with torch.no_grad():
        words[: known.shape[0], : known.shape[1]] = 0.3 * known / known.std()


def encode_windows(model: Model, windows: list[Units]) -> tuple[Any, ...]:
    table, without = model.attrs["table"].table, model.attrs.get("without", ())
    rows, roles, lengths, meanings, facts = map(
        np.concatenate, zip(*(unit_inputs(units, table) for units in windows), strict=True)
    )
    blanks = {"cues": [rows], "meanings": [meanings], "contrasts": [facts[:, CONTRASTS]]}
    blanks["repeats"] = [facts[:, REPEATS], roles]
    for part in without:
        for array in blanks[part]:
            array[:] = 0
    coherence = [np.concatenate(gap_scores(scorer, windows))[:, None] for scorer in model.layers]
    return (
        rows.astype(np.int64),
        roles,
        lengths,
        np.hstack([meanings, facts, *coherence]),
        [len(units) for units in windows],
    )
