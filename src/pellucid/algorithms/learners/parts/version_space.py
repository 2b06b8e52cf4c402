"""Counting a version space without listing it.

A hypothesis is built column by column. Partial hypotheses that still accept the same negative rows have the
same future, so they are counted together, under that set of rows as a bit mask.
"""

from collections import Counter, defaultdict

import numpy as np

from pellucid.algorithms.learners.parts.conjunctions import ANY, EMPTY

MOST_STATES = 50_000  # the problem is #P-hard, so some tables must be refused


class VersionSpace:
    """The conjunctions that are at least as general as `specific` and accept none of `negatives`."""

    def __init__(self, specific: np.ndarray, negatives: np.ndarray, levels: tuple[int, ...]) -> None:
        self.holds_empty = bool(specific[0] == EMPTY)
        if not self.holds_empty:
            negatives = _nearest_misses(specific, negatives)
        self.everyone = (1 << len(negatives)) - 1
        # For each column, the values that a hypothesis may demand, and the negatives that each lets through.
        self.choices: list[dict[int, int]] = []
        for column, held in enumerate(specific.tolist()):
            masks = dict.fromkeys(
                range(levels[column]) if held == EMPTY else [] if held == ANY else [held], 0
            )
            for place, value in enumerate(negatives[:, column].tolist()):
                if value in masks:
                    masks[value] |= 1 << place
            self.choices.append(masks)

    def size(self) -> int | None:
        """None if counting would pass `MOST_STATES`."""
        count = self._count([Counter(masks.values()) for masks in self.choices])
        return None if count is None else count + self.holds_empty

    def accepting(self, row: np.ndarray) -> int:
        """How many members accept a row. It is part of the work of `size`, which must have succeeded."""
        pairs = zip(self.choices, row.tolist(), strict=True)
        return self._count([{masks[value]: 1} if value in masks else {} for masks, value in pairs]) or 0

    def _count(self, columns: list) -> int | None:
        # Negatives that no later column can shut out doom a partial hypothesis that still accepts them.
        doomed = [self.everyone]
        for masks in reversed(columns):
            doomed.append(doomed[-1])
            for mask in masks:
                doomed[-1] &= mask
        states = {} if doomed.pop() else {self.everyone: 1}
        for masks in columns:
            fatal, options = doomed.pop(), [(self.everyone, 1), *masks.items()]
            following: dict[int, int] = defaultdict(int)
            for accepted, ways in states.items():
                for mask, values in options:
                    if not (still := accepted & mask) & fatal:
                        following[still] += ways * values
                if len(following) > MOST_STATES:
                    return None
            states = following
        return states.get(0, 0)


def _nearest_misses(specific: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """Drop each negative that breaks all the constraints that another does: it is shut out with that one."""
    broken = (negatives != specific) & (specific != ANY)
    waiting, kept = np.argsort(broken.sum(axis=1), kind="stable"), []
    while len(waiting):
        kept.append(waiting[0])
        waiting = waiting[(broken[waiting[0]] & ~broken[waiting]).any(axis=1)]
    return negatives[kept]
