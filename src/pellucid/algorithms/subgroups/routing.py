"""The way of any row, old or new, to its subgroup."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.subgroups.conditions import Test


class Router(NamedTuple):
    """Sends rows to the finest level. Keys are subgroup ids, and 0 is the whole table."""

    island_ids: np.ndarray
    cuts: tuple[tuple[int, Test, int, int], ...]  # a group, its test, and where rows go that pass and fail
    strict: tuple[int, ...] = ()  # groups whose cut met no empty cell: a row with one matches neither rule

    def route(self, values: np.ndarray, islands: Callable[[], np.ndarray]) -> np.ndarray:
        ids = (
            np.append(self.island_ids, -1)[islands()] if len(self.island_ids) else np.zeros(len(values), int)
        )
        for group, test, passed, failed in self.cuts:
            passes = test.holds(values)
            if test.op == "in" and test.value:  # a level never seen goes the way of an empty cell
                passes |= test.missing & (values[:, test.column] < 0)
            undecided = np.isnan(values[:, test.column]) & (group in self.strict)
            ids = np.where(ids == group, np.where(undecided, -1, np.where(passes, passed, failed)), ids)
        return np.where(ids == 0, -1, ids)
