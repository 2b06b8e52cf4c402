"""What a prediction is made of. Each function reads the same (trees, rows) leaves, with -1 for none."""

import numpy as np

from pellucid.algorithms.forest.nodes import Nodes
from pellucid.algorithms.forest.trees import Forest
from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.targets import Targets


def equal_votes(leaves: np.ndarray) -> np.ndarray:
    return (leaves >= 0) / np.count_nonzero(leaves >= 0, axis=0)


def average(forest: Forest, leaves: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """(rows, outputs): the leaves' values, weighted by their trees' shares of the vote."""
    total = np.zeros((leaves.shape[1], forest.nodes.value.shape[1]))
    _add_leaves(forest.nodes.value, leaves, votes, total)
    return total


def column_pushes(forest: Forest, leaves: np.ndarray, outputs: np.ndarray, columns: int) -> np.ndarray:
    """(rows, columns): how far the tests on each column moved each row's chosen output from the root."""
    pushes = np.zeros((leaves.shape[1], columns))
    _add_pushes(forest.nodes, leaves, outputs.astype(np.uint32), pushes)
    return pushes / (leaves >= 0).sum(axis=0)[:, None]


def heaviest_rows(
    forest: Forest,
    leaves: np.ndarray,
    votes: np.ndarray,
    targets: Targets,
    output_scale: np.ndarray,
    count: int | None,
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` training rows that weigh most in each prediction, or all, and their weights; -1 and 0 pad.

    A tree shares its vote among its own rows in the leaf, so the weighted outcomes of all training rows are
    the prediction exactly (Rhodes, Cutler and Moon 2023). `output_scale` (rows, outputs) carries calibration.
    """
    queries, training = leaves.shape[1], len(targets.weight)
    rows, weights = np.empty((queries, count or training), np.int64), np.empty((queries, count or training))
    found = np.zeros(queries, np.int64)
    totals, touched = np.zeros(training), np.empty(training + 1, np.uint32)
    _weigh_rows(
        forest.nodes, forest.members, leaves.T.copy(), votes.T.copy(), targets.output, targets.weight,
        output_scale, totals, touched, rows, weights, found,
    )  # fmt: skip
    width = count or found.max()
    filled = np.arange(width) < found[:, None]
    rows, weights = np.where(filled, rows[:, :width], -1), np.where(filled, weights[:, :width], 0)
    order = np.arange(queries)[:, None], np.argsort(-weights, axis=1)
    return rows[order], weights[order]


@lean_kernel
def _add_leaves(value: np.ndarray, leaves: np.ndarray, votes: np.ndarray, total: np.ndarray) -> None:
    for tree in range(len(leaves)):
        for row in range(leaves.shape[1]):
            if leaves[tree, row] >= 0:
                for k in range(value.shape[1]):
                    total[row, k] += votes[tree, row] * value[leaves[tree, row], k]


@lean_kernel
def _add_pushes(nodes: Nodes, leaves: np.ndarray, outputs: np.ndarray, pushes: np.ndarray) -> None:
    parent, column, value = nodes.parent, nodes.column, nodes.value
    for first in range(0, leaves.shape[1], 256):  # these rows' pushes stay in the cache
        for tree in range(len(leaves)):
            for row in range(first, first + 256 if first + 256 < leaves.shape[1] else leaves.shape[1]):
                if leaves[tree, row] >= 0:
                    node, k = np.uint32(leaves[tree, row]), outputs[row]
                    while parent[node] != node:
                        above = parent[node]
                        pushes[np.uint32(row), column[above]] += value[node, k] - value[above, k]
                        node = above


@lean_kernel
def _weigh_rows(
    nodes: Nodes, members: np.ndarray, leaves: np.ndarray, votes: np.ndarray, output: np.ndarray,
    weight: np.ndarray, scale: np.ndarray, totals: np.ndarray, touched: np.ndarray, rows: np.ndarray,
    weights: np.ndarray, found: np.ndarray,
) -> None:  # fmt: skip
    start, size, mass = nodes.start, nodes.size, nodes.mass
    room = rows.shape[1]
    for query in range(len(leaves)):
        count = np.uint32(0)
        for tree in range(leaves.shape[1]):
            leaf = leaves[query, tree]
            if votes[query, tree] > 0:
                share = votes[query, tree] / mass[leaf]
                for i in range(start[leaf], start[leaf] + size[leaf]):
                    row = members[np.uint64(i)]
                    touched[count] = row
                    count = np.uint32(count + (totals[row] == 0))
                    totals[row] += share
        kept, lightest, least = 0, 0, 0.0
        for i in range(count):
            row = touched[i]
            total = totals[row] * weight[row] * scale[query, output[row]]
            totals[row] = 0
            if total > least:
                place = kept if kept < room else lightest
                weights[query, place], rows[query, place] = total, row
                kept += kept < room
                if kept == room:  # from now on a row must beat the lightest
                    least = np.inf
                    for place in range(room):
                        if weights[query, place] < least:
                            lightest, least = place, weights[query, place]
        found[query] = kept
