"""A comparison in Markdown, for the terminal and for a package's README."""

from collections.abc import Sequence

import numpy as np

from ..core.characters import printable
from .comparison import BUNDLED, GRANULARITY, MEASURES, METHODS, TUNED, Comparison, Counts, measures
from .metrics import Tally

_WORST = 5


def figures(comparison: Comparison, method: str, granularity: float) -> str:
    """Return a table of each method's near F1, Pk and exact F1, and the verdicts on the tuned model, in Markdown.

    `method` says how the documents were tested. Their names are left out, since a package may be published.
    """
    totals, draws = measures(comparison.counts.sum(axis=0)), measures(comparison.resampled())
    lines = [
        f"{'Subtopics' if comparison.subtopics else 'Topics'} of {len(comparison.names)} documents, {method}.",
        "In percent, with 95% intervals. Near is the F1 of cuts within about 40 words of a true boundary, and F1 that",
        "of exact ones. A lower Pk is better. Cuts is the number made for each true boundary.\n",
        _row("", MEASURES, "Cuts"),
        _row("-" * 26, ["-" * 22] * len(MEASURES), "-" * 5),
    ]
    for at, name in enumerate(METHODS):
        cells = [_with_interval(total[at], drawn[:, at]) for total, drawn in zip(totals, draws, strict=True)]
        tally = Tally(*comparison.counts[:, at].sum(axis=0))
        lines.append(_row(name, cells, f"{tally.cuts / max(tally.boundaries, 1):.2f}"))
    lines.append("")
    for name in BUNDLED, GRANULARITY:
        new, old = METHODS.index(TUNED), METHODS.index(name)
        changes, drawn = totals[:, new] - totals[:, old], draws[..., new] - draws[..., old]
        near, pk, f1 = (_with_interval(*each, sign="+") for each in zip(changes, drawn, strict=True))
        verdict = _verdict(drawn) if len(comparison.names) > 1 else "unknown"
        lines.append(f'- Against "{name}": {verdict}. Near {near}, Pk {pk}, F1 {f1}.')
    lines.append(f"- On the documents trained and tuned on, the bundled model's best granularity is {granularity}.\n")
    return "\n".join(lines)


def worst_documents(comparison: Comparison) -> str:
    """List the documents on which the tuned model has the lowest near F1, in Markdown."""
    counts = comparison.counts[:, METHODS.index(TUNED)]
    near, pk, _ = measures(counts)
    tallies = [Tally(*row) for row in counts]
    lines = [
        f"- {printable(comparison.names[at])}: near {near[at]:.0f}, Pk {pk[at]:.0f}; "
        f"cuts {tallies[at].cuts:.0f}, true boundaries {tallies[at].boundaries:.0f}"
        for at in np.lexsort([-pk, near])[:_WORST]
    ]
    return "\n".join(["The tuned model's worst documents, whose labels are worth a look:\n", *lines, ""])


def _row(name: str, cells: Sequence[str], cuts: str) -> str:
    return f"| {name:26} | {' | '.join(f'{cell:22}' for cell in cells)} | {cuts:5} |"


def _with_interval(value: float, draws: Counts, sign: str = "") -> str:
    """Format a value with the 95% interval of its bootstrap draws."""
    low, high = np.percentile(draws, [2.5, 97.5])
    return f"{value:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def _verdict(changes: Counts) -> str:
    """Say whether the tuned model is clearly better or worse, from the changes in the measures, (3, draws)."""
    low, high = np.percentile(changes * [[1], [-1], [1]], [2.5, 97.5], axis=1)
    better, worse = (low > 0).any(), (high < 0).any()
    return "mixed" if better and worse else "better" if better else "worse" if worse else "no clear difference"
