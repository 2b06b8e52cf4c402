"""Fitting drains an algorithm's steps, and a replay records them: what you watch is what ran."""

from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

MOST_FRAMES = 120


class Recording(NamedTuple):
    numbers: tuple[int, ...]  # each kept step's place in the whole run, from 0
    steps: tuple[Any, ...]


def drain(steps: Iterable[Any]) -> Any:
    return deque(steps, maxlen=1)[0]


def record(steps: Iterable[Any], most: int = MOST_FRAMES) -> Recording:
    """Keep every step of a short run. Of a long one keep the first few, the last, and an even spread."""
    opening, stride = most // 6, 1
    kept: dict[int, Any] = {}
    for number, step in enumerate(steps):
        if number >= opening and number % stride:
            continue
        kept[number] = step
        if len(kept) > most:
            stride *= 2
            kept = {place: kept[place] for place in kept if place < opening or place % stride == 0}
    if number not in kept and len(kept) == most:
        kept.popitem()
    kept[number] = step
    return Recording(tuple(kept), tuple(kept.values()))


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only copy, for a step to hold while a kernel goes on working in place."""
    return sealed(array.copy())


def sealed(array: np.ndarray) -> np.ndarray:
    """The array itself, made read-only, where nothing else will write to it."""
    array.flags.writeable = False
    return array
