"""The factories and extensions. Every `spacy.blank()` imports this module, so it imports next to nothing."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, distribution
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.util import split_requirement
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
    return _joining(nlp, TopicSegmenter(nlp.vocab, model, name, **settings))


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
    from .coherence import CoherenceScorer

    settings: dict[str, Any] = {
        "granularity": granularity,
        "n_topics": n_topics,
        "spans_key": spans_key,
        "scorer": scorer,
    }
    pipe = CoherenceScorer(nlp.vocab, model, name, loss=loss, alpha=alpha, neighbours=neighbours, **settings)
    return _joining(nlp, pipe)


def make_scorer() -> Callable[..., dict[str, Any]]:
    from .examples import score_topics

    return score_topics


def _joining(nlp: Language, pipe: Any) -> TrainablePipe:
    """Name what a package of this pipeline needs. `spacy package` would hold the plugin to its minor version."""
    _register_extensions()  # a program may have removed one, to make room for its own
    needed, stated = list(pipe.model.requirements), nlp.meta.get("requirements", [])
    with suppress(PackageNotFoundError):
        plugin = distribution("spacy-topicseg")
        needed.append(f"{plugin.name}>={plugin.version}")
    names = {split_requirement(each)[0] for each in stated}
    nlp.meta["requirements"] = [*stated, *(each for each in needed if split_requirement(each)[0] not in names)]
    return pipe


def _span_value(span: Span, name: str) -> Any:
    from .spans import span_value

    return span_value(span, name)


def _register_extensions() -> None:
    for name in "n_topics", "coherence":
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
    for name in "boundary_score", "title", "topicseg_title", "keywords", "subtopics", "start_time", "end_time":
        if not Span.has_extension(name):  # another program's extension of the same name stands
            Span.set_extension(name, getter=partial(_span_value, name=name.removeprefix("topicseg_")))


_register_extensions()
