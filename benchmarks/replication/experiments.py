"""Each experiment, under the second paper's protocol: choose on dev, retrain on train and dev, test once."""

import json
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from spacy_topicseg.files import write_whole

from .coherence import judge_coherence, train_coherence
from .lexical import C99, BayesSeg, Chance, TextTiling, TopicTiling
from .pages import Page, Split, chinese_split, english_split
from .scoring import Cuts, best_threshold, both_ways, counts, f1
from .supervised import TrainingSet, train_crf, train_network

BASELINES = (Chance, TextTiling, C99, TopicTiling, BayesSeg)
NETWORKS: dict[str, dict[str, Any]] = {
    "BLSTM": {},
    "forward LSTM": {"bidirectional": False},
    "BLSTM, features 1-4": {"without": ["links", "emphasis", "cues"]},
    "BLSTM, features 1-5": {"without": ["emphasis", "cues"]},
    "BLSTM, features 1-6": {"without": ["cues"]},
}
COHERENCE = {
    f"{loss}, {'tuned' if tuned else 'frozen'}": (loss, tuned)
    for tuned, loss in product((True, False), ("pairwise", "pointwise"))
}
_LEARN_RATES = (1.0, 4.0)
_PENALTIES = (3.0, 30.0, 100.0)

Result = dict[str, Any]


class Sizes(NamedTuple):
    chinese: int
    english: int
    epochs: int
    steps: int


class Replication:
    """Every result is a file in `folder`, and is computed only if that file is missing."""

    def __init__(self, corpus: Path, folder: Path, sizes: Sizes) -> None:
        self.folder = folder / "-".join(map(str, sizes))
        self.sizes = sizes
        self.splits: dict[str, Callable[[], Split]] = {
            "zh": cache(partial(chinese_split, corpus, sizes.chinese)),
            "en": cache(partial(english_split, corpus, sizes.english)),
        }
        self.training = cache(self._training)

    def run(self, seeds: int) -> dict[tuple[str, str], list[Result]]:
        """By language and method, a result for each seed. A result holds counts for each test set."""
        results: dict[tuple[str, str], list[Result]] = {}

        def add(lang: str, name: str, seed: int, compute: Callable[..., Result], *arguments: Any) -> None:
            results.setdefault((lang, name), []).append(self._once(f"{lang} {name} {seed}", compute, *arguments))

        for name in NETWORKS:
            add("zh", name, 0, self._network, name, 0)
        add("zh", "CRF", 0, self._crf)
        for lang, kind in product(self.splits, BASELINES):
            add(lang, kind.__name__, 0, self._baseline, lang, kind)
        for seed in range(seeds):
            for name in NETWORKS if seed else ():
                add("zh", name, seed, self._network, name, seed)
            for lang, name in product(("en", "zh"), COHERENCE):
                add(lang, name, seed, self._coherence, lang, name, seed)
        return results

    def _once(self, name: str, compute: Callable[..., Result], *arguments: Any) -> Result:
        path = self.folder / f"{'_'.join(name.replace(',', '').split())}.json"
        if not path.exists():
            began = time.process_time()
            result = compute(*arguments)
            with write_whole(path) as file:
                json.dump(result, file)
            print(f"{name}: {time.process_time() - began:.0f} s of CPU", file=sys.stderr, flush=True)
        return json.loads(path.read_bytes())

    def _training(self, with_dev: bool) -> TrainingSet:
        split = self.splits["zh"]()
        return TrainingSet(split.train + split.dev * with_dev)

    def _trial(self, name: str, learn_rate: float) -> Result:
        def compute() -> Result:
            dev = self.splits["zh"]().dev
            epochs = train_network(self.training(False), dev, self.sizes.epochs, learn_rate, 0, **NETWORKS[name])
            curve = [best_threshold(dev, probabilities) for probabilities in epochs]
            best = max(curve)
            chosen = {"learn_rate": learn_rate, "epochs": curve.index(best) + 1, "threshold": best[1]}
            return {"f1": best[0], "chosen": chosen, "curve": curve}

        return self._once(f"dev {name} {learn_rate}", compute)

    def _network(self, name: str, seed: int) -> Result:
        """The learning rate is chosen with the whole network; the epochs and the threshold, for each variant."""
        _, dev, tests = self.splits["zh"]()
        learn_rate = max(_LEARN_RATES, key=lambda rate: self._trial("BLSTM", rate)["f1"])
        epochs, test = self._trial(name, learn_rate)["chosen"]["epochs"], tests["chinese"]
        *_, probabilities = train_network(self.training(True), dev + test, epochs, learn_rate, seed, **NETWORKS[name])
        # The level of the probabilities swings between updates, so another run's threshold does not carry over.
        on_dev = probabilities[: len(dev)]
        limits = np.quantile(np.concatenate([each[1:] for each in on_dev]), np.arange(0.6, 0.91, 0.025))
        _, threshold = best_threshold(dev, on_dev, limits.tolist())
        chosen = {"learn_rate": learn_rate, "epochs": epochs, "threshold": round(threshold, 3)}
        return {"chosen": chosen, "chinese": both_ways(test, probabilities[len(dev) :], threshold)}

    def _crf(self) -> Result:
        _, dev, tests = self.splits["zh"]()
        trials = (best_threshold(dev, each) for each in train_crf(self.training(False), dev, _PENALTIES))
        (_, threshold), penalty = max(zip(trials, _PENALTIES, strict=True))
        [probabilities] = train_crf(self.training(True), tests["chinese"], [penalty])
        chosen = {"penalty": penalty, "threshold": threshold}
        return {"chosen": chosen, "chinese": both_ways(tests["chinese"], probabilities, threshold)}

    def _baseline(self, lang: str, kind: type[Chance]) -> Result:
        train, dev, tests = self.splits[lang]()
        grid = [dict(zip(kind.grid, values, strict=True)) for values in product(*kind.grid.values())]
        trial, final = kind(train), kind(train + dev)

        def cut(method: Chance, pages: list[Page], way: str, setting: dict[str, Any]) -> list[Cuts]:
            return [method.cuts(page, len(page.gold) if way == "given" else None, **setting) for page in pages]

        chosen = {way: max(grid, key=lambda each: f1(dev, cut(trial, dev, way, each))) for way in ("found", "given")}
        return {"chosen": chosen} | {
            name: {way: counts(pages, cut(final, pages, way, setting)) for way, setting in chosen.items()}
            for name, pages in tests.items()
        }

    def _coherence(self, lang: str, name: str, seed: int) -> Result:
        """The settings are the paper's, so there is nothing to choose."""
        train, dev, tests = self.splits[lang]()
        model = train_coherence(train + dev, *COHERENCE[name], self.sizes.steps, seed)
        return {test: judge_coherence(model, pages) for test, pages in tests.items()}
