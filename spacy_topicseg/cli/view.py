"""`topicseg view`: one HTML page."""

from typing import Annotated

import typer

from ..core.errors import TopicsegError
from . import llm as llm_options
from . import options
from .console import open_output, warn


def view(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A document, a saved labelled one, or - for standard input.")
    ],
    granularity: options.Granularity = 0.5,
    gold: Annotated[
        bool,
        typer.Option("--gold", help="Read FILE as labelled data, as evaluate does, and show its true boundaries."),
    ] = False,
    id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="Which document to show, where FILE holds several.")
    ] = None,
    model: options.Model = None,
    llm_name: llm_options.Name = None,
    llm_url: llm_options.Url = None,
    llm_context: llm_options.Context = None,
    llm_mode: llm_options.Mode = None,
    llm_option: llm_options.Fields = None,
    encoding: options.Encoding = None,
    whole_page: options.WholePage = False,
    notes: options.Notes = False,
    output: options.Output = None,
) -> None:
    """Print an HTML page of a document's topics."""
    from ..api import analyze
    from ..llm.reading import with_language_model
    from ..outputs.viewer.opening import opening_of
    from ..outputs.viewer.page import make_page
    from ..readers.settings import ReadSettings
    from .inputs import choose_one
    from .reopening import read_viewed

    llm = llm_options.language_model(llm_name, llm_url, llm_context, llm_mode, llm_option)
    starts = opening = None
    if not gold:
        document, opening, spoken = choose_one(read_viewed(file, ReadSettings(encoding, whole_page, notes)), file, id)
    else:
        from ..training.corpora.labelled import read_labelled

        records = read_labelled(file, lambda error: warn(f"skipped {error}"), encoding=encoding, whole_page=whole_page)
        record = choose_one(((record.document.id, record) for record in records), file, id)
        document, spoken = record.document, record.spoken
        starts = [boundary.start for boundary in record.boundaries if boundary.depth <= 1]

    if llm and opening:
        raise TopicsegError(
            f"{file}: this has cuts of its own, which --llm would replace; add --gold to compare the two"
        )

    with open_output(output, [file]) as page:
        analysis = analyze(document, model)
        if llm:
            with llm_options.showing_tokens(llm):
                opening = opening_of(with_language_model(analysis, llm).outline(granularity))
        page.write(make_page(analysis, granularity, starts, opening, spoken=spoken).html)
