"""ID3's counting, sorting and descending, on flat arrays."""

import numpy as np

from pellucid.algorithms.machinery.kernels import inner, kernel

LEAF = -1


@inner
def subtract_remainders(
    X: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
    offsets: np.ndarray,
    tallies: np.ndarray,
    n_log_n: np.ndarray,
    bits: np.ndarray,
    branches: np.ndarray,
) -> None:
    """Take from each column's `bits` those left after splitting on it. Leaves `tallies` at zero."""
    total = tallies.shape[1] - 1
    for row in rows:
        for column in range(len(bits)):
            level = offsets[column] + X[row, column]
            tallies[level, y[row]] += 1
            tallies[level, total] += 1
    # Levels are reached through the rows, so that a small node never pays for a column's many levels.
    waiting = len(rows) * len(bits)
    for row in rows:
        for column in range(len(bits)):
            level = offsets[column] + X[row, column]
            if tallies[level, total]:
                waiting -= tallies[level, total]
                branches[column] += 1
                bits[column] -= n_log_n[tallies[level, total]]
                tallies[level, total] = 0
                for label in range(total):
                    bits[column] += n_log_n[tallies[level, label]]
                    tallies[level, label] = 0
        if not waiting:
            break


@inner
def branch(X: np.ndarray, y: np.ndarray, node: int, tree: tuple, work: tuple) -> None:
    """Give a node a child for each value among its rows, and sort the rows among them."""
    column, _, first, value, counts = tree
    order, spare, spans, offsets, tallies, _ = work
    asked, start, stop = column[node], spans[node, 0], spans[node, 1]
    slots = tallies[offsets[asked] : offsets[asked + 1], 0]  # each level's rows, and then its child
    for place in range(start, stop):
        spare[place] = order[place]
        slots[X[order[place], asked]] += 1
    child, edge = first[node], start
    for level in range(len(slots)):
        if slots[level]:
            value[child] = level
            spans[child, 0], spans[child, 1], spans[child, 2] = edge, edge, spans[node, 2] + 1
            edge += slots[level]
            slots[level] = child
            child += 1
    first[node + 1] = child
    for row in spare[start:stop]:
        child = slots[X[row, asked]]
        order[spans[child, 1]] = row
        spans[child, 1] += 1
        counts[child, y[row]] += 1
    for child in range(first[node], first[node + 1]):
        slots[value[child]] = 0


@kernel
def descend(X: np.ndarray, column: np.ndarray, first: np.ndarray, value: np.ndarray) -> np.ndarray:
    reached = np.empty(len(X), np.int64)
    for row in range(len(X)):
        node = 0
        while column[node] != LEAF:
            wanted, child, choices = X[row, column[node]], first[node], first[node + 1] - first[node]
            while choices > 1:
                half = choices // 2
                child += half * (value[child + half] <= wanted)
                choices -= half
            if value[child] != wanted:
                break
            node = child
        reached[row] = node
    return reached
