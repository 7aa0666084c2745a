"""A saved pipeline or an installed package, as a `Segmenter`."""

from pathlib import Path

import spacy

from ..analysis import Segmenter, bundled_rule
from ..document import Document
from ..errors import TopicsegError
from ..models.multilingual.model import build_multilingual
from ..saved import damaged_file
from ..text.units import Units
from . import factories  # noqa: F401  (registers them, also where the package is not installed)
from .base import TopicPipe
from .layout import make_doc


def load_pipeline(model: str | Path) -> tuple[Segmenter, TopicPipe]:
    """Of the pipeline's last topic component. spaCy tokenizes a document only for a model that reads tags."""
    try:
        nlp = spacy.load(model)
    except TopicsegError as error:
        raise TopicsegError(f"{model}: {error}") from error
    except Exception as error:  # each of spaCy's files fails in its own way, and few errors name the file
        name = damaged_file(Path(model))
        what = f"{name} is damaged" if name else "cannot be loaded as a saved pipeline or an installed package"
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


def torch_segmenter() -> Segmenter:
    """The bundled model in torch, which Thinc puts on the GPU if that is in use."""
    model = build_multilingual()
    return Segmenter(model, bundled_rule(model.load_bundled()))
