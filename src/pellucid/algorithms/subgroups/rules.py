"""The short rule that best describes a given set of rows."""

import numpy as np

from pellucid.algorithms.subgroups.conditions import Test, narrowed
from pellucid.algorithms.subgroups.cuts import MOST_CONDITIONS
from pellucid.algorithms.subgroups.grid import Grid

WORTH_A_CONDITION = 0.01  # of F1


def describe(grid: Grid, members: np.ndarray) -> tuple[Test, ...]:
    """Add conditions that gain most precision for the members kept, then refit each for the best F1."""
    if len(grid.columns) == 0 or not members.any():
        return ()
    search = _Search(grid, members)
    chosen: list[tuple[Test, np.ndarray]] = []
    while len(chosen) < MOST_CONDITIONS and (found := search.best(chosen, for_f1=False)):
        chosen.append(found)
    for _ in range(len(chosen)):
        chosen.pop(0)
        if found := search.best(chosen, for_f1=True):
            chosen.append(found)
    rule: tuple[Test, ...] = ()
    for test, _ in chosen:
        rule = narrowed(rule, test)
    return rule


class _Search:
    def __init__(self, grid: Grid, members: np.ndarray) -> None:
        self.grid, self.size = grid, np.count_nonzero(members)
        self.tally = np.zeros(len(members), np.uint32), members.astype(float), np.ones(len(members)), 1

    def best(self, chosen: list[tuple[Test, np.ndarray]], for_f1: bool) -> tuple[Test, np.ndarray] | None:
        """The best test to add to those chosen, and the rows that pass it."""
        matching = np.ones(len(self.grid.codes), bool)
        for _, passes in chosen:
            matching &= passes
        sides = self.grid.sides(np.flatnonzero(matching), *self.tally)
        hits, matched = np.stack([sides.left, sides.total[:, None, None] - sides.left], axis=1)
        if for_f1:
            merit = 2 * hits / (matched + self.size) - 2 * sides.total[0] / (sides.total[1] + self.size)
        else:  # Quinlan's FOIL gain
            lift = (hits / matched.clip(1)).clip(1e-9) * sides.total[1] / sides.total[0]
            merit = hits / self.size * np.log(lift)
        side, place, _ = np.unravel_index(merit.argmax(), merit.shape)
        if merit[side, place].max() < WORTH_A_CONDITION:
            return None
        passing = sides.passing(int(place), sides.roundest(self.grid, int(place), merit[side, place], 0.005))
        return self.grid.tests(int(place), passing)[side], (passing ^ bool(side))[self.grid.codes[:, place]]
