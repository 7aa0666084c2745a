"""The results as Markdown tables."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from .experiments import COHERENCE, ENGLISH, LADDER, SETTINGS, Result, Results
from .scoring import difference, scores

_ENGLISH_TESTS = ("wikipedia", "other")
_GROUPS = {word: [name for name in COHERENCE if word in name] for word in ("frozen", "tuned", "pointwise", "pairwise")}


def first_paper(results: Results) -> Iterator[str]:
    def runs(name: str) -> list[Result]:
        return [run for each in _GROUPS.get(name, [name]) for run in results[ENGLISH, each]]

    yield from _head("The count given: Pk / WindowDiff / F1 (F1 by seed)", *_ENGLISH_TESTS, "Best step / last")
    for _, name in results:
        cells = (_cell(runs(name), test, "given", "pk", "windowdiff", "f1") for test in _ENGLISH_TESTS)
        yield _row(name, *cells, _steps(runs(name)))
    pairs = [("frozen", "tuned"), ("pointwise", "pairwise")]
    pairs += [("pointwise, frozen", other) for other in ("Chance", "TextTiling", "TopicTiling", "BayesSeg")]
    for measure in "pk", "f1":
        yield from _head(f"Differences in {measure}, with 95% intervals", *_ENGLISH_TESTS)
        for a, b in pairs:
            yield _row(f"{a} minus {b}", *(_gap(runs(a), runs(b), test, "given", measure) for test in _ENGLISH_TESTS))
    yield from _head("Pairs with no shared word: accuracy (each group's mean score; pairs)", *_ENGLISH_TESTS)
    for name in COHERENCE:
        yield _row(name, *(_ranking([run[test]["no shared word"] for run in runs(name)]) for test in _ENGLISH_TESTS))


def second_paper(results: Results) -> Iterator[str]:
    pairs = [("BLSTM", "forward LSTM"), ("BLSTM", "CRF"), ("forward LSTM", "CRF"), *pairwise(reversed(LADDER))]
    for kind in SETTINGS:
        yield from _head(f"Chinese {kind}: P / R / F1 / Pk (F1 by seed)", "As published", "Tuned", "Best step / last")
        for name, runs in ((name, runs) for (of, name), runs in results.items() if of == kind):
            cells = (_cell(runs, "chinese", way, "precision", "recall", "f1", "pk") for way in ("found", "tuned"))
            yield _row(name, *cells, _steps(runs))
        yield from _head("Differences, with 95% intervals", "F1", "Pk", "F1, tuned", "Pk, tuned")
        for a, b in pairs:
            ways = ((way, measure) for way in ("found", "tuned") for measure in ("f1", "pk"))
            yield _row(f"{a} minus {b}", *(_gap(results[kind, a], results[kind, b], "chinese", *way) for way in ways))


def _pooled(runs: Sequence[Result], test: str, way: str) -> Any:
    """Each page's counts, added up over the runs."""
    return np.sum([run[test][way] for run in runs], axis=0)


def _cell(runs: Sequence[Result], test: str, way: str, *measures: str) -> str:
    if way not in runs[0][test]:
        return ""
    pooled = " / ".join(f"{scores(_pooled(runs, test, way))[measure]:.3f}" for measure in measures)
    seeds = ", ".join(f"{scores(run[test][way])['f1']:.3f}" for run in runs)
    return f"{pooled} ({seeds})" if len(runs) > 1 else pooled


def _gap(first: Sequence[Result], second: Sequence[Result], test: str, way: str, measure: str) -> str:
    value, low, high = difference(_pooled(first, test, way), _pooled(second, test, way), measure)
    return f"{value:+.3f} ({low:+.3f} to {high:+.3f})"


def _steps(runs: Sequence[Result]) -> str:
    curves = (run["curve"] for run in runs if "curve" in run)
    return ", ".join(f"{max(curve, key=lambda point: point[1])[0]} / {curve[-1][0]}" for curve in curves)


def _ranking(runs: Sequence[Result]) -> str:
    means = ", ".join(f"{mean:.2f}" for mean in np.mean([run["means"] for run in runs], axis=0))
    return f"{np.mean([run['accuracy'] for run in runs]):.2f} ({means}; {runs[0]['pairs']})"


def _head(*titles: str) -> list[str]:
    return ["", _row(*titles), "|---" * len(titles) + "|"]


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"
