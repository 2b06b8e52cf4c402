"""Nearest rows by the leaves that they share.

Two rows are compared only in trees that saw neither: leaves of a tree's own rows separate even random labels.
"""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.machinery.lanes import count_bits
from pellucid.algorithms.machinery.workers import blocks, spread

NEIGHBOURS = 15
SCANNED = 128  # of a larger leaf, only this many rows are candidates, which keeps the search linear


class Neighbours(NamedTuple):
    rows: np.ndarray  # (queries, k), most similar first
    similarity: np.ndarray  # 0 pads a short list

    def take(self, queries: np.ndarray) -> Neighbours:
        return Neighbours(self.rows[queries], self.similarity[queries])


class LeafIndex(NamedTuple):
    """For each leaf of each tree, the rows in it. Leaves are numbered across the forest, and -1 is none."""

    starts: np.ndarray
    rows: np.ndarray
    trees: np.ndarray  # per row, a bit for each tree that it has a leaf in
    units: np.ndarray

    @classmethod
    def of(cls, leaves: np.ndarray, leaf_count: int, units: np.ndarray, scanned: int = SCANNED) -> LeafIndex:
        """`leaves` is (trees, rows), with the rows in random order."""
        sizes = np.bincount(leaves.ravel() + 1, minlength=leaf_count + 1).clip(max=scanned)
        sizes[0] = 0
        starts = np.cumsum(sizes)
        rows = np.empty(starts[-1], np.uint32)
        _list_rows(leaves, starts, starts.copy(), rows)
        return cls(starts, rows, _tree_bits(leaves), units.astype(np.int64))

    def search(self, leaves: np.ndarray, units: np.ndarray | None = None, threads: int = 1) -> Neighbours:
        """Similarity is shared leaves / (trees in common + 2). No row finds itself or its own unit."""
        count = leaves.shape[1]
        own = np.full(count, -1) if units is None else units.astype(np.int64)
        found = Neighbours(
            np.zeros((count, NEIGHBOURS), np.uint32), np.zeros((count, NEIGHBOURS), np.float32)
        )

        def search_block(block: slice) -> None:
            shared = np.zeros(len(self.units), np.uint16)
            touched = np.empty(len(self.units) + 1, np.uint32)
            by_row = np.ascontiguousarray(leaves[:, block].T)
            bits = _tree_bits(leaves[:, block])
            _search(
                self, by_row, bits, own[block], shared, touched, found.rows[block], found.similarity[block]
            )

        spread(search_block, blocks(count, 1024), threads)
        return found


def number_leaves(leaves: np.ndarray) -> tuple[np.ndarray, int]:
    """Turn any forest's (rows, trees) leaf names, NaN for none, into the numbering that `LeafIndex` takes."""
    numbered, count = np.full(leaves.shape[::-1], -1, np.int32), 0
    for tree, names in enumerate(leaves.T):
        known = ~np.isnan(names)
        distinct, places = np.unique(names[known], return_inverse=True)
        numbered[tree, known] = count + places
        count += len(distinct)
    return numbered, count


def _tree_bits(leaves: np.ndarray) -> np.ndarray:
    present = np.zeros((leaves.shape[1], -(-len(leaves) // 64) * 64), bool)
    present[:, : len(leaves)] = (leaves >= 0).T
    return np.packbits(present, axis=1).view(np.uint64)


@lean_kernel
def _list_rows(leaves: np.ndarray, starts: np.ndarray, filled: np.ndarray, rows: np.ndarray) -> None:
    for tree in range(len(leaves)):
        for row in range(leaves.shape[1]):
            leaf = leaves[tree, row]
            if leaf >= 0 and filled[leaf] < starts[leaf + 1]:
                rows[filled[leaf]] = row
                filled[leaf] += 1


@lean_kernel
def _search(
    index: LeafIndex, leaves: np.ndarray, trees: np.ndarray, units: np.ndarray, shared: np.ndarray,
    touched: np.ndarray, nearest: np.ndarray, similarity: np.ndarray,
) -> None:  # fmt: skip
    starts, listed, their_trees, their_units = index
    last = nearest.shape[1] - 1
    for query in range(len(leaves)):
        count = np.uint32(0)
        for tree in range(leaves.shape[1]):
            leaf = leaves[query, tree]
            if leaf >= 0:
                for i in range(starts[leaf], starts[leaf + 1]):
                    row = listed[np.uint64(i)]
                    touched[count] = row
                    count = np.uint32(count + (shared[row] == 0))
                    shared[row] += 1
        for i in range(count):
            row = touched[i]
            common = 2
            for word in range(trees.shape[1]):
                common += count_bits(trees[query, word] & their_trees[row, word])
            share = np.float32(shared[row]) / np.float32(common)
            shared[row] = 0
            if share > similarity[query, last] and their_units[row] != units[query]:
                place = last
                while place and similarity[query, place - 1] < share:
                    similarity[query, place] = similarity[query, place - 1]
                    nearest[query, place] = nearest[query, place - 1]
                    place -= 1
                similarity[query, place], nearest[query, place] = share, row
