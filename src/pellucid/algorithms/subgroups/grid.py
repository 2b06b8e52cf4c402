"""Every test worth trying on some columns, and the rows on each side of all of them at once."""

import numpy as np

from pellucid.algorithms.forest.binning import Bins
from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.machinery.workers import spread
from pellucid.algorithms.subgroups.conditions import ANY_NUMBER, Test
from pellucid.algorithms.values import Values

MOST_CUTS = 126


def round_cuts(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Thresholds that a person might choose, one between each pair of quantiles, and how round each is."""
    known = np.sort(column[np.isfinite(column)])
    knots = np.unique(known)
    if len(knots) > MOST_CUTS:
        shares = np.linspace(0, 1, MOST_CUTS // 2)
        by_row, by_value = (part[(shares * (len(part) - 1)).astype(int)] for part in (known, knots))
        halfway = knots[((shares[:-1] + shares[1] / 2) * (len(knots) - 1)).astype(int)]
        knots = np.unique(np.concatenate([by_row, halfway if len(knots) > len(known) / 2 else by_value]))
    if len(knots) < 2:
        return np.empty(0), np.empty(0)
    low, high = knots[:-1], knots[1:]
    top = int(np.ceil(np.log10(np.abs(knots).max())))
    steps = (10.0 ** np.arange(top, top - 15, -1)[:, None] * [1, 0.5]).reshape(-1, 1)
    middle = np.round((low / 2 + high / 2) / steps - 1e-9) * steps
    slack = steps * 1e-9
    fitting = (middle >= low - slack) & (middle < high - slack)
    roundest = fitting.argmax(axis=0)
    cuts = np.array([float(f"{cut:.15g}") for cut in middle[roundest, np.arange(len(low))]]) + 0.0
    return np.where((cuts >= low) & (cuts < high), cuts, low), -roundest.astype(float)


class Grid:
    """Some columns, binned between round thresholds or by level. Bin 0 holds the empty cells."""

    def __init__(
        self, values: Values, is_category: np.ndarray, columns: np.ndarray, threads: int = 1
    ) -> None:
        self.columns, self.is_category = columns, is_category[columns]
        self.codes = np.empty((len(values), len(columns)), np.uint8)
        self.level_counts = np.zeros(len(columns), int)

        def bin_column(place: int) -> tuple[np.ndarray, np.ndarray]:
            cells = np.ascontiguousarray(values[:, columns[place]])
            if self.is_category[place]:  # the rarest levels share the last bin
                self.level_counts[place] = np.nanmax(cells, initial=-1) + 1
                cuts = roundness = np.arange(min(self.level_counts[place] - 1, MOST_CUTS), dtype=float)
            else:
                cuts, roundness = round_cuts(cells)
            self.codes[:, place] = Bins.between(cuts).codes(cells[:, None])[:, 0]
            return cuts, roundness

        binned = spread(bin_column, range(len(columns)), threads)
        self.cuts, self.roundness = [cuts for cuts, _ in binned], [roundness for _, roundness in binned]
        self.bins = max((len(cuts) for cuts in self.cuts), default=0) + 2

    def tests(self, place: int, passing: np.ndarray) -> tuple[Test, Test]:
        """The test that passes just these bins of a column, and its opposite."""
        column, missing, cuts = int(self.columns[place]), bool(passing[0]), self.cuts[place]
        if self.is_category[place]:
            inside = passing[1 + np.arange(self.level_counts[place]).clip(max=len(cuts))]
            these, those = (tuple(np.flatnonzero(side).tolist()) for side in (inside, ~inside))
            return Test(column, "in", these, missing), Test(column, "in", those, not missing)
        below = np.count_nonzero(passing[1:])
        if below == 0 or below > len(cuts):
            empty, filled = Test(column, "in", (), True), Test(column, ">", ANY_NUMBER, False)
            return (filled, empty) if below else (empty, filled)
        cut = float(cuts[below - 1])
        return Test(column, "<=", cut, missing), Test(column, ">", cut, not missing)

    def sides(
        self, rows: np.ndarray, output: np.ndarray, value: np.ndarray, weight: np.ndarray, outputs: int
    ) -> Sides:
        histogram = np.zeros((len(self.columns), self.bins, outputs + 1))
        _count(self.codes, rows, output, value, weight, histogram)
        return Sides(np.ascontiguousarray(histogram.transpose(2, 0, 1)), self.is_category)


class Sides:
    """For every candidate test, the summed outputs and then the weight of the rows that pass it.

    A candidate is a column and a run of its first bins: thresholds in order, or levels in order of outcome.
    Empty cells go with the failing rows, or, in the second half of `left`, with the passing ones.
    """

    def __init__(self, histogram: np.ndarray, is_category: np.ndarray) -> None:
        self.histogram, self.is_category = histogram, is_category
        self.total = histogram[:, 0].sum(axis=1)
        filled = histogram[:, :, 1:].copy()
        self.order = np.tile(np.arange(filled.shape[2]), (len(is_category), 1))
        if is_category.any():
            levels = filled[:, is_category]
            rates = levels[:-1] / levels[-1].clip(1e-300)
            overall = (self.total[:-1] / self.total[-1])[:, None, None]
            varied = (levels[-1] * (rates - overall) ** 2).sum(axis=2)
            key = np.where(levels[-1] > 0, rates[varied.argmax(axis=0), np.arange(len(varied.T))], np.inf)
            self.order[is_category] = order = key.argsort(axis=1, kind="stable")
            filled[:, is_category] = levels[:, np.arange(len(order))[:, None], order]
        self.left = np.cumsum(filled, axis=2)
        if histogram[-1, :, 0].any():
            self.left = np.concatenate([self.left, self.left - filled + histogram[:, :, :1]], axis=2)

    def passing(self, place: int, candidate: int) -> np.ndarray:
        """Which bins pass. Levels and empty cells that no row here has go with the larger side."""
        with_missing, last = divmod(candidate, self.order.shape[1])
        passing = np.zeros(self.order.shape[1] + 1, bool)
        passing[1 + self.order[place, : last + 1 - with_missing]] = True
        passing[0] = with_missing
        absent = self.histogram[-1, place] == 0
        sides = np.unique(passing[1:][~absent[1:]])
        if len(sides) == 1:  # the test only tells empty cells from filled ones
            passing[1:] = sides[0]
            return passing
        absent[1:] &= self.is_category[place]
        passing[absent] = 2 * self.left[-1, place, candidate] > self.total[-1]
        return passing

    def roundest(self, grid: Grid, place: int, merit: np.ndarray, slack: float) -> int:
        """Of a column's candidates that are nearly the best, the one with the roundest threshold."""
        best = int(merit.argmax())
        if self.is_category[place]:
            return best
        with_missing, last = divmod(best, self.order.shape[1])
        first, roundness = best - last + with_missing, grid.roundness[place]
        if not 0 <= best - first < len(roundness):
            return best
        rivals = merit[first : first + len(roundness)]
        good = np.flatnonzero(rivals >= merit[best] - slack)
        return first + int(good[np.lexsort((rivals[good], roundness[good]))[-1]])


@lean_kernel
def _count(
    codes: np.ndarray, rows: np.ndarray, output: np.ndarray, value: np.ndarray, weight: np.ndarray,
    histogram: np.ndarray,
) -> None:  # fmt: skip
    last = np.uint32(histogram.shape[2] - 1)
    for signed in rows:
        row = np.uint32(signed)
        k, each = output[row], weight[row]
        amount = each * value[row]
        for column in range(codes.shape[1]):
            histogram[column, codes[row, column], k] += amount
            histogram[column, codes[row, column], last] += each
