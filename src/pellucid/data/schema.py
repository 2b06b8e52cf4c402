"""The columns a model was fitted on, and any table's cells as numbers in those terms."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl

from pellucid.data.frames import frame_cells
from pellucid.data.kinds import categories, numbers
from pellucid.data.kinds.dates import read_dates
from pellucid.data.kinds.missing import is_usual_mark
from pellucid.data.notes import ColumnNotes, counted, quoted
from pellucid.data.plain_rows import PlainRows
from pellucid.data.table import Column, Reading, Table
from pellucid.errors import InputError

UNSEEN = -1
_MICROSECONDS_PER_DAY = 86_400e6
_USUAL = Reading()
_BAND = 32  # columns
_Encoded = tuple[np.ndarray, np.ndarray | None]  # the values, and which cells could not be read


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Literal["number", "category", "date"]
    levels: tuple[str, ...] = ()  # commonest first, ties by spelling
    reading: Reading = field(default_factory=Reading)


@dataclass(frozen=True)
class Schema:
    features: tuple[Feature, ...]

    @classmethod
    def of(cls, table: Table, names: Iterable[str], rows: np.ndarray | None = None) -> Schema:
        """An id or text column is a number if it is numeric, else a category. Levels are those of `rows`."""
        features = []
        for column in map(table.column, names):
            values = table.typed[column.name]
            if type(dtype := values.dtype) is pl.String:
                counts = categories.tally(values if rows is None else values.filter(rows))
                levels = tuple(categories.commonest_first(counts))
                features.append(Feature(column.name, "category", levels, column.reading))
            else:
                kind: Literal["number", "date"] = "number" if dtype.is_numeric() else "date"
                features.append(Feature(column.name, kind, (), column.reading))
        return cls(tuple(features))

    def encode(self, table: Table) -> np.ndarray:
        """Rows × features: NaN if missing, a category's place in its levels or -1, days since 1970.

        A cell that cannot be read is NaN, with a warning that names it.
        """
        matrix, notes = self.encode_with_notes(table)
        for note in notes:
            warnings.warn(f"{table.name}: {note}", stacklevel=2)
        return matrix

    def encode_frame(self, data: Any, name: str = "table", labels: Sequence[str] | None = None) -> np.ndarray:
        """New rows in a data frame or array, which need no typing. `labels` replaces the columns' names."""
        if self._plain and (matrix := self._plain.encode(data, labels)) is not None:
            return matrix
        cells = frame_cells(data, name)[0]
        if labels is not None:
            cells = cells.clone()
            cells.columns = labels
        return self.encode(Table(name, cells, cells, tuple(Column(x, "text") for x in cells.columns)))

    @cached_property
    def all_numbers(self) -> bool:
        return all(feature.kind == "number" for feature in self.features)

    @cached_property
    def names(self) -> np.ndarray:
        return np.array([feature.name for feature in self.features], object)

    @cached_property
    def _plain(self) -> PlainRows | None:
        """None if a feature is never plain: a date, or numbers with their own marks or a decimal comma."""
        if any(x.kind == "date" or (x.kind == "number" and x.reading != _USUAL) for x in self.features):
            return None
        return PlainRows(
            self.names.tolist(),
            [_plain_codes(x.levels, x.reading) if x.kind == "category" else None for x in self.features],
        )

    def encode_with_notes(self, table: Table) -> tuple[np.ndarray, list[str]]:
        """The same matrix, with sentences about unreadable cells in place of warnings."""
        rows, notes = table.cells.height, ColumnNotes()
        matrix = np.empty((rows, len(self.features)))
        band: dict[int, np.ndarray] = {}
        for place, cells, (values, unread) in self._encode_columns(table):
            band[place] = values
            if len(band) == _BAND:
                _move_into(matrix, band)
            if unread is not None and len(found := np.flatnonzero(unread)):
                first, kind = int(found[0]), self.features[place].kind
                text = (
                    f"not a {kind}, so taken as missing: {counted(len(found), 'cell')} like "
                    f"{quoted(str(cells[first]))} in {table.place(first)}"
                )
                notes.add(cells.name, text, "cells that cannot be read are taken as missing")
        _move_into(matrix, band)
        return matrix, notes.sentences()

    def _encode_columns(self, table: Table) -> Iterator[tuple[int, pl.Series, _Encoded]]:
        typed = raw = table.typed
        if table.cells is not table.frame:
            raw = dict(zip(table.cells.columns, table.cells.get_columns(), strict=True))
        spelled: dict[Reading, dict[int, pl.Series]] = {}
        for place, feature in enumerate(self.features):
            column = table.column(feature.name)
            cells, values, reading = raw[column.name], typed[column.name], _reading_for(feature, table)
            if feature.kind == "category":
                yield place, cells, (_encode_levels(cells, feature.levels, reading), None)
            elif feature.kind == "date":
                yield place, cells, _encode_dates(cells, reading)
            elif values.dtype.is_numeric() and (column.reading is reading or column.reading == reading):
                yield place, cells, (values.to_numpy(), None)  # the typer has read it in just this way
            elif cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
                plain = cells.cast(pl.Float64).to_numpy()
                marked = np.isin(plain, numbers.marked_numbers(reading.missing))
                yield place, cells, (np.where(marked, np.nan, plain), None)
            else:
                spelled.setdefault(reading, {})[place] = categories.as_text(cells)
        for reading, group in spelled.items():
            scans = numbers.scan_columns(list(group.values()), reading.missing)
            for (place, cells), scan in zip(group.items(), scans, strict=True):
                yield place, cells, (scan.numbers(reading.decimal), scan.forms & numbers.WORD)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Schema:
        try:
            return cls(tuple(map(_feature_from, data["features"])))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"The description of the model's columns is damaged ({error}).") from None


