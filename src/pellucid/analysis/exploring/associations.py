"""How strongly two columns go together, whatever their kinds.

Each column becomes small codes, and each pair one table of counts over the rows that have both.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from pellucid.analysis.exploring.columns import ColumnSummary
from pellucid.analysis.mapping.characteristics import as_numbers

RANK_BINS = 64
FEWEST_ROWS = 5
SCREENING_ROWS = 1000
SCREENING_COLUMNS = 5000  # up to this, every pair is screened


@dataclass(frozen=True)
class Coded:
    codes: np.ndarray  # one byte a row: a place among the commonest levels or a bin; `size` for missing
    size: int
    cuts: np.ndarray | None  # of numbers and dates: the largest value in each bin


class Link(NamedTuple):
    strength: float  # 0 to 1; NaN when too few rows have both, or one side is constant in them
    direction: int = 0  # 1 or -1, when two ordered columns rise or fall together
    rows: int = 0
    surprise: float = 0.0  # standard deviations above what unrelated columns would give

    def beyond_chance(self, tries: int) -> bool:
        """Allows for having looked at so many pairs, by a bound on the normal tail."""
        return self.surprise > math.sqrt(2 * math.log(20 * max(tries, 1)))


def coded(summary: ColumnSummary, values: pl.Series) -> Coded:
    if summary.spread is None:
        levels = [level for level, _ in summary.commonest]
        size = len(levels) + (summary.distinct > len(levels))  # the rarest levels share a code
        places = values.cast(pl.String).cast(pl.Enum(levels), strict=False).to_physical()
        codes = places.fill_null(len(levels)).to_numpy().astype(np.uint8)
        codes[values.is_null().to_numpy()] = size
        return Coded(codes, size, None)
    numbers = as_numbers(values)
    known = np.isfinite(numbers)
    ordered = np.sort(numbers[known])
    if summary.distinct > RANK_BINS:
        ordered = ordered[np.arange(1, RANK_BINS + 1) * (len(ordered) - 1) // RANK_BINS]
    cuts = np.unique(ordered)
    return Coded(np.where(known, cuts.searchsorted(numbers), len(cuts)).astype(np.uint8), len(cuts), cuts)


def cross_counts(a: Coded, b: Coded) -> np.ndarray:
    """The last row and column count the missing."""
    cells = a.codes.astype(np.uint16) * np.uint16(b.size + 1) + b.codes
    return np.bincount(cells, minlength=(a.size + 1) * (b.size + 1)).reshape(a.size + 1, -1)


def link(a: Coded, b: Coded) -> Link:
    counts = cross_counts(a, b)[:-1, :-1].astype(float)
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    rows = int(counts.sum())
    if rows < FEWEST_ROWS or min(counts.shape) < 2:
        return Link(math.nan, rows=rows)
    if a.cuts is None and b.cuts is None:
        return _cramers_v(counts, rows)
    if a.cuts is None or b.cuts is None:
        by_level = counts if a.cuts is None else counts.T
        return _simpler(_rank_ratio(by_level, rows), _cramers_v(_in_eighths(by_level.T), rows))
    rho = float(_ranks(counts.sum(axis=1)) @ counts @ _ranks(counts.sum(axis=0))) / rows
    steady = _explained(rho**2, 1, rows)._replace(direction=int(np.sign(rho)))
    return _simpler(steady, max(_rank_ratio(_in_eighths(each), rows) for each in (counts, counts.T)))


def _simpler(steady: Link, bent: Link) -> Link:
    """A curve has more freedom to fit noise, so it must be clearly the better account."""
    clearly = bent.strength > steady.strength + 0.1 and bent.surprise > max(steady.surprise, 3)
    return bent if clearly else steady


def _in_eighths(counts: np.ndarray) -> np.ndarray:
    return np.add.reduceat(counts, even_runs(counts.sum(axis=1), 8))


def even_runs(sizes: np.ndarray, most: int) -> np.ndarray:
    """Where to start at most so many runs of neighbouring bins, of about equal size."""
    if len(sizes) <= most:
        return np.arange(len(sizes))
    run = ((sizes.cumsum() - sizes / 2) * most / max(sizes.sum(), 1)).astype(int).clip(max=most - 1)
    return np.flatnonzero(np.concatenate(([True], run[1:] != run[:-1])))


def _ranks(sizes: np.ndarray) -> np.ndarray:
    """Each bin's middle rank, standardised over the rows."""
    total = sizes.sum()
    ranks = sizes.cumsum() - sizes / 2 - total / 2
    return ranks / math.sqrt(sizes @ ranks**2 / total)


