"""What the two components share: settings, annotation, the frame of training, and saving."""

import json
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..core.errors import TopicsegError
from ..inference.decoding.counting import CountingRule
from ..inference.decoding.rule import Rule, check_settings
from ..inference.decoding.stored import FORMAT, is_current, read_rule
from ..legacy.architectures import Unloaded
from ..legacy.models import load_if_first_edition
from ..legacy.rules import upgrade_rule
from ..llm.reading import check_writers, map_documents, with_language_model
from ..llm.settings import Ask
from ..models.base import Resources, TopicModel
from ..models.forks import safe_after_fork
from ..text.units import Units
from ..titles import Titler
from ..topics.alignment import align, parse_entries
from ..topics.analysis import Analysis, Segmenter
from ..topics.outline import Outline
from ..topics.regrouping import at_sentences
from .extensions import register_extensions
from .layout import document_of
from .requirements import add_saved_requirements
from .spans import write_spans
from .tokens import sentence_starts

_PARTS = ("cfg", "model")
_loading = threading.Lock()


class TopicPipe(TrainablePipe):
    """The decision rule is saved in `cfg`. The user's settings are not, so that they can be overridden on loading.

    `titler` and `llm` are attributes and never part of a config, so that a saved pipeline cannot send text anywhere.
    """

    fitting_models: ClassVar[str]  # for the error that a model of another kind gets
    model: TopicModel
    titler: Titler | None = None
    llm: Ask | None = None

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
        if not (isinstance(model, Unloaded) or (isinstance(model, TopicModel) and self._takes(model))):
            raise TopicsegError(f"the model of {name} must be spacy_topicseg's {self.fitting_models}")
        register_extensions()
        self.vocab, self.model, self.name = vocab, model, name
        self._set_rule(CountingRule())
        self.granularity, self.n_topics, self.spans_key, self.scorer = granularity, n_topics, spans_key, scorer
        self._has_weights = False  # the bundled ones are read on first use, unless others come before

    @property
    def rule(self) -> Rule:
        self._require_weights()
        return self._rule

    @rule.setter
    def rule(self, rule: Rule) -> None:
        self._require_weights()
        self._set_rule(rule)

    def _set_rule(self, rule: Rule) -> None:
        self._rule, self.cfg = rule, {"format": FORMAT, "rule": rule.to_dict()}  # spaCy saves `cfg` beside the model

    def units_of(self, doc: Doc, units: Units | None = None) -> Units:
        """The Doc's units, found here unless they are given, with its tags if the model reads those."""
        units = self.model.split([document_of(doc)])[0] if units is None else units
        if self.model.reads_doc and len(doc) > 1 and (doc.has_annotation("TAG") or doc.has_annotation("POS")):
            return replace(units, tags=[(token.idx, token.tag_ or token.pos_) for token in doc if not token.is_space])
        return units

    def predict(self, docs: Iterable[Doc]) -> list[Analysis]:
        return Segmenter(self.model, self.rule).analyze_units(list(map(self.units_of, docs)))

    def set_annotations(self, docs: Iterable[Doc], analyses: Iterable[Analysis]) -> None:
        register_extensions()  # an unpickled component was made in another process
        for doc, analysis in zip(docs, analyses, strict=True):
            self._annotate(doc, analysis, self._outline(doc, analysis))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """With a language model, several Docs wait for it at once, and an error costs only its own Doc."""
        if self.llm is None:
            yield from super().pipe(stream, batch_size=batch_size)
            return
        register_extensions()
        for docs in minibatch(stream, batch_size):
            pairs = list(zip(docs, self.predict(docs), strict=True))
            outlines = map_documents(lambda pair: self._outline(*pair), pairs, self.llm)
            for (doc, analysis), outline in zip(pairs, outlines, strict=True):
                try:
                    if isinstance(outline, Exception):
                        raise outline  # spaCy's handlers expect to be called while it is being handled
                    self._annotate(doc, analysis, outline)
                except TopicsegError as error:
                    self.get_error_handler()(self.name, self, [doc], error)
                else:
                    yield doc

    def _outline(self, doc: Doc, analysis: Analysis) -> Outline | None:
        """Cut a Doc by its own settings and the component's. If it has sentences, the cuts go between those."""
        check_writers(self.titler, self.llm)
        sentences = sentence_starts(doc)
        if doc._.outline is None:
            n_topics = self.n_topics if doc._.n_topics is None else doc._.n_topics
            check_settings(self.granularity, n_topics)
            analysis = analysis if sentences is None else at_sentences(analysis, sentences)
            return with_language_model(analysis, self.llm, n_topics).outline(self.granularity, n_topics, self.titler)
        if doc._.n_topics is not None:
            raise TopicsegError("doc._.outline does not go with doc._.n_topics: it has one topic for each title")
        segmenter = Segmenter(self.model, self.rule, lambda _: analysis.units)
        aligned, cuts, titles = align(segmenter, analysis.document, parse_entries(doc._.outline), sentences)
        aligned = with_language_model(aligned, self.llm, keep_cuts=True)
        return aligned.outline_at(cuts, self.granularity, self.titler, titles)

    def _annotate(self, doc: Doc, analysis: Analysis, outline: Outline | None) -> None:
        if outline:
            write_spans(doc, outline, self.spans_key, self.name)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.scorer(examples, spans_key=self.spans_key) if self.scorer else {}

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
        validate_examples(examples, f"{type(self).__name__}.update")
        self._require_weights()
        set_dropout_rate(self.model, drop)
        with safe_after_fork():
            loss = self._learn(examples)
            if sgd and loss is not None:
                self.finish_update(sgd)
        losses[self.name] += loss or 0.0
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        with safe_after_fork():
            super().finish_update(sgd)

    def _takes(self, model: TopicModel) -> bool:
        raise NotImplementedError

    def _learn(self, examples: Sequence[Example]) -> float | None:
        """Give the model its gradients and return the loss, or None if the examples teach nothing."""
        raise NotImplementedError

    def _start_training(self, resources: Resources, from_scratch: bool) -> None:
        """Keep the weights that the component has, or the bundled ones, unless told not to or there are none."""
        if from_scratch or not self._find_weights():
            self.model.initialize(X=resources)
            self._set_rule(self.model.first_rule or CountingRule())
            self._has_weights = True

    def _require_weights(self) -> None:
        if not (self._has_weights or self._find_weights()):
            raise TopicsegError(f"{self.name} has no weights: {self.model.explain_missing_weights()}")

    def _find_weights(self) -> bool:
        """Take the bundled weights and their rule if the component has none. Tell whether it has weights now."""
        with _loading:
            if not self._has_weights and (rule := self.model.load_bundled()):
                self._set_rule(rule)
                self._has_weights = True
        return self._has_weights

    def to_bytes(self, *, exclude: Collection[str] = ()) -> bytes:  # type: ignore[override]
        self._find_weights() if "model" in exclude else self._require_weights()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Collection[str] = ()) -> None:  # type: ignore[override]
        self._find_weights() if "model" in exclude else self._require_weights()
        super().to_disk(path, exclude=exclude)
        add_saved_requirements(Path(path), self.model.requirements)

    def from_bytes(self, bytes_data: bytes, *, exclude: Collection[str] = ()) -> Self:  # type: ignore[override]
        with self._naming_damage("data"):
            stored = {part: data for part, data in srsly.msgpack_loads(bytes_data).items() if part not in exclude}
        self._load([part for part in _PARTS if part in stored], stored.__getitem__)
        if "vocab" in stored:
            self.vocab.from_bytes(stored["vocab"], exclude=exclude)
        return self

    def from_disk(self, path: str | Path, *, exclude: Collection[str] = ()) -> Self:  # type: ignore[override]
        self._load([part for part in _PARTS if part not in exclude], lambda part: Path(path, part).read_bytes())
        if "vocab" not in exclude:
            self.vocab.from_disk(Path(path, "vocab"), exclude=exclude)
        return self

    def _load(self, parts: Collection[str], read: Callable[[str], bytes]) -> None:
        """A part that is left out stays as it is, which in a new component is the bundled one."""
        if len(parts) < len(_PARTS):
            self._find_weights()
        rule = self._rule
        if "cfg" in parts:
            with self._naming_damage("cfg"):
                rule = self._read_rule(json.loads(read("cfg")))
        if "model" in parts:
            with self._naming_damage("model", ", or of another architecture"):
                self._load_model(srsly.msgpack_loads(read("model")))
            self._has_weights = True
        self._set_rule(rule)

    def _read_rule(self, cfg: Any) -> Rule:
        if cfg["format"] > FORMAT:
            raise TopicsegError(f"the saved {self.name} has the newer format {cfg['format']}; upgrade spacy-topicseg")
        return read_rule(cfg["rule"]) if is_current(cfg["rule"]) else upgrade_rule(cfg)

    def _load_model(self, saved: dict[str, Any]) -> None:
        """Load the weights, switching to the saved architecture if that is a retired one."""
        model = load_if_first_edition(saved, self.model) or self.model.from_dict(saved)
        if not self._takes(model):  # type: ignore[arg-type]
            raise TopicsegError(f"the saved model of {self.name} must be spacy_topicseg's {self.fitting_models}")
        self.model = model  # type: ignore[assignment]

    @contextmanager
    def _naming_damage(self, part: str, other_cause: str = "") -> Iterator[None]:
        try:
            yield
        except TopicsegError:
            raise
        except FileNotFoundError as error:
            raise TopicsegError(
                f"the saved {self.name} has no {part}, so it was saved without it or is damaged: save it again whole, "
                f'or add a new component and call its from_disk(FOLDER, exclude=["{part}"]) to keep the bundled one'
            ) from error
        except (ValueError, KeyError, TypeError, AttributeError, OSError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error) or type(error).__name__
            raise TopicsegError(f"the saved {self.name}/{part} is damaged{other_cause}: {cause}") from error
