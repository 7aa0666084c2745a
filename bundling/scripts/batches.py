"""Batches of augmented documents as arrays, which worker processes can make while the main one trains."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch.utils.data import IterableDataset, get_worker_info

from spacy_topicseg.inference.features.table import WordTable
from spacy_topicseg.inference.windows import WINDOW
from spacy_topicseg.models.segmenter import batch_inputs
from spacy_topicseg.text.units import split_units
from spacy_topicseg.training.augment.mixing import Mixture
from spacy_topicseg.training.corpora.record import Record
from spacy_topicseg.training.targets import LabelledUnits, group_by_length

NEAR = (1, 3, 8)  # units: auxiliary outputs predict whether a boundary lies within each of these distances
_BUFFER = 1000  # documents


class Batch(NamedTuple):
    """The network's inputs, and the targets, which have one row for each unit.

    `targets` and their mask `counted` are (units, 2), `headings` is (units, heading width), and `near` is (units, 3).
    """

    inputs: tuple[Any, ...]
    targets: NDArray[np.float32]
    counted: NDArray[np.float32]
    headings: NDArray[np.float32]
    near: NDArray[np.float32]


@dataclass
class Batches(IterableDataset):
    """An endless stream of batches of about `size` units, padding included."""

    mixture: Mixture
    table: WordTable
    size: int
    heading_width: int
    seed: int
    settings: dict[str, Any]  # of the network

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        rng = Random(f"{self.seed} {worker.id if worker else 0}")
        while True:
            drawn = (self._labelled(self.mixture.draw(rng, augment=True)) for _ in range(_BUFFER))
            documents = [labelled for labelled in drawn if len(labelled.units) > 1]
            yield from map(self._batch, group_by_length(documents, lambda each: len(each.units), self.size, rng))

    def _labelled(self, record: Record) -> LabelledUnits:
        """Split a record into units, and keep the first `WINDOW` of them with their boundaries."""
        units = split_units(record.document).as_read
        if len(units) <= WINDOW:
            return LabelledUnits(units, record.boundaries)
        return LabelledUnits(
            units.window(0, WINDOW), [each for each in record.boundaries if each.start < units.starts[WINDOW - 1]]
        )

    def _batch(self, documents: Sequence[LabelledUnits]) -> Batch:
        targets, counted = np.concatenate([labelled.targets() for labelled in documents], axis=1)
        headings = np.concatenate([each.headings(self.table.line_vectors, self.heading_width) for each in documents])
        distances = [
            np.abs(np.arange(len(each.units))[:, None] - np.append(each.cuts, -WINDOW)).min(axis=1)
            for each in documents
        ]
        near = (np.concatenate(distances)[:, None] <= NEAR).astype(np.float32)
        inputs = batch_inputs([labelled.units for labelled in documents], self.table, self.settings)
        return Batch(inputs, targets, counted, headings, near)
