"""Identical rows: finding them, and telling copies of one record from separate cases that happen to match."""

import numpy as np

from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.values import Values, dense_rows, row_blocks

FEWEST_RECORDS = 10  # with fewer distinct rows than this, the columns plainly allow few combinations
CHANCE_MATCHES = 0.05
INFINITY, NAN = np.uint64(0x7FF0000000000000), np.uint64(0x7FF8000000000000)  # as bits


def fingerprints(values: Values) -> np.ndarray:
    """A 64-bit hash of each row. All NaNs are alike, and so are both zeros."""
    hashes = np.empty(len(values), np.uint64)
    for rows in row_blocks(values):
        _hash_rows(dense_rows(values, rows).view(np.uint64), hashes[rows])
    return hashes


def first_twins(hashes: np.ndarray) -> np.ndarray:
    """For each row, the first row that is identical to it."""
    _, first, place = np.unique(hashes, return_index=True, return_inverse=True)
    return first[place]


def find_units(codes: np.ndarray, twins: np.ndarray) -> np.ndarray:
    """Number the records. Identical rows are one record unless their values are common enough to meet by chance."""
    rows = np.arange(len(twins))
    distinct = np.flatnonzero(twins == rows)
    repeats = np.flatnonzero(twins != rows)
    if len(repeats) == 0 or len(distinct) < FEWEST_RECORDS:
        return rows
    chance = np.full(len(repeats), np.log(len(rows)))
    for column in codes.T:
        chance += np.log(np.bincount(column)[column[repeats]] / len(rows))
    copies = repeats[chance < np.log(CHANCE_MATCHES)]
    rows[copies] = twins[copies]
    return np.unique(rows, return_inverse=True)[1]


def join_units(records: np.ndarray, subjects: np.ndarray) -> np.ndarray:
    """Rows that share a record or a subject, directly or through others, become one unit."""
    units = unjoined = np.unique(subjects, return_inverse=True)[1]
    while True:
        before = units
        for grouping in (records, subjects):
            least = np.full(grouping.max() + 1, len(units))
            np.minimum.at(least, grouping, units)
            units = least[grouping]
        if (units == before).all():
            break
    joined = np.unique(units, return_inverse=True)[1]
    # Where matching rows chain most subjects together, they match by chance and are no copies.
    return joined if joined.max() + 1 >= (unjoined.max() + 1) / 3 else unjoined


@lean_kernel
def _hash_rows(bits: np.ndarray, hashes: np.ndarray) -> None:
    """Each cell is mixed with its column's number, as SplitMix64 does, and the results are added."""
    for row in range(len(bits)):
        total = np.uint64(0)
        for column in range(bits.shape[1]):
            word = bits[row, column]
            size = word & np.uint64(0x7FFFFFFFFFFFFFFF)
            word = NAN if size > INFINITY else word if size else size
            word += np.uint64(column + 1) * np.uint64(0x9E3779B97F4A7C15)
            word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            total += word ^ (word >> np.uint64(31))
        hashes[row] = total
