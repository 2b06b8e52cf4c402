"""Which rows each tree may learn from."""

import numpy as np

from pellucid.algorithms.targets import Targets


class Bagging:
    """Rows of one unit, such as copies of a record, are always on the same side of a bag.

    Each run of `parts` trees splits the units afresh, and each tree of the run leaves one part out.
    Every part holds the same share of each stratum.
    """

    def __init__(
        self, units: np.ndarray, strata: np.ndarray, parts: int, bootstrap: bool, seed: tuple[int, ...]
    ) -> None:
        self.units, self.parts, self.bootstrap, self.seed = units, parts, bootstrap, seed
        self.strata, sizes = strata.astype(np.intp), np.bincount(strata)
        # A unit's lot is its stratum followed by random bits, so one sort shuffles every stratum.
        self.stratum_bits = len(sizes).bit_length()
        self.lots = strata.astype(np.uint32) << (32 - self.stratum_bits)
        ends = np.cumsum(sizes)
        in_part = np.diff((np.append(0, ends) + np.arange(parts)[:, None]) // parts, axis=1)
        self.last_of_part = (ends - sizes + np.cumsum(in_part, axis=0) - 1)[:-1]

    def draw(self, trees: range) -> np.ndarray:
        """(trees, rows): how often each row is in each bag. A bag depends only on the seed and its number."""
        if self.bootstrap:
            return np.array([self._resample(tree) for tree in trees], np.uint8)
        runs = {run: self._deal(run) for run in {tree // self.parts for tree in trees}}
        return np.array([runs[tree // self.parts] != tree % self.parts for tree in trees]).view(np.uint8)

    def _resample(self, tree: int) -> np.ndarray:
        rng, count = np.random.default_rng([*self.seed, tree]), len(self.lots)
        return np.bincount(rng.integers(count, size=count), minlength=count)[self.units]

    def _deal(self, run: int) -> np.ndarray:
        """Each row's part."""
        rng = np.random.default_rng([*self.seed, run])
        lots = self.lots | rng.integers(1 << 32, size=len(self.lots), dtype=np.uint32) >> self.stratum_bits
        part = np.zeros(len(lots), np.uint8)
        for limits in np.append(np.sort(lots), np.uint32(0))[self.last_of_part]:
            part += lots > limits[self.strata]
        return part[self.units]


def strata_of(targets: Targets, units: np.ndarray) -> np.ndarray:
    """Classes, or tenths of a number's range by rank.

    Without them, leaving a row out tilts the bag away from that row's outcome, and noise scores below chance.
    """
    strata = np.empty(units.max() + 1, np.uint16)
    if targets.is_number:
        strata[units] = np.searchsorted(np.quantile(targets.value, np.linspace(0.1, 0.9, 9)), targets.value)
    else:
        strata[units] = targets.output
    return strata
