"""A torch network as a Thinc model, saved as safetensors."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3, deserialize_attr, serialize_attr

from ..errors import TopicsegError
from ..features.table import WordTable
from ..networks.base import Network
from ..text.units import Units
from ..weights import Arrays, pack, unpack

Encode = Callable[[Model, Any], tuple[Any, ...]]  # a batch to the arguments of the network's `forward`


@dataclass(frozen=True)
class Resources:
    """What a model's `init` gets as X, to start training from scratch."""

    documents: Callable[[], Iterable[Units]]  # the training documents
    table: Callable[[], WordTable]
    cues: Path | None = None


@dataclass
class TableSlot:
    """A model's word table. As a model attribute it is saved with the weights, which mean nothing without it."""

    table: WordTable | None = None


@serialize_attr.register(TableSlot)
def _save_table(_: Any, slot: TableSlot, name: str, model: Model) -> bytes:
    return slot.table.data if slot.table else b""


@deserialize_attr.register(TableSlot)
def _load_table(_: Any, data: bytes, name: str, model: Model) -> TableSlot:
    return TableSlot(WordTable(data) if data else None)


def wrap(network: Network, encode: Encode, init: Callable[..., None], **attrs: Any) -> Model:
    """A model from a list of items to a list of NumPy arrays, with `len(item)` rows each.

    NumPy arguments from `encode` become tensors. The network returns the rows of all items in one tensor.
    """
    model = PyTorchWrapper_v3(
        network, _convert_inputs, _convert_outputs, serialize_model=_serialize, deserialize_model=_deserialize
    )
    model.attrs.update(attrs, encode=encode)
    model.init = init
    return model


def network_of(model: Model) -> Any:
    return model.shims[0]._model


def reset_network(model: Model, **changes: Any) -> Any:
    """Give the model a network with fresh weights, and with these settings changed."""
    old = network_of(model)
    model.shims[0]._model = type(old)(**{**old.settings, **changes}).to(model.shims[0].device)  # type: ignore[attr-defined]
    return network_of(model)


def network_arrays(network: Network) -> Arrays:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def load_arrays(network: Network, arrays: Arrays) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})


def _serialize(network: Network) -> bytes:
    return pack(network_arrays(network), network.settings)


def _deserialize(old: Network, data: bytes, device: torch.device) -> Network:
    arrays, settings = unpack(data)
    try:
        network = type(old)(**settings)
        load_arrays(network, arrays)
    except (TypeError, RuntimeError) as error:
        raise TopicsegError(f"the saved weights are not those of a {type(old).__name__} network") from error
    return network.to(device)


def _convert_inputs(model: Model, batch: Any, is_train: bool) -> tuple[ArgsKwargs, Callable[[Any], Any]]:
    with torch.autocast("cpu", enabled=False):  # half precision is for the network, not for its features
        values = model.attrs["encode"](model, batch)
    device = model.shims[0].device  # type: ignore[attr-defined]
    tensors = tuple(torch.from_numpy(value).to(device) if isinstance(value, np.ndarray) else value for value in values)
    return ArgsKwargs(tensors, {}), lambda gradients: []


def _convert_outputs(model: Model, result: Any, is_train: bool) -> tuple[list[Any], Callable[[Any], ArgsKwargs]]:
    batch, output = result

    def backward(gradients: list[Any]) -> ArgsKwargs:
        gradient = torch.from_numpy(np.concatenate(gradients)).to(output)
        return ArgsKwargs(((output,),), {"grad_tensors": gradient})

    edges = np.cumsum([len(item) for item in batch])
    return np.split(output.detach().float().cpu().numpy(), edges[:-1]), backward
