"""A pipeline that spaCy saved, opened without spaCy, if its topics come from a plain CnnBlstm."""

import json
from collections.abc import Callable
from configparser import ConfigParser
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from .analysis import Segmenter
from .decoding.rule import FORMAT, Rule
from .features.table import WordTable
from .runtime.model import FastModel
from .weights import unpack

_FACTORIES = ("topic_segmenter", "coherence_scorer")
_ARCHITECTURES = ("spacy_topicseg.CnnBlstm.v1", "spacy_topicseg.CnnBlstm.v2")


def open_pipeline(model: str | Path) -> Segmenter | None:
    """None where spaCy is needed: for another network, and to say what is wrong with a pipeline."""
    try:
        folder = _folder(model)
        return None if damaged_file(folder) else _segmenter(folder)
    except Exception:
        return None


def damaged_file(folder: Path) -> str | None:
    """The first of spaCy's own files that cannot be read."""
    readers: dict[str, Callable[[Path], object]] = {
        "meta.json": lambda path: [srsly.read_json(path)[key] for key in ("lang", "name", "version")],
        "config.cfg": lambda path: _read_config(path)["nlp"],
        "tokenizer": srsly.read_msgpack,
        "vocab/strings.json": srsly.read_json,
        "vocab/vectors": lambda path: np.load(path, mmap_mode="r"),
        "vocab/vectors.cfg": srsly.read_json,
        "vocab/key2row": srsly.read_msgpack,
        "vocab/lookups.bin": srsly.read_msgpack,
    }
    for name, read in readers.items():
        try:
            if (folder / name).is_file():
                read(folder / name)
        except Exception:
            return name
    return None


def _folder(model: str | Path) -> Path:
    """As in `spacy.load`, an installed package goes before a folder of its name. Importing it would import spaCy."""
    spec = find_spec(model) if isinstance(model, str) and model.isidentifier() else None
    if not (spec and spec.origin):
        return Path(model)
    package = Path(spec.origin).parent
    return package / "{lang}_{name}-{version}".format(**srsly.read_json(package / "meta.json"))


def _read_config(path: Path) -> ConfigParser:
    config = ConfigParser(interpolation=None)
    config.read_string(path.read_text("utf-8"))
    return config


def _segmenter(folder: Path) -> Segmenter | None:
    config = _read_config(folder / "config.cfg")

    def value(section: str, key: str) -> Any:
        return json.loads(config[section][key])

    running = [name for name in value("nlp", "pipeline") if name not in value("nlp", "disabled")]
    name = [name for name in running if value(f"components.{name}", "factory") in _FACTORIES][-1]
    if value(f"components.{name}.model", "@architectures") not in _ARCHITECTURES:
        return None
    cfg, stored = srsly.read_json(folder / name / "cfg"), srsly.read_msgpack(folder / name / "model")
    attributes = {key: srsly.msgpack_loads(data) for key, data in stored["attrs"][0].items() if key != "table"}
    if cfg["format"] > FORMAT or len(stored["nodes"]) > 1 or attributes.get("without"):
        return None
    weights, _ = unpack(srsly.msgpack_loads(stored["shims"][0][0])["state"])
    model = FastModel(weights, WordTable(stored["attrs"][0]["table"]))
    return Segmenter(model, Rule.from_dict(cfg["rule"], cfg["format"]))
