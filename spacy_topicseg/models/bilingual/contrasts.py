"""How alike the text is on the two sides of each gap."""

import numpy as np
import torch
from numpy.typing import NDArray

_UNIT_SPANS, _PARAGRAPH_SPANS = 6, 2  # each span is twice the last: 1 to 32 units, and 1 or 2 paragraphs
SPANS = _UNIT_SPANS + _PARAGRAPH_SPANS


def contrasts(vectors: NDArray[np.float32], opens_paragraph: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Cosines between the sums before and after the start of each unit, raw and as z-scores.

    `vectors` is (units, spaces, width). The result is (units, 2 * SPANS * spaces).
    """
    count, spaces, _ = vectors.shape
    found = np.zeros((count, 2, SPANS, spaces), np.float32)
    found[1:, :, :_UNIT_SPANS] = _cosines(vectors, _UNIT_SPANS)
    later = np.flatnonzero(opens_paragraph[1:]) + 1
    if len(later):
        rows, offsets = torch.from_numpy(vectors.reshape(count, -1)), torch.from_numpy(np.append(0, later))
        sums = torch.nn.functional.embedding_bag(torch.arange(count), rows, offsets, mode="sum")
        paragraphs = sums.numpy().reshape(len(sums), spaces, -1)
        found[later, :, _UNIT_SPANS:] = _cosines(paragraphs, _PARAGRAPH_SPANS)
    return found.reshape(count, -1)


def _cosines(vectors: NDArray[np.float32], spans: int) -> NDArray[np.float32]:
    """(gaps, 2, spans, spaces). Row i of `sums` is the sum of the `span` vectors that end with vector i."""
    count = len(vectors)
    squares = np.empty((3, count - 1, spans, vectors.shape[1]), np.float32)
    sums = vectors
    for column in range(spans):
        span = 1 << column
        norms = _dot(sums, sums)
        squares[0, :, column] = _dot(sums[: count - 1], sums[span:])
        squares[1, :, column], squares[2, :, column] = norms[: count - 1], norms[span:]
        if column + 1 < spans:
            doubled = np.zeros((len(sums) + span, *sums.shape[1:]), np.float32)
            doubled[:-span] = sums
            doubled[span:] += sums
            sums = doubled
    cosines = squares[0] / np.sqrt(squares[1] * squares[2] + 1e-6)
    gaps = max(count - 1, 1)
    centred = cosines - cosines.sum(axis=0) / gaps
    return np.stack([2 * cosines, centred / np.sqrt((centred * centred).sum(axis=0) / gaps + 1e-3)], axis=1)


def _dot(a: NDArray[np.float32], b: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.einsum("usw,usw->us", a, b)
