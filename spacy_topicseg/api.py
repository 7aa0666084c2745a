"""Topics, chunks and the viewer's page, without a pipeline."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from .analysis import Analysis, Segmenter, bundled_segmenter
from .chunks import Chunk, check_limits, cut_chunks, make_measure
from .decoding.rule import check_settings
from .document import Document
from .readers.strings import as_document
from .topics import Topic
from .viewer.page import Page, make_page


def segment(
    source: str | Document, *, granularity: float = 0.5, n_topics: int | None = None, model: str | Path | None = None
) -> list[Topic]:
    """Cut a text, or a document from `read`, into topics that tile it.

    A higher `granularity`, from 0 to 1, gives more topics, and `n_topics` gives exactly that many.
    `model` is a saved pipeline or an installed package, in place of the bundled model.
    """
    check_settings(granularity, n_topics)
    return analyze(source, model).topics(granularity, n_topics)


def chunk(
    source: str | Document,
    max_size: int,
    *,
    min_size: int = 0,
    overlap: float = 0,
    tokenizer: Any = None,
    prefix_titles: bool = False,
    granularity: float = 0.5,
    model: str | Path | None = None,
) -> list[Chunk]:
    """Cut a text at its topics and subtopics, and at the likeliest further places that the limits need.

    Args:
        source: A text, or a document from `read`.
        max_size: No chunk's `text` is larger, with its overlap, prefix and special tokens.
        min_size: Smaller chunks are merged or rebalanced, where the maximum allows it.
        overlap: The most that a chunk repeats of the text before it. Below 1, a share of `max_size`.
        tokenizer: What sizes count; characters by default. A Hugging Face tokenizer, a tiktoken encoding,
            a function from a string to a count, the path of a tokenizer.json, a name on the Hugging Face Hub,
            or "tiktoken:NAME".
        prefix_titles: Put "Topic > Subtopic" and a blank line in front of each chunk's text.
        granularity: As in `segment`.
        model: As in `segment`.
    """
    limits, measure = check_limits(max_size, min_size, overlap), make_measure(tokenizer)
    return cut_chunks(analyze(source, model), limits, measure, granularity=granularity, prefix_titles=prefix_titles)


def view(
    source: str | Document,
    *,
    granularity: float = 0.5,
    gold: Iterable[int] | None = None,
    model: str | Path | None = None,
) -> Page:
    """An HTML page of the topics, with a slider that starts at `granularity`.

    `gold` holds the character offsets where the true topics start. The page has `.html` and `.save(path)`.
    """
    return make_page(analyze(source, model), granularity, gold)


def analyze(source: str | Document, model: str | Path | None = None) -> Analysis:
    return load_segmenter(model).analyze([as_document(source)])[0]


@lru_cache(maxsize=4)
def load_segmenter(model: str | Path | None) -> Segmenter:
    if model is None:
        return bundled_segmenter()
    from .pipes.loading import load_pipeline

    return load_pipeline(model)[0]
