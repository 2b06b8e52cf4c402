"""Growing one tree.

Every test has one form: a row goes left if `(code - low) mod 256 <= width`. That covers a threshold with
missing cells (code 0) on either side, a test for a missing cell, and a test for one category, so a single
pass over a node's rows can try a random test on every column at once (Geurts, Ernst and Wehenkel 2006).
"""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.kernels import inner, lean_kernel
from pellucid.algorithms.machinery.lanes import (
    LANES,
    count_inside,
    keep_below,
    keep_least,
    keep_most,
    load,
    store,
)

RANGE_ROWS = 48  # a node's range is read from about this many of its rows
TILE = 64  # rows whose codes are read side by side

# Rows of the two scratch arrays, each with one entry a column.
LEAST, BELOW, MOST, LOW, WIDTH, COUNT, OFFERED = range(7)
ROWS_LEFT, WEIGHT_LEFT, SUM_LEFT, SQUARES_LEFT, SQUARES_RIGHT, MERIT = range(6)


class Nodes(NamedTuple):
    """Parallel arrays. A node's children are `child` and `child + 1`; a leaf is its own child."""

    column: np.ndarray
    low: np.ndarray
    width: np.ndarray
    child: np.ndarray
    parent: np.ndarray  # a root is its own parent
    start: np.ndarray  # the node's rows are members[start : start + size]
    size: np.ndarray
    mass: np.ndarray  # their summed weight
    value: np.ndarray  # (nodes, outputs) their mean outcome

    @classmethod
    def blank(cls, count: int, outputs: int) -> Nodes:
        kinds = (np.uint32, np.uint8, np.uint8, np.uint32, np.uint32, np.uint32, np.uint32, np.float64)
        return cls._make([*(np.empty(count, kind) for kind in kinds), np.empty((count, outputs))])


@inner
def _scramble(key: int) -> np.uint32:
    mixed = np.uint32(np.uint32(key) * np.uint32(0x9E3779B1))
    mixed = np.uint32(np.uint32(mixed ^ np.uint32(mixed >> 16)) * np.uint32(0x85EBCA6B))
    return np.uint32(np.uint32(mixed ^ np.uint32(mixed >> 13)) * np.uint32(0xC2B2AE35))


@inner
def _draw_tests(
    codes: np.ndarray, is_category: np.ndarray, rows: np.ndarray, stride: int, key: int, share: float,
    tests: np.ndarray,
) -> None:  # fmt: skip
    """One random test a column, from the range of every `stride`-th row."""
    least, below, most = tests[LEAST], tests[BELOW], tests[MOST]
    padded = codes.shape[1]
    for c in range(padded):
        least[c] = below[c] = 255
        most[c] = 0
    for c in range(0, padded, LANES):
        lowest, under, highest = load(least, c), load(below, c), load(most, c)
        for i in range(_scramble(key) % stride, len(rows), stride):
            code = load(codes, rows[np.uint32(i)] * padded + c)
            lowest, under, highest = (
                keep_least(lowest, code),
                keep_below(under, code),
                keep_most(highest, code),
            )
        store(least, c, lowest)
        store(below, c, under)
        store(most, c, highest)
    example = codes[rows[_scramble(key + 1) % len(rows)]]
    odds = np.uint32(share * 1024)
    low, width, offered = tests[LOW], tests[WIDTH], tests[OFFERED]
    for c in range(padded):
        dice, level, highest = (
            _scramble(key + 2 + c),
            example[c],
            most[c],
        )  # read first, so that it vectorises
        first = np.uint8(below[c] + 1)
        cut = np.uint8(first + np.uint32(np.uint32(dice >> 16) * np.uint8(highest - first) >> 16))
        only_missing = (least[c] == 0) & ((first == highest) | ((dice >> 11) & 3 == 0))
        start = np.uint8((dice >> 10) & 1 & (not only_missing))
        # Levels come commonest first, so a threshold on them pools the rare ones, which no example would name.
        one_level = is_category[c] & ((dice >> 13) & 1 == 0)
        low[c] = level if one_level else start
        width[c] = np.uint8(cut - start) * (not (one_level | only_missing))
        offered[c] = dice & 1023 < odds


@inner
def _end_of_run(
    rows: np.ndarray, first: int, output: np.ndarray, value: np.ndarray, weight: np.ndarray
) -> int:
    """Where the rows stop having the outcome and weight of `rows[first]`, at most 255 places on."""
    head, alike, unlike = rows[first], first, first + 255 if first + 255 < len(rows) else len(rows)
    probe = first + 1
    while alike + 1 < unlike:
        row = rows[np.uint32(probe)]
        same = (output[row] == output[head]) & (value[row] == value[head]) & (weight[row] == weight[head])
        alike, unlike = (probe, unlike) if same else (alike, probe)
        probe = (alike + unlike) >> 1
    return unlike


