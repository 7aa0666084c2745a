"""One torch network as a model, saved as safetensors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from thinc.api import ArgsKwargs, PyTorchShim, deserialize_attr, serialize_attr, torch2xp, xp2torch

from ..errors import TopicsegError
from ..features.table import WordTable, bundled_table
from ..weights import Arrays, pack, read_bundled, unpack
from .base import Backprop, Saved, TopicModel, safe_after_fork
from .layers import Network

# The weights mean nothing without their table, so it is saved with them.
serialize_attr.register(WordTable, lambda _, table, name, model: table.data)
deserialize_attr.register(WordTable, lambda _, data, name, model: WordTable(data))


class NetworkModel(TopicModel):
    """The network returns the rows of all items in one tensor, `len(item)` rows for each."""

    table = Saved[WordTable]()
    bundled_name = ""

    def __init__(self, network: Network) -> None:
        shim = _Shim(network.eval(), serialize_model=_serialize, deserialize_model=_deserialize)
        super().__init__("pytorch", shims=[shim], dims={"nI": None, "nO": None})

    @property
    def network(self) -> Any:
        return self.shims[0]._model

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    def encode(self, batch: list[Any]) -> tuple[Any, ...]:
        """The arguments of the network's `forward`. NumPy arrays become tensors."""
        raise NotImplementedError

    def run(self, batch: list[Any], is_train: bool) -> tuple[list[Any], Backprop]:
        with torch.autocast("cpu", enabled=False):  # half precision is for the network, not for its inputs
            values, device = self.encode(batch), self.device
        tensors = tuple(torch.from_numpy(each).to(device) if isinstance(each, np.ndarray) else each for each in values)
        output, shim_backprop = self.shims[0](ArgsKwargs(tensors, {}), is_train)

        def backprop(gradients: list[Any]) -> list[Any]:
            gradient = torch.from_numpy(np.concatenate(gradients)).to(output)
            shim_backprop(ArgsKwargs(((output,),), {"grad_tensors": gradient}))
            return []

        edges = np.cumsum([len(item) for item in batch])
        return np.split(output.detach().float().cpu().numpy(), edges[:-1]), backprop

    def heading_vectors(self, headings: Sequence[str]) -> NDArray[np.float32]:
        return self.table.line_vectors(headings)

    def rebuild(self, **changes: Any) -> Any:
        """Take a network with fresh weights, and with these settings changed."""
        self.shims[0]._model = type(self.network)(**{**self.network.settings, **changes}).to(self.device).eval()
        return self.network

    def load_bundled(self) -> dict[str, Any] | None:
        if not self.bundled_name:
            return None
        arrays, settings = unpack(read_bundled(self.bundled_name))
        if settings["network"] != self.architecture:
            return None
        load_arrays(self.network, arrays)
        self.table = bundled_table(self.edition)
        return settings["rule"]

    @property
    def architecture(self) -> dict[str, Any]:
        """What decides whether weights fit. The dropout rates do not."""
        sizes = {key: value for key, value in self.network.settings.items() if key not in ("rate", "blank")}
        return {"class": type(self.network).__name__, **sizes}


class _Shim(PyTorchShim):
    """The network rests in evaluation mode. Thinc's own shim would switch dropout on under other threads' feet."""

    def predict(self, inputs: ArgsKwargs) -> Any:
        with torch.no_grad():
            return self._model(*inputs.args)

    def begin_update(self, inputs: ArgsKwargs) -> tuple[Any, Callable[[Any], Any]]:
        try:
            return super().begin_update(inputs)
        finally:
            self._model.eval()

    def finish_update(self, optimizer: Any) -> None:
        """In place. Thinc's own wraps the weights anew at each step, and the wrappers come to pin gigabytes."""
        for name, parameter in self._model.named_parameters():
            if parameter.grad is not None:
                updated, _ = optimizer((self.id, name), torch2xp(parameter.data), torch2xp(parameter.grad))
                parameter.data.copy_(xp2torch(updated))
                parameter.grad.zero_()


def network_arrays(network: Network) -> Arrays:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


@safe_after_fork()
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
    return network.to(device).eval()
