"""Making a tuned pipeline in a folder: by spaCy's training loop, or by its decision rule alone."""

import json
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
import srsly
from spacy.language import DEFAULT_CONFIG
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from ..core.errors import TopicsegError
from ..core.files import write_whole
from ..text.units import split_units
from ..topics.analysis import Segmenter
from ..training.corpora.record import Record, write_records
from ..training.tuning import tune_rule
from .loading import load_pipeline

CONFIG = Path(__file__).with_name("segmenter.cfg")
_PASSES = 40  # over the training documents, which are varied each time
_FEWEST_STEPS = 12
_EVALUATIONS, _PATIENCE = 8, 3  # in a run; and in a row without a gain, before it stops
_SHORTEST_INTERVAL = 4  # steps between evaluations


def save_bundled(folder: Path) -> None:
    nlp = spacy.blank("xx")
    nlp.add_pipe("topic_segmenter")
    nlp.to_disk(folder)


def load_config(path: Path, steps: int | None, from_scratch: bool) -> Any:
    overrides: dict[str, Any] = {} if steps is None else {"training.max_steps": steps}
    overrides |= {"initialize.components.topic_segmenter.from_scratch": True} if from_scratch else {}
    try:
        config = spacy.util.load_config(path, overrides)
        config["training"]["logger"] = {"@loggers": "spacy.ConsoleLogger.v3", "progress_bar": "train"}
        config["training"]["eval_frequency"] = interval_to_last_step(config)
    except (ValueError, KeyError) as error:
        raise TopicsegError(f"{path}: not a config for training: {' '.join(str(error).split())}") from error
    return config


def interval_to_last_step(config: Any) -> int:
    """Return the config's `eval_frequency`, changed to the next one that divides its `max_steps`.

    spaCy evaluates at step 0 and at each multiple of that, and keeps nothing of the steps after the last.
    """
    training = DEFAULT_CONFIG["training"] | config.interpolate()["training"]
    steps, interval = training["max_steps"], training["eval_frequency"]
    return next(each for each in count(min(interval, steps or interval)) if steps % each == 0)


def fitted_to(config: Any, records: Sequence[Record]) -> Any:
    """Return the config with no more steps than these documents need, and with early stopping."""
    training = config["training"]
    units = sum(len(split_units(record.document)) for record in records)
    steps = min(max(_PASSES * units // training["batcher"]["size"], _FEWEST_STEPS), training["max_steps"])
    interval = max(steps // _EVALUATIONS, _SHORTEST_INTERVAL)
    warmup = training["optimizer"]["learn_rate"]["warmup_steps"] * steps // training["max_steps"]
    schedule = {"optimizer": {"learn_rate": {"warmup_steps": max(warmup, 1)}}}
    lengths = {"max_steps": steps - steps % interval, "eval_frequency": interval, "patience": _PATIENCE * interval}
    return config.merge({"training": lengths | schedule})


def save_trained(
    folder: Path, config: Any, records: Sequence[Record], dev: Sequence[Record], keep: Path | None
) -> None:
    """Train, and save the checkpoint that is best on `dev`. `keep` gets spaCy's model-best and model-last."""
    with TemporaryDirectory() as scratch:
        paths = {name: Path(scratch, f"{name}.jsonl") for name in ("train", "dev")}
        write_records(paths["train"], records)
        write_records(paths["dev"], dev)
        (checkpoints := keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        nlp = init_nlp(config.merge({"paths": {name: str(path) for name, path in paths.items()}}))
        known = list(nlp.vocab.strings)
        train(nlp, checkpoints, stdout=sys.stderr, stderr=sys.stderr)
        shutil.copytree(checkpoints / "model-best", folder)
    srsly.write_json(folder / "vocab/strings.json", sorted(known))  # without the words of the user's documents


def tune_saved(folder: Path, records: Sequence[Record]) -> Segmenter:
    """Tune the decision rule, and store it with the weights."""
    segmenter, pipe = load_pipeline(folder)
    pipe.rule = tune_rule(segmenter, records)
    with write_whole(folder / pipe.name / "cfg") as file:
        json.dump(pipe.cfg, file, indent=2)
    return replace(segmenter, rule=pipe.rule)
