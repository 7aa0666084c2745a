"""`topicseg tune`: a saved pipeline's decision rule, fitted to labelled documents."""

from pathlib import Path
from typing import Annotated

import typer

from ..core.characters import printable
from . import options
from .labelled import Collector, part_of


def tune(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline's folder.")],
    dev: Annotated[Path, typer.Argument(help="The development documents: anything that convert takes, or made.")],
    heading_pattern: options.HeadingPattern = None,
    encoding: options.Encoding = None,
    whole_page: options.WholePage = False,
) -> None:
    """Tune a trained pipeline's decision rule on a development set, and store it with the weights."""
    from ..pipeline import packaging
    from ..pipeline.fitting import tune_saved
    from ..training.corpora.record import usable_records

    collector = Collector(encoding=encoding, whole_page=whole_page, heading_pattern=heading_pattern)
    records = list(collector.each(dev := part_of(dev, "dev")))
    collector.fail_if_unreadable("the pipeline is unchanged")
    rule = tune_saved(pipeline, usable_records(records, dev)).rule
    packaging.withdraw_report(pipeline)
    print(f"Tuned on {len(records)} documents, and stored in {printable(str(pipeline))}:")
    print(*(f"  {name}: {value}" for name, value in rule.to_dict().items()), sep="\n")
