"""Topics or chunks for every row of a Ray Dataset. Needs the extra `ray`."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from ..api import chunk_all, segment_all
from ..core.errors import TopicsegError, cause_of, each_or_error, import_extra

if TYPE_CHECKING:
    import pyarrow
    from ray.data import Dataset

Parts = list[dict[str, Any]]  # the topics or chunks of one text

_ROWS_A_BATCH = 64
_TRIAL_TEXT = "a"


def segment_dataset(
    dataset: "Dataset", *, column: str = "text", max_size: int | None = None, **settings: Any
) -> "Dataset":
    """Add the columns `topics` and `error`; or with `max_size`, `chunks` and `error`.

    `settings` are those of `segment`, or of `chunk`. A bad row gets a message in `error` and no result.
    """
    if settings.get("llm") is not None:  # failed batches are done again, and would be paid for twice
        raise TopicsegError(
            "a language model does not go with a dataset: use segment_all, which works on several texts"
        )
    import_extra("ray.data", "ray")
    import ray

    name = "topics" if max_size is None else "chunks"
    split = partial(_split, max_size, settings)
    split([_TRIAL_TEXT])  # wrong settings fail here, not in every row
    attempts: Any = ray.remote(_Attempts).options(num_cpus=0, max_restarts=-1, max_task_retries=-1).remote()

    def add_topics(batch: "pyarrow.Table") -> "pyarrow.Table":
        here = ray.get_runtime_context()
        is_repeated = ray.get(attempts.is_repeated.remote(here.get_task_id(), here.get_worker_id()))
        return _add_columns(batch, column, name, partial(_split_elsewhere, split) if is_repeated else split)

    # Ray keeps its worker processes between tasks, and each process keeps the model that it has loaded.
    return dataset.map_batches(add_topics, batch_format="pyarrow", batch_size=_ROWS_A_BATCH)


class _Attempts:
    """An actor that tells a task whether it is a retry. Ray retries a dead worker's task for ever, and silently."""

    def __init__(self) -> None:
        self._first_workers: dict[str, str] = {}

    def is_repeated(self, task: str, worker: str) -> bool:
        return self._first_workers.setdefault(task, worker) != worker


def _split_elsewhere(split: Callable[[Iterable[str]], list[Parts]], texts: Iterable[str]) -> list[Parts]:
    """Run `split` in another worker, and raise an error if that dies, so that a fatal row is just a bad row."""
    import ray

    try:
        return ray.get(ray.remote(_call).options(max_retries=1).remote(split, list(texts)))
    except (ray.exceptions.WorkerCrashedError, ray.exceptions.OutOfMemoryError) as error:
        raise TopicsegError("its worker process died, perhaps for lack of memory") from error
    except ray.exceptions.RayTaskError as error:
        raise error.cause from None


def _call(function: Callable[[Any], Any], argument: Any) -> Any:
    """Call `function`. This wrapper is needed because Ray does not accept a partial as a task."""
    return function(argument)


def _split(max_size: int | None, settings: dict[str, Any], texts: Iterable[str]) -> list[Parts]:
    found = segment_all(texts, **settings) if max_size is None else chunk_all(texts, max_size, **settings)
    return [[part.to_dict() for part in parts] for parts in found]


def _add_columns(
    batch: "pyarrow.Table", column: str, name: str, split: Callable[[Iterable[str]], list[Parts]]
) -> "pyarrow.Table":
    """Append the column `name` with each row's results, and the column `error` for the rows that fail."""
    import pyarrow

    if column not in batch.column_names:
        raise TopicsegError(f"no column named {column!r}; the columns are {', '.join(batch.column_names)}")
    for added in (name, "error"):
        if added in batch.column_names:
            raise TopicsegError(f"there is already a column named {added!r}; rename or drop it")
    found = each_or_error(
        lambda cells: split([_text(cell, column) for cell in cells]), list(batch[column]), (Exception,)
    )
    results = [None if isinstance(each, Exception) else each for each in found]
    errors = [cause_of(each) if isinstance(each, Exception) else None for each in found]
    if any(errors):
        split([_TRIAL_TEXT])  # a worker that lacks the model stops the job
    batch = batch.append_column(name, pyarrow.array(results, _column_type(name)))
    return batch.append_column("error", pyarrow.array(errors, pyarrow.string()))


def _text(cell: "pyarrow.Scalar", column: str) -> str:
    text = cell.as_py()
    if not isinstance(text, str):
        raise TopicsegError(f"{column!r} is {'null' if text is None else type(text).__name__}, not a string")
    return text


def _column_type(name: str) -> "pyarrow.DataType":
    """Return the Arrow type of the new column. If it were inferred, a batch of empty or bad rows would get another."""
    from pyarrow import float64, int64, list_, string, struct

    offsets = [("start", int64()), ("end", int64())]
    if name == "chunks":
        context = [("titles", list_(string())), ("headings", list_(string())), ("index", int64()), ("lang", string())]
        for_index = [("topic_start", int64()), ("topic_end", int64()), ("chunk_id", string())]
        return list_(struct([*offsets, ("text", string()), ("size", int64()), *context, *for_index]))
    topic = [*offsets, ("score", float64()), ("title", string()), ("keywords", list_(string()))]
    return list_(struct([*topic, ("subtopics", list_(struct(topic)))]))
