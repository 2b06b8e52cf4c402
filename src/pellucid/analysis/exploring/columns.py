"""One column at a time: counts, summary statistics and a histogram, from every row."""

import math
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from pellucid.analysis.mapping.characteristics import as_numbers
from pellucid.data.table import Column, Kind

MOST_BINS = 30
MOST_LEVELS = 200
FEW_NUMBERS = 6
DAY = 86_400_000


@dataclass(frozen=True)
class Spread:
    """Of the finite values. Dates are milliseconds since 1970."""

    low: float
    quartiles: tuple[float, float, float]
    high: float
    mean: float
    deviation: float  # the sample's; NaN for one value
    edges: list[float]  # a bin holds its lower edge, and not its upper
    counts: list[int]
    far: tuple[int, int]  # values so far below and above the rest that the bins leave them out
    whole: bool


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: Kind
    reason: str | None
    filled: int
    missing: int
    distinct: int = 0
    infinite: int = 0
    spread: Spread | None = None
    commonest: tuple[tuple[str, int], ...] = ()  # levels, commonest first; or a few numbers, in their order

    @property
    def identifying(self) -> bool:
        return self.kind in ("id", "text")

    @property
    def comparable(self) -> bool:
        """Whether it makes sense to ask what it goes with."""
        return self.distinct > 1 and (
            self.kind == "category" or not (self.identifying or self.spread is None)
        )


def summarise(column: Column, values: pl.Series) -> ColumnSummary:
    missing = values.null_count()
    summary = ColumnSummary(column.name, column.kind, column.reason, len(values) - missing, missing)
    if not summary.filled:
        return summary
    if column.kind == "category" or not (values.dtype.is_numeric() or values.dtype.is_temporal()):
        tally = values.drop_nulls().cast(pl.String).alias("level").value_counts(name="rows")
        top = tally.top_k(MOST_LEVELS, by=["rows", "level"], reverse=[False, True]).rows()
        top.sort(key=lambda level: (-level[1], level[0]))
        return replace(summary, distinct=tally.height, commonest=tuple(top))
    ordered = np.sort(as_numbers(values))[: summary.filled]
    finite = ordered[np.isfinite(ordered)]
    summary = replace(
        summary,
        # Floats cannot tell long integers, or close times, apart.
        distinct=1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
        if values.dtype.is_float()
        else values.n_unique() - bool(missing),
        infinite=len(ordered) - len(finite),
        spread=_spread(finite, column.kind == "date") if len(finite) else None,
    )
    if column.kind != "number" or summary.distinct > FEW_NUMBERS or summary.infinite:
        return summary
    few = values.drop_nulls().alias("level").value_counts(name="rows").sort("level").rows()
    return replace(summary, commonest=tuple((str(value).removesuffix(".0"), rows) for value, rows in few))


def _spread(ordered: np.ndarray, is_date: bool) -> Spread:
    low, high, last = float(ordered[0]), float(ordered[-1]), len(ordered) - 1
    scale = 2.0 ** (math.frexp(max(-low, high))[1] - 1)  # exact, and keeps squares from overflowing
    scaled = ordered / scale
    lower, median, upper = (
        float(scaled[at] + (scaled[min(at + 1, last)] - scaled[at]) * part / 4) * scale
        for at, part in (divmod(last * quarter, 4) for quarter in (1, 2, 3))
    )
    whole = bool((ordered == np.rint(ordered)).all())
    start, stop = _near_range(ordered)
    near = ordered[start:stop]
    unit = DAY if is_date and near[-1] - near[0] > 3 * DAY else 1
    bins = min(MOST_BINS, max(8, round(2 * len(near) ** 0.4)))
    edges = [edge * unit for edge in _round_edges(float(near[0]) / unit, float(near[-1]) / unit, bins, whole)]
    counts = np.diff([0, *np.searchsorted(near, edges[1:-1]).tolist(), len(near)]).tolist()
    mean = min(max(float(scaled.mean()) * scale, low), high)
    deviation = float(scaled.std(ddof=1)) * scale if last else math.nan
    far = (start, len(ordered) - stop)
    return Spread(low, (lower, median, upper), high, mean, deviation, edges, counts, far, whole)


def _near_range(ordered: np.ndarray) -> tuple[int, int]:
    """The places of the values that lie within three widths of the middle 98%."""
    tail = max(1, len(ordered) // 100)
    if len(ordered) < 10 or ordered[tail] == ordered[-1 - tail]:
        return 0, len(ordered)
    low, high = float(ordered[tail]), float(ordered[-1 - tail])
    reach = 3 * (high - low)
    return int(ordered.searchsorted(low - reach)), int(ordered.searchsorted(high + reach, "right"))


def _round_edges(low: float, high: float, bins: int, whole: bool) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, from `low` to beyond `high`."""
    size = max(abs(low), abs(high))
    wanted = max((high / bins - low / bins) or size / 10 or 1, size * 1e-14, 1 if whole else 1e-300)
    power = math.floor(math.log10(wanted))
    factor = next(factor for factor in (1, 2, 5, 10, 20) if factor * 10.0**power >= wanted)
    step, largest = factor * 10.0**power, float(np.finfo(float).max)
    # Parsed rather than multiplied, so that the cell 0.3 is on the edge 0.3.
    places = range(math.floor(low / step) - 1, math.floor(high / step) + 3)
    edges = [min(max(float(f"{place * factor}e{power}"), -largest), largest) for place in places]
    first = max(place for place, edge in enumerate(edges) if edge <= low)
    return edges[first : sum(edge <= high for edge in edges) + 1]
