"""The readers and the batcher of `spacy train`."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cache
from itertools import chain
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..training.augment.mixing import Mixture
from ..training.corpora.record import Record, corpus_files, read_records, usable_records
from ..training.targets import group_by_length
from .doc_bins import read_doc_bin
from .examples import make_example, units_of
from .layout import attach_layout, make_doc

Reader = Callable[[Language], Iterator[Example]]
Batcher = Callable[[Iterable[Example]], Iterator[list[Example]]]

_EPOCH = 1024  # documents


def corpus_reader(path: str, limit: int = 0, labelled: bool = True, spans_key: str = "topics") -> Reader:
    """Make a reader that yields each document once, unchanged, with its layout on the predicted Doc.

    A `limit` above 0 takes at most that many documents, evenly spaced through the corpus.
    """

    @cache
    def records() -> list[Record]:
        found = _load(Path(path), labelled, spans_key)
        return found[:: -(-len(found) // limit)] if limit else found

    def examples(nlp: Language) -> Iterator[Example]:
        vocab = Vocab()
        return (make_example(each, make_doc(nlp, each.document), spans_key, vocab) for each in records())

    return examples


class MixedReader:
    """A reader for `max_epochs = -1` that draws and augments new documents in each epoch.

    The documents are not tokenized: each Doc is a single token.
    """

    def __init__(
        self,
        path: str | list[str],
        weights: dict[str, float] | None = None,
        balance: float = 0.65,
        augment: bool = True,
        labelled: bool = True,
        seed: int = 0,
        spans_key: str = "topics",
    ) -> None:
        def mixture() -> Mixture:
            corpora = (_load(Path(each), labelled, spans_key) for each in (path if isinstance(path, list) else [path]))
            return Mixture(chain.from_iterable(corpora), weights or {}, balance)

        self._mixture = cache(mixture)
        self._rng, self._augment, self._spans_key = Random(seed), augment, spans_key

    def __call__(self, nlp: Language) -> Iterator[Example]:
        rng = copy(self._rng)
        yield from self._epoch(rng)
        self._rng = rng  # only after a full epoch, so that `initialize` reading a few examples changes nothing

    def _epoch(self, rng: Random) -> Iterator[Example]:
        vocab = Vocab()  # a vocabulary keeps every string for ever, so the pipeline's own would swell
        for _ in range(_EPOCH):
            record = self._mixture().draw(rng, self._augment)
            doc = Doc(vocab, words=[record.document.text], spaces=[False])
            yield make_example(record, attach_layout(doc, record.document), self._spans_key, vocab)


def _load(path: Path, labelled: bool, spans_key: str) -> list[Record]:
    """Read a corpus file, a `.spacy` file, or a folder of either."""
    binaries = [path] if path.suffix == ".spacy" else [] if corpus_files(path) else sorted(path.glob("*.spacy"))
    found = (each for file in binaries for each in read_doc_bin(file, spans_key, labelled) if isinstance(each, Record))
    return usable_records(found if binaries else read_records(path), path, labelled)


def length_batcher(size: int, buffer: int = 512, seed: int = 0) -> Batcher:
    """Make a batcher that groups documents of similar length, sorting `buffer` documents at a time.

    `size` is the most units in a batch, padding included. It is not in tokens, since the networks do not read spaCy's.
    """
    rng = Random(seed)

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for group in minibatch(examples, buffer):
            yield from group_by_length(group, lambda each: len(units_of(each)), size, rng)

    return batch
