"""`topicseg chapters`: the chapters of a recording, from its captions."""

from enum import StrEnum
from typing import Annotated

import typer

from ..errors import TopicsegError
from . import options
from .console import open_output, warn


class ChapterFormat(StrEnum):
    youtube = "youtube"
    webvtt = "webvtt"
    ffmetadata = "ffmetadata"


def chapters(
    captions: Annotated[
        str, typer.Argument(metavar="CAPTIONS", help="SRT, WebVTT or Whisper's JSON, or - for standard input.")
    ],
    form: Annotated[ChapterFormat, typer.Option("--format", help="What to print.")] = ChapterFormat.youtube,
    granularity: options.Granularity = 0.5,
    n_topics: options.TopicCount = None,
    model: options.Model = None,
    encoding: options.Encoding = None,
    output: options.Output = None,
) -> None:
    """Print the chapters of a recording, from its captions."""
    from .inputs import read_one

    document = read_one(captions, encoding)
    if not document.times:
        raise TopicsegError(f"{captions}: no timed text; chapters need SRT, WebVTT or Whisper's JSON")

    from ..api import analyze
    from ..chapters import FEWEST_CHAPTERS, make_chapters, to_ffmetadata, to_webvtt, to_youtube

    found = make_chapters(analyze(document, model).topics(granularity, n_topics))
    write = {"youtube": to_youtube, "webvtt": to_webvtt, "ffmetadata": to_ffmetadata}[form]
    with open_output(output, [captions]) as file:
        file.write(write(found))
    if form is ChapterFormat.youtube and len(found) < FEWEST_CHAPTERS:
        advice = "" if n_topics and n_topics >= FEWEST_CHAPTERS else "; ask for more with --n-topics"
        warn(f"warning: YouTube needs at least {FEWEST_CHAPTERS} chapters, and this has {len(found)}{advice}")
    elif n_topics and len(found) < n_topics:
        warn(f"warning: {len(found)} chapters, not {n_topics}: the others would be too short")
