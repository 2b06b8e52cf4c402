"""The columns a model was fitted on, and any table's cells as numbers in those terms."""

import json
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

import numpy as np
import polars as pl

from pellucid.data import categories, numbers
from pellucid.data.dates import read_dates
from pellucid.data.missing import is_usual_mark
from pellucid.data.notes import ColumnNotes, counted, quoted
from pellucid.data.table import Reading, Table
from pellucid.errors import InputError

UNSEEN = -1
_MICROSECONDS_PER_DAY = 86_400e6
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
    def of(cls, table: Table, names: Iterable[str]) -> "Schema":
        """An id or text column is taken as a number if it is numeric, else as a category."""
        typed = _by_name(table.frame)
        features = []
        for column in map(table.column, names):
            values = typed[column.name]
            if values.dtype == pl.String:
                levels = tuple(categories.commonest_first(categories.tally(values)))
                features.append(Feature(column.name, "category", levels, column.reading))
            else:
                kind: Literal["number", "date"] = "number" if values.dtype.is_numeric() else "date"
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

    def encode_with_notes(self, table: Table) -> tuple[np.ndarray, list[str]]:
        """The same matrix, with sentences about unreadable cells in place of warnings."""
        rows, notes = table.cells.height, ColumnNotes()
        columns: list[np.ndarray] = [np.empty(0)] * len(self.features)
        for place, cells, (values, unread) in self._encode_columns(table):
            columns[place] = values
            if unread is not None and len(found := np.flatnonzero(unread)):
                first, kind = int(found[0]), self.features[place].kind
                text = (
                    f"not a {kind}, so taken as missing: {counted(len(found), 'cell')} like "
                    f"{quoted(str(cells[first]))} in {table.place(first)}"
                )
                notes.add(cells.name, text, "cells that cannot be read are taken as missing")
        matrix = np.empty((rows, len(columns)))
        for start in range(0, len(columns), 32):  # in bands, which is kind to the cache
            matrix[:, start : start + 32] = np.array(columns[start : start + 32]).T
        return matrix, notes.sentences()

    def _encode_columns(self, table: Table) -> Iterator[tuple[int, pl.Series, _Encoded]]:
        raw, typed = _by_name(table.cells), _by_name(table.frame)
        spelled: dict[Reading, dict[int, pl.Series]] = {}
        for place, feature in enumerate(self.features):
            column = table.column(feature.name)
            cells, values, reading = raw[column.name], typed[column.name], _reading_for(feature, table)
            if feature.kind == "category":
                yield place, cells, (_encode_levels(cells, feature.levels, reading), None)
            elif feature.kind == "date":
                yield place, cells, _encode_dates(cells, reading)
            elif values.dtype.is_numeric() and column.reading == reading:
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

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Schema":
        try:
            return cls(tuple(map(_feature_from, data["features"])))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"The description of the model's columns is damaged ({error}).") from None

    @classmethod
    def from_json(cls, text: str) -> "Schema":
        try:
            data = json.loads(text)
        except ValueError as error:
            raise InputError(f"The description of the model's columns is damaged ({error}).") from None
        return cls.from_dict(data)


def _feature_from(data: dict[str, Any]) -> Feature:
    if data["kind"] not in ("number", "category", "date"):
        raise ValueError(f"unknown kind {data['kind']!r}")
    reading = Reading(**{**data["reading"], "missing": tuple(data["reading"]["missing"])})
    return Feature(data["name"], data["kind"], tuple(data["levels"]), reading)


def _by_name(frame: pl.DataFrame) -> dict[str, pl.Series]:
    return dict(zip(frame.columns, frame.get_columns(), strict=True))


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
