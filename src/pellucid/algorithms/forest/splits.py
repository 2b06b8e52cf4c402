"""Choosing a node's test: draw one for each column, score them all, and keep the best.

Every test has one form: a row goes left if `(code - low) mod 256 <= width`. That covers a threshold with
missing cells (code 0) on either side, a test for a missing cell, and a test for one category, so a single
pass over a node's rows can try a random test on every column at once (Geurts, Ernst and Wehenkel 2006).
"""

import numpy as np

from pellucid.algorithms.machinery.kernels import inner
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


@inner
def scramble(key: int) -> np.uint32:
    mixed = np.uint32(np.uint32(key) * np.uint32(0x9E3779B1))
    mixed = np.uint32(np.uint32(mixed ^ np.uint32(mixed >> 16)) * np.uint32(0x85EBCA6B))
    return np.uint32(np.uint32(mixed ^ np.uint32(mixed >> 13)) * np.uint32(0xC2B2AE35))


@inner
def draw_tests(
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
        for i in range(scramble(key) % stride, len(rows), stride):
            code = load(codes, rows[np.uint32(i)] * padded + c)
            lowest, highest = keep_least(lowest, code), keep_most(highest, code)
            under = keep_below(under, code)
        store(least, c, lowest)
        store(below, c, under)
        store(most, c, highest)
    example = codes[rows[scramble(key + 1) % len(rows)]]
    odds = np.uint32(share * 1024)
    low, width, offered = tests[LOW], tests[WIDTH], tests[OFFERED]
    for c in range(padded):
        # Read first, so that it vectorises.
        dice, level, highest = scramble(key + 2 + c), example[c], most[c]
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
def score_tests(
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
def refine_tests(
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
def best_test(merits: np.ndarray, first: int, any_will_do: bool) -> np.int64:
    """Its column, or -1. Ties go to the next from `first`. Merits rank as their bits do, which vectorises."""
    most = np.int32(0)
    for c in range(0 if any_will_do else len(merits)):
        most = merits[c] if merits[c] > most else most
    for start, end in ((first, len(merits)), (0, first)):
        for c in range(start, end):
            if merits[np.uint32(c)] >= most:
                return np.int64(c)
    return np.int64(-1)
