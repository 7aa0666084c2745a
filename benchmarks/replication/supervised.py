"""The methods that learn from labels: the published network and its variants, and a CRF on the same features."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pycrfsuite
from numpy.typing import NDArray
from spacy.util import load_config, minibatch
from thinc.api import fix_random_seed

from spacy_topicseg.features.table import bundled_table
from spacy_topicseg.models.base import Resources
from spacy_topicseg.models.published.cues.file import format_cues
from spacy_topicseg.models.published.cues.matching import CueMatcher
from spacy_topicseg.models.published.model import build_published
from spacy_topicseg.runtime.logits import sigmoid
from spacy_topicseg.training.optimizers import adadelta

from .pages import Page, mine_records

CONFIGS = Path(__file__).parents[2] / "configs"
Probabilities = list[NDArray[Any]]  # for each page, that each paragraph starts a topic


class TrainingSet:
    """Pages to learn from, and the cues mined from them alone."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = pages
        self.cue_features = cache(lambda page: self.matcher.features(page.paragraphs.texts))

    @cached_property
    def matcher(self) -> CueMatcher:
        return CueMatcher(mine_records(page.record for page in self.pages))


def train_network(
    training: TrainingSet, judged: Sequence[Page], epochs: int, learn_rate: float, seed: int, **changes: Any
) -> Iterator[Probabilities]:
    """Train as configs/published.cfg does, but encode each page once. Predict `judged` after every epoch."""
    config = load_config(CONFIGS / "published.cfg")
    settings = {
        name: value for name, value in config["components"]["topic_segmenter"]["model"].items() if name[0] != "@"
    }
    model = build_published(**settings | changes)
    fix_random_seed(seed)
    with tempfile.TemporaryDirectory() as folder:
        cues = Path(folder, "cues.tsv")
        cues.write_text(format_cues(training.matcher.cues if "cues" in model.groups else []), encoding="utf-8")
        model.initialize(X=Resources(lambda: (page.paragraphs.units for page in training.pages), bundled_table, cues))
    inputs = {
        id(page.paragraphs.units): model.document_inputs(page.paragraphs.units) for page in [*training.pages, *judged]
    }
    model.document_inputs = lambda units: inputs[id(units)]

    optimizer, rng = adadelta(learn_rate), Random(seed)
    for _ in range(epochs):
        for batch in minibatch(rng.sample(training.pages, len(training.pages)), config["training"]["batcher"]["size"]):
            outputs, backprop = model.begin_update([page.paragraphs.units for page in batch])
            count = sum(map(len, outputs))
            backprop([_gradient(page, logits) / count for page, logits in zip(batch, outputs, strict=True)])
            model.finish_update(optimizer)
        yield [
            sigmoid(logits[page.paragraphs.first_units, 1])
            for batch in minibatch(judged, 16)
            for page, logits in zip(batch, model.predict([page.paragraphs.units for page in batch]), strict=True)
        ]


def _gradient(page: Page, logits: NDArray[Any]) -> NDArray[Any]:
    gradient = np.zeros_like(logits)
    gradient[1:, 1] = sigmoid(logits[1:, 1])
    gradient[page.paragraphs.first_units[page.gold], 1] -= 1
    return gradient


def train_crf(training: TrainingSet, judged: Sequence[Page], penalties: Sequence[float]) -> Iterator[Probabilities]:
    """Predict `judged` with each L2 penalty."""
    trainer = pycrfsuite.Trainer(verbose=False)
    for page in training.pages:
        labels = ["first" if not at else "start" if at in page.gold else "inside" for at in range(page.length)]
        trainer.append(_attributes(page, training), labels)
    sequences = [pycrfsuite.ItemSequence(_attributes(page, training)) for page in judged]
    for penalty in penalties:
        trainer.set_params({"c2": penalty, "max_iterations": 100})
        tagger, probabilities = pycrfsuite.Tagger(), []
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(f"{folder}/model")
            with tagger.open(f"{folder}/model"):
                for sequence in sequences:
                    tagger.set(sequence)
                    probabilities.append(np.array([tagger.marginal("start", at) for at in range(len(sequence))]))
        yield probabilities


def _attributes(page: Page, training: TrainingSet) -> list[dict[str, float]]:
    """The network's inputs, with a bag of words in place of the CNN, and lengths also in bins."""
    paragraphs, rows = page.paragraphs, []
    facts = paragraphs.facts()
    dense = np.hstack([*facts.values(), training.cue_features(page)])
    for words, tags, values, lengths in zip(
        paragraphs.words, paragraphs.tags(english=False), dense.tolist(), facts["lengths"].tolist(), strict=True
    ):
        row = {f"word={word}": 1.0 for word in words}
        row |= {f"tag={tag}": count / len(tags) for tag, count in Counter(tags).items()}
        row |= {f"first tag={tag}": 1.0 for tag in tags[:1]}
        row |= {f"fact {at}": value for at, value in enumerate(values) if value}
        rows.append(row | {f"length {at}={round(2 * value)}": 1.0 for at, value in enumerate(lengths)} | {"bias": 1.0})
    return rows
