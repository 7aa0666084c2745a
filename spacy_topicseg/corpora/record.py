"""A labelled document, and the corpus file that holds one a line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..document import Document, document_from_layout, layout_to_dict
from ..errors import TopicsegError
from ..files import write_whole

FORMAT = 1
TOP_LEVEL, NESTED, UNKNOWN_DEPTH = 1, 2, 0


class Boundary(NamedTuple):
    start: int  # a character offset above 0
    depth: int = TOP_LEVEL  # 1 starts a topic, 2 or more a subtopic, 0 one of the two
    heading: str = ""  # what stood there before it was removed


@dataclass(frozen=True)
class Record:
    """A document without its headings, and the sorted places where its sections start."""

    document: Document
    boundaries: tuple[Boundary, ...]
    source: str = ""  # the corpus that it came from
    spoken: bool = False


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
    for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
        with file.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parse(line, f"{file}, line {number}")


def _parse(line: bytes, place: str) -> Record:
    try:
        row = json.loads(line)
        if row["format"] <= FORMAT:
            document = document_from_layout(row["text"], row["layout"], row["id"])
            return Record(document, tuple(Boundary(*each) for each in row["boundaries"]), row["source"], row["spoken"])
    except (ValueError, KeyError, TypeError) as error:
        raise TopicsegError(f"{place}: not a corpus record; `topicseg convert` makes a corpus") from error
    raise TopicsegError(f"{place}: corpus format {row['format']} is newer than this release reads; upgrade it")
