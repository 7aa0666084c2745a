"""The `coherence_scorer` component."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..decoding.cuts import subtopic_cuts, with_headings
from ..decoding.rule import SUBTOPIC, TOPIC, check_settings
from ..document import Document
from ..errors import TopicsegError
from ..features.pieces import Indices, Pairs, find_gaps, sample_pairs, text_pair
from ..features.table import WordTable, bundled_table
from ..features.table_sources import build_table, file_vectors, pipeline_vectors
from ..models.coherence import gap_scores
from ..models.coherence_losses import pairwise_loss, pointwise_loss, ranking_accuracy, sigmoid
from ..models.wrapping import Resources
from ..readers.strings import as_document
from ..results.analysis import Analysis
from ..results.topics import Outline
from ..text.units import Units, split_units
from .base import TopicPipe
from .layout import units_of

_USUAL_SCORE, _USUAL_WEIGHT = 1.0, 4  # what a document's mean score is drawn to, and as by how many gaps
_SENTENCE_GAP = -1.0  # log odds of a boundary between sentences, against one between paragraphs
_NO_GAP = -20.0


@dataclass(frozen=True)
class CoherenceAnalysis(Analysis):
    """Given a count, it cuts at the lowest gaps, whatever the rule."""

    scores: NDArray[np.float32]  # as from `gap_scores`
    model: Model

    def outline(self, granularity: float = 0.5, n_topics: int | None = None) -> Outline:
        check_settings(granularity, n_topics)
        if n_topics is None:
            return super().outline(granularity)
        topics = sorted(islice(self._by_coherence(), min(n_topics, len(self.units))))
        subtopics = subtopic_cuts(self.units, self.probabilities, self.rule, granularity, topics)
        return Outline(self.document, self._sections(topics, TOPIC), self._sections(subtopics, SUBTOPIC))

    def _by_coherence(self) -> Iterable[int]:
        """Every unit: the first, those with headings, the gaps from the lowest, then the places inside paragraphs."""
        gaps, levels = find_gaps(self.units), self.units.heading_levels
        ranks = np.where(levels[gaps] > 0, levels[gaps], np.inf)
        yield from chain([0], gaps[np.lexsort((self.scores[gaps], ranks))].tolist())
        inside = np.setdiff1d(np.arange(1, len(self.units)), gaps)
        [scores] = gap_scores(self.model, [self.units], lambda _: inside)
        yield from inside[np.argsort(scores[inside], kind="stable")].tolist()


class CoherenceScorer(TopicPipe):
    bundled_name = "coherence_scorer"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        loss: str,
        alpha: float,
        neighbours: float | None,
        **settings: Any,
    ) -> None:
        if loss not in ("pointwise", "pairwise"):
            raise TopicsegError(f'loss must be "pointwise" or "pairwise", not {loss!r}')
        if not 0 <= alpha <= (alpha if neighbours is None else neighbours) <= 1:
            raise TopicsegError(f"0 <= alpha <= neighbours <= 1 must hold; they are {alpha} and {neighbours}")
        super().__init__(vocab, model, name, **settings)
        self.loss = loss
        self.alpha = alpha
        self.neighbours = neighbours

    def coherence(self, a: str | Document | Doc, b: str | Document | Doc) -> float:
        """How well `b` follows `a`, from 0 to 1."""
        first, second = (units_of(each) if isinstance(each, Doc) else split_units(as_document(each)) for each in (a, b))
        if not len(first.tokens) or not len(second.tokens):
            raise TopicsegError("coherence needs two texts, and one of these is empty or only a heading")
        self._require_weights()
        [scores] = self.model.predict([text_pair(first, second, self.model.attrs["shape"])])
        return float(sigmoid(scores)[0])

    def logits(self, documents: Sequence[Units]) -> list[NDArray[np.float32]]:
        self._require_weights()
        return list(map(_boundary_logits, documents, gap_scores(self.model, documents)))

    def analyze(self, documents: Sequence[Units]) -> list[Analysis]:
        rule, analyses = self.rule, list[Analysis]()
        for units, scores in zip(documents, gap_scores(self.model, documents), strict=True):
            logits = _boundary_logits(units, scores)
            probabilities = with_headings(units, rule.probabilities(logits) * (logits != _NO_GAP))
            analyses.append(CoherenceAnalysis(units, probabilities, rule, scores, self.model))
        return analyses

    def set_annotations(self, docs: Iterable[Doc], analyses: Iterable[Any]) -> None:
        for doc, analysis in zip(docs, analyses, strict=True):
            super().set_annotations([doc], [analysis])
            gaps = find_gaps(analysis.units)
            offsets, scores = analysis.units.starts[gaps].tolist(), sigmoid(analysis.scores[gaps]).tolist()
            doc._.coherence = tuple(zip(offsets, scores, strict=True))  # tuples, as serialization gives them back

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        from_scratch: bool = False,
        vectors: str | None = None,
    ) -> None:
        """`vectors` is None for the bundled table, "pipeline", or a GloVe file. Other vectors start from scratch."""

        def documents() -> Iterable[Units]:
            return (units_of(example.predicted) for example in get_examples())

        def table() -> WordTable:
            if not vectors:
                return bundled_table()
            entries = pipeline_vectors(self.vocab) if vectors == "pipeline" else file_vectors(Path(vectors))
            return build_table(entries, documents())

        self._start_training(Resources(documents, table), from_scratch or bool(vectors))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "CoherenceScorer.update")
        self._require_weights()
        rng = np.random.default_rng(np.random.randint(1 << 31))  # spaCy seeds the global generator
        pairs, groups = self._sample(examples, rng)
        if len(np.unique(groups)) < 2:
            return losses
        [scores], backprop = self.model.begin_update([pairs])
        if self.loss == "pairwise":
            loss, gradient = pairwise_loss(scores, groups, rng)
        else:
            loss, gradient = pointwise_loss(scores, np.array([0, self.alpha, self.neighbours or 0, 1])[groups])
        backprop([gradient])
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """The topic scores, and `coherence_accuracy`, which needs no labels."""
        self._require_weights()
        examples, rng = list(examples), np.random.default_rng(0)
        scores, groups = [np.zeros(0, np.float32)], [np.zeros(0, np.intp)]
        for batch in minibatch(examples, 16):
            pairs, batch_groups = self._sample(batch, rng)
            scores += self.model.predict([pairs]) if len(pairs) else []
            groups.append(batch_groups)
        accuracy = ranking_accuracy(np.concatenate(scores), np.concatenate(groups))
        return {**super().score(examples), "coherence_accuracy": accuracy}

    def _sample(self, examples: Sequence[Example], rng: np.random.Generator) -> tuple[Pairs, Indices]:
        documents = [units_of(example.predicted) for example in examples]
        return sample_pairs(documents, self.model.attrs["shape"], self.neighbours is not None, rng)


def _boundary_logits(units: Units, scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """How far each gap lies below the document's usual one. That suits any network, also before the rule is tuned."""
    gaps = find_gaps(units)
    usual = (scores.sum() + _USUAL_WEIGHT * _USUAL_SCORE) / (len(gaps) + _USUAL_WEIGHT)
    logits = np.full((len(units), 2), _NO_GAP, np.float32)
    logits[gaps] = (usual - scores[gaps] + _SENTENCE_GAP * ~units.opens_paragraph[gaps])[:, None]
    return logits
