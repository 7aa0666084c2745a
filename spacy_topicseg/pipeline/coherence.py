"""The `coherence_scorer` component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model

from ..core.document import Document
from ..core.errors import TopicsegError
from ..inference.coherence.pairs import Indices, Pairs, harden, sample_pairs, text_pair
from ..inference.features.table import WordTable, bundled_table
from ..inference.logits import sigmoid
from ..models.base import Resources, TopicModel
from ..models.coherence import CoherenceModel
from ..readers.strings import as_document
from ..text.units import Units
from ..topics.analysis import Analysis
from ..topics.outline import Outline
from ..training.coherence_losses import pairwise_loss, pointwise_loss, ranking_accuracy
from ..training.targets import LabelledUnits
from ..training.word_vectors import Entries, build_table, file_vectors
from .base import TopicPipe
from .examples import labelled_units_of, units_of
from .layout import document_of


class CoherenceScorer(TopicPipe):
    """Scores how well one piece of text follows another, and cuts topics where that score is low."""

    fitting_models = "ContextCoherence or CoherenceCnn"
    model: CoherenceModel

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        loss: str,
        alpha: float,
        neighbours: float | None,
        overwrite: bool = False,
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
        self.overwrite = overwrite

    def coherence(self, a: str | Document | Doc, b: str | Document | Doc) -> float:
        """Return how well `b` follows `a`, from 0 to 1."""
        self._require_weights()
        first, second = self.model.split(
            [document_of(each) if isinstance(each, Doc) else as_document(each) for each in (a, b)]
        )
        if not len(first.tokens) or not len(second.tokens):
            raise TopicsegError("coherence needs two texts, and one of these is empty or only a heading")
        return float(sigmoid(self.model.pair_scores(text_pair(first, second, self.model.shape)))[0])

    def _outline(self, doc: Doc, analysis: Analysis) -> Outline | None:
        """Return None for a Doc that is to keep the topics that another component or the user gave it."""
        topics = doc.spans.get(self.spans_key)
        if topics and topics.attrs.get("writer") != self.name and not self.overwrite:
            return None
        return super()._outline(doc, analysis)

    def _annotate(self, doc: Doc, analysis: Any, outline: Outline | None) -> None:
        super()._annotate(doc, analysis, outline)
        gaps = analysis.prediction.gaps
        offsets, scores = analysis.units.starts[gaps].tolist(), sigmoid(analysis.prediction.scores[gaps]).tolist()
        doc._.coherence = tuple(zip(offsets, scores, strict=True))  # tuples, as serialization gives them back

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        from_scratch: bool = False,
        vectors: str | None = None,
    ) -> None:
        """Prepare for training, from the bundled weights unless `from_scratch` or `vectors` is set.

        `vectors` is None for the bundled word table, "pipeline" for the pipeline's own vectors, or a GloVe file's path.
        """

        def documents() -> Iterable[Units]:
            return (units_of(each) for each in get_examples())

        def table() -> WordTable:
            if not vectors:
                return bundled_table()
            entries = _pipeline_vectors(self.vocab) if vectors == "pipeline" else file_vectors(Path(vectors))
            return build_table(entries, documents(), self.model.raw_vectors)

        self._start_training(Resources(documents, table), from_scratch or bool(vectors))

    def _takes(self, model: TopicModel) -> bool:
        return isinstance(model, CoherenceModel)

    def _learn(self, examples: Sequence[Example]) -> float | None:
        rng = np.random.default_rng(np.random.randint(1 << 31))  # spaCy seeds the global generator
        pairs, groups = (self._hard_sample if self.model.shape.hard else self._sample)(examples, rng)
        if len(np.unique(groups)) < 2:
            return None
        [scores], backprop = self.model.begin_update([pairs])
        if self.loss == "pairwise":
            loss, gradient = pairwise_loss(scores, groups, rng)
        else:
            loss, gradient = pointwise_loss(scores, np.array([0, self.alpha, self.neighbours or 0, 1])[groups])
        backprop([gradient])
        return loss

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Return the scores of the topics, and `coherence_accuracy`, which needs no labels."""
        self._require_weights()
        examples, rng = list(examples), np.random.default_rng(0)
        scores, groups = [np.zeros(0, np.float32)], [np.zeros(0, np.intp)]
        for batch in minibatch(examples, 16):
            pairs, batch_groups = self._sample(batch, rng)
            scores += [self.model.pair_scores(pairs)] if len(pairs) else []
            groups.append(batch_groups)
        accuracy = ranking_accuracy(np.concatenate(scores), np.concatenate(groups))
        return {**super().score(examples), "coherence_accuracy": accuracy}

    def _sample(self, examples: Sequence[Example], rng: np.random.Generator) -> tuple[Pairs, Indices]:
        documents = list(map(units_of, examples))
        return sample_pairs(documents, self.model.shape, self.neighbours is not None, rng)

    def _hard_sample(self, examples: Sequence[Example], rng: np.random.Generator) -> tuple[Pairs, Indices]:
        """Sample pairs with fewer easy ones, ranking neighbours lower where a gold boundary lies between them."""
        documents = [labelled_units_of(each, self.spans_key) or LabelledUnits(units_of(each), ()) for each in examples]
        documents = [labelled for labelled in documents if len(labelled.units.tokens)]
        pairs, groups = sample_pairs(
            [each.units for each in documents], self.model.shape, self.neighbours is not None, rng
        )
        starts = [[each.units.starts[marks > 0] for marks in each.targets()[0].T] for each in documents]
        return harden(pairs, groups, starts, rng) if documents else (pairs, groups)


def _pipeline_vectors(vocab: Vocab) -> Entries:
    """Return the words of a spaCy vocabulary with their vectors, in the order of its table's rows."""
    vectors = vocab.vectors
    if not len(getattr(vectors, "key2row", ())):
        raise TopicsegError("the pipeline has no table of word vectors; name one in [initialize] vectors")
    data = vectors.data.get() if hasattr(vectors.data, "get") else vectors.data  # from a GPU
    by_row = sorted(vectors.key2row.items(), key=lambda entry: entry[1])
    return ((vocab.strings[key], data[row]) for key, row in by_row if key in vocab.strings)
