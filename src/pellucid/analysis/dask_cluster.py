"""Doing jobs on a Dask cluster.

Jobs and results travel as pickled bytes. The scheduler so needs no pellucid, and arrays arrive just as they
were sent: Dask's own formats may make them read-only, for which every kernel would be compiled again.
"""

import asyncio
import operator
import pickle
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pkgutil import resolve_name
from typing import Any

from dask.task_spec import Task
from distributed import Client, Future, KilledWorker, Security, rpc

from pellucid.errors import InputError

CONNECT_SECONDS = 5  # for the scheduler to answer, and again for a first worker
RECOVERY_SECONDS = 30  # for a worker to come back once all are lost
JOBS_AHEAD = 4  # for each of the cluster's threads; it bounds the results that wait in memory
MUST_MATCH = ("pellucid", "numpy", "numba", "polars")


def connect(address: str) -> Client:
    try:
        with ThreadPoolExecutor(1) as aside:  # a notebook's own thread already runs a loop
            aside.submit(asyncio.run, _greet(address)).result()
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # a wrong address, port or certificate fails in many ways
        raise InputError(
            f"Cannot reach a Dask scheduler at {address} ({str(error.__cause__ or error) or 'no answer'}). "
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786; tls:// needs certificates."
        ) from None


async def _greet(address: str) -> None:
    """A Client would wait for ever on a port that accepts the call and says nothing, as a dashboard's does."""
    async with rpc(address, connection_args=Security().get_connection_args("client")) as scheduler:
        await asyncio.wait_for(scheduler.identity(), CONNECT_SECONDS)


class DaskCluster:
    """A `workers.Cluster`. What the jobs share is sent once, and must not change afterwards."""

    def __init__(self, client: Client) -> None:
        if client.status != "running" or client.asynchronous:
            raise InputError("The Dask client is closed or asynchronous. Give an open one, or an address.")
        self.client, self.address = client, client.scheduler.address
        self.versions = _versions()
        self.sent: tuple[object, Future] | None = None
        self._wait_for_workers(CONNECT_SECONDS)
        self._check_workers()

    def __call__(self, work: Callable[[Any, Any], Any], shared: Any, jobs: Iterable[Any]) -> Iterator[Any]:
        ahead = JOBS_AHEAD * self._wait_for_workers(RECOVERY_SECONDS)
        held, name = self._send(shared), f"{work.__name__.strip('_')}-{uuid.uuid4().hex}"
        runner = Task(None, resolve_name, f"{__name__}:do_job")
        started: deque[Future] = deque()
        try:
            for number, job in enumerate(jobs):
                arguments = (runner, self.versions, held, pickle.dumps((work, job), 5))
                started.append(self._submit((name, number), operator.call, *arguments))
                if len(started) > ahead:
                    yield self._result(started.popleft())
            while started:
                yield self._result(started.popleft())
        finally:
            for future in started:
                future.release()

    def release(self) -> None:
        """Take the shared rows off the cluster."""
        if self.sent:
            self.sent[1].release()
        self.sent = None

    def _send(self, shared: object) -> Future:
        """As a task, which the scheduler can run again. Scattered data would die with its worker."""
        if self.sent is None or self.sent[0] is not shared:
            self.release()
            self.sent = shared, self._submit(f"shared-{uuid.uuid4().hex}", bytes, pickle.dumps(shared, 5))
        return self.sent[1]

    def _submit(self, key: object, function: Callable[..., Any], *arguments: Any) -> Future:
        if self.client.status != "running":
            raise self._lost_scheduler()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(function, *arguments, key=key)

    def _result(self, future: Future) -> Any:
        try:
            while not _ends_soon(future):
                self._wait_for_workers(RECOVERY_SECONDS)
            return pickle.loads(future.result())
        except KilledWorker, MemoryError:
            raise InputError(
                f"Workers of the cluster at {self.address} ran out of memory or kept dying on one job. "
                "Give them more memory or fewer threads; their logs say more."
            ) from None
        except CancelledError:
            raise self._lost_scheduler() from None
        except ImportError:  # on a worker that joined late
            self._check_workers()
            raise
        finally:
            future.release()

    def _wait_for_workers(self, seconds: float) -> int:
        """How many threads can work. Dask itself would wait for ever."""
        deadline = time.monotonic() + seconds
        while True:
            workers = self._workers()
            if threads := sum(worker["nthreads"] for worker in workers if _is_working(worker)):
                return threads
            if time.monotonic() > deadline:
                raise InputError(
                    f"Every worker of the cluster at {self.address} has paused for lack of memory. "
                    "Give them a higher --memory-limit."
                    if workers
                    else f"The cluster at {self.address} has no workers. Start some: dask worker {self.address}"
                )
            time.sleep(0.2)

    def _workers(self) -> list[dict[str, Any]]:
        if self.client.status != "running":
            raise self._lost_scheduler()
        try:
            ask = self.client.scheduler.identity
            return list(
                self.client.sync(ask, n_workers=-1, callback_timeout=RECOVERY_SECONDS)["workers"].values()
            )
        except OSError, CancelledError:
            raise self._lost_scheduler() from None

    def _check_workers(self) -> None:
        for package, ours in self.versions.items():
            found = self.client.run(resolve_name, f"{package}:__version__", on_error="return")
            for worker, theirs in sorted(found.items()):
                if theirs != ours and not isinstance(theirs, OSError):  # a worker may leave at any time
                    raise _mismatch(f"The worker {worker}", package, theirs, ours)

    def _lost_scheduler(self) -> InputError:
        return InputError(
            f"The Dask scheduler at {self.address} was lost. Check that it runs, and try again."
        )


def do_job(versions: dict[str, str], shared: bytes, packed: bytes) -> bytes:
    """Runs on a worker, which may have joined since the others were checked."""
    for package, theirs in _versions().items():
        if theirs != versions[package]:
            raise _mismatch("A worker", package, theirs, versions[package])
    work, job = pickle.loads(packed)
    return pickle.dumps(work(pickle.loads(shared), job), 5)


def _versions() -> dict[str, str]:
    return {package: resolve_name(f"{package}:__version__") for package in MUST_MATCH}


def _mismatch(who: str, package: str, theirs: object, ours: str) -> InputError:
    has = f"has {package} {theirs}" if isinstance(theirs, str) else f"cannot import {package}"
    return InputError(f"{who} {has}. Install {package} {ours}, as here, on every worker and restart them.")


def _ends_soon(future: Future) -> bool:
    try:
        future.exception(timeout=1)
    except TimeoutError:
        return False
    return True


def _is_working(worker: dict[str, Any]) -> bool:
    """A worker that has paused may still finish its job, and so free its memory."""
    return worker["status"] == "running" or bool(worker["metrics"]["task_counts"].get("executing"))
