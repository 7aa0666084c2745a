"""The transformer tier: the BLSTM on a Hugging Face encoder's output, through spacy-transformers.

The encoder is a layer of this model and not a listener, so it cannot be missing when the model runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc, Span
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import TopicsegError, import_extra
from ..features.contrasts import SPANS, contrasts
from ..features.table import bundled_table
from ..networks.transformer_blstm import TransformerBlstm
from ..text.units import Units
from ..weights import read_bundled, unpack
from .cnn_blstm import build_cnn_blstm, encode_windows
from .wrapping import Resources, TableSlot, load_arrays, network_of, reset_network, wrap

_PASSAGE = 480  # bytes; no tokenizer makes more pieces than bytes, so nothing is truncated at 512
_PASSAGES_A_CALL = 16
_CONTRASTS = 2 * SPANS * 2


@dataclass
class _Encoded:
    units: Units
    vectors: torch.Tensor  # (units, width)

    def __len__(self) -> int:
        return len(self.units)


def build_transformer_blstm(name: str, tuned: bool = False, bfloat16: bool = False) -> Model:
    """`name` is a model on the Hub or a folder. `bfloat16` is several times faster on processors that have it."""
    layers = import_extra("spacy_transformers.layers", "transformers")
    transformer = layers.TransformerModel(name, _whole_docs, {"use_fast": True}, {})
    network = TransformerBlstm(base=network_of(build_cnn_blstm()).settings, inputs=1)
    head = wrap(network, _encode, _init_head, table=TableSlot())
    attrs = {"tuned": tuned, "bfloat16": bfloat16, "windowed": True, "one_thread": True}
    return Model("transformer_blstm", _forward, init=_init, layers=[transformer, head], attrs=attrs)


def _init(model: Model, X: Resources, Y: None = None) -> None:
    transformer, head = model.layers
    try:
        transformer.initialize()
    except (OSError, ValueError) as error:
        raise TopicsegError(f"the transformer {transformer.attrs['name']} cannot be loaded: {error}") from error
    head.initialize(X=transformer.get_dim("nO"))


def _init_head(head: Model, X: int, Y: None = None) -> None:
    """The CNN and the BLSTM start from the bundled weights."""
    arrays, settings = unpack(read_bundled("topic_segmenter"))
    base = {name: settings["network"].get(name, value) for name, value in network_of(head).settings["base"].items()}
    load_arrays(reset_network(head, base=base, inputs=X + _CONTRASTS).base, arrays)
    head.attrs["table"] = TableSlot(bundled_table())


def _forward(model: Model, windows: list[Units], is_train: bool) -> tuple[list[Any], Callable[[Any], Any]]:
    transformer, head = model.layers
    if not transformer.attrs["has_transformer"]:
        raise TopicsegError("the model has no transformer: initialize it, or load a trained pipeline")
    tune = is_train and model.attrs["tuned"]
    results = [_unit_vectors(model, units, tune) for units in windows]
    encoded = [
        _Encoded(units, vectors.requires_grad_(tune)) for units, (vectors, _) in zip(windows, results, strict=True)
    ]
    outputs, head_backprop = head(encoded, is_train)

    def backprop(gradients: list[Any]) -> list[Any]:
        head_backprop(gradients)
        for vectors, unit_backprop in results if tune else ():
            unit_backprop(vectors.grad)
        return []

    return outputs, backprop


def _unit_vectors(model: Model, units: Units, tune: bool) -> tuple[torch.Tensor, Callable[[Any], None]]:
    """The mean of the encoder's states over each unit."""
    transformer, head = model.layers
    device = head.shims[0].device  # type: ignore[attr-defined]
    sums = torch.zeros(len(units), transformer.get_dim("nO"), device=device)
    counts = torch.zeros(len(units), 1, device=device)
    calls, vocab = [], Vocab()
    for batch in minibatch(sorted(_passages(units), key=lambda pair: len(pair[1])), _PASSAGES_A_CALL):
        with torch.autocast("cpu", enabled=model.attrs["bfloat16"]):
            result, call_backprop = transformer([Doc(vocab, [text], [False]) for _, text in batch], tune)
        owners = torch.tensor([unit for unit, _ in batch], device=device)
        mask = torch.as_tensor(result.wordpieces.attention_mask, device=device).float()[:, :, None]
        states = result.model_output.last_hidden_state.detach()
        sums.index_add_(0, owners, (states * mask).sum(dim=1))
        counts.index_add_(0, owners, mask.sum(dim=1))
        calls.append((call_backprop, owners, mask, states.dtype))
    counts.clamp_(min=1)

    def backprop(gradient: torch.Tensor) -> None:
        for call_backprop, owners, mask, dtype in calls:
            states = ((gradient / counts)[owners, None] * mask).to(dtype)
            call_backprop(SimpleNamespace(model_output={"last_hidden_state": states}))

    return sums / counts, backprop


def _passages(units: Units) -> list[tuple[int, str]]:
    """Each unit's text, with long units in several parts."""
    text, tokens, edges = units.document.text, units.tokens, units.token_starts.tolist()
    passages = []
    for unit in range(len(units)):
        words = " ".join(text[tokens.starts[edges[unit]] : tokens.ends[edges[unit + 1] - 1]].split())
        data = words.encode("utf-8", "replace")
        parts = (data[at : at + _PASSAGE].decode("utf-8", "ignore") for at in range(0, len(data), _PASSAGE))
        passages += [(unit, part) for part in parts if part.strip()]
    return passages


def _encode(head: Model, batch: list[_Encoded]) -> tuple[Any, ...]:
    inputs = []
    for each in batch:
        vectors = torch.nn.functional.normalize(each.vectors, dim=1)
        plain = vectors.detach().cpu().numpy()
        found = contrasts(np.stack([plain, plain - plain.mean(axis=0)], axis=1), each.units.opens_paragraph)
        inputs.append(torch.cat([vectors * vectors.shape[1] ** 0.5 / 2, torch.from_numpy(found).to(vectors)], dim=1))
    joined = torch.cat(inputs)
    if joined.requires_grad:
        joined.retain_grad()  # Thinc reads it
    return joined, *encode_windows(head, [each.units for each in batch])


def _whole_docs(docs: list[Doc]) -> list[list[Span]]:
    return [[doc[:]] for doc in docs]
