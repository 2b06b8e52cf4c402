"""Finding the column, whatever its name, that says which rows are measurements of one subject."""

from typing import NamedTuple

import numpy as np
import polars as pl

from pellucid.algorithms.copies import fingerprints
from pellucid.data.kinds.identifiers import named_as_id
from pellucid.data.schema import Feature, Schema
from pellucid.data.table import Column, Table

FEWEST_SUBJECTS = 10
MOST_CANDIDATES = 40
COMPARED_COLUMNS = 60
COMPARED_PAIRS = 1500
COMPARED_ROWS = 50_000  # of a measurement, which in a long table repeats by chance alone


class Subjects(NamedTuple):
    column: str
    of_row: np.ndarray  # 0, 1, ...; a row with an empty cell is a subject of its own
    is_code: bool  # false for a measurement that merely stays the same within a subject


def subjects_from(table: Table, name: str) -> Subjects:
    return Subjects(name, _numbered(table.frame[name]), True)


def _numbered(cells: pl.Series) -> np.ndarray:
    if cells.dtype == pl.String:  # sorting the distinct codes is quicker than sorting every cell
        cells = cells.cast(pl.Enum(cells.drop_nulls().unique().sort())).to_physical()
    codes = cells.rank("dense").fill_null(0).to_numpy().astype(int) - 1
    empty = np.flatnonzero(codes < 0)
    codes[empty] = codes.max() + 1 + np.arange(len(empty))
    return codes


def find_subjects(
    table: Table, candidates: list[str], schema: Schema, values: np.ndarray, outcome: np.ndarray
) -> Subjects | None:
    """The column of many repeating codes whose rows differ least in the inputs, if they differ little enough."""
    typed = table.typed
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
    likeness = _Likeness(values, places, [schema.features[place] for place in places])
    best, least = None, np.inf
    for column in repeating:
        cells = typed[column.name]
        is_code, is_serial = _could_be_code(cells), _is_serial(cells)
        rows = np.arange(len(cells)) if is_code else _middle_rows(cells.to_numpy())
        subjects = _numbered(cells if len(rows) == len(cells) else cells.gather(rows))
        declared = column.kind == "id" or named_as_id(column.name)
        distance, repeated = likeness.within(column, rows, subjects, plain_code=declared or is_serial)
        limit = 0.7 if repeated >= 0.5 and is_code else 0.25
        if declared or (repeated >= 0.5 and is_code and _share_outcomes(subjects, outcome)):
            limit = (
                0.97  # any likeness at all would let the forest recognise a subject and recall its outcome
            )
        # Of columns that tell the subjects apart equally well, the one that looks most like a code wins.
        rank = distance - 0.1 * is_code - 0.1 * is_serial - 0.3 * declared
        if distance < limit and rank < least:
            best, least = (column.name, is_code), rank
    return best and subjects_from(table, best[0])._replace(is_code=best[1])


def _middle_rows(values: np.ndarray) -> np.ndarray:
    """Every row of a short column; of a long one, all that hold its middle values, so no subject is split."""
    if len(values) <= COMPARED_ROWS:
        return np.arange(len(values))
    some = np.sort(values[:: len(values) // 5000])
    some = some[~np.isnan(some)] if not np.isnan(some[0]) else np.array([-np.inf, np.inf])
    reach = int(len(some) * COMPARED_ROWS / len(values) / 2)
    low, high = some[max(len(some) // 2 - reach - 1, 0)], some[min(len(some) // 2 + reach, len(some) - 1)]
    return np.flatnonzero((values >= low) & (values <= high))


def _repeats(cells: pl.Series) -> bool:
    if cells.dtype.is_temporal() or cells.null_count() > len(cells) / 2:
        return False
    filled = cells.drop_nulls() if cells.has_nulls() else cells
    if cells.dtype.is_numeric():
        counts = np.unique(filled.to_numpy(), return_counts=True)[1]
    else:
        counts = filled.unique_counts().to_numpy()
    return FEWEST_SUBJECTS <= len(counts) <= len(filled) - 5 and bool(counts.max() <= 0.15 * len(cells))


def _stable_order(codes: np.ndarray) -> np.ndarray:
    """As a stable `argsort`, by a plain sort of keys that all differ, which is several times faster."""
    return np.sort(codes.astype(np.int64) << 32 | np.arange(len(codes))) & 0xFFFFFFFF


def _share_outcomes(subjects: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether there are many subjects, and each one's rows nearly always have the same outcome."""
    known = np.flatnonzero(~np.isnan(outcome))
    order = known[_stable_order(subjects[known])]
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
    if not _could_be_code(cells):
        return False
    distinct = cells.drop_nulls().unique().to_numpy()
    return bool(np.ptp(distinct) < 1.05 * len(distinct))


class _Likeness:
    def __init__(self, values: np.ndarray, places: np.ndarray, features: list[Feature]) -> None:
        self.values, self.places = values, places
        self.names = np.array([feature.name for feature in features])
        self.is_category = np.array([feature.kind == "category" for feature in features])
        self.rng = np.random.default_rng(0)

    def within(
        self, column: Column, rows: np.ndarray, subjects: np.ndarray, plain_code: bool
    ) -> tuple[float, float]:
        """How far apart a subject's rows are, where 1 is as far as others; and the share of rows that repeat.

        The others have the next code, so a measurement that merely goes with other columns scores about 1.
        """
        others = self.names != column.name
        order = self.rng.permutation(len(subjects))
        order = order[_stable_order(subjects[order])]
        same = np.diff(subjects[order]) == 0
        repeated = float(np.mean(np.bincount(subjects)[subjects] > 1))
        inside, between = (self._pairs(rows[order], np.flatnonzero(which), others) for which in (same, ~same))
        if not plain_code:  # in copies of a record every column repeats, and none is the cause
            inside = inside[:, fingerprints(inside[0]) != fingerprints(inside[1])]
        if inside.shape[1] < 5 or not between.shape[1]:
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
        return self.values[order[np.stack([places, places + 1])][..., None], self.places[columns]]

    @staticmethod
    def _distances(pairs: np.ndarray, scale: np.ndarray, is_category: np.ndarray) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            apart = np.nan_to_num(np.abs(pairs[0] - pairs[1]) / scale, posinf=1)
        return np.where(is_category, apart > 0, apart.clip(max=1))
