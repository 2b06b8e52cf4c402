"""Growing one tree: split each node's rows by its best test, until they are too few or all agree."""

import numpy as np

from pellucid.algorithms.forest.nodes import Nodes
from pellucid.algorithms.forest.splits import (
    LOW,
    MERIT,
    RANGE_ROWS,
    WIDTH,
    best_test,
    draw_tests,
    refine_tests,
    score_tests,
    scramble,
)
from pellucid.algorithms.machinery.kernels import inner, lean_kernel


@inner
def _partition(
    codes: np.ndarray, rows: np.ndarray, column: int, low: int, width: int, spare: np.ndarray
) -> tuple[np.int64, bool]:
    """Move the rows that pass to the front, in order on both sides. Gives their count, and if any row has a gap."""
    passed = failed = np.uint32(0)
    has_gaps = False
    for i in range(len(rows)):
        row = rows[i]
        code = codes[row, column]
        inside = np.uint8(code - low) <= width
        has_gaps |= code == 0
        rows[passed] = spare[failed] = row
        passed = np.uint32(passed + inside)
        failed = np.uint32(failed + (not inside))
    for i in range(failed):
        rows[np.uint32(passed + i)] = spare[i]
    return np.int64(passed), has_gaps


@lean_kernel
def grow_tree(
    codes: np.ndarray, is_category: np.ndarray, members: np.ndarray, output: np.ndarray, value: np.ndarray,
    weight: np.ndarray, seed: int, share: float, min_leaf: int, min_split: int, split_pure: bool,
    histogram: np.ndarray | None, tests: np.ndarray, sums: np.ndarray, spare: np.ndarray, nodes: Nodes,
) -> int:  # fmt: skip
    """Fill `nodes`, reorder `members` to match, and return the node count. A histogram asks for best tests."""
    column, low, width, stand_in, child, parent, start, size, _, mean = nodes
    columns = sums.shape[1]
    parent[0], start[0], size[0] = 0, 0, len(members)
    count, node = np.int64(1), np.int64(0)
    while True:
        rows = members[start[node] : start[node] + size[node]]
        column[node], low[node], width[node], stand_in[node], child[node] = 0, 0, 255, 0, node
        pure = output[rows[0]] == output[rows[-1]] and value[rows[0]] == value[rows[-1]]
        centre = value[rows[len(rows) // 2]] if mean.shape[1] == 1 else 0.0
        best = np.int64(-1)
        for attempt in range(4 if len(rows) >= min_split and (split_pure or not pure) else 0):
            key = np.int64(scramble(seed + 4 * node + attempt) >> 1)
            stride = len(rows) // RANGE_ROWS + 1 if attempt == 0 and histogram is None else 1
            draw_tests(codes, is_category, rows, stride, key, share if attempt < 2 else 1.0, tests)
            if histogram is not None:
                refine_tests(
                    codes, is_category, rows, output, value, weight, centre, min_leaf, tests, histogram
                )
            score_tests(codes, rows, output, value, weight, centre, min_leaf, tests, sums)
            best = best_test(sums[MERIT].view(np.int32), key % columns, pure)
            if best >= 0:
                break
        if best >= 0:
            column[node], low[node], width[node] = best, tests[LOW, best], tests[WIDTH, best]
            passed, has_gaps = _partition(codes, rows, best, low[node], width[node], spare)
            if not has_gaps:  # a gap follows a random row, so over many trees it goes each way as the rows do
                stand_in[node] = codes[rows[scramble(key - 1) % len(rows)], best]
            child[node], parent[count], parent[count + 1] = count, node, node
            start[count], size[count] = start[node], passed
            start[count + 1], size[count + 1] = start[node] + passed, len(rows) - passed
            node, count = count, count + 2
            continue
        while node and node % 2 == 0:  # depth first, so that a node's rows are still in the cache
            node = np.int64(parent[node])
        if node == 0:
            return int(count)
        node += 1
