"""Batches of documents of similar length, in random order."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

from spacy.training import Example
from spacy.util import minibatch


def length_batcher(
    size: int, buffer: int = 512, seed: int = 0
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """`size` is in bytes of text, with padding. Tokens will not do: the mixed reader makes one a document."""
    rng = Random(seed)

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for group in minibatch(examples, buffer):
            batches: list[list[Example]] = [[]]
            for length, example in sorted(
                ((len(each.text.encode()), each) for each in group), key=lambda pair: pair[0]
            ):
                if batches[-1] and length * (len(batches[-1]) + 1) > size:
                    batches.append([])
                batches[-1].append(example)
            rng.shuffle(batches)
            yield from batches

    return batch
