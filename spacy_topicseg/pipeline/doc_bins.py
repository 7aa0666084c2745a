"""Labelled documents in spaCy's own corpus format, the `.spacy` file."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..core.errors import TopicsegError
from ..training.corpora.labelled import NothingToLearn
from ..training.corpora.record import Record
from ..training.corpora.rows import record_from_boundaries
from .examples import gold_boundaries, gold_doc
from .layout import document_of


def read_doc_bin(path: Path, spans_key: str = "topics", labelled: bool = True) -> Iterator[Record | NothingToLearn]:
    """Yield a record for each Doc. If `labelled`, a Doc without gold spans gives the reason for skipping it."""
    try:
        docs = list(DocBin(store_user_data=True).from_disk(path).get_docs(Vocab()))
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = getattr(error, "strerror", None) or "not a corpus of spaCy's, or a damaged one"
        raise TopicsegError(f"{path}: {cause}") from error
    for number, doc in enumerate(docs, 1):
        document, boundaries = replace(document_of(doc), id=f"{path.name}:{number}"), gold_boundaries(doc, spans_key)
        if not document.text.strip():
            yield NothingToLearn(f"{document.id}: no text")
        elif boundaries is None and labelled:
            yield NothingToLearn(f'{document.id}: no doc.spans["{spans_key}"]')
        else:
            yield record_from_boundaries(document, boundaries or ())


def write_doc_bin(path: Path, records: Iterable[Record], lang: str) -> None:
    """Write records as a `.spacy` file, in the tokens of a blank pipeline of the language."""
    try:
        nlp = spacy.blank(lang)
    except ImportError as error:
        raise TopicsegError(f"spaCy has no tokenizer for {lang!r}: {error}") from error
    nlp.max_length = sys.maxsize  # it guards a parser's memory
    DocBin(docs=(gold_doc(record, nlp) for record in records), store_user_data=True).to_disk(path)
