"""Batches of documents of similar length, in random order."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

from spacy.training import Example
from spacy.util import minibatch

from ..pipes.layout import units_of

Batcher = Callable[[Iterable[Example]], Iterator[list[Example]]]


def length_batcher(size: int, buffer: int = 512, seed: int = 0) -> Batcher:
    """`size` counts units with their padding. spaCy's batchers count tokens, which the networks do not read."""
    rng = Random(seed)

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for group in minibatch(examples, buffer):
            batches: list[list[Example]] = [[]]
            for length, index in sorted((len(units_of(each.predicted)), index) for index, each in enumerate(group)):
                if batches[-1] and length * (len(batches[-1]) + 1) > size:
                    batches.append([])
                batches[-1].append(group[index])
            rng.shuffle(batches)
            yield from batches

    return batch
