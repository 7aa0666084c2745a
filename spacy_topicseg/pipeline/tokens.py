"""Topics are found in characters, and spans count tokens. This keeps the two in step."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc, Span, SpanGroup
from thinc.types import Ragged

_SPAN = struct.Struct(">QQQllll")  # as spaCy stores one: id, kb_id, label, start, end, start_char, end_char


class FollowingGroup(SpanGroup):
    """A span group whose spans keep their character offsets when the Doc is retokenized.

    The spans of spaCy's own groups keep their token numbers instead, and so come to cover other text.
    """

    def __init__(self, doc: Doc, **parts: Any) -> None:
        super().__init__(doc, **parts)
        self._token_starts = token_starts(doc)

    def __len__(self) -> int:
        with suppress(RuntimeError):  # a group may outlive its Doc
            if len(self.doc) != len(self._token_starts):
                self._follow()
        return super().__len__()

    def __getitem__(self, index: int) -> Span:
        doc, starts = self.doc, self._token_starts
        if len(doc) == len(starts):
            span = super().__getitem__(index)
            if all(doc[at].idx == starts[at] for at in (span.start, span.end) if at < len(doc)):
                return span
        self._follow()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        self._follow()
        return super().__iter__()

    def to_bytes(self) -> bytes:
        with suppress(RuntimeError):
            self._follow()
        return super().to_bytes()

    def copy(self, doc: Doc | None = None) -> "FollowingGroup":
        plain = super().copy(doc)
        return FollowingGroup(plain.doc, name=plain.name, attrs=plain.attrs, spans=plain)

    def _follow(self) -> None:
        """Realign the spans if the Doc's tokens have changed."""
        starts = token_starts(self.doc)
        if not np.array_equal(starts, self._token_starts):
            self._token_starts = starts
            realign(self, starts)


def token_starts(doc: Doc) -> NDArray[np.intp]:
    """Return the character offset of each token."""
    return doc.to_array(IDX).astype(np.intp)


def sentence_starts(doc: Doc) -> list[int] | None:
    """Return the character offset of each of the Doc's sentences, or None if it has not been split into any."""
    if not doc.has_annotation("SENT_START", require_complete=True) or len(doc) < 2:
        return None
    return token_starts(doc)[doc.to_array(SENT_START) == 1].tolist()


def split_tokens(doc: Doc, cuts: list[int]) -> None:
    """Split each token that has a cut, a character offset, inside it, as in Chinese under an English tokenizer."""
    starts = token_starts(doc)
    inside: dict[int, list[int]] = {}
    for cut, token in zip(cuts, (starts.searchsorted(cuts, "right") - 1).tolist(), strict=True):
        if 0 < cut - starts[token] < len(doc[token]):
            inside.setdefault(token, []).append(cut - int(starts[token]))
    if not inside:
        return
    tensor = doc.tensor
    sentence_starts, parsed = doc.to_array(SENT_START).astype(np.int64), doc.has_annotation("DEP")
    with doc.retokenize() as retokenizer:
        for index, offsets in inside.items():
            token = doc[index]
            parts = [token.text[a:b] for a, b in zip([0, *offsets], [*offsets, len(token)], strict=True)]
            head: Any = token.head if token.head != token else (token, 0)
            attrs = {"DEP": [token.dep_] + ["dep"] * len(offsets)} if parsed else {}
            retokenizer.split(token, parts, [head] + [(token, 0)] * len(offsets), attrs)  # type: ignore[arg-type]
    split_starts = token_starts(doc)
    _share_rows(doc, tensor, starts.searchsorted(split_starts, "right") - 1)
    if not parsed:  # splitting resets the sentences
        restored: Any = np.full(len(doc), -1 if (sentence_starts[1:] != 0).any() else 0, np.int64)
        restored[split_starts.searchsorted(starts)] = sentence_starts
        doc.from_array([SENT_START], restored.astype(np.uint64))
    for group in doc.spans.values():
        realign(group, split_starts)


def _share_rows(doc: Doc, tensor: Any, origins: NDArray[np.intp]) -> None:
    """Give each token the tensor row and transformer alignment of the token that it was split from.

    `origins` holds that token's old index. spaCy itself fills the new rows with zeros, and adds one too many.
    """
    if tensor.size:
        doc.tensor = tensor[origins]
    encoded = doc._.trf_data if Doc.has_extension("trf_data") else None  # of spacy-transformers
    if (align := getattr(encoded, "align", None)) is not None and len(align):
        pieces: Any = np.split(align.data, align.lengths.cumsum()[:-1])  # of each token
        shared: Any = np.concatenate([pieces[origin] for origin in origins])
        doc._.trf_data = replace(encoded, align=Ragged(shared, align.lengths[origins]))  # type: ignore[type-var]


def realign(group: SpanGroup, starts: NDArray[np.intp]) -> None:
    """Rebuild a group's spans from their character offsets, given the offsets where the tokens now start.

    A token belongs to the span that it starts in. A span that is left without tokens is dropped.
    """
    doc, attrs, spans = group.doc, group.attrs, []
    for id, kb_id, label, *_, start, end in _stored_spans(group):
        first, last = starts.searchsorted([start, end]).tolist()
        if first < last or start == end:
            spans.append(Span(doc, first, last, label, kb_id=kb_id, span_id=id))
    group.from_bytes(SpanGroup(doc, name=group.name, spans=spans).to_bytes())
    group.attrs = attrs


def _stored_spans(group: SpanGroup) -> list[tuple[int, ...]]:
    """Return the fields of each span, as in `_SPAN`.

    They are read from the serialized group, the only way to get spans that no longer fit the Doc's tokens.
    """
    attrs, group.attrs = group.attrs, {}  # they may hold what cannot be stored
    try:
        return list(map(_SPAN.unpack, srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]))
    finally:
        group.attrs = attrs
