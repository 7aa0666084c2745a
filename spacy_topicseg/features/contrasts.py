"""How alike the text is on the two sides of each gap."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_UNIT_SPANS = (1, 2, 4, 8, 16, 32)
_PARAGRAPH_SPANS = (1, 2)
SPANS = len(_UNIT_SPANS) + len(_PARAGRAPH_SPANS)


def contrasts(vectors: NDArray[np.float32], opens_paragraph: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Cosines between the sums before and after the start of each unit, raw and as z-scores.

    `vectors` is (units, spaces, width). The result is (units, 2 * SPANS * spaces).
    """
    count = len(vectors)
    sums = np.zeros((count + 1, *vectors.shape[1:]), np.float32)
    np.cumsum(vectors, axis=0, out=sums[1:])
    cosines = np.empty((count, SPANS, vectors.shape[1]), np.float32)
    for column, (low, high) in enumerate(zip(*_span_edges(opens_paragraph), strict=True)):
        before, after = sums[:-1] - sums[low], sums[high] - sums[:-1]
        cosines[:, column] = _dot(before, after) / np.sqrt(_dot(before, before) * _dot(after, after) + 1e-6)
    flat = cosines.reshape(count, -1)
    centred = flat - flat[1:].sum(axis=0) / max(count - 1, 1)
    centred[0] = 0
    return np.concatenate([2 * flat, centred / np.sqrt((centred * centred).mean(axis=0) + 1e-3)], axis=1)


def _span_edges(opens_paragraph: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each span and gap, the first unit of the side before, and the end of the side after."""
    count = len(opens_paragraph)
    index = np.arange(count)
    units, paragraphs = np.array(_UNIT_SPANS)[:, None], np.array(_PARAGRAPH_SPANS)[:, None]
    edges = np.concatenate([[0], np.flatnonzero(opens_paragraph[1:]) + 1, [count]])
    low = edges.take(edges.searchsorted(index, "left") - paragraphs, mode="clip")
    high = edges.take(edges.searchsorted(index, "right") + paragraphs - 1, mode="clip")
    return np.vstack([np.maximum(index - units, 0), low]), np.vstack([np.minimum(index + units, count), high])


def _dot(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    return np.einsum("usw,usw->us", a, b)
