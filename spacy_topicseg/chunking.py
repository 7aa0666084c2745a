"""`chunk`: topics cut to fit a size limit."""

from pathlib import Path
from typing import Any

from .api import analyze
from .document import Document
from .results.chunks import Chunk, check_limits, cut_chunks, make_measure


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
