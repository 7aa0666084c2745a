"""The factories and extensions. Every `spacy.blank()` imports this module, so it imports next to nothing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from thinc.api import Model

_SETTINGS = {
    "granularity": 0.5,
    "n_topics": None,
    "spans_key": "topics",
    "scorer": {"@scorers": "spacy_topicseg.TopicScorer.v1"},
}
_SCORE_WEIGHTS: dict[str, float | None] = {
    "topics_f1": 1.0,
    "topics_pk": -0.5,
    "subtopics_f1": 0.5,
    "topics_windowdiff": 0.0,
    "topics_precision": 0.0,
    "topics_recall": 0.0,
}


@Language.factory(
    "topic_segmenter",
    assigns=["doc.spans"],
    default_config={**_SETTINGS, "model": {"@architectures": "spacy_topicseg.CnnBlstm.v1"}},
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
    from .pipes.segmenter import TopicSegmenter

    return TopicSegmenter(
        nlp.vocab, model, name, granularity=granularity, n_topics=n_topics, spans_key=spans_key, scorer=scorer
    )


@Language.factory(
    "coherence_scorer",
    assigns=["doc.spans", "doc._.coherence"],
    default_config={
        **_SETTINGS,
        "model": {"@architectures": "spacy_topicseg.ContextCoherence.v1"},
        "loss": "pointwise",
        "alpha": 0.2,
        "neighbours": 0.8,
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
) -> TrainablePipe:
    from .pipes.coherence import CoherenceScorer

    settings = {"granularity": granularity, "n_topics": n_topics, "spans_key": spans_key, "scorer": scorer}
    return CoherenceScorer(nlp.vocab, model, name, loss=loss, alpha=alpha, neighbours=neighbours, **settings)


def make_scorer() -> Callable[..., dict[str, Any]]:
    from .pipes.scoring import score_topics

    return score_topics


def _span_value(span: Span, name: str) -> Any:
    from .pipes.spans import span_value

    return span_value(span, name)


def _register_extensions() -> None:
    if not Doc.has_extension("n_topics"):
        Doc.set_extension("n_topics", default=None)
    if not Doc.has_extension("coherence"):
        Doc.set_extension("coherence", default=None)
    for name in ("boundary_score", "title", "keywords", "subtopics", "start_time", "end_time"):
        if not Span.has_extension(name):  # another plugin's extension of the same name stands
            Span.set_extension(name, getter=partial(_span_value, name=name))


_register_extensions()
