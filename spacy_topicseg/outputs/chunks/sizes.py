"""The size settings of chunks, and one way to measure a string, whatever kind of tokenizer the user has."""

import math
import os
import re
from collections.abc import Callable
from functools import lru_cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

from ...core.characters import encodable
from ...core.errors import TopicsegError, import_extra

Measure = Callable[[str], int]

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_TIKTOKEN = "tiktoken:"


def make_measure(tokenizer: Any) -> Measure:
    """Return a function that gives the size of a string: in characters without a tokenizer, and otherwise in tokens.

    Tokens are counted as by `len(tokenizer.encode(text))`, special tokens included, but never padded or truncated.
    `tokenizer` may also be a name, a path, or a function that returns a count.
    """
    if tokenizer is None or tokenizer is len:
        return len
    if isinstance(tokenizer, str | os.PathLike):
        return _load(os.fspath(tokenizer))
    if hasattr(tokenizer, "encode_ordinary"):  # tiktoken; this reads "<|endoftext|>" as plain text
        return lambda text: len(tokenizer.encode_ordinary(text))
    if hasattr(tokenizer, "backend_tokenizer"):  # calling the transformers wrapper would reset its truncation
        return _hugging_face(tokenizer.backend_tokenizer, getattr(tokenizer, "split_special_tokens", False))
    if hasattr(tokenizer, "encode_batch") or (hasattr(tokenizer, "compile") and hasattr(tokenizer, "truncation")):
        # The ready-made classes of tokenizers 0.x, such as BertWordPieceTokenizer, wrap the real one.
        backend = getattr(tokenizer, "_tokenizer", tokenizer)
        return _hugging_face(backend, getattr(backend, "encode_special_tokens", False))
    if hasattr(tokenizer, "num_special_tokens_to_add"):  # a transformers tokenizer written in Python
        return lambda text: len(tokenizer.encode(encodable(text), verbose=False))
    if callable(tokenizer):
        return lambda text: _checked(tokenizer(text))
    raise TopicsegError(
        "the tokenizer must be a Hugging Face tokenizer, a tiktoken encoding, a name or a function, "
        f"not {type(tokenizer).__name__}"
    )


def _hugging_face(tokenizer: Any, split_special: bool) -> Measure:
    """Return the measure for a `tokenizers` tokenizer. `split_special` reads special tokens in a text as plain text."""
    if not hasattr(tokenizer, "no_truncation"):  # tokenizers 1.x
        compiled = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        settings = {"padding": None, "truncation": None, "encode_special_tokens": split_special}
        return lambda text: len(compiled.encode(encodable(text), **settings))
    if tokenizer.padding or tokenizer.truncation:
        tokenizer = _unpadded_twin(tokenizer, split_special)
    return lambda text: len(tokenizer.encode_batch_fast([encodable(text)])[0])  # "fast" skips the offsets


def _unpadded_twin(tokenizer: Any, split_special: bool) -> Any:
    """Return a copy of a tokenizer that neither pads nor truncates.

    It shares the original's parts, because a deep copy of a large vocabulary takes a second.
    """
    twin = type(tokenizer)(tokenizer.model)
    for name in ("normalizer", "pre_tokenizer", "post_processor"):
        if (part := getattr(tokenizer, name)) is not None:
            setattr(twin, name, part)
    twin.add_tokens(list(tokenizer.get_added_tokens_decoder().values()))
    twin.encode_special_tokens = split_special
    return twin


def _load(name: str) -> Measure:
    """Return the measure for a tokenizer file, a folder that holds one, a Hugging Face name, or "tiktoken:NAME"."""
    file = Path(name, "tokenizer.json") if os.path.isdir(name) else Path(name)  # noqa: PTH112 - never raises
    if os.path.isfile(file):  # noqa: PTH113
        return _load_once(str(file.resolve()), file.stat().st_mtime_ns)
    if name.startswith(_TIKTOKEN) or (file == Path(name) and _HUB_NAME.fullmatch(name) and file.suffix != ".json"):
        return _load_once(name, None)
    raise TopicsegError(f"{file}: no such tokenizer file")


@lru_cache(maxsize=4)
def _load_once(name: str, modified: int | None) -> Measure:
    """Load a tokenizer and return its measure, which is cached.

    `modified` is a file's modification time, so that a changed file is loaded again. It is None for a name, which may
    need a download.
    """
    library = import_extra("tiktoken" if name.startswith(_TIKTOKEN) else "tokenizers", "tokenizers")
    try:
        if name.startswith(_TIKTOKEN):
            return make_measure(library.get_encoding(name.removeprefix(_TIKTOKEN)))
        load = library.Tokenizer.from_pretrained if modified is None else library.Tokenizer.from_file
        return make_measure(load(name))
    except Exception as error:  # tokenizers 0.x raises bare Exceptions
        cause = str(error).strip().partition("\n")[0]
        raise TopicsegError(f"{name}: cannot load this tokenizer: {cause}") from error


def _checked(size: Any) -> int:
    """Check that a user's tokenizer function returned a count, and round it up."""
    if not isinstance(size, Real) or not 0 <= float(size) < math.inf:
        raise TopicsegError(f"a tokenizer function must return a count, not {size!r:.40}")
    return math.ceil(float(size))


class Limits(NamedTuple):
    """The size settings of chunks, all in what the `Measure` counts: characters or tokens."""

    maximum: int
    minimum: int
    overlap: int
    joins_scraps: bool = False  # without a minimum from the user, small chunks are joined where that costs little


def check_limits(max_size: int, min_size: int | None, overlap: float) -> Limits:
    """Check the size settings and return them as `Limits`. An overlap below 1 is a share of the maximum."""
    maximum = _whole_number("the maximum size", max_size, 1)
    minimum = _whole_number("the minimum size", 0 if min_size is None else min_size, 0)
    if isinstance(overlap, Real) and 0 < float(overlap) < 1:
        overlap = math.floor(round(float(overlap) * maximum, 6))
    limits = Limits(maximum, minimum, _whole_number("the overlap", overlap, 0), joins_scraps=min_size is None)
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
