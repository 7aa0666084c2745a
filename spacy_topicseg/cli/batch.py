"""Doing one job for every document of many files, in order, on one core or several."""

import os
import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path

import typer

from ..core.document import Document
from ..core.errors import TopicsegError, cause_of, each_or_error
from ..core.threads import map_on_threads
from ..llm.settings import LanguageModel, LanguageModelError
from ..readers.encoding import codec_name
from ..readers.files import list_files, read_documents
from ..readers.formats import JSON_LINES_SUFFIXES, suffix_of
from ..readers.settings import ReadSettings
from .console import open_output, progress_bar, warn
from .llm import showing_tokens
from .pool import count_cores, map_in_order

Row = Document | TopicsegError
Task = list[Path | Row]  # files for a worker to read, and rows that the main process has already read
Result = str | TopicsegError | Warning  # what to print for a document

_TASK_SIZE = 50_000  # characters: enough to outweigh sending them
_TASK_PARTS = 64
_TRIAL = Document("a")


@dataclass(frozen=True)
class Job:
    """Reads the documents of a task and renders each as text. It can be sent to a worker process."""

    render: Callable[[Sequence[Document]], Iterable[str]]
    settings: ReadSettings
    gpu: bool
    llm: LanguageModel | None = None  # which `render` uses

    def __call__(self, task: Task) -> list[Result]:
        with warnings.catch_warnings(record=True) as caught:  # for the parent, which shows each once
            rows = [row for part in task for row in (self.read(part) if isinstance(part, Path) else [part])]
            texts = iter(self._texts([row for row in rows if isinstance(row, Document)]))
        results = [next(texts) if isinstance(row, Document) else row for row in rows]
        return [*(Warning(str(each.message)) for each in caught), *results]

    def read(self, file: Path) -> Iterator[Row]:
        return read_documents(file, self.settings)

    def on_threads(self, files: Iterable[Path], jobs: int) -> Generator[list[Result], None, None]:
        """Yield the result of each document of the files, with `jobs` of them at the language model at once."""
        _set_up_process(self.gpu)
        list(self.render([Document("")]))  # a wrong model or setting ends the run here, and nothing is sent

        def result_of(row: Row) -> list[Result]:
            if not isinstance(row, Document):
                return [row]
            try:
                return list(self.render([row]))
            except LanguageModelError as error:  # it names the document
                return [error]
            except (TopicsegError, MemoryError) as error:
                return [TopicsegError(f"{row.id}: {cause_of(error)}")]

        yield from map_on_threads(result_of, chain.from_iterable(map(self.read, files)), jobs)

    def _texts(self, documents: list[Document]) -> list[Result]:
        """Render the documents, with an error in place of each one that fails."""
        if not documents:
            return []
        _set_up_process(self.gpu)
        results = each_or_error(self.render, documents, (TopicsegError, MemoryError))
        if not all(isinstance(each, str) for each in results):
            list(self.render([_TRIAL]))  # if the model or a setting is at fault, this ends the run, with one message
        return [
            each if isinstance(each, str) else TopicsegError(f"{document.id}: {cause_of(each)}")
            for document, each in zip(documents, results, strict=True)
        ]


