"""Sharing jobs among threads, or among a cluster's workers.

Results always come in the order of the jobs, so that who did the work never changes an answer.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

# Given `work`, `shared` and `jobs`, it yields each `work(shared, job)`.
type Cluster = Callable[[Callable[[Any, Any], Any], Any, Iterable[Any]], Iterator[Any]]
_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]


def spread[Job, Done](work: Callable[[Job], Done], jobs: Iterable[Job], threads: int) -> list[Done]:
    """Do the jobs on this machine."""
    return list(_on_threads(work, jobs, threads))


def together[A, B](first: Callable[[], A], second: Callable[[], B], threads: int) -> tuple[A, B]:
    """Make two calls that do not depend on each other."""
    results: list[Any] = spread(lambda call: call(), (first, second), min(threads, 2))
    return results[0], results[1]


def distribute[Shared, Job, Done](
    work: Callable[[Shared, Job], Done], shared: Shared, jobs: Iterable[Job], threads: int
) -> Iterator[Done]:
    """Do the jobs on the cluster in use, or else here. All three arguments must survive pickling."""
    cluster = _cluster.get()
    return cluster(work, shared, jobs) if cluster else _on_threads(partial(work, shared), jobs, threads)


@contextmanager
def using(cluster: Cluster) -> Iterator[None]:
    token = _cluster.set(cluster)
    try:
        yield
    finally:
        _cluster.reset(token)


def _on_threads[Job, Done](work: Callable[[Job], Done], jobs: Iterable[Job], threads: int) -> Iterator[Done]:
    """Threads stay a few jobs ahead of the reader, which bounds the results that wait in memory."""
    if threads == 1:
        yield from map(work, jobs)
        return
    with ThreadPoolExecutor(threads) as pool:
        started: deque[Future[Done]] = deque()
        for job in jobs:
            started.append(pool.submit(work, job))
            if len(started) > threads + 1:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
