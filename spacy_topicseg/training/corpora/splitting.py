"""Dealing documents into train, dev and test sets, so that no text is both learnt and measured."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise

from ...errors import TopicsegError
from ...text.sentences import split_sentences
from .record import Record

_NOT_A_LETTER = re.compile(r"\W+")
_SHARED_BY_VERSIONS = 0.7  # of the pairs of neighbouring sentences, in the longer of the two documents


def split_records(
    records: Iterable[Record], dev: float, test: float, on_copy: Callable[[Record, Record], object]
) -> dict[str, list[Record]]:
    """The result depends on the texts alone. `on_copy` gets each exact copy, which is dropped, and its original."""
    originals: dict[bytes, Record] = {}
    for record in records:
        original = originals.setdefault(_digest(record.document.text), record)
        if original is not record:
            on_copy(record, original)
    groups = _group_versions(record for _, record in sorted(originals.items()))
    if len(groups) < 2:
        found = "there is only one" if len(originals) < 2 else f"all {len(originals)} are versions of one text"
        raise TopicsegError(f"the dev set would be empty: training needs two different documents, and {found}")
    # The least that is of use comes first: one group to train on, then one for dev, then one for test.
    n_dev = min(max(round(dev * len(groups)), 1), len(groups) - 1)
    n_test = min(max(round(test * len(groups)), test > 0), len(groups) - 1 - n_dev)
    n_train = len(groups) - n_dev - n_test
    parts = {"train": groups[:n_train], "dev": groups[n_train : n_train + n_dev], "test": groups[n_train + n_dev :]}
    return {name: [record for group in part for record in group] for name, part in parts.items()}


def _group_versions(records: Iterable[Record]) -> list[list[Record]]:
    groups: list[list[Record]] = []
    sizes: list[int] = []
    owners: dict[bytes, int] = {}
    for record in records:
        sentences = [each for line in record.document.text.split("\n") for each in split_sentences(line)]
        pairs = {_digest(first + second) for first, second in pairwise(sentences)}
        shared = Counter(owners[pair] for pair in sorted(pairs) if pair in owners).most_common(1)
        if shared and shared[0][1] > _SHARED_BY_VERSIONS * max(len(pairs), sizes[shared[0][0]]):
            group = shared[0][0]
        else:
            group = len(groups)
            groups.append([])
            sizes.append(len(pairs))
        groups[group].append(record)
        owners.update(dict.fromkeys(pairs, group))
    return groups


def _digest(text: str) -> bytes:
    return hashlib.blake2b(_NOT_A_LETTER.sub("", text).casefold().encode(), digest_size=8).digest()
