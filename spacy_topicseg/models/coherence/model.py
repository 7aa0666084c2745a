"""`spacy_topicseg.ContextCoherence.v2`, `v1` and `CoherenceCnn.v1`. Each maps a list of one `Pairs` to its scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...features.table import BUNDLED_WIDTH, bundled_table, placeholder_table
from ...languages import LANGUAGES
from ...runtime.prediction import Prediction
from ...text.tokens import LATEST, count_kinds
from ...text.units import Units
from ..base import Resources, Saved
from ..layers import Network
from ..wrapping import NetworkModel
from .echoes import ECHOES
from .inputs import SPANS, content_words, context_inputs
from .network import ContextCoherence, EchoCoherence, SharedCnn
from .pairs import Indices, Pairs, PieceShape, find_gaps, gap_pairs

_WINDOW = 512  # units scored at a time
_GLOVE_SPREAD = 0.7  # of one component; the paper's L2 weight goes with vectors of this size
_USUAL_SCORE, _USUAL_WEIGHT = 1.0, 4  # what a document's mean score is drawn to, and as by how many gaps
_SENTENCE_GAP = -1.0  # log odds of a boundary between sentences, against one between paragraphs
_NO_GAP = -20.0


def build_multilingual_coherence(
    cue_words: int = 16000, cue_width: int = 32, hidden: int = 128, dropout: float = 0.1
) -> "CoherenceModel":
    """The default: up to 16 units on each side, compared by word vectors, by stems, and word by word."""
    network = EchoCoherence(echoes=ECHOES, **_settings(LATEST, cue_words, cue_width, hidden, dropout))
    model = EchoModel(network, PieceShape(SPANS[-1], crossing=True, hard=True))
    model.version = 2
    return model


def build_context_coherence(
    cue_words: int = 16000, cue_width: int = 32, hidden: int = 128, dropout: float = 0.1
) -> "CoherenceModel":
    """For English and Chinese, and without the comparison word by word."""
    network = ContextCoherence(**_settings(1, cue_words, cue_width, hidden, dropout))
    return ContextModel(network, PieceShape(SPANS[-1], crossing=True))


def _settings(edition: int, cue_words: int, cue_width: int, hidden: int, rate: float) -> dict[str, Any]:
    fixed = {"width": BUNDLED_WIDTH, "spans": len(SPANS), "kinds": count_kinds(edition) + 1}
    return fixed | {"cue_words": cue_words, "cue_width": cue_width, "hidden": hidden, "rate": rate}


def build_shared_cnn(
    width: int = 50,
    filters: int = 64,
    hidden: int = 128,
    sentences: int = 3,
    tokens: int = 40,
    tune_vectors: bool = False,
    raw_vectors: bool = False,
) -> "CoherenceModel":
    """The network as published. It reads the first `width` columns of the table, which are its main axes.

    With `raw_vectors` it reads a user's vectors as they are, however wide.
    """
    network = SharedCnn(width=width, filters=filters, hidden=hidden, tuned_words=int(tune_vectors))
    model = SharedCnnModel(network, PieceShape(sentences, crossing=False))
    model.tokens, model.raw_vectors = tokens, raw_vectors
    return model


@dataclass(frozen=True)
class GapPrediction(Prediction):
    gaps: Indices
    scores: NDArray[np.float32]  # as from `gap_scores`
    model: "CoherenceModel"

    def possible(self) -> NDArray[np.bool_]:
        return self.logits[:, :1] != _NO_GAP

    def own_order(self) -> Iterator[int]:
        """The first unit, those with headings, the gaps from the lowest, then the places inside paragraphs."""
        levels = self.units.heading_levels[self.gaps]
        yield 0
        yield from self.gaps[np.lexsort((self.scores[self.gaps], np.where(levels > 0, levels, np.inf)))].tolist()
        inside = np.setdiff1d(np.arange(1, len(self.units)), self.gaps)
        yield from inside[np.argsort(self.model.gap_scores(self.units, inside)[inside], kind="stable")].tolist()


class CoherenceModel(NetworkModel):
    raw_vectors = Saved[bool](False)

    def __init__(self, network: Network, shape: PieceShape) -> None:
        super().__init__(network)
        self.table, self.shape = placeholder_table(), shape

    def gap_scores(self, units: Units, gaps: Indices | None = None) -> NDArray[np.float32]:
        """(units,): the raw score of the gap before a unit, and 0 where there is no gap."""
        gaps, scores = find_gaps(units) if gaps is None else gaps, np.zeros(len(units), np.float32)
        for part in np.split(gaps, gaps.searchsorted(np.arange(_WINDOW, len(units), _WINDOW))):
            if len(part):
                scores[part] = self.predict([gap_pairs(units, part, self.shape)])[0]
        return scores

    def predictions(self, documents: Sequence[Units]) -> list[GapPrediction]:
        """Each document goes through the network alone, so that its scores do not depend on the batch."""
        return list(map(self._prediction, documents))

    def _prediction(self, units: Units) -> GapPrediction:
        """A logit is how far a gap lies below the usual one. That suits any network, also before the rule is tuned."""
        gaps = find_gaps(units)
        scores = self.gap_scores(units, gaps)
        usual = (scores.sum() + _USUAL_WEIGHT * _USUAL_SCORE) / (len(gaps) + _USUAL_WEIGHT)
        logits = np.full((len(units), 2), _NO_GAP, np.float32)
        logits[gaps] = (usual - scores[gaps] + _SENTENCE_GAP * ~units.opens_paragraph[gaps])[:, None]
        return GapPrediction(units, logits, gaps, scores, self)


class ContextModel(CoherenceModel):
    bundled_name = "coherence_scorer"

    def reset(self, resources: Resources) -> None:
        self.table = resources.table()
        self.rebuild(width=self.table.width)

    def encode(self, batch: list[Pairs]) -> tuple[Any, ...]:
        [pairs] = batch
        return context_inputs(pairs, self.table, self.edition)


class EchoModel(ContextModel):
    bundled_name = "multilingual_coherence"
    edition = LATEST
    languages = LANGUAGES
    version = Saved[int]()  # tells its saved data from that of v1


class SharedCnnModel(CoherenceModel):
    tokens = Saved[int]()

    def reset(self, resources: Resources) -> None:
        self.table, old = resources.table(), self.network.settings
        self.raw_vectors &= self.table is not bundled_table()
        width = self.table.width if self.raw_vectors else min(old["width"], self.table.width)
        self.rebuild(width=width, tuned_words=old["tuned_words"] and len(self.table))

    def encode(self, batch: list[Pairs]) -> tuple[Any, ...]:
        [pairs] = batch
        rows = content_words(pairs, self.table, self.tokens)
        scales = self.table.scales[rows] * np.float32(1 if self.raw_vectors else _GLOVE_SPREAD * self.table.width**0.5)
        return rows, self.table.codes[rows, : self.network.settings["width"]] * scales[..., None]
