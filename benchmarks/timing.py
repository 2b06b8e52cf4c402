"""Timing a call or a command: warm, repeated, by the median."""

import os
import subprocess
import sys
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

from benchmarks.case import Measured

ENOUGH = 0.5  # seconds of repeats
SLOW = 4  # seconds; a longer job is timed once


class Timed(NamedTuple):
    seconds: float
    result: Any
    runs: int = 1

    def judged(self, judge: Callable[[Any], Any] = lambda result: result) -> Measured:
        """`judge` turns the result into the answer that is checked, off the clock."""
        return Measured(self.seconds, judge(self.result), "timed once" if self.runs == 1 else "")


def once(call: Callable[[], Any]) -> Timed:
    started = perf_counter()
    result = call()
    return Timed(perf_counter() - started, result)


def timed(call: Callable[[], Any], warm_up: Callable[[], Any] | None = None) -> Timed:
    """A slow job may be warmed by a smaller one that takes the same path."""
    (warm_up or call)()
    first = once(call)
    times = [first.seconds]
    while first.seconds < SLOW and (len(times) < 3 or sum(times) < ENOUGH):
        times.append(once(call).seconds)
    return Timed(median(times), first.result, len(times))


def python(*arguments: Any, **environment: str) -> str:
    """What a new interpreter prints."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout
