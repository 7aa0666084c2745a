"""The published architecture of `topic_segmenter`."""

import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import srsly
from numpy.typing import NDArray
from thinc.api import Model, deserialize_attr, serialize_attr

from ..cues.file import format_cues, parse_cues, read_cues
from ..cues.matching import COLUMNS, CueMatcher
from ..errors import TopicsegError
from ..features.paragraphs import FACTS, Paragraphs
from ..networks.published import TAG_ROWS, UNKNOWN, Published
from ..text.units import Units
from .wrapping import Resources, reset_network, wrap

GROUPS = ("words", "tags", *FACTS, "cues")  # in the paper's order
_MOST_WORDS = 50_000
_MOST_DOCUMENTS = 50_000  # read for the vocabulary; a training stream may be endless


class Lexicon:
    """The words and cues of a model. As a model attribute it is saved with the weights."""

    def __init__(self, words: Sequence[str], cues: CueMatcher) -> None:
        self.words = list(words)
        self.cues = cues

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, UNKNOWN + 1)}


@serialize_attr.register(Lexicon)
def _save_lexicon(_: Any, lexicon: Lexicon, name: str, model: Model) -> bytes:
    return srsly.msgpack_dumps({"words": lexicon.words, "cues": format_cues(lexicon.cues.cues)})


@deserialize_attr.register(Lexicon)
def _load_lexicon(_: Any, data: bytes, name: str, model: Model) -> Lexicon:
    saved = srsly.msgpack_loads(data)
    return Lexicon(saved["words"], CueMatcher(parse_cues(saved["cues"], "the saved cues")))


class Inputs(NamedTuple):
    """One document's share of the arguments of `Published.forward`."""

    words: NDArray[np.int64]
    word_counts: NDArray[np.int64]
    tags: NDArray[np.int64]
    tag_counts: NDArray[np.int64]
    facts: NDArray[np.float32]
    opens: NDArray[np.bool_]


def build_published(
    width: int = 32,
    kernel: int = 4,
    filters: int = 150,
    cells: int = 50,
    bidirectional: bool = True,
    dropout: float = 0.5,
    english_tags: bool = False,
    without: Sequence[str] = (),
) -> Model:
    """From a list of `Units` to a list of logits. `without` names the groups of features to switch off."""
    if unknown := set(without) - set(GROUPS):
        raise TopicsegError(f"`without` takes {', '.join(GROUPS)}; not {', '.join(sorted(unknown))}")
    groups = [group for group in GROUPS if group not in without]
    if not groups:
        raise TopicsegError("`without` switches every feature off; leave at least one")
    network = Published(
        words=UNKNOWN + 1 if "words" in groups else 0,
        tags="tags" in groups,
        facts=sum({**FACTS, "cues": COLUMNS}.get(group, 0) for group in groups),
        width=width,
        kernel=kernel,
        filters=filters,
        cells=cells,
        bidirectional=bidirectional,
        rate=dropout,
    )
    lexicon = Lexicon([], CueMatcher([]))
    return wrap(network, _encode, _init, groups=groups, lexicon=lexicon, reads_doc=english_tags and "tags" in groups)


def document_inputs(model: Model, paragraphs: Paragraphs) -> Inputs:
    groups, lexicon = model.attrs["groups"], model.attrs["lexicon"]
    rows, words = lexicon.rows, paragraphs.words
    tags = paragraphs.tags(model.attrs["reads_doc"]) if "tags" in groups else [()] * len(paragraphs)
    facts = [np.zeros((len(paragraphs), 0)), *(value for name, value in paragraphs.facts().items() if name in groups)]
    if "cues" in groups:
        facts.append(lexicon.cues.features(paragraphs.texts))
    opens = np.zeros(len(paragraphs.units), bool)
    opens[paragraphs.first_units] = True
    return Inputs(
        np.array([rows.get(word, UNKNOWN) for each in words for word in each], np.int64),
        np.array([len(each) for each in words], np.int64),
        np.array([_tag_row(tag) for each in tags for tag in each or [""]], np.int64),
        np.array([len(each) or 1 for each in tags], np.int64),
        np.hstack(facts, dtype=np.float32),
        opens,
    )


def join_inputs(documents: Sequence[Inputs]) -> tuple[Any, ...]:
    return *map(np.concatenate, zip(*documents, strict=True)), [len(each.facts) for each in documents]


def _encode(model: Model, documents: list[Units]) -> tuple[Any, ...]:
    return join_inputs([document_inputs(model, Paragraphs(units)) for units in documents])


def _init(model: Model, X: Resources, Y: None = None) -> None:
    groups, cues = model.attrs["groups"], []
    if "cues" in groups:
        if X.cues is None:
            raise TopicsegError('set paths.cues to a file from `topicseg mine-cues`, or put "cues" in `without`')
        cues = read_cues(X.cues)
    counts: Counter[str] = Counter()
    if "words" in groups:
        for units in islice(X.documents(), _MOST_DOCUMENTS):
            counts.update({word: 1 for words in Paragraphs(units).words for word in words})
    # A word of one document alone stays unknown, which gives the unknown word's vector something to learn from.
    words = [word for word, documents in counts.most_common(_MOST_WORDS) if documents > 1 and word.isprintable()]
    model.attrs["lexicon"] = Lexicon(words, CueMatcher(cues))
    reset_network(model, words=UNKNOWN + 1 + len(words) if "words" in groups else 0)


@lru_cache(maxsize=TAG_ROWS)
def _tag_row(tag: str) -> int:
    return zlib.crc32(tag.encode()) % TAG_ROWS
