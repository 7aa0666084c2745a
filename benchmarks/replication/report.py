"""The results as Markdown tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .experiments import COHERENCE, Result
from .scoring import difference, scores

Results = Mapping[tuple[str, str], list[Result]]

_TESTS = {"chinese": "zh", "wikipedia": "en", "other": "en"}
_PAIRS = [
    ("BLSTM", "forward LSTM"),
    ("BLSTM", "CRF"),
    ("forward LSTM", "CRF"),
    ("CRF", "TextTiling"),
    ("BLSTM", "TextTiling"),
    ("BLSTM, features 1-5", "BLSTM, features 1-4"),
    ("BLSTM, features 1-6", "BLSTM, features 1-5"),
    ("BLSTM", "BLSTM, features 1-6"),
    ("BLSTM", "BLSTM, features 1-4"),
]
_GROUPS = {word: [name for name in COHERENCE if word in name] for word in ("frozen", "tuned", "pointwise", "pairwise")}


def report(results: Results) -> Iterator[str]:
    def rows(test: str, way: str, *names: str) -> Any:
        """Each page's counts, added up over seeds and methods."""
        return np.sum([run[test][way] for name in names for run in results[_TESTS[test], name]], axis=0)

    def cell(test: str, way: str, name: str, *measures: str) -> str:
        runs = results.get((_TESTS[test], name))
        if not runs or way not in runs[0][test]:
            return ""
        return " / ".join(f"{scores(rows(test, way, name))[measure]:.3f}" for measure in measures)

    def gap(test: str, way: str, first: Sequence[str], second: Sequence[str], measure: str) -> str:
        value, low, high = difference(rows(test, way, *first), rows(test, way, *second), measure)
        return f"{value:+.3f} ({low:+.3f} to {high:+.3f})"

    methods = [name for lang, name in results if lang == "zh"]
    yield from _head("Chinese, the count not given", "P / R / F1 / Pk", "F1 by seed", "Chosen on dev")
    for name in (name for name in methods if name not in COHERENCE):
        runs = results["zh", name]
        seeds = ", ".join(f"{scores(run['chinese']['found'])['f1']:.3f}" for run in runs)
        chosen = runs[0]["chosen"].get("found", runs[0]["chosen"])
        yield _row(name, cell("chinese", "found", name, "precision", "recall", "f1", "pk"), seeds, chosen)
    yield from _head("Differences, with 95% intervals", "F1", "Pk")
    for a, b in _PAIRS:
        yield _row(f"{a} minus {b}", *(gap("chinese", "found", [a], [b], measure) for measure in ("f1", "pk")))

    yield from _head("The count given: Pk / WindowDiff / F1", *_TESTS)
    for name in methods:
        yield _row(name, *(cell(test, "given", name, "pk", "windowdiff", "f1") for test in _TESTS))
    pairs = [("frozen", "tuned"), ("pointwise", "pairwise")]
    pairs += [("pointwise, frozen", other) for other in ("Chance", "TextTiling", "TopicTiling", "BayesSeg")]
    for measure in "pk", "f1":
        yield from _head(f"Differences in {measure}, the count given", *_TESTS)
        for a, b in pairs:
            first, second = _GROUPS.get(a, [a]), _GROUPS.get(b, [b])
            yield _row(f"{a} minus {b}", *(gap(test, "given", first, second, measure) for test in _TESTS))

    yield from _head("Pairs with no shared word: accuracy (each group's mean score; pairs)", *_TESTS)
    for name in COHERENCE:
        yield _row(name, *(_ranking(results[lang, name][0][test]["no shared word"]) for test, lang in _TESTS.items()))


def _ranking(found: Result) -> str:
    return f"{found['accuracy']:.2f} ({', '.join(f'{mean:.2f}' for mean in found['means'])}; {found['pairs']})"


def _head(*titles: str) -> list[str]:
    return ["", _row(*titles), "|---" * len(titles) + "|"]


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"