def _feature_from(data: dict[str, Any]) -> Feature:
    if data["kind"] not in ("number", "category", "date"):
        raise ValueError(f"unknown kind {data['kind']!r}")
    reading = Reading(**{**data["reading"], "missing": tuple(data["reading"]["missing"])})
    return Feature(data["name"], data["kind"], tuple(data["levels"]), reading)


def _move_into(matrix: np.ndarray, band: dict[int, np.ndarray]) -> None:
    """In tiles, which is kind to the cache. The band is left empty."""
    places = list(band)
    if places:
        following = places == list(range(places[0], places[-1] + 1))
        where = slice(places[0], places[-1] + 1) if following else places
        for start in range(0, len(matrix), 8192):
            rows = slice(start, start + 8192)
            matrix[rows, where] = np.array([values[rows] for values in band.values()]).T
    band.clear()


def _plain_codes(levels: tuple[str, ...], reading: Reading) -> dict[str, int]:
    """The levels that a cell of the same spelling is sure to be."""
    return {x: place for place, x in enumerate(levels) if x and x == x.strip() and x not in reading.missing}


def _reading_for(feature: Feature, table: Table) -> Reading:
    """As in training, except for what the user has said about this table."""
    reading, options = feature.reading, table.options
    if not (options.missing or options.decimal or options.date_format):
        return reading
    return replace(
        reading,
        missing=tuple(dict.fromkeys(reading.missing + options.missing)),
        decimal=options.decimal or reading.decimal,
        date_format=options.date_format or reading.date_format,
    )


def _encode_levels(cells: pl.Series, levels: tuple[str, ...], reading: Reading) -> np.ndarray:
    places: dict[str, float] = {level: place for place, level in enumerate(levels)}
    meaning = categories.meaning_among(levels)
    by_meaning = {meaning(level): places[level] for level in reversed(levels)}
    # A frame that holds 7 no longer knows whether its file said 007.
    by_value = _levels_by_value(levels) if cells.dtype.is_numeric() else {}

    def encode(spelling: str) -> float:
        level = spelling.strip()
        if not level or level in reading.missing:
            return np.nan
        if level in places:
            return places[level]
        if by_value:
            return by_value.get(float(level), UNSEEN)
        return by_meaning.get(meaning(level), UNSEEN)

    return categories.recode(categories.as_text(cells), encode)


def _levels_by_value(levels: tuple[str, ...]) -> dict[float, float]:
    found: dict[float, float] = {}
    for place, value in enumerate(pl.Series(levels, dtype=pl.String).cast(pl.Float64, strict=False)):
        if value is not None and abs(value) < numbers.LARGEST_EXACT:
            found[value] = UNSEEN if value in found else place
    return found


def _encode_dates(cells: pl.Series, reading: Reading) -> _Encoded:
    if cells.dtype in (pl.Date, pl.Datetime):
        return _days(cells), None
    text = categories.as_text(cells)

    def holds_value(cell: str) -> bool:
        return bool(cell.strip()) and cell.strip() not in reading.missing and not is_usual_mark(cell.strip())

    filled = categories.recode(text, holds_value) == 1
    days = np.where(filled, _days(read_dates(text, reading)), np.nan)
    return days, filled & np.isnan(days)


def _days(moments: pl.Series) -> np.ndarray:
    return moments.cast(pl.Datetime("us")).cast(pl.Int64).to_numpy() / _MICROSECONDS_PER_DAY
