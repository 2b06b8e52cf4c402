"""What a benchmark is: sides that do the same job, a target for their times, and a check of the answer."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np


class Unavailable(Exception):
    """This machine lacks something that a side needs."""


class Trial(NamedTuple):
    """What every side is given."""

    seed: int
    quick: bool
    folder: Path  # for scratch files; it lasts for the whole run

    def scaled(self, count: int) -> int:
        return max(count // 10, min(count, 1000)) if self.quick else count

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


def real(name: str) -> Path:
    path = Path(os.environ.get("PELLUCID_TEST_DATA", ""), name)
    if not path.exists():
        raise Unavailable(f"no {name} in PELLUCID_TEST_DATA")
    return path


class Measured(NamedTuple):
    seconds: float
    answer: Any  # for the check
    note: str = ""


Side = Callable[[Trial], Measured]

# Given our answer and the fastest peer's, it says whether ours is good enough, and shows the figures.
Check = Callable[[Any, Any], tuple[bool, str]]


class Target(NamedTuple):
    text: str
    speedup: float  # the least that meets it
    is_race: bool = True  # else the other side is only a yardstick, and being slower is no loss


def faster(times: float) -> Target:
    return Target(f"≥ {times:g}×", times)


def within(times: float) -> Target:
    return Target(f"≤ {times:g}× the time", 1 / times, is_race=False)


LEVEL = Target("level (≥ 0.9×)", 0.9)
NO_TARGET = Target("", 0)


@dataclass(frozen=True)
class Case:
    name: str
    job: str
    ours: Side
    check: Check
    peers: Mapping[str, Side] = field(default_factory=dict)
    target: Target = NO_TARGET
    limit: float | None = None  # seconds, for a job with no peer
    cores: int = 1
