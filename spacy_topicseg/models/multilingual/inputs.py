"""What the network reads: the bilingual model's inputs, and the vectors of the words that occur."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...text.units import Units
from ..bilingual.inputs import unit_inputs
from ..table import UNKNOWN, WordTable, distinct


def batch_inputs(batch: Sequence[Units], table: WordTable) -> tuple[Any, ...]:
    """The arguments of `SharedCnnBlstm.forward`."""
    inputs = (unit_inputs(units, table) for units in batch)
    rows, roles, lengths, meanings, facts = map(np.concatenate, zip(*inputs, strict=True))
    used, places = distinct(np.append(rows, UNKNOWN))
    return used, table.vectors(used), places[:-1], roles, lengths, np.hstack([meanings, facts]), list(map(len, batch))
