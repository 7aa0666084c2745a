"""Arrays and their settings in one safetensors file, with a format version and a checksum."""

import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from .errors import TopicsegError

FORMAT = 1
BUNDLED = Path(__file__).parents[1] / "bundled"
Arrays = dict[str, NDArray[Any]]

_SIZE_BYTES = 8  # a safetensors file opens with the size of its table of contents
_TYPES = {"I8": "i1", "U8": "u1", "U64": "<u8", "F32": "<f4"}  # those of a word table


def pack(arrays: Mapping[str, NDArray[Any]], settings: Mapping[str, Any]) -> bytes:
    """Serialize arrays and their settings as the bytes of a safetensors file."""
    header = json.dumps({"format": FORMAT, "settings": settings, "checksum": _checksum(arrays)}, sort_keys=True)
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    return safetensors.numpy.save({**tensors, "header": np.frombuffer(header.encode(), np.uint8)})


def unpack(source: bytes | Path) -> tuple[Arrays, dict[str, Any]]:
    """Return the arrays and settings that `pack` stored. Damaged data or a newer format raises TopicsegError.

    A file is mapped and not read. Only the parts that are used then take memory, which all processes share.
    """
    try:
        arrays = _mapped(source) if isinstance(source, Path) else safetensors.numpy.load(source)
        header = json.loads(arrays.pop("header").tobytes())
        newer = header["format"] > FORMAT
        intact = newer or header["checksum"] == _checksum(arrays)
        if isinstance(source, Path):  # the checksum has brought all of the first mapping into memory
            arrays = {name: array for name, array in _mapped(source).items() if name in arrays}
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError) as error:
        raise TopicsegError(f"the model is damaged: {error}") from error
    if newer:
        raise TopicsegError(f"the model has the newer format {header['format']}; upgrade spacy-topicseg to load it")
    if not intact:
        raise TopicsegError("the model is damaged: its weights do not match their checksum")
    return arrays, header["settings"]


def bundled_file(name: str) -> Path:
    path = BUNDLED / f"{name}.safetensors"
    if not os.access(path, os.R_OK):
        raise TopicsegError(f"the bundled model cannot be read ({path}); reinstall spacy-topicseg")
    return path


def read_bundled(name: str) -> bytes:
    return bundled_file(name).read_bytes()


def _mapped(path: Path) -> Arrays:
    """Return read-only views of a safetensors file. The library's own readers copy each array."""
    data = np.asarray(np.memmap(path, np.uint8, "r"))
    start = _SIZE_BYTES + int.from_bytes(data[:_SIZE_BYTES].tobytes(), "little")
    return {
        name: data[start:][slice(*entry["data_offsets"])].view(_TYPES[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in json.loads(data[_SIZE_BYTES:start].tobytes()).items()
    }


def _checksum(arrays: Mapping[str, NDArray[Any]]) -> int:
    checksum = 0
    for name in sorted(arrays):
        checksum = zlib.crc32(np.ascontiguousarray(arrays[name]).reshape(-1).view(np.uint8).data, checksum)
    return checksum
