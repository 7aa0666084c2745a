"""Reading labelled documents for a subcommand, and naming whatever is left out."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import TopicsegError
from .console import progress_bar, warn

if TYPE_CHECKING:
    from ..training.corpora.record import Record
    from ..training.corpora.splitting import Split

PARTS = ("train", "dev", "test")


def part_of(source: Path, name: str) -> Path:
    """Return the named one of the `PARTS` if `source` is a folder that holds them, and otherwise `source`."""
    if not (parts := _parts_in(source)):
        return source
    warn(f"using {parts[name]}")
    return parts[name]


def _parts_in(folder: Path) -> dict[str, Path]:
    """Return the file of each of the `PARTS`, or nothing if the folder lacks one."""
    for suffix in ".jsonl", ".spacy":
        if all(os.path.isfile(folder / f"{name}{suffix}") for name in PARTS):  # noqa: PTH113 (no error on a bad name)
            return {name: folder / f"{name}{suffix}" for name in PARTS}
    return {}


class Collector:
    """Reads labelled documents, and reports and counts the inputs that it skips."""

    def __init__(self, **settings: Any) -> None:
        """Keep `settings` to pass to `read_labelled`."""
        self._settings = settings
        self.skipped = self.unreadable = 0

    def each(self, source: Path) -> Iterator["Record"]:
        """Yield the records of a file or folder, with a progress bar."""
        from ..training.corpora.labelled import read_labelled

        with progress_bar() as bar:
            for record in read_labelled(source, self._skip, read_binary=self._read_binary, **self._settings):
                yield record
                bar.update()

    def read(self, source: Path) -> list["Record"]:
        """Return the records that have boundaries, or all of them if `unlabelled` is set. Finding none is an error."""
        from ..training.corpora.labelled import NothingToLearn

        records, unlabelled = [], self._settings.get("unlabelled")
        for record in self.each(source):
            if record.boundaries or unlabelled:
                records.append(record)
            else:
                self._skip(NothingToLearn(f"{record.document.id}: no boundaries"))
        if not records and unlabelled:
            raise TopicsegError(f"{source}: no documents with any text")
        if not records:
            otherwise = "" if unlabelled is None else ", or else pass --unlabelled"
            raise TopicsegError(
                f"{source}: no boundaries in any document; they need headings, --heading-pattern or labels{otherwise}"
            )
        return records

    def given_split(self, folder: Path) -> "Split | None":
        """Read the split in a folder that `convert` made, or return None for another. Its test file may be empty."""
        from ..training.corpora.splitting import Split

        if not (parts := _parts_in(folder)):
            return None
        test = [record for record in self.each(parts["test"]) if record.boundaries]
        return Split(self.read(parts["train"]), self.read(parts["dev"]), test)

    def skip_copy(self, copy: "Record", original: "Record") -> None:
        from ..training.corpora.labelled import NothingToLearn

        self._skip(NothingToLearn(f"{copy.document.id}: the same text as {original.document.id}"))

    def fail_if_unreadable(self, outcome: str) -> None:
        if self.unreadable:
            raise TopicsegError(f"{self.unreadable} of the inputs could not be read; {outcome}")

    def _read_binary(self, file: Path) -> Iterator["Record | TopicsegError"]:
        from ..pipeline.doc_bins import read_doc_bin

        try:
            yield from read_doc_bin(file, labelled=not self._settings.get("unlabelled"))
        except TopicsegError as error:
            yield error

    def _skip(self, error: TopicsegError) -> None:
        from ..training.corpora.labelled import NothingToLearn

        warn(f"skipped {error}")
        self.skipped += 1
        self.unreadable += not isinstance(error, NothingToLearn)
