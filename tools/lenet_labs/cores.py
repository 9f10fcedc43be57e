"""Using all of this computer's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Job = TypeVar("Job")
Done = TypeVar("Done")


def count() -> int:
    """The cores that this process may use, which in a container are not all there are."""
    return len(os.sched_getaffinity(0))


def share(work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
    """As `map`, with a thread for each core. After Ctrl-C no further job starts."""
    if len(jobs) <= 1:  # the import below would take longer than a whole case of a check
        yield from map(work, jobs)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(count())
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(cancel_futures=True)
