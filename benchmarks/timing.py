"""Timing on one pinned core, each side in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")


def run(*command, **environment):
    """A command's wall time and its output."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    one_thread = {f"{pool}_NUM_THREADS": "1" for pool in POOLS} | {"POLARS_MAX_THREADS": "1"}
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *map(str, command)],
        env=kept | one_thread | environment,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - started, done.stdout


def command_time(*command, repeats=3):
    """The median wall time of a Python command, after one run to warm its caches."""
    return median([run(*command)[0] for _ in range(repeats + 1)][1:])


def call_time(setup, call, repeats=3):
    """The median time of a statement in a new process, after one call to warm it."""
    folder = str(Path(__file__).parent)
    timed = f"timeit.repeat({call!r}, globals=globals(), number=1, repeat={repeats + 1})"
    program = f"import timeit\n{setup}\nprint(*{timed})"
    return median(map(float, run("-c", program, PYTHONPATH=folder)[1].splitlines()[-1].split()[1:]))


def report(job, ours, theirs):
    print(f"{job}: {ours:.3g} s against {theirs:.3g} s, {theirs / ours:.1f} times as fast", flush=True)
