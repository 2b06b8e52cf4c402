"""A fitted map as a record of arrays, and its answers for any row."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.copies import fingerprints
from pellucid.algorithms.forest.binning import Bins
from pellucid.algorithms.maps.layout import place
from pellucid.algorithms.maps.novelty import Ranges
from pellucid.algorithms.maps.voting import vote
from pellucid.algorithms.subgroups.routing import Router
from pellucid.algorithms.values import Values, each_block
from pellucid.analysis.mapping.atlas import Atlas
from pellucid.analysis.mapping.predictor import Evidence, Predictor

USUAL, ODD_COMBINATION = -1, -2


class Placement(NamedTuple):
    position: np.ndarray
    finest: np.ndarray  # the subgroup at the finest level, or -1
    oddity: np.ndarray  # USUAL, ODD_COMBINATION, or the column that holds a value unlike any seen

    @classmethod
    def joined(cls, parts: list[Placement]) -> Placement:
        return cls._make(np.concatenate(arrays) for arrays in zip(*parts, strict=True))


class Memory(NamedTuple):
    """Recognises training rows, so that they get their out-of-bag answers and not flattering ones."""

    hashes: np.ndarray  # sorted
    rows: np.ndarray  # the first training row with each hash
    one_record: np.ndarray  # per training row: all rows identical to it are copies of it

    def twins(self, values: Values) -> np.ndarray:
        hashes = fingerprints(values)
        found = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[found] == hashes, self.rows[found], -1)

    def seen(self, values: Values) -> np.ndarray:
        return self.same_record(self.twins(values))

    def same_record(self, twins: np.ndarray) -> np.ndarray:
        """Where separate cases share the same values, one more of them is a new case."""
        return np.where(self.one_record[twins], twins, -1)


class ForestMap(NamedTuple):
    bins: Bins
    predictor: Predictor
    atlas: Atlas
    islands: np.ndarray  # per point of the map; empty when the subgroups are cuts alone
    router: Router
    ranges: Ranges
    memory: Memory
    training: Placement

    def predict(self, values: Values, threads: int = 1) -> np.ndarray:
        def answer(rows: np.ndarray) -> np.ndarray:
            return self.predictor.predict(self.bins.codes(rows), self.memory.seen(rows))

        return np.concatenate(each_block(answer, values, threads))

    def explain(
        self, values: np.ndarray, seen: np.ndarray, count: int | None, output: int | None
    ) -> Evidence:
        return self.predictor.explain(self.bins.codes(values), seen, count, output)

    def leaves(self, values: Values, seen: np.ndarray) -> np.ndarray:
        return self.predictor.leaf_matrix(self.bins.codes(values), seen)

    def subgroups(self, values: Values, threads: int = 1) -> np.ndarray:
        """At the finest level. Cuts need no neighbours, so they are much quicker than placing."""
        if len(self.islands):
            return self.place(values, threads).finest
        return np.concatenate(
            each_block(lambda rows: self.router.route(rows, lambda: self.islands), values, threads)
        )

    def place(self, values: Values, threads: int = 1) -> Placement:
        def settle(rows: np.ndarray) -> Placement:
            return self._place(rows, self.bins.codes(rows), self.memory.twins(rows))

        return Placement.joined(each_block(settle, values, threads))

    def examine(
        self, values: np.ndarray, seen: np.ndarray | None, output: int | None
    ) -> tuple[Placement, Evidence]:
        """A few rows' places and whole evidence. Unless `seen` is given, training rows are known by their values."""
        codes, twins = self.bins.codes(values), self.memory.twins(values)
        seen = self.memory.same_record(twins) if seen is None else seen
        return self._place(values, codes, twins), self.predictor.explain(codes, seen, None, output)

    def _place(self, values: np.ndarray, codes: np.ndarray, twins: np.ndarray) -> Placement:
        placed = Placement._make(array[twins] for array in self.training)
        if (new := twins < 0).any():
            values = values[new]
            neighbours = self.atlas.neighbours(codes[new])
            placed.position[new] = place(neighbours, self.atlas.position)
            placed.finest[new] = self.router.route(values, lambda: vote(neighbours, self.islands))
            placed.oddity[new] = find_oddities(self.ranges, self.atlas, values, neighbours.rows, seen=False)
            unseen_level = (values < 0) & self.bins.is_category
            odd = unseen_level.any(axis=1)
            placed.oddity[np.flatnonzero(new)[odd]] = unseen_level[odd].argmax(axis=1)
        return placed


def find_oddities(
    ranges: Ranges, atlas: Atlas, values: np.ndarray, nearest: np.ndarray, seen: bool
) -> np.ndarray:
    column = ranges.outlying_column(values, seen)
    far = atlas.surroundings.distance(values[:, atlas.columns], nearest) > atlas.surroundings.limit
    return np.where((column == USUAL) & far, ODD_COMBINATION, column)
