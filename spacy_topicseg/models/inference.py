"""Run a model over documents of any length, in batches of bounded size."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from thinc.api import Model

from ..text.units import Units

_WINDOW, _MARGIN = 768, 64  # units; a margin is context only
_BATCH = 4096  # units, with padding
_lock = threading.Lock()


class _Window(NamedTuple):
    document: int
    units: Units
    kept: slice  # of the window
    target: slice  # of the document


def predict_units(model: Model, documents: Sequence[Units], width: int = 2) -> list[NDArray[np.float32]]:
    """The first `width` outputs for each unit of each document.

    A model with the attribute `windowed` gets long documents in overlapping windows, and others get them whole.
    """
    results = [np.zeros((len(units), width), np.float32) for units in documents]
    size = _WINDOW if model.attrs.get("windowed") else None
    windows = [each for index, units in enumerate(documents) for each in _windows(index, units, size)]
    # Thinc switches dropout on and off around a prediction, which other libraries' layers obey in every thread.
    guard: AbstractContextManager[Any] = _lock if model.attrs.get("one_thread") else nullcontext()
    with guard:
        for batch in _batches(windows):
            for window, output in zip(batch, model.predict([window.units for window in batch]), strict=True):
                results[window.document][window.target] = output[window.kept, :width]
    return results


def _windows(document: int, units: Units, size: int | None) -> Iterator[_Window]:
    count = len(units)
    if count < 2:  # nothing to decide
        return
    if size is None or count <= size:
        yield _Window(document, units, slice(None), slice(None))
        return
    parts = -(-(count - 2 * _MARGIN) // (size - 2 * _MARGIN))
    for part in range(parts):
        start, stop = count * part // parts, count * (part + 1) // parts
        first = max(start - _MARGIN, 0)
        window = units.window(first, min(stop + _MARGIN, count))
        yield _Window(document, window, slice(start - first, stop - first), slice(start, stop))


def _batches(windows: list[_Window]) -> Iterator[list[_Window]]:
    """Windows of similar length go together, so that little is padding."""
    batch: list[_Window] = []
    for window in sorted(windows, key=lambda window: -len(window.units)):
        longest = len(batch[0].units) if batch else 0
        if longest * (len(batch) + 1) > _BATCH or longest > 1.5 * len(window.units) + 16:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def _after_fork() -> None:
    global _lock
    _lock = threading.Lock()
    torch.set_num_threads(1)  # the parent's thread pool is gone, and torch would wait for it for ever


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
