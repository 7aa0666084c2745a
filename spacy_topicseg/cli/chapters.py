"""`topicseg chapters`: the chapters of a recording, from its captions."""

import math
import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.characters import printable
from ..core.document import Document
from ..core.errors import TopicsegError
from . import llm as llm_options
from . import options
from .console import open_output, warn
from .titler import load_titler

if TYPE_CHECKING:
    from ..outputs.chapters.choosing import Chapter
    from ..topics.outline import Topic


class ChapterFormat(StrEnum):
    youtube = "youtube"
    webvtt = "webvtt"
    ffmetadata = "ffmetadata"
    podcast = "podcast"
    podlove = "podlove"


def _seconds(value: str) -> float:
    from ..readers.captions.clock import CLOCK, seconds_of

    if not re.fullmatch(rf"{CLOCK}|\d{{1,9}}(?:\.\d+)?", value):
        raise typer.BadParameter(f"expected seconds, as in 90 or 1:30, not {value!r}")
    return seconds_of(value)


def chapters(
    captions: Annotated[
        str, typer.Argument(metavar="CAPTIONS", help="Captions or a transcript with times, or - for standard input.")
    ],
    form: Annotated[ChapterFormat, typer.Option("--format", help="What to print.")] = ChapterFormat.youtube,
    preview: Annotated[bool, typer.Option("--preview", help="Print each chapter with its first words.")] = False,
    outline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your titles, one a line, or a list of chapters. Each is found in turn."),
    ] = None,
    min_length: Annotated[
        float | None,
        typer.Option(
            parser=_seconds,
            metavar="SECONDS",
            help="No chapter is shorter. By default a minute, and less for recordings under 15 minutes.",
        ),
    ] = None,
    max_length: Annotated[
        float | None,
        typer.Option(
            parser=_seconds, metavar="SECONDS", help="No chapter is longer, where a sentence start allows it."
        ),
    ] = None,
    granularity: options.Granularity = 0.5,
    n_topics: options.TopicCount = None,
    model: options.Model = None,
    titler: options.Titler = None,
    llm_name: llm_options.Name = None,
    llm_url: llm_options.Url = None,
    llm_context: llm_options.Context = None,
    llm_mode: llm_options.Mode = None,
    llm_option: llm_options.Fields = None,
    encoding: options.Encoding = None,
    output: options.Output = None,
) -> None:
    """Print the chapters of a recording, from its captions."""
    if outline and (n_topics or min_length is not None or max_length is not None):
        raise TopicsegError(
            "--outline gives one chapter for each title, so --n-topics, --min-length and --max-length do not go with it"
        )
    longest = math.inf if max_length is None else max_length
    if longest < 2 * (min_length or 1):
        raise TopicsegError("--max-length must be at least 2 seconds and twice --min-length, to leave room for a cut")
    if preview and form is not ChapterFormat.youtube:
        raise TopicsegError("--preview is a format of its own, so --format does not go with it")
    llm = llm_options.language_model(llm_name, llm_url, llm_context, llm_mode, llm_option)
    document = _read_timed(captions, encoding)

    from ..api import analyze, load_segmenter
    from ..llm.reading import check_writers, with_language_model
    from ..outputs.chapters.choosing import chapter_cuts, make_chapters, usual_min_length
    from ..outputs.chapters.formats import WRITERS
    from ..outputs.chapters.reading import read_outline
    from ..topics.alignment import align
    from ..topics.outline import duration_of

    check_writers(load_titler(titler), llm)
    duration = duration_of(document)
    # The output is opened first, so that a wrong one is found before a language model has been paid.
    with open_output(output, [captions, *filter(None, [outline])]) as file:
        with llm_options.showing_tokens(llm):
            if outline:
                analysis, cuts, titles = align(load_segmenter(model), document, read_outline(outline))
                analysis = with_language_model(analysis, llm, keep_cuts=True)
            else:
                analysis, titles = with_language_model(analyze(document, model), llm, n_topics), []
                shortest = usual_min_length(duration, n_topics, longest) if min_length is None else min_length
                cuts = chapter_cuts(analysis, granularity, n_topics, shortest, longest)
            topics = analysis.outline_at(cuts, granularity, load_titler(titler), titles).to_topics()
        found = make_chapters(topics, duration)
        file.write(_preview(found, topics, document.lang) if preview else WRITERS[form](found))
    if problem := _problem(found, form, n_topics, longest, can_ask=not (outline or n_topics or min_length)):
        warn(f"warning: {problem}")


def _read_timed(captions: str, encoding: str | None) -> Document:
    from ..readers.captions.written import as_transcript
    from .inputs import read_one

    document = as_transcript(read_one(captions, encoding))
    if not document.times:
        raise TopicsegError(
            f"{captions}: no timed text; chapters need captions, or a transcript whose lines have times"
        )
    return document


def _preview(found: list["Chapter"], topics: list["Topic"], lang: str) -> str:
    from ..topics.outline import clock, first_words

    return "".join(
        f"{clock(chapter.start_time)} {chapter.title}\n      {printable(first_words(topic.text, lang))}\n"
        for chapter, topic in zip(found, topics, strict=True)
    )


def _problem(found: list["Chapter"], form: ChapterFormat, n_topics: int | None, longest: float, can_ask: bool) -> str:
    """Return a warning if YouTube would refuse the chapters or they are not as asked for, or else ""."""
    from ..outputs.chapters.choosing import FEWEST_CHAPTERS, SHORTEST_SECONDS

    if form is ChapterFormat.youtube:
        if len(found) < FEWEST_CHAPTERS:
            advice = "; ask for more with --n-topics" * can_ask
            return f"YouTube needs at least {FEWEST_CHAPTERS} chapters, and this has {len(found)}{advice}"
        if short := [title for start, end, title in found if round(end - start, 3) < SHORTEST_SECONDS]:
            return f"YouTube needs chapters of at least {SHORTEST_SECONDS} seconds, and {short[0]!r} is shorter"
    if n_topics and len(found) < n_topics:
        return f"{len(found)} chapters, not {n_topics}: the others would be shorter than --min-length"
    if n_topics and len(found) > n_topics:
        return f"{len(found)} chapters, not {n_topics}: the longest were cut again for --max-length"
    if overlong := [title for start, end, title in found if round(end - start, 3) > longest]:
        return f"{overlong[0]!r} is longer than --max-length, since no sentence starts where it could be cut"
    return ""
