"""Which rows each tree may learn from."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.targets import Targets


class Bagging(NamedTuple):
    """Rows of one unit, such as copies of a record, are always on the same side of a bag."""

    units: np.ndarray  # per row: 0, 1, ...
    strata: np.ndarray  # per unit; every bag holds the same share of each stratum
    parts: int  # each run of this many trees splits the units afresh, and each leaves one part out
    bootstrap: bool
    seed: tuple[int, ...]

    def draw(self, trees: range) -> np.ndarray:
        """(trees, rows): how often each row is in each bag. A bag depends only on the seed and its number."""
        count = len(self.strata)
        drawn = np.empty((len(trees), count), np.uint8)
        by_stratum = np.argsort(self.strata, kind="stable")
        ends = np.cumsum(np.bincount(self.strata))
        in_turn = (np.arange(count) % self.parts).astype(np.uint8)
        for place, tree in enumerate(trees):
            if self.bootstrap:
                rng = np.random.default_rng([*self.seed, tree])
                drawn[place] = np.bincount(rng.integers(count, size=count), minlength=count)
                continue
            if place == 0 or tree % self.parts == 0:
                rng = np.random.default_rng([*self.seed, tree // self.parts])
                part = in_turn.copy()
                for stratum in np.split(part, ends[:-1]):
                    rng.shuffle(stratum)
            drawn[place] = part != tree % self.parts
        place_of_unit = np.empty(count, np.intp)
        place_of_unit[by_stratum] = np.arange(count)
        return np.take(drawn, place_of_unit[self.units], axis=1)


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