@inner
def _count_passing(codes: np.ndarray, rows: np.ndarray, tests: np.ndarray) -> None:
    padded, count = codes.shape[1], tests[COUNT]
    for c in range(padded):
        count[c] = 0
    for first in range(0, len(rows), TILE):
        for c in range(0, padded, LANES):
            passing, low, width = load(count, c), load(tests[LOW], c), load(tests[WIDTH], c)
            for row in rows[first : first + TILE]:
                passing = count_inside(passing, load(codes, row * padded + c), low, width)
            store(count, c, passing)


@inner
def _score_tests(
    codes: np.ndarray, rows: np.ndarray, output: np.ndarray, value: np.ndarray, weight: np.ndarray,
    centre: float, min_leaf: int, tests: np.ndarray, sums: np.ndarray,
) -> None:  # fmt: skip
    """Each test's merit: the squared error that it explains, plus a constant; -1 if it cannot be used.

    Rows come sorted by outcome, so a run of equal outcomes is counted in bytes and added up once.
    """
    columns, count, offered = sums.shape[1], tests[COUNT], tests[OFFERED]
    for line in range(MERIT):
        for c in range(columns):
            sums[line, c] = 0
    mass = total = np.float32(0)
    i = np.int64(0)
    while i < len(rows):
        head, end = rows[i], _end_of_run(rows, i, output, value, weight)
        _count_passing(codes, rows[i:end], tests)
        run, i = end - i, end
        each, amount = np.float32(weight[head]), np.float32(weight[head] * (value[head] - centre))
        mass += each * np.float32(run)
        total += amount * np.float32(run)
        for c in range(columns):
            inside = np.float32(count[c])
            sums[ROWS_LEFT, c] += inside
            sums[WEIGHT_LEFT, c] += each * inside
            sums[SUM_LEFT, c] += amount * inside
        if i == len(rows) or output[rows[i]] != output[head]:
            for c in range(columns):
                left = sums[SUM_LEFT, c]
                sums[SQUARES_LEFT, c] += left * left
                sums[SQUARES_RIGHT, c] += (total - left) * (total - left)
                sums[SUM_LEFT, c] = 0
            total = np.float32(0)
    fewest, most = np.float32(min_leaf), np.float32(len(rows) - min_leaf)
    for c in range(columns):
        left = sums[WEIGHT_LEFT, c]
        merit = sums[SQUARES_LEFT, c] / left + sums[SQUARES_RIGHT, c] / (mass - left)
        usable = (offered[c] != 0) & (sums[ROWS_LEFT, c] >= fewest) & (sums[ROWS_LEFT, c] <= most)
        sums[MERIT, c] = merit if usable & (merit < np.float32(np.inf)) else np.float32(-1)


@inner
def _refine_tests(
    codes: np.ndarray, is_category: np.ndarray, rows: np.ndarray, output: np.ndarray, value: np.ndarray,
    weight: np.ndarray, centre: float, min_leaf: int, tests: np.ndarray, histogram: np.ndarray,
) -> None:  # fmt: skip
    """Replace each offered column's random test by its best one, as a random forest does (Breiman 2001)."""
    outputs = histogram.shape[1] - 2  # then the weight, then the row count
    left, whole = histogram[256], histogram[257]
    for c in range(codes.shape[1]):
        if not tests[OFFERED, c] or tests[MOST, c] == 0:
            continue
        for k in range(outputs + 2):
            whole[k] = 0
        for row in rows:
            for place in (np.int64(codes[row, c]), 257):
                histogram[place, output[row]] += weight[row] * (value[row] - centre)
                histogram[place, outputs] += weight[row]
                histogram[place, outputs + 1] += 1
        best = -1.0
        for start in range(2 if histogram[0, outputs + 1] and not is_category[c] else 1):
            previous, fresh = -1, True
            for code in range(start, tests[MOST, c] + 1):
                if histogram[code, outputs + 1] == 0:
                    continue
                if previous >= 0 and not is_category[c] and tests[LOW, c] + tests[WIDTH, c] == previous > 0:
                    tests[WIDTH, c] += (code - previous - 1) // 2  # midway between the two values
                squares_left = squares_right = 0.0
                for k in range(outputs + 2):
                    left[k] = histogram[code, k] + (0 if fresh or is_category[c] else left[k])
                for k in range(outputs):
                    squares_left += left[k] * left[k]
                    squares_right += (whole[k] - left[k]) * (whole[k] - left[k])
                merit = squares_left / left[outputs] + squares_right / (whole[outputs] - left[outputs])
                if min_leaf <= left[outputs + 1] <= len(rows) - min_leaf and merit > best:
                    best = merit
                    tests[LOW, c] = code if is_category[c] else start
                    tests[WIDTH, c] = code - tests[LOW, c]
                previous, fresh = code, False
        for row in rows:
            for k in range(outputs + 2):
                histogram[codes[row, c], k] = 0


