"""What the two components share: settings, bundled weights, annotation and saving."""

import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..decoding.cuts import with_headings
from ..decoding.rule import Rule, check_settings
from ..errors import TopicsegError
from ..models.bundled import load_bundled
from ..models.wrapping import Resources
from ..results.analysis import Analysis
from ..text.units import Units
from ..weights import FORMAT
from .layout import units_of
from .spans import write_spans

_loading = threading.Lock()


class TopicPipe(TrainablePipe):
    """The decision rule is saved in `cfg`. The user's settings are not, so that they can be overridden on loading."""

    bundled_name: ClassVar[str]

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        granularity: float = 0.5,
        n_topics: int | None = None,
        spans_key: str = "topics",
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        check_settings(granularity, n_topics)
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {"format": FORMAT, "rule": Rule()._asdict()}
        self.granularity = granularity
        self.n_topics = n_topics
        self.spans_key = spans_key
        self.scorer = scorer
        self._has_weights = False  # the bundled ones are read on first use, unless others come before

    @property
    def rule(self) -> Rule:
        self._require_weights()
        return Rule(**{name: tuple(pair) for name, pair in self.cfg["rule"].items()})

    @rule.setter
    def rule(self, rule: Rule) -> None:
        self._require_weights()
        self.cfg["rule"] = rule._asdict()

    def logits(self, documents: Sequence[Units]) -> list[NDArray[np.float32]]:
        """For each document (units, 2), as `Rule.probabilities` takes them."""
        raise NotImplementedError

    def analyze(self, documents: Sequence[Units]) -> list[Analysis]:
        rule = self.rule
        return [
            Analysis(units, with_headings(units, rule.probabilities(logits)), rule)
            for units, logits in zip(documents, self.logits(documents), strict=True)
        ]

    def predict(self, docs: Iterable[Doc]) -> list[Analysis]:
        return self.analyze([units_of(doc) for doc in docs])

    def set_annotations(self, docs: Iterable[Doc], analyses: Iterable[Analysis]) -> None:
        for doc, analysis in zip(docs, analyses, strict=True):
            n_topics = self.n_topics if doc._.n_topics is None else doc._.n_topics
            write_spans(doc, analysis.outline(self.granularity, n_topics), self.spans_key)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.scorer(examples, spans_key=self.spans_key) if self.scorer else {}

    def _start_training(self, resources: Resources, from_scratch: bool) -> None:
        """Keep the weights that the component has, or the bundled ones, unless told not to or there are none."""
        if from_scratch or not (self._has_weights or self._load_bundled()):
            self.model.initialize(X=resources)
            self.cfg["rule"] = Rule()._asdict()
            self._has_weights = True

    def _require_weights(self) -> None:
        if not self._has_weights:
            with _loading:
                if not (self._has_weights or self._load_bundled()):
                    raise TopicsegError(f"{self.name} has no bundled weights for this architecture: train it first")

    def _load_bundled(self) -> bool:
        if rule := load_bundled(self.model, self.bundled_name):
            self.cfg["rule"] = rule
            self._has_weights = True
        return self._has_weights

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._require_weights()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._require_weights()
        super().to_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(super().from_bytes, bytes_data, exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(super().from_disk, path, exclude)

    def _load(self, load: Callable[..., Any], source: Any, exclude: Iterable[str]) -> Self:
        try:
            load(source, exclude=exclude)
        except TopicsegError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, OSError) as error:
            if self.cfg["format"] == FORMAT:
                raise TopicsegError(
                    f"the saved {self.name} is damaged, or not of this architecture: {error}"
                ) from error
        if self.cfg["format"] != FORMAT:
            raise TopicsegError(
                f"the saved {self.name} has the newer format {self.cfg['format']}; upgrade spacy-topicseg"
            )
        self._has_weights = self._has_weights or "model" not in exclude
        return self
