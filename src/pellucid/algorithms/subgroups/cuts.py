"""Cutting groups in two where the outcome differs by more than chance allows.

Nothing here is random, so the same rows and columns always give the same cuts.
"""

import heapq
from dataclasses import dataclass, field
from itertools import count
from statistics import NormalDist

import numpy as np

from pellucid.algorithms.subgroups.conditions import Test, narrowed
from pellucid.algorithms.subgroups.grid import Grid
from pellucid.algorithms.targets import Targets

MOST_CONDITIONS = 5
FALSE_CUT_RATE = 0.03  # for each group, over all the columns and thresholds that could have been tried


@dataclass(eq=False)
class Group:
    """A node of the hierarchy. One with `tests` is cut by them; any other with children holds islands."""

    rows: np.ndarray
    path: tuple[Test, ...] = ()
    children: list[Group] = field(default_factory=list)
    tests: tuple[Test, ...] = ()
    gain: float = 0  # the deviance that its split explains
    surplus: float = 0  # that gain, less what chance could give


def deviance_saved(sums: np.ndarray) -> np.ndarray:
    """Twice the log-likelihood of groups' own means, up to a constant. `sums` is (outputs + 1, ...)."""
    weight = sums[-1].clip(1e-9)
    if len(sums) == 2:
        return sums[0] ** 2 / weight
    counts = sums[:-1].clip(1e-9)
    return 2 * ((counts * np.log(counts)).sum(axis=0) - weight * np.log(weight))


def explained(labels: np.ndarray, targets: Targets) -> float:
    """The deviance that knowing each row's group saves."""
    groups = labels.max() + 2
    cells = targets.output.astype(int) * groups + labels + 1
    sums = np.bincount(cells, targets.value * targets.weight, targets.outputs * groups).reshape(-1, groups)
    sums = np.vstack([sums, np.bincount(labels + 1, targets.weight, groups)])
    return float(deviance_saved(sums).sum() - deviance_saved(sums.sum(axis=1)))


class Cutter:
    def __init__(self, grid: Grid, targets: Targets, min_size: float, columns_seen: int) -> None:
        self.grid, self.targets, self.min_size, self.columns_seen = grid, targets, min_size, columns_seen

    def grow(self, roots: list[Group], most_cuts: int) -> list[Group]:
        """Cut the most rewarding group again and again, and return the groups that were cut, in order."""
        waiting: list[tuple[float, int, Group, list[Group]]] = []
        done: list[Group] = []
        arrival = count()
        fresh = roots
        while len(done) < most_cuts:
            for group in fresh:
                if halves := self._best_cut(group):
                    heapq.heappush(waiting, (-group.gain, next(arrival), group, halves))
            if not waiting:
                break
            _, _, group, group.children = heapq.heappop(waiting)
            done.append(group)
            fresh = group.children
        for _, _, group, _ in waiting:
            group.tests = ()
        return done

    def _best_cut(self, group: Group) -> list[Group]:
        grid, rows = self.grid, group.rows
        if len(rows) < 2 * self.min_size or len(grid.columns) == 0:
            return []
        sides = grid.sides(rows, *self.targets)
        left, total = sides.left, sides.total
        usable = (left[-1] >= self.min_size) & (left[-1] <= total[-1] - self.min_size)
        if len(group.path) >= MOST_CONDITIONS:
            usable &= np.isin(grid.columns, [test.column for test in group.path if test.op == "in"])[:, None]
        gains, tried = np.zeros(usable.shape), left[:, usable]
        gains[usable] = deviance_saved(tried) + deviance_saved(total[:, None] - tried) - deviance_saved(total)
        noise = self._noise(rows, total)
        if gains.max() <= 1e-6 * noise or noise <= 0:
            return []
        chance = self._chance(np.count_nonzero(sides.histogram[-1], axis=1), total)
        each = gains.max(axis=1) / noise
        place = int(np.where(each > 1e-6, each - chance, -np.inf).argmax())
        best = gains[place].max()
        candidate = sides.roundest(grid, place, gains[place], min(max(1.5 * noise, 0.02 * best), 0.2 * best))
        passing = sides.passing(place, candidate)
        group.tests, group.gain = grid.tests(place, passing), float(gains[place, candidate])
        group.surplus = float(group.gain - noise * chance[place])
        inside = passing[grid.codes[rows, place]]
        return [
            Group(rows[side], narrowed(group.path, test))
            for side, test in zip((inside, ~inside), group.tests, strict=True)
        ]

    def _noise(self, rows: np.ndarray, total: np.ndarray) -> float:
        """The gain that one arbitrary cut has on average."""
        if not self.targets.is_number:
            return 1.0
        spread = self.targets.value[rows] - total[0] / total[1]
        variance = float((self.targets.weight[rows] * spread**2).sum() / total[1])
        return variance if variance > 1e-18 else 0

    def _chance(self, bins: np.ndarray, total: np.ndarray) -> np.ndarray:
        """For each column, the chi-squared that its best cut reaches by luck, with Bonferroni's correction."""
        freedom = max(int(np.count_nonzero(total[:-1])) - 1, 1)
        log_tries = np.where(
            self.grid.is_category, (bins - 2) * np.log(2) * 0.8, np.log((bins - 1).clip(1, 10))
        )
        z = NormalDist().inv_cdf(1 - FALSE_CUT_RATE / self.columns_seen)
        # One cut's threshold, by Wilson and Hilferty's approximation.
        single = freedom * (1 - 2 / (9 * freedom) + z * np.sqrt(2 / (9 * freedom))) ** 3
        return single + 2 * log_tries.clip(0)


def prune(cuts: list[Group]) -> list[Group]:
    """Undo cuts that chance explains. A weak cut stays if strong ones below it need it."""
    worth: dict[Group, float] = {}
    for group in reversed(cuts):
        worth[group] = max(group.surplus + sum(worth.get(child, 0) for child in group.children), 0)
    for group in cuts:
        if worth[group] == 0:
            worth.update(dict.fromkeys(group.children, 0))
            group.children, group.tests = [], ()
    return [group for group in cuts if group.children]
