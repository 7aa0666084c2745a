"""Topics, chunks and the viewer's page, without a pipeline."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .core.document import Document
from .core.errors import TopicsegError
from .inference.decoding.rule import check_settings
from .llm.reading import check_writers, map_documents, with_language_model
from .llm.settings import Ask, LanguageModelError
from .readers.strings import as_document
from .titles import Titler
from .topics.analysis import Analysis, Segmenter, bundled_segmenter
from .topics.outline import Outline, Topic

if TYPE_CHECKING:
    from .outputs.chunks import Chunk
    from .outputs.viewer.page import Page

Source = str | Document | Any  # also a Doc, or a document of Docling
Part = TypeVar("Part")
ErrorHandler = Callable[[TopicsegError], object]

_BATCH_CHARACTERS, _BATCH_DOCUMENTS = 100_000, 128


def segment(
    source: Source,
    *,
    granularity: float = 0.5,
    n_topics: int | None = None,
    model: str | Path | None = None,
    outline: Iterable[str] | None = None,
    titler: Titler | None = None,
    llm: Ask | None = None,
) -> list[Topic]:
    """Cut a text, or a document from `read`, into topics that tile it.

    Args:
        source: A text, or a document from `read`.
        granularity: From 0 to 1. A higher one gives more topics.
        n_topics: Gives exactly that many.
        model: A saved pipeline or an installed package, in place of the bundled model.
        outline: The topics' titles, in order, if you have them. An empty one is written for you, and a time, as in
            "12:30 Questions", fixes where that topic starts.
        titler: A function from a list of texts to a list of their titles, for the topics that have none.
        llm: A function from a prompt to a language model's reply, or a `LanguageModel`. That model then chooses the
            topics, unless there is an outline, and writes their titles and summaries.
    """
    check_settings(granularity, n_topics)
    check_writers(titler, llm)
    if outline is None:
        return with_language_model(analyze(source, model), llm, n_topics).topics(granularity, n_topics, titler)
    from .topics.alignment import align, parse_entries

    if n_topics is not None:
        raise TopicsegError("an outline does not go with a number of topics: it has one topic for each title")
    entries = parse_entries(outline)
    analysis, cuts, titles = align(load_segmenter(model), _document(source), entries)
    return with_language_model(analysis, llm, keep_cuts=True).outline_at(cuts, granularity, titler, titles).to_topics()


def segment_all(
    sources: Iterable[Source],
    *,
    granularity: float = 0.5,
    n_topics: int | None = None,
    model: str | Path | None = None,
    titler: Titler | None = None,
    llm: Ask | None = None,
    on_error: ErrorHandler | None = None,
) -> Iterator[list[Topic]]:
    """Yield what `segment` gives for each source, in order. Short ones go through the model together, for speed.

    Where the language model fails on a source, its error is raised, and the iterator can then go on with the next. With
    `on_error`, that function gets the error instead, and the source gets an empty list.
    """
    check_settings(granularity, n_topics)
    check_writers(titler, llm)

    def topics_of(analysis: Analysis) -> list[Topic]:
        return with_language_model(analysis, llm, n_topics).topics(granularity, n_topics, titler)

    return _for_each(topics_of, analyze_all(sources, model), llm, on_error)


def chunk(
    source: Source,
    max_size: int,
    *,
    min_size: int | None = None,
    overlap: float = 0,
    tokenizer: Any = None,
    prefix_titles: bool = False,
    granularity: float = 0.5,
    model: str | Path | None = None,
    titler: Titler | None = None,
    repeat_headers: bool | None = None,
    llm: Ask | None = None,
) -> list["Chunk"]:
    """Cut a text at its topics and subtopics, and at the likeliest further places that the limits need.

    Args:
        source: A text, a document from `read`, or a Doc. If that has topics, they are used.
        max_size: No chunk's `text` is larger, with its overlap, prefix and special tokens.
        min_size: Smaller chunks are merged or rebalanced, where the maximum allows it. By default, chunks under
            half of the maximum are joined where no sentence is split and no heading is lost.
        overlap: The most that a chunk repeats of the text before it. Below 1, a share of `max_size`.
        tokenizer: What sizes count; characters by default. A Hugging Face tokenizer, a tiktoken encoding,
            a function from a string to a count, the path of a tokenizer.json, a name on the Hugging Face Hub,
            or "tiktoken:NAME".
        prefix_titles: Put "Title > Heading", or else "Topic > Subtopic", and a blank line in front of each chunk.
        granularity: As in `segment`.
        model: As in `segment`.
        titler: As in `segment`.
        repeat_headers: Put a split table's header in front of each later piece. By default, as `prefix_titles`.
        llm: As in `segment`.
    """
    sizes: dict[str, Any] = {
        "min_size": min_size,
        "overlap": overlap,
        "tokenizer": tokenizer,
        "prefix_titles": prefix_titles,
        "repeat_headers": repeat_headers,
        "outline": _own_outline(source, titler, llm),
    }
    return next(chunk_all([source], max_size, **sizes, granularity=granularity, model=model, titler=titler, llm=llm))


def chunk_all(
    sources: Iterable[Source],
    max_size: int,
    *,
    min_size: int | None = None,
    overlap: float = 0,
    tokenizer: Any = None,
    model: str | Path | None = None,
    llm: Ask | None = None,
    **settings: Any,
) -> Iterator[list["Chunk"]]:
    """Yield what `chunk` gives for each source, in order."""
    from .outputs.chunks import check_limits, cut_chunks, make_measure

    check_writers(settings.get("titler"), llm)
    limits, measure = check_limits(max_size, min_size, overlap), make_measure(tokenizer)

    def chunks_of(analysis: Analysis) -> list["Chunk"]:
        return cut_chunks(with_language_model(analysis, llm), limits, measure, **settings)

    return _for_each(chunks_of, analyze_all(sources, model), llm)


def view(
    source: Source,
    *,
    granularity: float = 0.5,
    gold: Iterable[int] | None = None,
    model: str | Path | None = None,
    llm: Ask | None = None,
) -> "Page":
    """Make an HTML page of the topics, with a slider that starts at `granularity`.

    `gold` holds the character offsets where the true topics start. The page has `.html` and `.save(path)`. It
    opens on a Doc's own topics if there are any, or on those of the language model `llm`.
    """
    from .outputs.viewer.opening import opening_of
    from .outputs.viewer.page import make_page

    check_writers(None, llm)
    outline, analysis = _own_outline(source, None, llm), analyze(source, model)
    if llm is not None:
        outline = with_language_model(analysis, llm).outline(granularity)
    return make_page(analysis, granularity, gold, opening_of(outline) if outline else None)


def _is_doc(source: Source) -> bool:
    """Tell whether the source is a Doc, without importing spaCy for one that is not."""
    return "spacy.tokens" in sys.modules and isinstance(source, sys.modules["spacy.tokens"].Doc)


def _document(source: Any) -> Document:
    if not _is_doc(source):
        return as_document(source)
    from .pipeline.layout import document_of

    return document_of(source)


def _own_outline(source: Any, titler: Titler | None, llm: Ask | None) -> Outline | None:
    """Return the topics that the source has already, if it is a Doc."""
    if not _is_doc(source):
        return None
    from .pipeline.outlines import outline_of

    if (outline := outline_of(source)) and (titler or llm):
        raise TopicsegError("this Doc has its topics and titles already: set titler or llm on the component instead")
    return outline


def _for_each(
    work: Callable[[Analysis], list[Part]],
    analyses: Iterator[Analysis],
    llm: Ask | None,
    on_error: ErrorHandler | None = None,
) -> Iterator[list[Part]]:
    """Apply `work` to each analysis, and with a language model to several at once."""
    if llm is None:
        return (work(analysis) for analysis in analyses)

    def settled(result: list[Part] | LanguageModelError) -> list[Part]:
        if not isinstance(result, LanguageModelError):
            return result
        if on_error is None:
            raise result
        on_error(result)
        return []

    return map(settled, map_documents(work, analyses, llm))  # unlike a generator, a map outlives an error


def analyze(source: Source, model: str | Path | None = None) -> Analysis:
    return load_segmenter(model).analyze([_document(source)])[0]


def analyze_all(sources: Iterable[Source], model: str | Path | None = None) -> Iterator[Analysis]:
    if isinstance(sources, str | bytes | Document) or _is_doc(sources) or not isinstance(sources, Iterable):
        raise TopicsegError(f"expected several texts or Documents, such as a list, not one {type(sources).__name__}")
    analyze_batch = load_segmenter(model).analyze
    return (analysis for batch in _batches(map(_document, sources)) for analysis in analyze_batch(batch))


def _batches(documents: Iterator[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    try:
        for document in documents:
            batch.append(document)
            size += len(document.text)
            if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_DOCUMENTS:
                yield batch
                batch, size = [], 0
    except Exception:
        yield batch  # those before a bad source still get their results
        raise
    yield batch


def load_segmenter(model: str | Path | None) -> Segmenter:
    thinc: Any = sys.modules.get("thinc.api")
    return _load(model, hasattr(thinc, "get_current_ops") and thinc.get_current_ops().device_type == "gpu")


@lru_cache(maxsize=4)
def _load(model: str | Path | None, on_gpu: bool) -> Segmenter:
    """Open a model without spaCy where that can be done, since it takes a second to import."""
    if model is None and not on_gpu:
        return bundled_segmenter()
    from .topics.saved import open_pipeline

    if model is not None and not on_gpu and (segmenter := open_pipeline(model)):
        return segmenter
    from .pipeline.loading import load_pipeline, torch_segmenter

    return torch_segmenter() if model is None else load_pipeline(model)[0]
