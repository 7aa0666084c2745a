"""Documents drawn from several sources, so that the large ones do not drown the small."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from itertools import accumulate
from random import Random

from ..corpora.record import Record
from .variation import CROP, vary


class Mixture:
    """A source's share is its size to the power of `balance`, times the last of the `weights` whose pattern fits."""

    def __init__(self, records: Iterable[Record], weights: Mapping[str, float], balance: float) -> None:
        by_source = defaultdict(list)
        for record in records:
            by_source[record.source].append(record)
        rates = []
        for source, group in by_source.items():
            sizes = [len(record.document.text.encode("utf-8", "replace")) for record in group]
            drawn = sum(min(size, CROP) for size in sizes) / len(sizes)
            fitting = (
                weight for pattern, weight in weights.items() if pattern == source or fnmatchcase(source, pattern)
            )
            rates.append(sum(sizes) ** balance * [1, *fitting][-1] / max(drawn, 1))
        self._groups, self._rates = list(by_source.values()), list(accumulate(rates))

    def draw(self, rng: Random, augment: bool) -> Record:
        group = rng.choices(self._groups, cum_weights=self._rates)[0]
        return vary(rng.choice(group), group, rng) if augment else rng.choice(group)
