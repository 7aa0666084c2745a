"""`spacy_topicseg.TransformerBlstm.v1`, through spacy-transformers, whose layer takes its texts as Docs.

The encoder is a layer of this model and not a listener, so it cannot be missing when the model runs.
"""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc, Span
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model

from ...errors import TopicsegError, import_extra
from ...features.contrasts import SPANS, contrasts
from ...features.table import bundled_table, placeholder_table
from ...runtime.prediction import Prediction
from ...runtime.windows import predict_units
from ...text.units import Units
from ...weights import read_bundled, unpack
from ..base import Backprop, Resources, Saved, TopicModel
from ..bilingual.model import BilingualModel, build_cnn_blstm
from ..wrapping import load_arrays
from .network import TransformerBlstm

_PASSAGE = 480  # bytes; no tokenizer makes more pieces than bytes, so nothing is truncated at 512
_PASSAGES_A_CALL = 16
_CONTRASTS = 2 * SPANS * 2
_locks: dict[int, threading.Lock] = {}  # by process: a forked child must not inherit one that is held


def build_transformer_blstm(name: str, tuned: bool = False, bfloat16: bool = False) -> "TransformerModel":
    """`name` is a model on the Hub or a folder. `bfloat16` is several times faster on processors that have it."""
    layers = import_extra("spacy_transformers.layers", "transformers")
    head = _Head(TransformerBlstm(base=build_cnn_blstm().network.settings, inputs=1))
    model = TransformerModel(layers.TransformerModel(name, _whole_docs, {"use_fast": True}, {}), head)
    head.table, model.tuned, model.bfloat16 = placeholder_table(), tuned, bfloat16
    return model


@dataclass
class _Encoded:
    units: Units
    vectors: torch.Tensor  # (units, width)

    def __len__(self) -> int:
        return len(self.units)


class _Head(BilingualModel):
    def start(self, width: int) -> None:
        """The CNN and the BLSTM start from the bundled weights."""
        arrays, settings = unpack(read_bundled(self.bundled_name))
        base = {name: settings["network"].get(name, value) for name, value in self.network.settings["base"].items()}
        load_arrays(self.rebuild(base=base, inputs=width + _CONTRASTS).base, arrays)
        self.table = bundled_table()

    def encode(self, batch: list[Any]) -> tuple[Any, ...]:
        inputs = []
        for each in batch:
            vectors = torch.nn.functional.normalize(each.vectors, dim=1)
            plain = vectors.detach().cpu().numpy()
            found = contrasts(
                np.stack([plain, plain - plain.mean(axis=0)], axis=1), each.units.opens_paragraph, np.array([len(each)])
            )
            inputs.append(torch.cat([vectors * plain.shape[1] ** 0.5 / 2, torch.from_numpy(found).to(vectors)], dim=1))
        joined = torch.cat(inputs)
        if joined.requires_grad:
            joined.retain_grad()  # Thinc reads it
        return joined, *super().encode([each.units for each in batch])


class TransformerModel(TopicModel):
    requirements = ("spacy-transformers>=2.0.3,<3",)
    tuned = Saved[bool](False)

    def __init__(self, transformer: Model, head: _Head) -> None:
        super().__init__("transformer_blstm", layers=[transformer, head])
        self.transformer, self.head = transformer, head

    def reset(self, resources: Resources) -> None:
        try:
            self.transformer.initialize()
        except (OSError, ValueError) as error:
            name = self.transformer.attrs["name"]
            raise TopicsegError(f"the transformer {name} cannot be loaded: {error}") from error
        self.head.start(self.transformer.get_dim("nO"))

    def run(self, batch: list[Units], is_train: bool) -> tuple[list[Any], Backprop]:
        if not self.transformer.attrs["has_transformer"]:
            raise TopicsegError("the model has no transformer: initialize it, or load a trained pipeline")
        tune = is_train and self.tuned
        results = [self._unit_vectors(units, tune) for units in batch]
        encoded = list(map(_Encoded, batch, (vectors.requires_grad_(tune) for vectors, _ in results)))
        outputs, head_backprop = self.head(encoded, is_train)

        def backprop(gradients: list[Any]) -> list[Any]:
            head_backprop(gradients)
            for vectors, unit_backprop in results if tune else ():
                unit_backprop(vectors.grad)
            return []

        return outputs, backprop

    def predictions(self, documents: Sequence[Units]) -> list[Prediction]:
        # Thinc switches the encoder's dropout off and on around a prediction.
        with _locks.setdefault(os.getpid(), threading.Lock()):
            return predict_units(self.predict, documents, windowed=True)

    def heading_vectors(self, headings: Sequence[str]) -> NDArray[np.float32]:
        return self.head.heading_vectors(headings)

    def _unit_vectors(self, units: Units, tune: bool) -> tuple[torch.Tensor, Callable[[Any], None]]:
        """The mean of the encoder's states over each unit."""
        transformer, device = self.transformer, self.head.device
        sums = torch.zeros(len(units), transformer.get_dim("nO"), device=device)
        counts = torch.zeros(len(units), 1, device=device)
        calls, vocab = [], Vocab()
        for batch in minibatch(sorted(_passages(units), key=lambda pair: len(pair[1])), _PASSAGES_A_CALL):
            with torch.autocast("cpu", enabled=self.bfloat16):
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


def _whole_docs(docs: list[Doc]) -> list[list[Span]]:
    return [[doc[:]] for doc in docs]
