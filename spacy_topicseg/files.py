"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


@contextmanager
def write_whole(path: Path, *, binary: bool = False) -> Iterator[IO[Any]]:
    """Open a UTF-8 or binary file that replaces `path` only once all of it is written."""
    # Half a surrogate pair has no UTF-8 form. Its backslash escape is also its JSON form.
    text_mode: dict[str, Any] = {"mode": "w", "encoding": "utf-8", "errors": "backslashreplace", "newline": "\n"}
    mode: dict[str, Any] = {"mode": "wb"} if binary else text_mode
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        with path.open(**mode) as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with draft.open(**mode) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
