"""Load a saved pipeline without importing spaCy, if its topic component has the default architecture."""

import json
from collections.abc import Callable
from configparser import ConfigParser
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from ..inference.decoding.stored import FORMAT, is_current, read_rule
from ..inference.features.table import WordTable
from ..inference.segmenter import CompiledSegmenter
from ..inference.stored import weights_in
from .analysis import Segmenter

_FACTORIES = ("topic_segmenter", "coherence_scorer")
_ARCHITECTURE = "spacy_topicseg.CnnBlstm.v2"


def open_pipeline(model: str | Path) -> Segmenter | None:
    """Return a segmenter for a pipeline's folder or package name, or None if spaCy has to load it.

    spaCy is needed for another network or an older rule, and to report what is wrong with a broken pipeline.
    """
    try:
        folder = _folder(model)
        return None if damaged_file(folder) else _segmenter(folder)
    except Exception:
        return None


def damaged_file(folder: Path) -> str | None:
    """Return the name of the first of spaCy's own files in the folder that cannot be read, or None."""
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
    """Find the pipeline's folder. As in `spacy.load`, an installed package takes precedence over a folder.

    The package is located but not imported, since that would import spaCy.
    """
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
    """Build a segmenter from the last enabled topic component, or return None unless it is today's default network."""
    config = _read_config(folder / "config.cfg")

    def value(section: str, key: str) -> Any:
        return json.loads(config[section][key])

    running = [name for name in value("nlp", "pipeline") if name not in value("nlp", "disabled")]
    name = [name for name in running if value(f"components.{name}", "factory") in _FACTORIES][-1]
    if value(f"components.{name}.model", "@architectures") != _ARCHITECTURE:
        return None
    cfg, saved = srsly.read_json(folder / name / "cfg"), srsly.read_msgpack(folder / name / "model")
    weights = weights_in(saved)
    if not (cfg["format"] == FORMAT and is_current(cfg["rule"])) or "shared.weight" not in weights.arrays:
        return None
    model = CompiledSegmenter(weights, WordTable(saved["attrs"][0]["table"]))
    return Segmenter(model, read_rule(cfg["rule"]))
