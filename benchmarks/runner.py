"""Running a case: each side in a new process, on pinned cores, with every pool at one thread."""

import os
import traceback
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from multiprocessing import get_context
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.case import Case, Measured, Side, Trial, Unavailable

POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")
ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in POOLS} | {"POLARS_MAX_THREADS": "1"}
# These would hold BLAS back from the processor's best kernels, and the modules from their bytecode.
UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE")
WRONG, BROKEN = "worse answer", "failed"


class Result(NamedTuple):
    verdict: str
    quality: str  # or why there is none
    times: dict[str, tuple[float, str]]  # seconds and a note: ours, then the peers from the fastest
    speedup: float | None = None


def run(case: Case, trial: Trial) -> Result:
    try:
        return _compare(case, trial)
    except Unavailable as reason:
        return Result("skipped", str(reason), {})
    except Exception as error:
        traceback.print_exc()
        return Result(BROKEN, type(error).__name__, {})


def _compare(case: Case, trial: Trial) -> Result:
    ours, peers, absent = measure(case.ours, trial, case.cores), {}, []
    for name, side in case.peers.items():
        try:
            peers[name] = measure(side, trial, case.cores)
        except Unavailable:
            absent.append(name)
    if absent and not peers:
        raise Unavailable(f"no {', '.join(absent)}")
    peers = dict(sorted(peers.items(), key=lambda peer: peer[1].seconds))
    best = next(iter(peers.values()), None)
    good, quality = case.check(ours.answer, best and best.answer)
    speedup = best and best.seconds / ours.seconds
    verdict = _verdict(case, ours.seconds, speedup) if good else WRONG
    if absent and good:  # the absent peer might have been the fastest
        verdict, quality = "skipped", f"no {', '.join(absent)}; {quality}"
    times = {name: (side.seconds, side.note) for name, side in {"pellucid": ours, **peers}.items()}
    return Result(verdict, quality, times, speedup)


def _verdict(case: Case, seconds: float, speedup: float | None) -> str:
    if speedup is None:
        return "passed" if case.limit is None else "met" if seconds <= case.limit else "missed"
    if case.target.text and speedup >= case.target.speedup:
        return "met"
    if case.target.is_race and speedup < 1:
        return "slower"
    return "missed" if case.target.text else "faster"


@cache  # cases that share a side share its measurement
def measure(side: Side, trial: Trial, cores: int = 1) -> Measured:
    with _confined(cores), ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_in_child, side, trial).result()


def _in_child(side: Side, trial: Trial) -> Measured:
    warnings.simplefilter("ignore")
    try:
        return side(trial)
    except ModuleNotFoundError as error:
        if "." in str(error.name):  # the package is there, so this is a fault
            raise
        raise Unavailable(f"no {error.name}") from None


@contextmanager
def _confined(cores: int) -> Iterator[None]:
    """Processes started meanwhile inherit the limits. Only Linux can pin them."""
    environment = {name: value for name, value in os.environ.items() if name not in UNSET} | ONE_THREAD
    with patch.dict(os.environ, environment, clear=True):
        if not hasattr(os, "sched_setaffinity"):
            yield
            return
        allowed = os.sched_getaffinity(0)
        if len(allowed) < cores:
            raise Unavailable(f"needs {cores} cores")
        os.sched_setaffinity(0, sorted(allowed)[-cores:])
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)
