"""`topicseg train`: from a user's files to a tuned pipeline, and whether it is any better."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.characters import printable
from ..core.errors import TopicsegError, import_extra
from ..core.files import write_together
from . import options
from .console import warn
from .labelled import Collector

if TYPE_CHECKING:
    from ..topics.analysis import Segmenter
    from ..training.comparison import Comparison
    from ..training.corpora.splitting import Split


def train(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="Anything that convert takes, or a folder that it made.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="For the tuned pipeline.")],
    rule_only: Annotated[bool, typer.Option("--rule-only", help="Tune only the decision rule, in seconds.")] = False,
    package: Annotated[bool, typer.Option("--package", help="Also build a wheel, in FOLDER/dist.")] = False,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The package is xx_NAME.")] = "topics",
    version: Annotated[str, typer.Option("--version", metavar="VERSION", help="Of the package.")] = "0.1.0",
    steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Batches. By default as the data needs.")
    ] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Start from random weights.")] = False,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="A config of your own for spaCy.")] = None,
    checkpoints: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep spaCy's model-best and model-last here.")
    ] = None,
    heading_pattern: options.HeadingPattern = None,
    encoding: options.Encoding = None,
    whole_page: options.WholePage = False,
) -> None:
    """Tune the segmenter on your documents, and report whether that helped."""
    if rule_only and (steps or from_scratch or config or checkpoints):
        raise TopicsegError("--rule-only trains no network, so the options for that do not go with it")
    _check_output(output, checkpoints)
    if not rule_only:
        import_extra("torch", "train")
    if package:
        import_extra("build", "train")

    from ..pipeline import fitting, packaging
    from ..training import report
    from ..training.corpora.splitting import plan_splits

    packaging.check_naming(name, version)
    settings = None if rule_only else fitting.load_config(config or fitting.CONFIG, steps, from_scratch)
    collector = Collector(encoding=encoding, whole_page=whole_page, heading_pattern=heading_pattern)
    if given := collector.given_split(data):
        final, folds = given, list["Split"]()
    else:
        final, folds = plan_splits(collector.read(data), collector.skip_copy, needs_dev=not rule_only)

    def fit(split: "Split", folder: Path) -> "Segmenter":
        if settings is None:
            fitting.save_bundled(folder)
            return fitting.tune_saved(folder, split.seen)
        fitted = settings if steps or from_scratch or config else fitting.fitted_to(settings, split.train)
        fitting.save_trained(folder, fitted, split.train, split.dev, checkpoints if split is final else None)
        return fitting.tune_saved(folder, split.dev)

    with TemporaryDirectory() as scratch:
        pipeline = Path(scratch, "pipeline")
        comparison = _compare(fit, final, folds, pipeline)
        if comparison.names:
            method = f"cross-validated in {len(folds)} parts" if folds else "kept out of training and tuning"
            figures = report.figures(comparison, method, comparison.best_granularity(final.seen))
            print(figures, report.worst_documents(comparison), sep="\n")
            packaging.describe(pipeline, name, version, comparison.tuned_scores(), figures)
        else:
            warn("no test document can be scored, so there is no report")
            packaging.describe(pipeline, name, version, {}, "It has not been tested.\n")
        with write_together(output) as draft:
            shutil.copytree(pipeline, draft, dirs_exist_ok=True)
        packaging.set_wheels_aside(output)
        print(f"Saved in {printable(str(output))}")
        if package:
            print(f"Built {printable(str(packaging.build_wheel(pipeline, output / 'dist')))}")
    collector.fail_if_unreadable("the model was tuned on the rest")


def _compare(
    fit: Callable[["Split", Path], "Segmenter"], final: "Split", folds: list["Split"], pipeline: Path
) -> "Comparison":
    from ..training.comparison import Comparison
    from ..training.corpora.splitting import FEWEST_TESTED

    if folds:
        warn(f"{len(final.seen)} documents are few: the figures are rough, and take {len(folds)} more runs")
    elif 0 < len(final.test) < FEWEST_TESTED:
        warn(f"{len(final.test)} test documents are few: the figures are rough")
    comparison = Comparison([*final.seen, *final.test])
    comparison.add(fit(final, pipeline), final.seen, final.test)
    for number, fold in enumerate(folds, 1):
        warn(f"cross-validation, run {number} of {len(folds)}")
        comparison.add(fit(fold, pipeline.with_name(str(number))), fold.seen, fold.test)
    return comparison


def _check_output(output: Path, checkpoints: Path | None) -> None:
    """Refuse a folder that holds something else or cannot be written, before any time goes into training."""
    from ..pipeline.packaging import is_segmenter, is_tuned_here

    is_free = not output.exists() or (output.is_dir() and all(each.match(".*.part") for each in output.iterdir()))
    if not (is_free or is_tuned_here(output)):
        raise TopicsegError(
            f"{output}: the output must be a new or empty folder, or an earlier result of this command, unchanged"
        )
    for folder in [checkpoints / "model-best", checkpoints / "model-last"] if checkpoints else ():
        if folder.exists() and not is_segmenter(folder):
            raise TopicsegError(f"{folder}: this is no topic segmenter, and a checkpoint would replace it")
    output.parent.mkdir(parents=True, exist_ok=True)
    TemporaryDirectory(dir=output if output.exists() else output.parent).cleanup()