def run_batch(
    job: Job, names: Sequence[str], output: Path | None, jobs: int, include: Sequence[str], exclude: Sequence[str]
) -> None:
    """Run the job on every document of the named files and folders, and write the results in order.

    A bad file or row is reported in one line and makes the exit status 1, but the others are still processed.
    """
    if job.settings.encoding:
        codec_name(job.settings.encoding)
    listed = {name: list_files(name, include, exclude) for name in names}
    nothing = "this folder holds no files" + " that the patterns let through" * bool(include or exclude)
    empty = [TopicsegError(f"{name}: {nothing}") for name, found in listed.items() if not found]
    files = [file for name in names for file in listed[name]]
    with_rows = {file for file in files if _may_hold_rows(file)}
    batches = job.on_threads(files, job.llm.jobs) if job.llm else _in_processes(job, files, with_rows, jobs)

    done = failed = 0
    warned = set[str]()
    shows_itself = output is None and sys.stdout is not None and sys.stdout.isatty()
    with (
        open_output(output, files) as file,
        progress_bar(None if with_rows else len(files), hidden=shows_itself) as bar,
        showing_tokens(job.llm, bar),
        closing(batches),
    ):
        for result in chain(empty, chain.from_iterable(batches)):
            if isinstance(result, Warning):
                if str(result) not in warned:
                    warned.add(str(result))
                    bar.clear()
                    warn(f"warning: {result}")
                continue
            if isinstance(result, str):
                file.write(result)
                file.flush()
                done += 1
            else:
                bar.clear()
                warn(str(result))
                failed += 1
            bar.update()
        if failed and not done:
            raise typer.Exit(1)  # before the output is put in place, so that an earlier result stays
    if failed:
        raise typer.Exit(1)


def _in_processes(job: Job, files: list[Path], with_rows: set[Path], jobs: int) -> Generator[list[Result], None, None]:
    """Yield the results of each task, from `jobs` worker processes, or from this one if `jobs` is 1."""
    jobs = min(jobs or count_cores(), sys.maxsize if with_rows else len(files))
    tasks = _tasks(job, files, with_rows, jobs)
    return map_in_order(job, tasks, jobs, partial(_part_by_part, job)) if jobs > 1 else (job(task) for task in tasks)


def _may_hold_rows(path: Path) -> bool:
    """Tell whether the main process must read this file, and hand its rows to the workers.

    That holds for a pipe, which workers cannot open, and for what may be JSON Lines, which can be of any length.
    """
    try:
        if str(path) == "-" or (path.exists() and not path.is_file()):
            return True
        if suffix_of(path) in JSON_LINES_SUFFIXES:
            return True
        if path.stat().st_size < _TASK_SIZE:
            return False
        with path.open("rb") as file:
            return file.read(256).lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")[:1] in (b"{", b"[")
    except (OSError, ValueError):
        return False  # reading it will name the cause


def _tasks(job: Job, files: Iterable[Path], with_rows: set[Path], jobs: int) -> Iterator[Task]:
    """Group files and rows into tasks: short documents together, and a long one alone.

    With one job, each row of a pipe is a task of its own, so that it is answered as soon as it arrives.
    """
    task: Task = []
    total = 0
    for file in files:
        is_live = jobs == 1 and not os.path.isfile(file)  # noqa: PTH113 (Path.is_file raises on a bad name)
        for part in job.read(file) if file in with_rows else [file]:
            size = _TASK_SIZE if is_live else _size(part)
            if task and size >= _TASK_SIZE:
                yield task
                task, total = [], 0
            task.append(part)
            total += size
            if total >= _TASK_SIZE or len(task) >= _TASK_PARTS:
                yield task
                task, total = [], 0
    if task:
        yield task


def _size(part: Path | Row) -> int:
    try:
        return part.stat().st_size if isinstance(part, Path) else len(part.text) if isinstance(part, Document) else 0
    except (OSError, ValueError):
        return 0


def _part_by_part(job: Job, task: Task) -> list[Result]:
    """Retry a task that killed its worker one part at a time, so that only the part at fault is lost."""
    if len(task) == 1:
        return _lost(task)
    return list(chain.from_iterable(map_in_order(job, ([part] for part in task), 1, _lost)))


def _lost(task: Task) -> list[Result]:
    """Return an error for each part of a task whose worker died."""
    return [
        TopicsegError(f"{getattr(part, 'id', part)}: its worker process died, perhaps for lack of memory")
        if isinstance(part, Path | Document)
        else part
        for part in task
    ]


@cache
def _set_up_process(gpu: bool) -> None:
    """Limit torch to one thread, and switch to the GPU if asked.

    With one thread each, N jobs take N cores and give the same numbers as one job.
    """
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    if gpu:
        import spacy

        try:
            spacy.require_gpu()
        except ValueError as error:
            raise TopicsegError(f"--gpu: {error}") from error
