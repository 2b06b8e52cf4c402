"""Whether the same groups are found again in resampled rows."""

import numpy as np

from pellucid.algorithms.subgroups.cuts import Group
from pellucid.algorithms.subgroups.hierarchy import Nesting


class Matcher:
    """How well another nesting of the same rows finds each of these groups again (Hennig 2007)."""

    def __init__(self, nesting: Nesting) -> None:
        self.nesting, self.labels, self.cells = nesting, nesting.labels(len(nesting.splits)), _cells(nesting)
        self.groups = [group for split in nesting.splits for group in split.children]
        # A group is judged at the default level or, if it is not there, at the nearest level that has it.
        by_distance = sorted(range(len(nesting.splits)), key=lambda place: abs(place - nesting.default))
        self.level_of = {group: level for level in reversed(by_distance) for group in nesting.level(level)}

    def overlaps(self, replica: Nesting) -> list[float]:
        """Each group's Jaccard overlap with its best match."""
        ours, theirs, their_cells = self.labels, replica.labels(len(replica.splits)), _cells(replica)
        shape = ours.max() + 2, theirs.max() + 2
        table = np.bincount((ours + 1) * shape[1] + theirs + 1, minlength=shape[0] * shape[1]).reshape(shape)
        a, b = np.array([self.cells[group] for group in self.groups]), np.array(list(their_cells.values()))
        shared = a @ table @ b.T
        overlap = shared / ((a @ table.sum(axis=1))[:, None] + b @ table.sum(axis=0) - shared).clip(1)
        their_place = {group: place for place, group in enumerate(their_cells)}
        rivals = {
            level: [
                their_place[group] for group in replica.level(level + replica.default - self.nesting.default)
            ]
            for level in set(self.level_of.values())
        }
        return [
            float(row[rivals[self.level_of[group]]].max())
            for row, group in zip(overlap, self.groups, strict=True)
        ]


def _cells(nesting: Nesting) -> dict[Group, np.ndarray]:
    """For each group, which groups of the finest level it holds, after a place for the rows in none."""
    finest = nesting.level(len(nesting.splits))
    cells = dict(zip(finest, np.eye(len(finest) + 1, dtype=int)[1:], strict=True))
    for group in reversed(nesting.splits):
        cells[group] = cells[group.children[0]] + cells[group.children[1]]
    return cells