@inner
def _best_test(merits: np.ndarray, first: int, any_will_do: bool) -> np.int64:
    """Its column, or -1. Ties go to the next from `first`. Merits rank as their bits do, which vectorises."""
    most = np.int32(0)
    for c in range(0 if any_will_do else len(merits)):
        most = merits[c] if merits[c] > most else most
    for start, end in ((first, len(merits)), (0, first)):
        for c in range(start, end):
            if merits[np.uint32(c)] >= most:
                return np.int64(c)
    return np.int64(-1)


@inner
def _partition(
    codes: np.ndarray, rows: np.ndarray, column: int, low: int, width: int, spare: np.ndarray
) -> int:
    """Move the rows that pass to the front, keeping the order on both sides, and count them."""
    passed = failed = np.uint32(0)
    for i in range(len(rows)):
        row = rows[i]
        inside = np.uint8(codes[row, column] - low) <= width
        rows[passed] = spare[failed] = row
        passed = np.uint32(passed + inside)
        failed = np.uint32(failed + (not inside))
    for i in range(failed):
        rows[np.uint32(passed + i)] = spare[i]
    return np.int64(passed)  # type: ignore[return-value]


@lean_kernel
def grow_tree(
    codes: np.ndarray, is_category: np.ndarray, members: np.ndarray, output: np.ndarray, value: np.ndarray,
    weight: np.ndarray, seed: int, share: float, min_leaf: int, min_split: int, split_pure: bool,
    histogram: np.ndarray | None, tests: np.ndarray, sums: np.ndarray, spare: np.ndarray, nodes: Nodes,
) -> int:  # fmt: skip
    """Fill `nodes`, reorder `members` to match, and return the node count. A histogram asks for best tests."""
    column, low, width, child, parent, start, size, _, mean = nodes
    columns = sums.shape[1]
    parent[0], start[0], size[0] = 0, 0, len(members)
    count, node = np.int64(1), np.int64(0)
    while True:
        rows = members[start[node] : start[node] + size[node]]
        column[node], low[node], width[node], child[node] = 0, 0, 255, node
        pure = output[rows[0]] == output[rows[-1]] and value[rows[0]] == value[rows[-1]]
        centre = value[rows[len(rows) // 2]] if mean.shape[1] == 1 else 0.0
        best = np.int64(-1)
        for attempt in range(4 if len(rows) >= min_split and (split_pure or not pure) else 0):
            key = np.int64(_scramble(seed + 4 * node + attempt) >> 1)
            stride = len(rows) // RANGE_ROWS + 1 if attempt == 0 and histogram is None else 1
            _draw_tests(codes, is_category, rows, stride, key, share if attempt < 2 else 1.0, tests)
            if histogram is not None:
                _refine_tests(
                    codes, is_category, rows, output, value, weight, centre, min_leaf, tests, histogram
                )
            _score_tests(codes, rows, output, value, weight, centre, min_leaf, tests, sums)
            best = _best_test(sums[MERIT].view(np.int32), key % columns, pure)
            if best >= 0:
                break
        if best >= 0:
            column[node], low[node], width[node] = best, tests[LOW, best], tests[WIDTH, best]
            passed = _partition(codes, rows, best, low[node], width[node], spare)
            if not is_category[best] and tests[LEAST, best] > 0 and len(rows) <= RANGE_ROWS:
                cut = low[node] + width[node]  # no cell was missing here, so one follows the crowd
                low[node] = 2 * passed < len(rows)
                width[node] = cut - low[node]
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


@lean_kernel
def average_nodes(
    members: np.ndarray, output: np.ndarray, value: np.ndarray, weight: np.ndarray, count: int, nodes: Nodes
) -> None:
    """Each node's weight and mean outcome. Class weights play no part, so risks keep the table's scale."""
    child, mass, mean = nodes.child, nodes.mass, nodes.value
    for node in range(count - 1, -1, -1):
        left = child[node]
        if left == node:
            mass[node] = 0
            for k in range(mean.shape[1]):
                mean[node, k] = 0
            for i in range(nodes.start[node], nodes.start[node] + nodes.size[node]):
                mass[node] += weight[members[i]]
                mean[node, output[members[i]]] += weight[members[i]] * value[members[i]]
        else:
            mass[node] = mass[left] + mass[left + 1]
            for k in range(mean.shape[1]):
                mean[node, k] = mean[left, k] * mass[left] + mean[left + 1, k] * mass[left + 1]
        for k in range(mean.shape[1]):
            mean[node, k] /= mass[node]
