"""A saved pipeline or an installed package, as a `Segmenter`."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import spacy
import srsly

from ..analysis import Segmenter
from ..document import Document
from ..errors import TopicsegError
from ..text.units import Units
from . import factories  # noqa: F401  (registers them, also where the package is not installed)
from .base import TopicPipe
from .layout import make_doc

_FILES: dict[str, Callable[[Path], object]] = {
    "meta.json": spacy.util.load_meta,
    "config.cfg": lambda path: spacy.util.load_config(path)["nlp"],
    "tokenizer": srsly.read_msgpack,
    "vocab/strings.json": srsly.read_json,
    "vocab/vectors": np.load,
    "vocab/vectors.cfg": srsly.read_json,
    "vocab/key2row": srsly.read_msgpack,
    "vocab/lookups.bin": srsly.read_msgpack,
}


def load_pipeline(model: str | Path) -> tuple[Segmenter, TopicPipe]:
    """Of the pipeline's last topic component. spaCy tokenizes a document only for a model that reads tags."""
    try:
        nlp = spacy.load(model)
    except TopicsegError as error:
        raise TopicsegError(f"{model}: {error}") from error
    except Exception as error:  # each of spaCy's files fails in its own way, and few errors name the file
        what = _damage(Path(model)) or "cannot be loaded as a saved pipeline or an installed package"
        raise TopicsegError(f"{model}: {what}: {' '.join(str(error).split()) or type(error).__name__}") from error
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, TopicPipe)]
    if not pipes:
        raise TopicsegError("the pipeline has no topic_segmenter or coherence_scorer")
    pipe = pipes[-1]

    def tagged_units(document: Document) -> Units:
        nlp.max_length = max(nlp.max_length, len(document.text))
        later = nlp.pipe_names[nlp.pipe_names.index(pipe.name) :]
        return pipe.units_of(nlp(make_doc(nlp, document), disable=later))

    return Segmenter(pipe.model, pipe.rule, tagged_units if pipe.model.reads_doc else None), pipe


def _damage(folder: Path) -> str | None:
    for name, read in _FILES.items():
        try:
            if (folder / name).is_file():
                read(folder / name)
        except Exception:
            return f"{name} is damaged"
    return None
