"""Writing results and messages so that users' text stays text."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ..errors import TopicsegError
from ..files import write_whole

if TYPE_CHECKING:
    from tqdm import tqdm

_LOG_SECONDS = 30
# Controls, line separators, halves of surrogate pairs, and the marks that reverse the text after them.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line in which nothing is an order to a terminal."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def json_line(row: object) -> str:
    line = json.dumps(row, ensure_ascii=False, default=str)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def warn(message: str) -> None:
    print(f"topicseg: {printable(message)}", file=sys.stderr, flush=True)


def progress_bar(total: int | None = None, *, hidden: bool = False) -> "tqdm[Any]":
    """Counts documents on standard error, once the work turns out to be long."""
    from tqdm import tqdm

    class Lines(tqdm):
        """For a log, where a bar that redraws itself would run into the messages."""

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if msg is None:
                print(f"progress: {self}", file=sys.stderr, flush=True)

        def clear(self, nolock: bool = False) -> None:
            pass

    kind, delay, interval = (tqdm, 2, 0.2) if sys.stderr.isatty() else (Lines, _LOG_SECONDS, _LOG_SECONDS)
    return kind(
        total=total, unit=" documents", delay=delay, mininterval=interval, miniters=1, leave=False, disable=hidden
    )


@contextmanager
def open_output(path: Path | None, inputs: Iterable[str | Path] = (), *, binary: bool = False) -> Iterator[IO[Any]]:
    """Standard output, or a file that is written whole or not at all."""
    if path is not None and path.is_file() and any(_is_same_file(path, each) for each in inputs):
        raise TopicsegError(f"{path}: this is also an input; choose another output")
    try:
        with nullcontext(sys.stdout) if path is None else write_whole(path, binary=binary) as file:
            yield file
            file.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.errno is None or (error.filename and not _concerns(path, str(error.filename))):
            raise
        raise TopicsegError(f"cannot write {path or 'the output'}: {error.strerror}") from error


def _is_same_file(path: Path, other: str | Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


def _concerns(path: Path | None, name: str) -> bool:
    """Whether a failed file is the output, its draft, or a folder above them."""
    if path is None:
        return False
    return name.endswith(".part") or path.resolve().is_relative_to(Path(name).resolve())
