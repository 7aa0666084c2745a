"""Corpus readers for `spacy train`."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, count
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..corpora.augment.variation import vary
from ..corpora.record import Record, read_records
from ..errors import TopicsegError
from ..pipes.gold import reference_doc
from ..pipes.layout import attach_layout, make_doc

Reader = Callable[[Language], Iterator[Example]]


def corpus_reader(path: str, limit: int = 0, labelled: bool = True, spans_key: str = "topics") -> Reader:
    """Each document as it is, once, with its layout on the predicted Doc. A `limit` takes documents evenly from all."""

    @cache
    def records() -> list[Record]:
        found = load_corpus(Path(path), labelled)
        return found[:: -(-len(found) // limit)] if limit else found

    def read(nlp: Language) -> Iterator[Example]:
        for record in records():
            yield _example(record, make_doc(nlp, record.document), spans_key)

    return read


def mixed_corpus_reader(
    path: str,
    weights: dict[str, float] | None = None,
    balance: float = 0.65,
    augment: bool = True,
    labelled: bool = True,
    seed: int = 0,
    spans_key: str = "topics",
) -> Reader:
    """An endless stream of varied documents, for `max_epochs = -1`. They are not tokenized: each is one token.

    A source's share of the text is its size to the power of `balance`, times its entry in `weights`.
    """

    @cache
    def sources() -> tuple[list[list[Record]], list[float]]:
        by_source = defaultdict(list)
        for record in load_corpus(Path(path), labelled):
            by_source[record.source].append(record)
        rates = []
        for source, records in by_source.items():
            sizes = [len(record.document.text.encode("utf-8", "replace")) for record in records]
            drawn = sum(min(size, 40_000) for size in sizes) / len(sizes)
            rates.append(sum(sizes) ** balance * (weights or {}).get(source, 1) / max(drawn, 1))
        return list(by_source.values()), list(accumulate(rates))

    def read(nlp: Language) -> Iterator[Example]:
        rng, (groups, rates) = Random(seed), sources()
        for number in count():
            if number % 500 == 0:
                vocab = Vocab()  # a vocabulary keeps every string for ever, so the pipeline's own would swell
            group = rng.choices(groups, cum_weights=rates)[0]
            record = vary(rng.choice(group), group, rng) if augment else rng.choice(group)
            doc = Doc(vocab, words=[record.document.text], spaces=[False])
            yield _example(record, attach_layout(doc, record.document), spans_key)

    return read


def load_corpus(path: Path, labelled: bool = True) -> list[Record]:
    records = [record for record in read_records(path) if record.document.text.strip()]
    if not records:
        raise TopicsegError(f"{path}: the corpus is empty")
    if labelled and not any(record.boundaries for record in records):
        raise TopicsegError(f"{path}: no document has a topic boundary, so there is nothing to learn or measure")
    return records


def _example(record: Record, doc: Doc, spans_key: str) -> Example:
    return Example(doc, reference_doc(record, doc, spans_key))
