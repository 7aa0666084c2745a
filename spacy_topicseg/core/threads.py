"""Work that mostly waits, such as requests to a server, on several threads."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from multiprocessing.pool import AsyncResult, ThreadPool
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_A_THREAD = 2  # under way or waiting, so that one slow item does not leave the other threads idle


def map_on_threads(work: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> Generator[Result, None, None]:
    """Yield `work(item)` for each item in order, working on up to `jobs` at once. One job uses the calling thread."""
    if jobs == 1:
        yield from map(work, items)
        return
    pending: deque[AsyncResult[Result]] = deque()
    errors: list[Exception] = []
    with ThreadPool(jobs) as pool:  # unlike an executor's, its threads do not hold up a program that is interrupted
        for item in _until_an_error(items, errors):
            pending.append(pool.apply_async(work, [item]))
            while pending and (pending[0].ready() or len(pending) >= jobs * _ITEMS_A_THREAD):
                yield pending.popleft().get()
        yield from (each.get() for each in pending)
    if errors:
        raise errors[0]


def _until_an_error(items: Iterable[Item], errors: list[Exception]) -> Iterator[Item]:
    """Yield the items, and put any error of theirs in `errors`, so that the earlier ones still get their results."""
    try:
        yield from items
    except Exception as error:
        errors.append(error)