def _rank_ratio(counts: np.ndarray, rows: int) -> Link:
    """The correlation ratio of the ranks across the table, by the groups down it."""
    sums = counts @ _ranks(counts.sum(axis=0))
    return _explained(float((sums**2 / counts.sum(axis=1)).sum()) / rows, len(counts) - 1, rows)


def _explained(share: float, freedom: int, rows: int) -> Link:
    """The root of a share of variance, adjusted as R² is for the number of levels."""
    if not 0 < freedom < rows - 1:
        return Link(0.0, rows=rows)
    adjusted = 1 - (1 - share) * (rows - 1) / (rows - 1 - freedom)
    return Link(math.sqrt(min(max(adjusted, 0), 1)), 0, rows, _surprise(share * (rows - 1), freedom))


def _cramers_v(counts: np.ndarray, rows: int) -> Link:
    """With Bergsma's correction for bias."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / rows
    chi_square = float(((counts - expected) ** 2 / expected).sum())
    freedom, fewer = (counts.shape[0] - 1) * (counts.shape[1] - 1), min(counts.shape) - 1
    if max(counts.shape) == rows or not fewer:
        return Link(0.0, rows=rows)
    share = (chi_square / rows - freedom / (rows - 1)) / (fewer - fewer**2 / (rows - 1))
    # One row in two rare levels can make chi-square huge. The likelihood ratio is not fooled.
    seen = counts > 0
    ratio = 2 * float(counts[seen] @ np.log(counts[seen] / expected[seen]))
    return Link(math.sqrt(min(max(share, 0), 1)), 0, rows, _surprise(min(chi_square, ratio), freedom))


def _surprise(chi_square: float, freedom: int) -> float:
    """Wilson and Hilferty's normal score."""
    variance = 2 / (9 * freedom)
    return ((max(chi_square, 0) / freedom) ** (1 / 3) - 1 + variance) / math.sqrt(variance)


def likely_pairs(columns: list[Coded]) -> list[tuple[int, int]]:
    """Each column with its likeliest partner, best first: a quick screen of a wide table, on a sample."""
    total = len(columns[0].codes)
    rows = np.random.default_rng(0).choice(total, min(total, SCREENING_ROWS), replace=False)
    scores = np.array([column.codes[rows] for column in columns], np.float32)
    known = scores != np.array([[column.size] for column in columns])
    scores -= (scores * known).sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True).clip(1)
    scores *= known
    scores /= np.linalg.norm(scores, axis=1, keepdims=True).clip(1e-9)
    if len(scores) <= SCREENING_COLUMNS:
        found = _best_before(scores, np.arange(len(scores)), SCREENING_COLUMNS)
    else:  # neighbours in the file, and neighbours along a few directions, where near copies come together
        along = np.abs(np.random.default_rng(0).standard_normal((3, len(rows)), np.float32) @ scores.T)
        orders = [np.arange(len(scores)), *np.argsort(along, axis=1)]
        found = [pair for order in orders for pair in _best_before(scores[order], order, 1000)]
    return [(partner, place) for _, partner, place in sorted(found)]


def _best_before(scores: np.ndarray, places: np.ndarray, reach: int) -> list[tuple[float, int, int]]:
    """For each column, minus its best score among those within reach before it, that partner, and itself."""
    found: list[tuple[float, int, int]] = []
    for start in range(0, len(scores), 500):
        first, own = max(start - reach, 0), slice(start, start + 500)
        block = np.abs(scores[own] @ scores[first : own.stop].T)
        block[:, start - first :] = np.tril(block[:, start - first :], -1)
        partners = places[first + block.argmax(axis=1)]
        found += zip((-block.max(axis=1)).tolist(), partners.tolist(), places[own].tolist(), strict=True)
    return found


def correlations(columns: list[np.ndarray]) -> np.ndarray:
    """Pearson's r for each pair, over the rows where both are finite."""
    values = np.array(columns)
    known = np.isfinite(values)
    values[~known] = 0
    values /= np.abs(values).max(axis=1, keepdims=True).clip(1e-300)
    values -= values.sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True)
    values *= known
    rows, sums, squares, products = np.zeros((4, len(values), len(values)))
    for start in range(0, values.shape[1], 8192):
        part, present = values[:, start : start + 8192], known[:, start : start + 8192].astype(float)
        rows += present @ present.T
        sums += part @ present.T
        squares += part**2 @ present.T
        products += part @ part.T
    with np.errstate(invalid="ignore", divide="ignore"):
        scatter = squares - sums**2 / rows
        scatter[(scatter <= 1e-12 * squares) | (rows < 3)] = np.nan
        return ((products - sums * sums.T / rows) / np.sqrt(scatter * scatter.T)).clip(-1, 1)
