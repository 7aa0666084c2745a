"""Topics without a pipeline."""

from functools import lru_cache
from pathlib import Path

import spacy
from spacy.language import Language

from . import factories  # noqa: F401  (registers them, also where the package is not installed)
from .decoding.rule import check_settings
from .document import Document
from .errors import TopicsegError
from .pipes.base import TopicPipe
from .pipes.layout import make_doc
from .readers.strings import as_document
from .results.analysis import Analysis
from .results.topics import Topic
from .text.units import Units, split_units


def segment(
    source: str | Document, *, granularity: float = 0.5, n_topics: int | None = None, model: str | Path | None = None
) -> list[Topic]:
    """Cut a text, or a document from `read`, into topics that tile it.

    A higher `granularity`, from 0 to 1, gives more topics, and `n_topics` gives exactly that many.
    `model` is a saved pipeline or an installed package, in place of the bundled model.
    """
    check_settings(granularity, n_topics)
    return analyze(source, model).topics(granularity, n_topics)


def analyze(source: str | Document, model: str | Path | None = None) -> Analysis:
    nlp, pipe = load_model(model)
    return pipe.analyze([prepare(nlp, pipe, as_document(source))])[0]


def prepare(nlp: Language, pipe: TopicPipe, document: Document) -> Units:
    """A document's units. It is tokenized by spaCy only for a model that reads the Doc."""
    if not pipe.model.attrs.get("reads_doc"):
        return split_units(document)
    nlp.max_length = max(nlp.max_length, len(document.text))
    later = nlp.pipe_names[nlp.pipe_names.index(pipe.name) :]
    return split_units(document, nlp(make_doc(nlp, document), disable=later))


@lru_cache(maxsize=4)
def load_model(model: str | Path | None) -> tuple[Language, TopicPipe]:
    """A pipeline and its last topic component."""
    if model is None:
        nlp = spacy.blank("xx")
        nlp.add_pipe("topic_segmenter")
        return nlp, topic_pipe(nlp)
    try:
        nlp = spacy.load(model)
    except TopicsegError as error:
        raise TopicsegError(f"{model}: {error}") from error
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise TopicsegError(
            f"{model}: cannot be loaded as a saved pipeline or an installed package: {cause}"
        ) from error
    return nlp, topic_pipe(nlp)


def topic_pipe(nlp: Language) -> TopicPipe:
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, TopicPipe)]
    if not pipes:
        raise TopicsegError("the pipeline has no topic_segmenter or coherence_scorer")
    return pipes[-1]
