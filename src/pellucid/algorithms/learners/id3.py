"""ID3: split on the column with the most information gain, with a branch for each value.

Quinlan, "Induction of decision trees", Machine Learning 1, 1986. Nodes are numbered and grown breadth first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.codes import codes
from pellucid.algorithms.learners.fast.tree_nodes import LEAF, branch, descend, subtract_remainders
from pellucid.algorithms.learners.parts.limits import whole, within
from pellucid.algorithms.learners.parts.pacing import paced
from pellucid.algorithms.machinery.kernels import kernel
from pellucid.algorithms.replay import frozen
from pellucid.errors import InputError

_TIE = 1e-12  # gains closer than this differ only by rounding, and the earlier column wins
_MOST_COUNTS = 500_000_000


@dataclass(frozen=True)
class Settings:
    max_depth: int | None = None
    min_samples_split: int = 2
    min_impurity_decrease: float = 0.0  # gain × the node's share of all rows

    def __post_init__(self) -> None:
        if self.max_depth is not None:
            whole("max_depth", self.max_depth, 1)
        whole("min_samples_split", self.min_samples_split, 2)
        within("min_impurity_decrease", self.min_impurity_decrease, 0)


class Evidence(NamedTuple):
    path: tuple[int, ...]  # nodes, from the root
    counts: np.ndarray  # the training rows of each class at the last of them
    stopped_early: bool  # no branch had the row's value


class Model(NamedTuple):
    """While the tree grows, `column`, `gain` and `first` cover only the nodes examined so far."""

    column: np.ndarray  # what each node asks about, or LEAF
    gain: np.ndarray
    first: np.ndarray  # a node's children are first[node] up to first[node + 1]
    value: np.ndarray  # the answer that leads to each node
    counts: np.ndarray  # (nodes, classes)

    @property
    def depth(self) -> int:
        return len(self.path(len(self.value) - 1)) - 1

    def parents(self, nodes: np.ndarray | int) -> np.ndarray:
        """-1 for the root."""
        return np.searchsorted(self.first, nodes, side="right") - 1

    def path(self, node: int) -> tuple[int, ...]:
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parents(nodes[-1])))
        return tuple(reversed(nodes))

    def apply(self, X: np.ndarray) -> np.ndarray:
        return descend(codes(X), self.column, self.first, self.value)

    def predict(self, X: np.ndarray) -> np.ndarray:
        counts = self.counts[self.apply(X)]
        return counts / counts.sum(axis=1, keepdims=True)

    def explain(self, row: np.ndarray) -> Evidence:
        node = int(self.apply(row[None])[0])
        return Evidence(self.path(node), self.counts[node], bool(self.column[node] != LEAF))

    def check(self, columns: int) -> None:
        nodes = len(self.column)
        shapes = self.column.shape, self.gain.shape, self.value.shape, self.counts.shape[:-1]
        whole = all(part.dtype == np.int32 for part in (self.column, self.first, self.value, self.counts))
        if not (nodes and whole and set(shapes) == {(nodes,)} and self.first.shape == (nodes + 1,)):
            raise ValueError("the tree's arrays do not match")
        children = np.diff(self.first.astype(np.int64))
        ends = self.first[0] == 1 and self.first[-1] == nodes
        if not ends or (children < 0).any() or (self.first[:-1] <= np.arange(nodes)).any():
            raise ValueError("the nodes do not form a tree")
        if not np.where(
            children > 0, (self.column >= 0) & (self.column < columns), self.column == LEAF
        ).all():
            raise ValueError("a node asks about an unknown column")
        if (self.counts < 0).any() or not self.counts.any(axis=1).all():
            raise ValueError("a node has no rows")


class Step(NamedTuple):
    node: int  # the last one examined
    gains: np.ndarray  # there, for each column; NaN where it has one value, or the node may not split
    tree: Model

    @property
    def entropy(self) -> float:
        return float(entropy(self.tree.counts[self.node]))


def entropy(counts: np.ndarray) -> np.ndarray:
    """In bits, along the last axis."""
    rows = counts.sum(axis=-1, keepdims=True)
    return (counts / rows * np.log2(rows / np.maximum(counts, 1))).sum(axis=-1)


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    if max(2 * len(data.X), sum(data.levels)) * data.classes > _MOST_COUNTS:
        raise InputError(f"{data.classes:,} classes are too many for ID3. Choose a target with fewer values.")
    return _grow(codes(data.X), codes(np.asarray(data.y)), data, settings)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    return Model(*map(frozen, last.tree))


def _grow(X: np.ndarray, y: np.ndarray, data: Data, settings: Settings) -> Iterator[Step]:
    rows, columns = X.shape
    room = 2 * rows  # every split has at least two branches
    column, first, value = np.zeros((3, room), np.int32)
    tree = column, np.zeros(room), first, value, np.zeros((room, data.classes), np.int32)
    spans = np.zeros((room, 3), np.int32)  # each node's start and stop in `order`, and its depth
    first[0], value[0], tree[4][0], spans[0, 1] = 1, -1, np.bincount(y, minlength=data.classes), rows
    order, offsets = np.arange(rows, dtype=np.int32), np.cumsum((0, *data.levels))
    tallies = np.zeros((offsets[-1], data.classes + 1), np.int32)
    n_log_n = np.arange(rows + 1.0) * np.log2(np.arange(rows + 1.0).clip(1))
    work = order, order.copy(), spans, offsets, tallies, n_log_n
    depth, least_gain = min(settings.max_depth or columns, columns), settings.min_impurity_decrease * rows
    limits = int(depth), int(min(settings.min_samples_split, room)), float(least_gain)
    # The kernel only appends, so a step can hold read-only views in place of copies.
    shown = [part.view() for part in tree]
    for part in shown:
        part.flags.writeable = False
    done = 0
    for stop in paced(room):
        gains = np.empty(columns)
        done = _examine(X, y, tree, work, limits, done, stop, gains)
        gains.flags.writeable, made = False, first[done]
        so_far = Model(
            shown[0][:done], shown[1][:done], shown[2][: done + 1], shown[3][:made], shown[4][:made]
        )
        yield Step(done - 1, gains, so_far)
        if done == made:
            return


@kernel
def _examine(
    X: np.ndarray,
    y: np.ndarray,
    tree: tuple,
    work: tuple,
    limits: tuple,
    node: int,
    stop: int,
    gains: np.ndarray,
) -> int:
    """Make each node up to `stop` a split or a leaf. Returns the number examined so far.

    Rows × entropy is n log n less the same for each class; a gain is what splitting takes from that.
    """
    column, gain, first, _, counts = tree
    order, _, spans, offsets, tallies, n_log_n = work
    max_depth, min_rows, least_gain = limits
    branches = np.empty(len(gains), np.int64)
    while node < stop and node < first[node]:
        rows = order[spans[node, 0] : spans[node, 1]]
        bits, largest = n_log_n[len(rows)], 0
        for count in counts[node]:
            bits -= n_log_n[count]
            largest = max(largest, count)
        for each in range(len(gains)):
            gains[each], branches[each] = bits, 0
        if largest < len(rows) and len(rows) >= min_rows and spans[node, 2] < max_depth:
            subtract_remainders(X, y, rows, offsets, tallies, n_log_n, gains, branches)
        best = LEAF
        for each in range(len(gains)):
            gains[each] = max(gains[each] / len(rows), 0.0) if branches[each] > 1 else np.nan
            if branches[each] > 1 and (best == LEAF or gains[each] > gains[best] + _TIE):
                best = each
        column[node], first[node + 1] = LEAF, first[node]
        if best != LEAF and (gains[best] + _TIE) * len(rows) >= least_gain:
            column[node], gain[node] = best, gains[best]
            branch(X, y, node, tree, work)
        node += 1
    return node
