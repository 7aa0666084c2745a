"""The arguments and options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

Files = Annotated[
    list[str],
    typer.Argument(metavar="FILE", help="Files, folders, JSON Lines with a text field, or - for standard input."),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        readable=False,
        help="Write here, whole or not at all, and not to standard output.",
    ),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The encoding of the input. Without it, it is detected.")
]
WholePage = Annotated[bool, typer.Option("--whole-page", help="Keep all of an HTML page, not only its article.")]
Notes = Annotated[bool, typer.Option("--notes", help="Read speakers' notes and hidden slides too.")]
Include = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="In folders, read only such files, as '*.pdf'. Repeatable.")
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="In folders, skip such files and folders. Repeatable.")
]

Model = Annotated[
    str | None,
    typer.Option(metavar="PIPELINE", help="A saved pipeline or installed package, in place of the bundled model."),
]
Granularity = Annotated[float, typer.Option(min=0, max=1, metavar="G", help="Higher gives more topics.")]
TopicCount = Annotated[int | None, typer.Option(min=1, metavar="N", help="Make exactly this many topics.")]
Titler = Annotated[
    str | None,
    typer.Option(metavar="MODULE:FUNCTION", help="Your own function from a list of topics' texts to their titles."),
]

MinSize = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", help="The least size of a chunk. By default scraps are joined; 0 keeps them."),
]
Overlap = Annotated[
    float,
    typer.Option(
        min=0, metavar="N", help="The most that a chunk repeats of the one before. Below 1, a share of the maximum."
    ),
]
Tokenizer = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Count sizes in tokens, not characters: a tokenizer's path, its Hugging Face name, or tiktoken:NAME.",
    ),
]
PrefixTitles = Annotated[
    bool, typer.Option("--prefix-titles", help="Put each chunk's headings, or else its titles, in front of its text.")
]
RepeatHeaders = Annotated[
    bool | None, typer.Option(help="Repeat the header of a split table in each piece. On with --prefix-titles.")
]

Jobs = Annotated[
    int, typer.Option("--jobs", "-j", min=0, metavar="N", help="Processes to use, one core each. 0 is one a core.")
]
BatchJobs = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        "-j",
        min=0,
        metavar="N",
        help="Processes to use, one core each: 1 by default, and 0 is one a core. With --llm, documents at once: 4.",
    ),
]
Gpu = Annotated[bool, typer.Option("--gpu", help="Run the model on the GPU.")]
HeadingPattern = Annotated[
    str | None, typer.Option(metavar="REGEX", help="A short line that starts with a match is a heading.")
]
