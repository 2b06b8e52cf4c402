"""What each subgroup looks like, column by column: a paper's "Table 1"."""

from dataclasses import dataclass

import numpy as np
import polars as pl

MOST_LEVELS = 8


@dataclass(frozen=True)
class Quartiles:
    name: str
    is_date: bool  # the quartiles are then milliseconds since 1970
    quartiles: np.ndarray  # (groups, 3); NaN where a group has no value
    missing: np.ndarray  # (groups,)


@dataclass(frozen=True)
class LevelCounts:
    name: str
    levels: tuple[str, ...]  # the commonest, when there are many
    counts: np.ndarray  # (groups, levels)
    other: np.ndarray  # (groups,) rows at any remaining level
    missing: np.ndarray


@dataclass(frozen=True)
class Characteristics:
    groups: tuple[int | None, ...]  # None, first, is the whole table; -1, last, is the rows in no subgroup
    sizes: np.ndarray
    columns: tuple[Quartiles | LevelCounts, ...]


def characteristics(columns: list[pl.Series], labels: np.ndarray) -> Characteristics:
    """Summarise every row of `columns`, overall and for each label."""
    ids = sorted(np.unique(labels).tolist(), key=lambda label: (label < 0, label))
    if ids == [-1]:
        ids = []
    members = [np.arange(len(labels)), *(np.flatnonzero(labels == label) for label in ids)]
    return Characteristics(
        (None, *ids),
        np.array([len(rows) for rows in members]),
        tuple(_summarise(column, members) for column in columns),
    )


def as_numbers(column: pl.Series) -> np.ndarray:
    """Floats with NaN for missing; a date becomes milliseconds since 1970."""
    if column.dtype.is_temporal():
        column = column.dt.epoch("ms")
    return (column if column.dtype == pl.Float64 else column.cast(pl.Float64)).to_numpy()


def as_codes(column: pl.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the sorted levels (-1 for missing), and those levels."""
    text = column.cast(pl.String)
    codes = text.rank("dense").fill_null(0).to_numpy().astype(np.int64) - 1
    return codes, text.drop_nulls().unique().sort().to_list()


def _summarise(column: pl.Series, members: list[np.ndarray]) -> Quartiles | LevelCounts:
    if not (column.dtype.is_numeric() or column.dtype.is_temporal()):
        return _count(column.name, *as_codes(column), members)
    values = as_numbers(column)
    known = ~np.isnan(values)
    if column.dtype.is_numeric() and len(np.unique(values[known][:200])) <= 4:
        levels = np.unique(values[known])
        if len(levels) <= 4:  # codes such as 0 and 1, whose median says little
            codes = np.where(known, np.searchsorted(levels, values), -1)
            return _count(column.name, codes, [f"{level:.12g}" for level in levels], members)
    quartiles = np.array([_quartiles(values[rows]) for rows in members])
    missing = np.array([len(rows) - np.count_nonzero(known[rows]) for rows in members])
    return Quartiles(column.name, column.dtype.is_temporal(), quartiles, missing)


def _quartiles(values: np.ndarray) -> list[float]:
    """As `np.quantile`, whose overhead would dominate with many small groups."""
    ordered = np.sort(values[np.isfinite(values)])
    if not len(ordered):
        return [np.nan] * 3
    last = len(ordered) - 1
    places = (divmod(last * quarter, 4) for quarter in (1, 2, 3))
    return [ordered[at] + (ordered[min(at + 1, last)] - ordered[at]) * part / 4 for at, part in places]


def _count(name: str, codes: np.ndarray, levels: list[str], members: list[np.ndarray]) -> LevelCounts:
    tally = np.array([np.bincount(codes[rows] + 1, minlength=len(levels) + 1) for rows in members])
    missing, counts = tally[:, 0], tally[:, 1:]
    kept = np.sort(np.argsort(-counts[0], kind="stable")[:MOST_LEVELS])
    other = counts.sum(axis=1) - counts[:, kept].sum(axis=1)
    return LevelCounts(name, tuple(levels[place] for place in kept), counts[:, kept], other, missing)
