"""The four variants of the published coherence network, trained from their config."""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config, minibatch

from spacy_topicseg.models.coherence.inputs import content_words
from spacy_topicseg.models.coherence.losses import ranking_accuracy
from spacy_topicseg.models.coherence.model import CoherenceModel
from spacy_topicseg.models.coherence.pairs import sample_pairs
from spacy_topicseg.runtime.logits import sigmoid
from spacy_topicseg.training.corpora.record import write_records

from .pages import Page
from .scoring import counts, highest
from .supervised import CONFIGS


def train_coherence(pages: Sequence[Page], loss: str, tuned: bool, steps: int, seed: int) -> CoherenceModel:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "train.jsonl")
        write_records(corpus, (page.record for page in pages))
        overrides = {
            "paths.train": str(corpus),
            "paths.dev": str(corpus),  # spaCy wants one; nothing is chosen by it
            "corpora.dev.limit": 2,
            "system.seed": seed,
            "components.coherence_scorer.loss": loss,
            "components.coherence_scorer.model.tune_vectors": tuned,
            "training.batcher.size": 4,
            "training.max_steps": steps,
            "training.eval_frequency": steps,
        }
        nlp = init_nlp(load_config(CONFIGS / "coherence_published.cfg", overrides))
        train(nlp, stdout=io.StringIO())
    return nlp.get_pipe("coherence_scorer").model  # type: ignore[attr-defined]


def judge_coherence(model: CoherenceModel, pages: Sequence[Page]) -> dict[str, Any]:
    gaps = [model.gap_scores(page.paragraphs.units) for page in pages]
    cuts = [highest(-each[page.paragraphs.first_units], len(page.gold)) for page, each in zip(pages, gaps, strict=True)]
    return {"given": counts(pages, cuts), "no shared word": _without_shared_words(model, pages)}


def _without_shared_words(model: CoherenceModel, pages: Sequence[Page]) -> dict[str, Any]:
    """How well the three groups are ranked among the pairs in whose pieces the network sees no word twice."""
    rng, kept = np.random.default_rng(0), []
    for batch in minibatch(pages[:96], 8):
        pairs, groups = sample_pairs([page.paragraphs.units for page in batch], model.shape, False, rng)
        rows = content_words(pairs, model.table, model.tokens)
        apart = rows.any(axis=2).all(axis=1) & [not (set(a) & set(b)) - {0} for a, b in rows.tolist()]
        kept.append((model.predict([pairs])[0][apart], groups[apart]))
    scores, groups = map(np.concatenate, zip(*kept, strict=True))
    means = [float(sigmoid(scores[groups == group]).mean()) for group in np.unique(groups)]
    return {"pairs": len(scores), "means": means, "accuracy": ranking_accuracy(scores, groups)}
