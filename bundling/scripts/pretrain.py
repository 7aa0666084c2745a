"""Train the multilingual network: `python -m scripts.pretrain CONFIG OUTPUT CORPUS... [OPTIONS]`.

`spacy train` makes its examples in the process that learns from them, which is too slow for a run of this length.
"""

import time
import tomllib
from collections import ChainMap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import typer
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.optim import AdamW, Optimizer
from torch.utils.data import DataLoader

from spacy_topicseg.core.files import write_whole
from spacy_topicseg.core.weights import pack, unpack
from spacy_topicseg.inference.features.inputs import FEATURES, ROLES
from spacy_topicseg.inference.features.table import WordTable, bundled_table
from spacy_topicseg.inference.stored import Weights, read_weights, write_weights
from spacy_topicseg.networks.segmenter import CnnBlstm
from spacy_topicseg.training.augment.mixing import Mixture
from spacy_topicseg.training.corpora.record import Record, read_records
from spacy_topicseg.training.targets import HEADING_WEIGHT

from .articles import read_list
from .batches import NEAR, Batch, Batches
from .left_out import is_left_out
from .muon import Muon
from .transcripts.sources import all_sources

_CHECKPOINT_SECONDS = 120
_OUTER_LAYERS = ("wording.words", "wording.roles", "wording.positions", "output")
_AHEAD = 20  # batches; a worker makes them in bursts


def main(
    config: Path, output: Path, corpora: list[Path], workers: int = 1, start: Path | None = None, variant: str = ""
) -> None:
    """Train without the left-out sources, from the weights in START or else from random ones, and write OUTPUT.

    VARIANT names a set of changes in the config. Run it again to go on from its last checkpoint.
    """
    settings = tomllib.loads(config.read_text("utf-8"))
    records = [record for corpus in corpora for record in read_records(corpus) if not is_left_out(record.source)]
    changes = settings["variants"][variant] if variant else {}
    sizes, run = (settings[part] | changes.get(part, {}) for part in ("network", "run"))
    train(sizes, run, records, bundled_table(), output, workers, start)


def train(
    sizes: dict[str, Any],
    run: dict[str, Any],
    records: Sequence[Record],
    table: WordTable,
    output: Path,
    workers: int,
    start: Path | None = None,
) -> None:
    """Train from the weights in `start` if given, and write the result to `output` at half precision.

    `sizes` and `run` are the config's settings for the network and for the run.
    """
    sizes = dict(sizes)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(run["seed"])
    outputs = 2 + (heading_width := sizes.pop("heading_width"))
    network = CnnBlstm(
        width=table.width,
        features=FEATURES,
        roles=ROLES,
        outputs=outputs + len(NEAR),
        **sizes,
    )
    for name, array in read_weights(start.read_bytes()).arrays.items() if start else ():
        network.state_dict()[name][: len(array)] = torch.tensor(array)  # the outputs for nearness start afresh
    network.to(device).train()
    optimizers = _optimizers(network, run["weight_decay"])
    checkpoint = output.with_suffix(".checkpoint")
    done = _resume(checkpoint, network, optimizers) if checkpoint.exists() else 0
    batches = Batches(
        Mixture(records, _source_weights(run), run["balance"]),
        table,
        run["batch_size"],
        heading_width,
        run["seed"] + done,
        network.settings,
    )
    loader = DataLoader(
        batches, None, num_workers=workers, collate_fn=_as_it_is, prefetch_factor=_AHEAD if workers else None
    )
    half = device == "cpu" and torch.cpu._is_avx512_bf16_supported()
    saved, losses = time.monotonic(), []
    for step, batch in zip(range(done + 1, run["steps"] + 1), loader, strict=False):
        with torch.autocast("cpu", enabled=half):
            scores = network(*(_tensor(each, device) for each in batch.inputs))
        loss = _loss(scores.float(), batch, run["near_weight"]) / run["batch_size"]
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimizer, rate in zip(optimizers, run["learn_rates"], strict=True):
            optimizer.param_groups[0]["lr"] = rate * min(step / run["warmup_steps"], 1 - step / run["steps"])
            optimizer.step()
        network.zero_grad()
        losses.append(loss.item())
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            _save(checkpoint, network, optimizers, step)
            print(f"{output.name}: step {step} of {run['steps']}, loss {np.mean(losses):.4f}", flush=True)
            saved, losses = time.monotonic(), []
    arrays = {name: tensor.half().cpu().numpy() for name, tensor in network.state_dict().items()}
    arrays |= {name: arrays[name][:outputs] for name in ("output.weight", "output.bias")}
    with write_whole(output, binary=True) as file:
        file.write(write_weights(Weights(arrays, {**network.settings, "outputs": outputs})))
    checkpoint.unlink(missing_ok=True)


