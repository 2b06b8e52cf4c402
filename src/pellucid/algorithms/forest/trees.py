"""A forest as flat arrays, and the way of rows through it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.forest.bags import Bagging
from pellucid.algorithms.forest.growing import grow_tree
from pellucid.algorithms.forest.nodes import Nodes, average_nodes
from pellucid.algorithms.forest.splits import MERIT, OFFERED
from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.targets import Targets


class Forest(NamedTuple):
    nodes: Nodes
    roots: np.ndarray
    members: np.ndarray  # every tree's bag, in the order of its nodes
    unseen: np.ndarray  # (trees, training rows): the row is out of that tree's bag

    def leaves(self, codes: np.ndarray, wanted: np.ndarray | None = None, min_size: int = 1) -> np.ndarray:
        """(trees, rows): the deepest node with `min_size` rows that each row reaches; -1 where not wanted."""
        if wanted is None:
            wanted = np.ones((len(self.roots), len(codes)), bool)
        found = np.empty(wanted.shape, np.int32)
        scratch = np.empty((2, 257), np.uint32)
        _descend(self.nodes, self.roots, codes, np.ascontiguousarray(wanted), min_size, scratch, found)
        return found


class Growth(NamedTuple):
    share: float  # of the columns, on offer at each split
    min_leaf: int
    min_split: int
    best_tests: bool = False  # a random forest, not extra trees
    split_pure: bool = False  # go on dividing rows that agree on the outcome


class Nursery:
    """What all trees of a forest are grown from."""

    def __init__(
        self, codes: np.ndarray, is_category: np.ndarray, targets: Targets, bagging: Bagging,
        class_weights: np.ndarray | None = None,
    ) -> None:  # fmt: skip
        self.codes, self.targets, self.bagging, self.columns = codes, targets, bagging, len(is_category)
        self.is_category = np.zeros(codes.shape[1], bool)
        self.is_category[: self.columns] = is_category
        self.weight = targets.weight * (1 if class_weights is None else class_weights[targets.output])
        # Tests are scored in single precision, so no scale of the outcome may be too small or large.
        self.value = targets.value / (np.abs(targets.value).max() or 1)
        self.order = np.lexsort((self.weight, self.value, targets.output)).astype(np.uint32)

    def grow(self, trees: range, growth: Growth) -> Forest:
        output, value, weight, outputs = self.targets
        drawn = self.bagging.draw(trees)
        rows = int(drawn.sum(axis=1, dtype=np.uint32).max())
        room = Nodes.blank(len(trees) * (2 * rows // growth.min_leaf + 1), outputs)
        tests = np.empty((OFFERED + 1, self.codes.shape[1]), np.uint8)
        sums = np.empty((MERIT + 1, self.columns), np.float32)
        spare = np.empty(rows + 1, np.uint32)
        histogram = np.zeros((258, outputs + 2)) if growth.best_tests else None
        seeds = np.random.SeedSequence(self.bagging.seed).generate_state(trees.stop)
        bags, counts = [], list[int]()
        for tree, copies in zip(trees, drawn.take(self.order, axis=1), strict=True):
            members = self.order.repeat(copies) if self.bagging.bootstrap else self.order.compress(copies > 0)
            used = sum(counts)
            nodes = Nodes(*[array[used:] for array in room])
            count = grow_tree(
                self.codes, self.is_category, members, output, self.value, self.weight, int(seeds[tree]),
                growth.share, growth.min_leaf, growth.min_split, growth.split_pure, histogram, tests, sums,
                spare, nodes,
            )  # fmt: skip
            average_nodes(members, output, value, weight, count, nodes)
            bags.append(members)
            counts.append(count)
        nodes = Nodes._make(array[: sum(counts)].copy() for array in room)
        return Forest(nodes, _renumber(nodes, counts, bags), np.concatenate(bags), drawn == 0)


def join(forests: Sequence[Forest]) -> Forest:
    nodes = Nodes._make(np.concatenate(parts) for parts in zip(*(f.nodes for f in forests), strict=True))
    bags = [forest.members for forest in forests]
    firsts = _renumber(nodes, [len(forest.nodes.child) for forest in forests], bags)
    roots = np.concatenate([forest.roots + first for forest, first in zip(forests, firsts, strict=True)])
    return Forest(nodes, roots, np.concatenate(bags), np.concatenate([forest.unseen for forest in forests]))


def _renumber(nodes: Nodes, counts: list[int], bags: list[np.ndarray]) -> np.ndarray:
    """Make runs of nodes that were each numbered from zero count on from one another. Gives each run's first."""
    firsts = np.cumsum([0, *counts], dtype=np.uint32)
    for (first, end), start in zip(pairwise(firsts), accumulate(map(len, bags), initial=0), strict=False):
        nodes.child[first:end] += first
        nodes.parent[first:end] += first
        nodes.start[first:end] += start
    return firsts[:-1]


@lean_kernel
def _descend(
    nodes: Nodes,
    roots: np.ndarray,
    codes: np.ndarray,
    wanted: np.ndarray,
    min_size: int,
    scratch: np.ndarray,
    found: np.ndarray,
) -> None:
    """A block of rows moves down a level at a time, with no branch for the processor to guess."""
    column, low, width, stand_in, child, parent, _, size, _, _ = nodes
    rows, at = scratch[0], scratch[1]
    for tree in range(len(wanted)):
        for first in range(0, len(codes), 256):
            count = np.uint32(0)
            for row in range(first, first + 256 if first + 256 < len(codes) else len(codes)):
                found[tree, np.uint32(row)] = -1
                rows[count], at[count] = row, roots[tree]
                count = np.uint32(count + wanted[tree, np.uint32(row)])
            while count:
                for _ in range(4):  # a leaf is its own child, so a row that has arrived stays
                    for i in range(count):
                        node = at[i]
                        code = codes[rows[i], column[node]]
                        code |= stand_in[node] * (code == 0)
                        at[i] = child[node] + (np.uint8(code - low[node]) > width[node])
                kept = np.uint32(0)
                for i in range(count):
                    node, mover = at[i], rows[i]
                    goes_on = (child[node] != node) & (size[node] >= min_size)
                    while size[node] < min_size and parent[node] != node:
                        node = parent[node]
                    found[tree, mover] = node
                    rows[kept], at[kept] = mover, node
                    kept = np.uint32(kept + goes_on)
                count = kept
