"""Finding the column, whatever its name, that says which rows are measurements of one subject."""

from typing import NamedTuple

import numpy as np
import polars as pl

from pellucid.algorithms.copies import fingerprints
from pellucid.data.identifiers import named_as_id
from pellucid.data.schema import Feature, Schema
from pellucid.data.table import Column, Table

FEWEST_SUBJECTS = 10
MOST_CANDIDATES = 40
COMPARED_COLUMNS = 60
COMPARED_PAIRS = 1500


class Subjects(NamedTuple):
    column: str
    of_row: np.ndarray  # 0, 1, ...; a row with an empty cell is a subject of its own
    is_code: bool  # false for a measurement that merely stays the same within a subject


def subjects_from(table: Table, name: str) -> Subjects:
    cells = table.frame[name]
    codes = cells.rank("dense").fill_null(0).to_numpy().astype(int)
    codes = np.where(codes == 0, len(codes) + 1 + np.arange(len(codes)), codes)
    return Subjects(name, np.unique(codes, return_inverse=True)[1], True)


def find_subjects(
    table: Table, candidates: list[str], schema: Schema, values: np.ndarray, outcome: np.ndarray
) -> Subjects | None:
    """The column of many repeating codes whose rows differ least in the inputs, if they differ little enough."""
    typed = dict(zip(table.frame.columns, table.frame.get_columns(), strict=True))
    if (
        len(candidates) > MOST_CANDIDATES
    ):  # in a wide table, a column of plain numbers must stand near an edge
        edges = {*candidates[: MOST_CANDIDATES // 2], *candidates[-MOST_CANDIDATES // 2 :]}
        candidates = [
            n for n in candidates if n in edges or table.column(n).kind != "number" or named_as_id(n)
        ]
    repeating = [table.column(name) for name in candidates if _repeats(typed[name])]
    if not repeating:
        return None
    places = np.unique(np.linspace(0, values.shape[1] - 1, COMPARED_COLUMNS).astype(int))
    likeness = _Likeness(values[:, places], [schema.features[place] for place in places])
    best, least = None, np.inf
    for column in repeating:
        cells, subjects = typed[column.name], subjects_from(table, column.name)
        is_code = _could_be_code(cells)
        declared = column.kind == "id" or named_as_id(column.name)
        distance, repeated = likeness.within(
            column, subjects.of_row, plain_code=declared or _is_serial(cells)
        )
        limit = 0.7 if repeated >= 0.5 and is_code else 0.25
        if declared or (repeated >= 0.5 and is_code and _share_outcomes(subjects.of_row, outcome)):
            limit = (
                0.97  # any likeness at all would let the forest recognise a subject and recall its outcome
            )
        # Of columns that tell the subjects apart equally well, the one that looks most like a code wins.
        rank = distance - 0.1 * is_code - 0.1 * _is_serial(cells) - 0.3 * declared
        if distance < limit and rank < least:
            best, least = subjects._replace(is_code=is_code), rank
    return best


def _repeats(cells: pl.Series) -> bool:
    if cells.dtype.is_temporal() or cells.null_count() > len(cells) / 2:
        return False
    filled = cells.drop_nulls()
    if not FEWEST_SUBJECTS <= filled.n_unique() <= len(filled) - 5:
        return False
    return bool(filled.unique_counts().to_numpy().max() <= 0.15 * len(cells))


def _share_outcomes(subjects: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether there are many subjects, and each one's rows nearly always have the same outcome."""
    known = np.flatnonzero(~np.isnan(outcome))
    order = known[np.argsort(subjects[known], kind="stable")]
    same, differs = np.diff(subjects[order]) == 0, np.diff(outcome[order]) != 0
    by_chance = 1 - ((np.unique(outcome[known], return_counts=True)[1] / len(known)) ** 2).sum()
    return bool(
        np.count_nonzero(~same) >= 2 * FEWEST_SUBJECTS - 1
        and differs[same].sum() < 0.15 * by_chance * same.sum()
    )


def _could_be_code(cells: pl.Series) -> bool:
    return not cells.dtype.is_float() or bool((cells == cells.round()).all())


def _is_serial(cells: pl.Series) -> bool:
    """Text, or whole numbers that run on with hardly a gap."""
    if not cells.dtype.is_numeric():
        return True
    distinct = cells.drop_nulls().unique().to_numpy()
    return _could_be_code(cells) and bool(np.ptp(distinct) < 1.05 * len(distinct))


class _Likeness:
    def __init__(self, values: np.ndarray, features: list[Feature]) -> None:
        self.values, self.names = values, np.array([feature.name for feature in features])
        self.is_category = np.array([feature.kind == "category" for feature in features])
        self.rng = np.random.default_rng(0)

    def within(self, column: Column, subjects: np.ndarray, plain_code: bool) -> tuple[float, float]:
        """How far apart a subject's rows are, where 1 is as far as others; and the share of rows that repeat.

        The others have the next code, so a measurement that merely goes with other columns scores about 1.
        """
        others = self.names != column.name
        order = self.rng.permutation(len(subjects))
        order = order[np.argsort(subjects[order], kind="stable")]
        same = subjects[order[1:]] == subjects[order[:-1]]
        repeated = float(np.mean(np.bincount(subjects)[subjects] > 1))
        inside, between = (self._pairs(order, np.flatnonzero(which), others) for which in (same, ~same))
        if not plain_code:  # in copies of a record every column repeats, and none is the cause
            inside = inside[:, fingerprints(inside[0]) != fingerprints(inside[1])]
        if inside.shape[1] < 5:
            return np.inf, repeated
        scale = np.fmax.reduce(np.abs(between[0] - between[1]), initial=1e-300)
        near, far = (self._distances(pairs, scale, self.is_category[others]) for pairs in (inside, between))
        varies = far.mean(axis=0) > 0
        if varies.sum() < 2:
            return np.inf, repeated
        near, far = ((part[:, varies] / far[:, varies].mean(axis=0)).mean(axis=1) for part in (near, far))
        doubt = np.sqrt(near.var() / len(near) + far.var() / len(far))
        return float(near.mean() + 2 * doubt), repeated

    def _pairs(self, order: np.ndarray, places: np.ndarray, columns: np.ndarray) -> np.ndarray:
        places = self.rng.permutation(places)[:COMPARED_PAIRS]
        return self.values[order[np.stack([places, places + 1])]][:, :, columns]

    @staticmethod
    def _distances(pairs: np.ndarray, scale: np.ndarray, is_category: np.ndarray) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            apart = np.nan_to_num(np.abs(pairs[0] - pairs[1]) / scale, posinf=1)
        return np.where(is_category, apart > 0, apart.clip(max=1))
