"""`topicseg view`: one HTML page."""

from typing import Annotated

import typer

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
    encoding: options.Encoding = None,
    whole_page: options.WholePage = False,
    notes: options.Notes = False,
    output: options.Output = None,
) -> None:
    """Print an HTML page of a document's topics."""
    from ..api import analyze
    from ..outputs.viewer.page import make_page
    from ..readers.settings import ReadSettings
    from .inputs import choose_one
    from .reopening import read_viewed

    starts = opening = None
    if not gold:
        document, opening, spoken = choose_one(read_viewed(file, ReadSettings(encoding, whole_page, notes)), file, id)
    else:
        from ..training.corpora.labelled import read_labelled

        records = read_labelled(file, lambda error: warn(f"skipped {error}"), encoding=encoding, whole_page=whole_page)
        record = choose_one(((record.document.id, record) for record in records), file, id)
        document, spoken = record.document, record.spoken
        starts = [boundary.start for boundary in record.boundaries if boundary.depth <= 1]

    with open_output(output, [file]) as page:
        page.write(make_page(analyze(document, model), granularity, starts, opening, spoken=spoken).html)
