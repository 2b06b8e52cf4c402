"""Fitting the forest that predicts: its leaf size, out-of-bag predictions and column importance."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.forest.leaf_sizes import Tally
from pellucid.algorithms.forest.nodes import Nodes
from pellucid.algorithms.forest.trees import Forest, Growth, Nursery, join
from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.machinery.workers import blocks, distribute

LEAF_SIZES = (1, 2, 3, 5, 8, 13, 21, 34, 55, 89)
MOST_LEAVES = 100_000  # bounds a tree's size on a long table
MANY_ROWS = 10_000
PILOT = 2  # batches grown in full, to see how deep the rest need to go


class FittedForest(NamedTuple):
    forest: Forest
    leaf_size: int  # a row stops at the deepest node that holds this many of the tree's rows
    out_of_bag: np.ndarray  # (rows, outputs)
    agreement: np.ndarray  # per node: how its step from the parent agrees with unseen rows' outcomes
    boldness: np.ndarray  # per node: the squared size of that step, over the same rows

    def credit(self, per_node: np.ndarray, min_size: int, columns: int) -> np.ndarray:
        """Sum a per-node figure by the column that was tested to get there, as a mean over unseen rows."""
        nodes = self.forest.nodes
        counted = np.flatnonzero(nodes.size >= min_size)
        total = np.bincount(nodes.column[nodes.parent[counted]], per_node[counted], columns)
        return total / (np.count_nonzero(self.forest.unseen) or 1)

    def importance(self, columns: int) -> np.ndarray:
        """Each column's part of the covariance of prediction and outcome among unseen rows.

        It averages zero for an unrelated column however many values that has (Li and others 2019).
        """
        return self.credit(self.agreement, self.leaf_size, columns)

    def loss_saved(self, columns: int, min_size: int) -> np.ndarray:
        """The fall in unseen rows' squared error from each column's splits. It is negative for noise."""
        return self.credit(2 * self.agreement - self.boldness, min_size, columns)


def batches_of(trees: int, rows: int) -> list[range]:
    """The trees that are grown in one job."""
    return [range(block.start, block.stop) for block in blocks(trees, 12 if rows < MANY_ROWS else 6)]


def fit_forest(
    nursery: Nursery, trees: int, share: float, best_tests: bool, leaf_size: int | None, threads: int,
    progress: Callable[[float], None],
) -> FittedForest:  # fmt: skip
    """Unless it is given, the leaf size is the one with the least out-of-bag loss."""
    rows = len(nursery.codes)
    least = min(rows / MOST_LEAVES, LEAF_SIZES[-1])
    sizes = [leaf_size] if leaf_size else [size for size in LEAF_SIZES if least <= size <= max(rows / 20, 1)]
    tally = Tally(nursery.targets, np.array(sizes))
    batches = batches_of(trees, rows)
    forests, credits = [], []

    def grow(batches: list[range]) -> None:
        floor = int(tally.sizes[0])
        jobs = [(batch, Growth(share, floor, 2 * floor, best_tests)) for batch in batches]
        for (batch, _), (forest, leaves, credit) in zip(
            jobs, distribute(_grow_batch, nursery, jobs, threads), strict=True
        ):
            tally.add(forest, leaves)
            forests.append(forest)
            credits.append(credit)
            progress(batch.stop / trees)

    grow(batches[:PILOT])
    # A tree that cannot peel off a few rows makes better splits, so the rest grow no deeper than is needed.
    tally.keep_sizes_near(tally.best(max(trees / sum(map(len, batches[:PILOT])), 1)), doubt=rows < MANY_ROWS)
    grow(batches[PILOT:])
    best = tally.best()
    predicted = tally.mean + tally.shifts(best)
    if not nursery.targets.is_number:
        predicted = predicted.clip(0, 1)
    return FittedForest(join(forests), int(tally.sizes[best]), predicted, *np.concatenate(credits, axis=1))


def _grow_batch(nursery: Nursery, job: tuple[range, Growth]) -> tuple[Forest, np.ndarray, np.ndarray]:
    """Some trees, the leaves of the rows that each never saw, and each node's agreement and boldness."""
    forest, (output, value, weight, outputs) = nursery.grow(*job), nursery.targets
    leaves, count = forest.leaves(nursery.codes, forest.unseen), len(forest.nodes.child)
    credits = np.empty((2, count))
    _credit_nodes(forest.nodes, leaves, output, value, weight, np.zeros((count + 1, outputs + 1)), credits)
    return forest, leaves, credits


@lean_kernel
def _credit_nodes(
    nodes: Nodes, leaves: np.ndarray, output: np.ndarray, value: np.ndarray, weight: np.ndarray,
    unseen: np.ndarray, credits: np.ndarray,
) -> None:  # fmt: skip
    outputs, mean = unseen.shape[1] - 1, nodes.value
    for tree in range(len(leaves)):
        for row in range(leaves.shape[1]):
            leaf = leaves[tree, row]  # -1 adds to a spare last line, which is quicker than asking
            unseen[leaf, output[row]] += weight[row] * value[row]
            unseen[leaf, outputs] += weight[row]
    for node in range(len(mean) - 1, -1, -1):
        above = nodes.parent[node]
        agreement = boldness = 0.0
        for k in range(outputs):
            step = mean[node, k] - mean[above, k]
            agreement += step * (unseen[node, k] - unseen[node, outputs] * mean[above, k])
            boldness += step * step * unseen[node, outputs]
        credits[0, node], credits[1, node] = agreement, boldness
        for k in range(outputs + 1):
            unseen[above, k] += unseen[node, k]
