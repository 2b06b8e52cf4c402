"""Choosing between islands and cuts, and nesting them into levels."""

from typing import NamedTuple

import numpy as np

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
