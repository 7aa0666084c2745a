"""The component factories. Every `spacy.blank()` imports this module, so heavy imports wait until a factory runs."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from thinc.api import Model

_SETTINGS = {
    "granularity": 0.5,
    "n_topics": None,
    "spans_key": "topics",
    "scorer": {"@scorers": "spacy_topicseg.TopicScorer.v1"},
}
_SCORE_WEIGHTS: dict[str, float | None] = {
    "topics_near": 1.0,
    "subtopics_near": 0.5,
    "topics_pk": 0.0,
    "topics_f1": 1.0,
    "subtopics_f1": 0.0,
    "topics_windowdiff": 0.0,
    "topics_precision": 0.0,
    "topics_recall": 0.0,
}


@Language.factory(
    "topic_segmenter",
    assigns=["doc.spans"],
    retokenizes=True,
    default_config={**_SETTINGS, "model": {"@architectures": "spacy_topicseg.CnnBlstm.v2"}},
    default_score_weights=_SCORE_WEIGHTS,
)
def make_topic_segmenter(
    nlp: Language,
    name: str,
    model: Model,
    granularity: float,
    n_topics: int | None,
    spans_key: str,
    scorer: Callable | None,
) -> TrainablePipe:
    from .segmenter import TopicSegmenter

    settings: dict[str, Any] = {
        "granularity": granularity,
        "n_topics": n_topics,
        "spans_key": spans_key,
        "scorer": scorer,
    }
    return _with_requirements(nlp, TopicSegmenter(nlp.vocab, model, name, **settings))


@Language.factory(
    "coherence_scorer",
    assigns=["doc.spans", "doc._.coherence"],
    retokenizes=True,
    default_config={
        **_SETTINGS,
        "model": {"@architectures": "spacy_topicseg.ContextCoherence.v2"},
        "loss": "pointwise",
        "alpha": 0.2,
        "neighbours": 0.8,
        "overwrite": False,
    },
    default_score_weights={"coherence_accuracy": 1.0},
)
def make_coherence_scorer(
    nlp: Language,
    name: str,
    model: Model,
    granularity: float,
    n_topics: int | None,
    spans_key: str,
    scorer: Callable | None,
    loss: str,
    alpha: float,
    neighbours: float | None,
    overwrite: bool,
) -> TrainablePipe:
    from .coherence import CoherenceScorer

    settings: dict[str, Any] = {
        "granularity": granularity,
        "n_topics": n_topics,
        "spans_key": spans_key,
        "scorer": scorer,
    }
    pipe = CoherenceScorer(
        nlp.vocab, model, name, loss=loss, alpha=alpha, neighbours=neighbours, overwrite=overwrite, **settings
    )
    return _with_requirements(nlp, pipe)


def make_scorer() -> Callable[..., dict[str, Any]]:
    from .examples import score_topics

    return score_topics


def _with_requirements(nlp: Language, pipe: Any) -> TrainablePipe:
    """Add the packages that the component needs to the pipeline's meta, and return the component."""
    from .requirements import add_requirements

    add_requirements(nlp.meta, pipe.model.requirements)
    return pipe
