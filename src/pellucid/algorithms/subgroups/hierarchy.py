"""Choosing between islands and cuts, nesting them into levels, and testing them on resampled rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.subgroups.conditions import Test
from pellucid.algorithms.subgroups.cuts import Cutter, Group, explained, prune
from pellucid.algorithms.targets import Targets

MOST_GROUPS = 24  # at the default level, unless there are more islands
MOST_ISLANDS = 40
MAJOR_CUT = 0.12  # a cut that alone explains this share is always in the default level
ENOUGH = 0.9  # the default level is the first to keep this share of what the finest explains


class Nesting(NamedTuple):
    """Level i is the root after its first i + 1 splits."""

    root: Group
    splits: list[Group]
    default: int
    island_groups: list[Group]  # by island number; empty when the groups are cuts alone

    def level(self, place: int) -> list[Group]:
        opened = set(self.splits[: place + 1])

        def below(group: Group) -> list[Group]:
            return [leaf for child in group.children for leaf in below(child)] if group in opened else [group]

        return below(self.root)

    def labels(self, place: int) -> np.ndarray:
        return labels_of(self.level(place), len(self.root.rows))


def labels_of(groups: list[Group], rows: int) -> np.ndarray:
    labels = np.full(rows, -1)
    for place, group in enumerate(groups):
        labels[group.rows] = place
    return labels


def nest_cuts(cutter: Cutter) -> Nesting:
    root = Group(np.arange(len(cutter.targets.value)))
    cuts = prune(cutter.grow([root], MOST_GROUPS - 1))
    return Nesting(root, cuts, _enough(0, cuts) - 1, [])


def nest_islands(islands: np.ndarray, measured: np.ndarray, cutter: Cutter | None) -> Nesting:
    """The islands are the default level, or are cut further if that explains much more."""
    groups = [Group(np.flatnonzero(islands == island)) for island in range(islands.max() + 1)]
    splits: list[Group] = []
    root = _gather(groups, np.array([measured[group.rows].mean(axis=0) for group in groups]), splits)
    splits.sort(key=lambda group: -len(group.rows))
    root.rows = np.arange(len(islands))
    if cutter is None:
        return Nesting(root, splits, len(splits) - 1, groups)
    cuts = prune(cutter.grow(groups, max(MOST_GROUPS - len(groups), 4)))
    needed = _enough(explained(islands, cutter.targets), cuts)
    return Nesting(root, splits + cuts, len(splits) + needed - 1, groups)


def islands_suffice(islands: np.ndarray, cuts: Nesting, targets: Targets) -> bool:
    """Islands are kept whole when they are few and say nearly as much about the outcome as cuts would."""
    if not 2 <= islands.max() + 1 <= MOST_ISLANDS or np.mean(islands < 0) > 0.02:
        return False
    by_luck = islands.max() * max(targets.outputs - 1, 1) * (targets.variance() if targets.is_number else 1)
    by_cuts = sum(group.gain for group in cuts.splits[: cuts.default + 1])
    return explained(islands, targets) - by_luck >= max(ENOUGH * by_cuts, 3 * by_luck)


def _enough(already: float, cuts: list[Group]) -> int:
    """Cuts that barely beat chance count for little: they are the ones that resampling would undo."""
    kept = already + np.cumsum([0, *(max(group.surplus, 0) for group in cuts)])
    gains = np.array([group.gain for group in cuts])
    major = np.flatnonzero(gains >= MAJOR_CUT * (already + gains.sum()))
    return int(max(np.argmax(kept >= ENOUGH * kept[-1]), major.max(initial=-1) + 1))


def _gather(groups: list[Group], centres: np.ndarray, splits: list[Group]) -> Group:
    """Nest islands by parting them along one column at a time, which gives coarse groups simple rules."""
    if len(groups) == 1:
        return groups[0]
    order = centres.argsort(axis=0, kind="stable")
    gaps = np.diff(np.take_along_axis(centres, order, axis=0), axis=0)
    before = np.arange(1, len(groups))
    merit = gaps * np.minimum(before, before[::-1])[:, None] ** 0.25
    last, column = np.unravel_index(merit.argmax(), merit.shape)
    parent = Group(np.sort(np.concatenate([group.rows for group in groups])))
    splits.append(parent)
    for side in np.split(order[:, column], [last + 1]):
        parent.children.append(_gather([groups[i] for i in side], centres[side], splits))
    return parent


class Matcher:
    """How well another nesting of the same rows finds each of these groups again (Hennig 2007)."""

    def __init__(self, nesting: Nesting) -> None:
        self.nesting, self.labels, self.cells = nesting, nesting.labels(len(nesting.splits)), _cells(nesting)
        self.groups = [group for split in nesting.splits for group in split.children]
        # A group is judged at the default level or, if it is not there, at the nearest level that has it.
        furthest_first = sorted(range(len(nesting.splits)), key=lambda place: abs(place - nesting.default))[
            ::-1
        ]
        self.level_of = {group: level for level in furthest_first for group in nesting.level(level)}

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
