"""`Record`, a labelled document, and the JSON Lines corpus file that stores one on each line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...core.document import Document, layout_to_dict
from ...core.errors import TopicsegError
from ...core.files import write_whole
from ...readers.contents import read_file
from ...readers.corpus_lines import DAMAGED, FORMAT, parse_corpus_line

TOP_LEVEL, NESTED, UNKNOWN_DEPTH = 1, 2, 0


class Boundary(NamedTuple):
    start: int  # a character offset above 0
    depth: int = TOP_LEVEL  # 1 starts a topic, 2 or more a subtopic; 0 means that it is not known which
    heading: str = ""  # the heading that was removed from here


@dataclass(frozen=True)
class Record:
    """A document without its headings, and the sorted places where its sections start."""

    document: Document
    boundaries: tuple[Boundary, ...]
    source: str = ""  # the corpus that it came from
    spoken: bool = False

    @property
    def has_depths(self) -> bool:
        return all(each.depth != UNKNOWN_DEPTH for each in self.boundaries)


def write_records(path: Path, records: Iterable[Record]) -> None:
    with write_whole(path) as file:
        for record in records:
            row = {
                "format": FORMAT,
                "id": record.document.id,
                "source": record.source,
                "spoken": record.spoken,
                "text": record.document.text,
                "layout": layout_to_dict(record.document),
                "boundaries": record.boundaries,
            }
            file.write(json.dumps(row, ensure_ascii=False) + "\n")


def read_records(path: Path) -> Iterator[Record]:
    """Read a corpus file, or every corpus file in a folder."""
    if not path.exists():
        raise TopicsegError(f"{path}: no such corpus; `topicseg convert` makes one")
    for file in corpus_files(path):
        for record in read_file(file, str(file), lambda content: _record_from_line(content.value), any_rows=True):
            if isinstance(record, TopicsegError):
                raise record
            yield record


def corpus_files(path: Path) -> list[Path]:
    return sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")]) if path.is_dir() else [path]


def usable_records(found: Iterable[Record], path: Path, labelled: bool = True) -> list[Record]:
    """Keep the records that have text. It is an error if there are none, or if `labelled` and none has a boundary."""
    records = [record for record in found if record.document.text.strip()]
    if not records:
        raise TopicsegError(f"{path}: the corpus is empty")
    if labelled and not any(record.boundaries for record in records):
        raise TopicsegError(f"{path}: no document has a topic boundary, so there is nothing to learn or measure")
    return records


def _record_from_line(row: Any) -> Record:
    if not isinstance(row, dict):  # the file is no JSON
        raise TopicsegError(DAMAGED)
    document = parse_corpus_line(row, row.get("id") or "")
    # The viewer also saves the titles of the first topic and of first subtopics, which start nothing new.
    outermost: dict[int, Boundary] = {}
    try:
        for each in row["boundaries"]:
            outermost.setdefault(each[0], Boundary(*each))
    except (LookupError, TypeError) as error:
        raise TopicsegError(DAMAGED) from error
    boundaries = tuple(each for each in outermost.values() if each.start)
    return Record(document, boundaries, str(row.get("source", "")), row.get("spoken") is True)
