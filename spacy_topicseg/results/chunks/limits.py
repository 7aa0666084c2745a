"""The size settings of chunks."""

import math
from numbers import Integral, Real
from typing import Any, NamedTuple

from ...errors import TopicsegError


class Limits(NamedTuple):
    maximum: int
    minimum: int
    overlap: int


def check_limits(max_size: int, min_size: int, overlap: float) -> Limits:
    """Refuse impossible settings. An overlap below 1 is a share of the maximum."""
    maximum = _whole_number("the maximum size", max_size, 1)
    minimum = _whole_number("the minimum size", min_size, 0)
    if isinstance(overlap, Real) and 0 < float(overlap) < 1:
        overlap = math.floor(round(float(overlap) * maximum, 6))
    limits = Limits(maximum, minimum, _whole_number("the overlap", overlap, 0))
    if minimum > maximum:
        raise TopicsegError(f"the minimum size ({minimum}) is above the maximum size ({maximum})")
    if limits.overlap >= maximum:
        raise TopicsegError(f"the overlap ({limits.overlap}) must be below the maximum size ({maximum})")
    return limits


def _whole_number(name: str, value: Any, least: int) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or value < least:
        raise TopicsegError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)
