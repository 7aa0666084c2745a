"""`topicseg evaluate`: a model's accuracy on labelled documents."""

from pathlib import Path
from typing import Annotated, Any

import typer

from . import options
from .console import json_line, open_output
from .labelled import Collector, part_of

_MEASURES = {
    "near": "Near",
    "cuts": "Cuts",
    "long": "Overlong",
    "pk": "Pk",
    "windowdiff": "WindowDiff",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
}


def evaluate(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="Anything that convert takes, or a folder that it made.")
    ],
    model: options.Model = None,
    granularity: options.Granularity = 0.5,
    given_count: Annotated[bool, typer.Option("--given-count", help="Tell the model the true count.")] = False,
    subtopics: Annotated[bool, typer.Option("--subtopics", help="Score the boundaries of every depth.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object of fractions.")] = False,
    heading_pattern: options.HeadingPattern = None,
    encoding: options.Encoding = None,
    whole_page: options.WholePage = False,
    output: options.Output = None,
) -> None:
    """Measure accuracy on labelled documents. Of a converted folder, only the test part is scored."""
    from ..api import load_segmenter
    from ..readers.files import list_files
    from ..training import evaluation

    collector = Collector(encoding=encoding, whole_page=whole_page, heading_pattern=heading_pattern)
    records = collector.each(part_of(data, "test"))
    with open_output(output, list_files(data)) as file:
        scores = evaluation.evaluate(
            load_segmenter(model), records, granularity=granularity, given_count=given_count, subtopics=subtopics
        )
        file.write(json_line(scores) if as_json else _table(scores))
    if collector.unreadable:
        raise typer.Exit(1)


def _table(scores: dict[str, Any]) -> str:
    cells = {"Documents": scores["documents"]}
    cells |= {name: _cell(key, scores[key]) for key, name in _MEASURES.items()}
    return "".join(f"{name:<12}{value:>6}\n" for name, value in cells.items())


def _cell(key: str, value: float | None) -> str:
    """The number of cuts for each true boundary is a ratio, and the other measures are shown in percent."""
    return "-" if value is None else f"{value:.2f}" if key == "cuts" else f"{100 * value:.1f}"