def _source_weights(run: dict[str, Any]) -> dict[str, float]:
    """Return the weights by name or pattern. A later entry overrules an earlier one."""
    transcripts = dict.fromkeys((source.name for source in all_sources()), run["transcripts_weight"])
    return transcripts | dict.fromkeys(read_list(), run["articles_weight"]) | dict(run["weights"])


def _optimizers(network: torch.nn.Module, decay: float) -> list[Optimizer]:
    """Return Muon for the inner matrices, where it needs far fewer steps, and AdamW for the other parameters."""
    matrices, others = list[torch.Tensor](), list[torch.Tensor]()
    for name, parameter in network.named_parameters():
        is_inner = parameter.ndim == 2 and not name.startswith(_OUTER_LAYERS)
        (matrices if is_inner else others).append(parameter)
    return [
        Muon(matrices, weight_decay=decay),
        AdamW(others, betas=(0.9, 0.98), weight_decay=decay, fused=True),
    ]


def _loss(scores: torch.Tensor, batch: Batch, near_weight: float) -> torch.Tensor:
    """Return the loss of `boundary_loss`, summed over units, plus a loss for predicting that a boundary is near.

    That helps on speech, where the labelled place of a boundary is seldom exact.
    """
    targets, counted, headings, near = (_tensor(each, scores.device) for each in batch[1:])
    logits, heading_scores, near_scores = scores.split([2, headings.shape[1], len(NEAR)], dim=1)
    loss = cross_entropy(logits, targets, counted, reduction="sum")
    loss += HEADING_WEIGHT / 2 * ((heading_scores - headings).square() * (headings != 0).any(1, keepdim=True)).sum()
    return loss + near_weight * cross_entropy(near_scores, near, reduction="sum")


def _as_it_is(batch: Any) -> Any:
    """Return the batch unchanged, so that the DataLoader does not convert its arrays."""
    return batch


def _tensor(value: Any, device: Any) -> Any:
    return torch.from_numpy(value).to(device) if isinstance(value, np.ndarray) else value


def _save(path: Path, network: torch.nn.Module, optimizers: list[Optimizer], step: int) -> None:
    tensors, states = dict(network.state_dict()), ChainMap(*(dict(each.state) for each in optimizers))
    for name, parameter in network.named_parameters():
        tensors |= {f"{name}:{key}": value for key, value in states[parameter].items()}
    with write_whole(path, binary=True) as file:
        file.write(pack({name: tensor.cpu().numpy() for name, tensor in tensors.items()}, {"step": step}))


def _resume(path: Path, network: torch.nn.Module, optimizers: list[Optimizer]) -> int:
    """Load a checkpoint into the network and the optimizers, and return the number of steps done."""
    arrays, settings = unpack(path.read_bytes())
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items() if ":" not in name})
    owners = {parameter: each for each in optimizers for parameter in each.param_groups[0]["params"]}
    for name, key in (each.split(":") for each in arrays if ":" in each):
        parameter = network.get_parameter(name)
        owners[parameter].state[parameter][key] = torch.tensor(arrays[f"{name}:{key}"], device=parameter.device)
    return int(settings["step"])


if __name__ == "__main__":
    torch.set_flush_denormal(True)  # tiny gradients are slow on a CPU; this holds for the whole process
    typer.run(main)
