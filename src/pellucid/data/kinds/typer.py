"""The one column typer. Every source of tables hands it cells, and it looks at all of them."""

import math
from dataclasses import replace
from typing import cast

import numpy as np
import polars as pl

from pellucid.data.kinds import categories, identifiers, number_typing
from pellucid.data.kinds import numbers as form
from pellucid.data.kinds.date_typing import DateOrders, find_orders
from pellucid.data.kinds.dates import ORDERS, has_short_year, read_dates
from pellucid.data.kinds.missing import CERTAIN_MARKS, is_usual_mark
from pellucid.data.kinds.number_typing import Scanned
from pellucid.data.names import find_name
from pellucid.data.notes import ColumnNotes, counted, listed, quoted, read_as
from pellucid.data.options import DEFAULTS, ReadOptions
from pellucid.data.table import Column, Kind, Reading, Table
from pellucid.errors import InputError

_Typed = tuple[Column, pl.Series]
_NO_VALUES = "it has no values"
_TOO_LONG = "its whole numbers are too long to be measurements"
_SET_PATTERN = "set the date pattern (--date-format)"
_LOSSY = form.WORD | form.BOUND | form.PADDED
_PLAIN = form.NUMBER | form.FRACTION | form.POINT | form.MARK


def type_cells(
    cells: pl.DataFrame,
    name: str,
    options: ReadOptions = DEFAULTS,
    *,
    lines: np.ndarray | None = None,
    delimiter: str | None = None,
    find_ids: bool = True,
) -> Table:
    """Type columns of strings by their spelling; numbers, booleans and dates are taken as they come."""
    typer = _Typer(cells, name, options, lines, delimiter, find_ids)
    typed = [typer.type_column(position, column) for position, column in enumerate(typer.columns)]
    unchanged = all(new is old for (_, new), old in zip(typed, typer.given, strict=True))
    frame = cells if unchanged else pl.DataFrame([values for _, values in typed])
    columns = tuple(column for column, _ in typed)
    return Table(name, cells, frame, columns, tuple(typer.notes.sentences()), options=options, lines=lines)


class _Typer:
    def __init__(
        self,
        cells: pl.DataFrame,
        name: str,
        options: ReadOptions,
        lines: np.ndarray | None,
        delimiter: str | None,
        find_ids: bool,
    ) -> None:
        self.name, self.options, self.delimiter, self.find_ids = name, options, delimiter, find_ids
        self.notes = ColumnNotes()
        self.kinds = {
            find_name(x, cells.columns, name): cast(Kind, kind) for x, kind in options.kinds.items()
        }
        self.given, self.names = cells.get_columns(), cells.columns
        self.columns, strings = list(self.given), []
        self.floats: set[int] = set()  # the places of float columns that the user has said nothing of
        for position, dtype in enumerate(cells.dtypes):
            if type(dtype) is pl.Float64 and not options.missing and self.names[position] not in self.kinds:
                self.floats.add(position)
                continue
            self.columns[position] = column = self._as_forced(self.given[position])
            if column.dtype == pl.String:
                strings.append(column)
        scans = form.scan_columns(strings, options.missing)
        self.scanned = {x.name: Scanned(x, scan, lines) for x, scan in zip(strings, scans, strict=True)}
        self.counts: dict[str, dict[str, int]] = {}  # of the columns that are not numbers
        self.dates: dict[str, DateOrders] = {}
        self.number_forms = 0
        marks: set[str] = set()
        for scanned in self.scanned.values():
            marks |= self._survey(scanned)
        self.word_reading = Reading(tuple(sorted({*marks, *options.missing, *CERTAIN_MARKS})))
        self.number_readings = {sign: Reading(options.missing, sign) for sign in ".,"}
        self.number_marks = form.marked_numbers(options.missing)

    def _as_forced(self, cells: pl.Series) -> pl.Series:
        kind, dtype = self.kinds.get(cells.name), cells.dtype
        if dtype.is_numeric() and kind in (None, "number", "id"):
            return cells
        if dtype in (pl.Date, pl.Datetime) and kind in (None, "date"):
            return cells
        return categories.as_text(cells)

    def _survey(self, column: Scanned) -> set[str]:
        """Gather what this column says about the others: decimal sign, date order and missing marks."""
        name, seen = column.cells.name, column.scan.seen
        kind = self.kinds.get(name)
        if kind == "number" or (kind in (None, "id") and number_typing.holds_numbers(column)):
            self.number_forms |= seen
            if not seen & form.MARK:
                return set()
            marks = column.spellings(form.MARK)
            self._note_marks(name, sorted(marks))
            return set(marks)
        self.counts[name] = counts = categories.tally(column.cells)
        if kind == "date" or (kind is None and seen & form.WORD):
            filled = {
                cell: count for cell, count in counts.items() if cell.strip() not in self.options.missing
            }
            if orders := find_orders(filled, self.options.date_format, kind == "date"):
                self.dates[name] = orders
                return {cell.strip() for cell in counts if is_usual_mark(cell.strip())}
        return set()

    def type_column(self, position: int, cells: pl.Series) -> _Typed:
        name = self.names[position]
        # One quick look settles most measurements: a sum with a fraction rules out ids, NaN and no values.
        if position in self.floats and cells.sum() % 1 > 0:
            return Column(name, "number", None, self.number_readings["."]), cells
        if name in self.dates:
            column, values = self._dates(self.scanned[name])
        elif name in self.counts:
            column, values = self._words(self.scanned[name])
        elif name in self.scanned:
            column, values = self._spelled_numbers(self.scanned[name], position)
        elif cells.dtype.is_numeric():
            column, values = self._numbers(self._native_numbers(cells), position, self.number_readings["."])
        else:
            column, values = Column(name, "date"), cells
        if values.null_count() == len(values):
            return replace(column, kind="empty", reason=_NO_VALUES), values
        if kind := self.kinds.get(name):
            reason = "it was set to be read so (--kind)" if kind in ("id", "text") else None
            return replace(column, kind=kind, reason=reason), values
        return column, values

    def _native_numbers(self, cells: pl.Series) -> pl.Series:
        if cells.dtype.is_integer():
            if cells.dtype != pl.Int64:
                whole = cells.cast(pl.Int64, strict=False)
                cells = whole if whole.null_count() == cells.null_count() else cells.cast(pl.String)
        else:
            cells = cells if cells.dtype == pl.Float64 else cells.cast(pl.Float64)
            if math.isnan(cells.sum()):
                cells = pl.Series(cells.name, cells.to_numpy(), nan_to_null=True)
        if len(self.number_marks) and cells.dtype != pl.String:
            marked = np.isin(cells.to_numpy(), self.number_marks)
            cells = cells.clone().scatter(np.flatnonzero(marked), None)
        return cells

    def _numbers(self, values: pl.Series, position: int, reading: Reading) -> _Typed:
        name, reason = values.name, None
        if values.dtype == pl.String or (values.dtype == pl.Int64 and _exceeds_floats(values)):
            reason = _TOO_LONG
        elif self.find_ids and identifiers.may_be_id(name, position):
            numbers = values.to_numpy().astype(float)
            reason = identifiers.why_numbers_are_ids(name, numbers, position, len(self.columns))
            counting = not reason and len(self.columns) > 2 and len(numbers) >= 30
            if counting and name not in self.kinds and identifiers.counts_up(numbers):
                text = (
                    f"counts the rows, but is kept as a number. If it only names them, {read_as(name, 'id')}"
                )
                self.notes.add(name, text)
        return Column(name, "id" if reason else "number", reason, reading), values

    def _spelled_numbers(self, column: Scanned, position: int) -> _Typed:
        name, scan = column.cells.name, column.scan
        kind = self.kinds.get(name)
        if kind == "number" and not scan.seen & form.NUMBER and scan.seen & form.WORD:
            raise InputError(
                f"{self.name}: column {quoted(name)} holds no numbers ({column.example(form.WORD)}). "
                "Do not set its kind (--kind)."
            )
        decimal = self.options.decimal or number_typing.choose_decimal(
            scan, self.number_forms, self.delimiter
        )
        if decimal is None:
            return self._unclear(column, number_typing.why_decimal_is_unclear(column))
        if kind is None and (clash := number_typing.why_units_clash(column)):
            return self._unclear(column, clash)
        numbers = scan.numbers(decimal)
        values = pl.Series(name, numbers, nan_to_null=True)
        if scan.seen & form.HUGE and not scan.seen & form.FRACTION and kind != "number":
            spelled = self._trimmed(column)[0]
            values = spelled.cast(pl.Int64, strict=False)
            values = values if values.null_count() == spelled.null_count() else spelled
        elif _all_whole(numbers, scan.seen):
            values = values.cast(pl.Int64)
        typed, values = self._numbers(values, position, self.number_readings[decimal])
        if (kind or typed.kind) == "id" and (values.dtype == pl.String or scan.seen & _LOSSY):
            return replace(typed, reading=self.word_reading), self._trimmed(column)[0]
        if values.dtype == pl.Int64 and number_typing.may_be_dates(name, numbers):
            self.notes.add(name, "may hold dates saved as numbers, which are kept as numbers")
        guessed = not (self.options.decimal or self.number_forms & (form.POINT | form.COMMA))
        if guessed and scan.seen & form.EITHER_POINT and self.delimiter != ",":
            self.notes.add(
                name,
                "a point is read as the decimal sign. If it marks thousands, set the decimal mark (--decimal ,)",
            )
        if scan.seen & ~_PLAIN:
            number_typing.note_spelling(column, decimal, self.notes)
        return typed, values

    def _dates(self, column: Scanned) -> _Typed:
        name, orders = column.cells.name, self.dates[column.cells.name]
        fitting = orders.fitting
        if len(fitting) > 1:
            fitting = tuple({x.fitting[0] for x in self.dates.values() if x.fitting in (("dmy",), ("mdy",))})
        if len(fitting) != 1:
            rows = [cast(int, column.cells.index_of(example)) for example in orders.examples]
            shown = " and ".join(map(column.cell, rows))
            doubt = (
                "may have the day or the month first" if orders.fitting else "order day and month differently"
            )
            return self._unclear(column, f"{shown} {doubt}; {_SET_PATTERN}, such as %d/%m/%Y or %m/%d/%Y")
        reading = replace(self.word_reading, date_order=fitting[0], date_format=self.options.date_format)
        cells = self._trimmed(column)[0]
        moments = read_dates(cells, reading)
        if not moments.count() and cells.count():
            example = column.cell(cells.is_not_null().arg_true()[0])
            raise InputError(
                f"{self.name}: column {quoted(name)} holds no dates ({example}); {_SET_PATTERN}."
            )
        if reading.date_order:
            self.notes.add(
                name, f"dates are read {ORDERS[reading.date_order]}. If they are not, {_SET_PATTERN}"
            )
        if has_short_year(cells.drop_nulls()[0] if cells.count() else ""):
            self.notes.add(name, "years of two digits are taken to lie between 1970 and 2069")
        if cells.str.contains(r":\d\d(\.\d+)? ?[-+]\d\d:?(\d\d)?$").any():
            self.notes.add(name, "times are converted to UTC")
        if len(unread := (moments.is_null() & cells.is_not_null()).arg_true()):
            some = f"{counted(len(unread), 'cell')} like {column.cell(unread[0])}"
            text = f"taken as missing among its dates: {some}"
            self.notes.add(name, text, "cells that are not dates are taken as missing")
        days = moments.cast(pl.Date)
        timeless = (days.cast(moments.dtype) == moments).all()
        return Column(name, "date", None, reading), days if timeless else moments

    def _words(self, column: Scanned) -> _Typed:
        name = column.cells.name
        values, levels, reading = self._trimmed(column)
        kind, reason = identifiers.kind_of_words(name, levels)
        if self.kinds.get(name, kind) == "category":
            values = self._merge_variants(values, levels)
        if name not in self.kinds and column.scan.seen & form.NUMBER:
            number_typing.note_numbers_kept_as_words(column, self.notes)
        if name not in self.kinds and (unit := number_typing.shared_unit(levels)):
            self.notes.add(name, f"not read as numbers, because of the unit {quoted(unit)} in its cells")
        return Column(name, kind, reason, reading), values

    def _merge_variants(self, values: pl.Series, levels: dict[str, int]) -> pl.Series:
        if same := categories.variants(levels, categories.meaning_among(levels)):
            values = categories.respell(values, same)
            text = listed(
                f"{quoted(old)} is read "
                + ("with other spacing" if quoted(old) == quoted(new) else f"as {quoted(new)}")
                for old, new in same.items()
            )
            self.notes.add(values.name, text, "other spellings of a value are read as its commonest")
        if apart := categories.variants({x: n for x, n in levels.items() if x not in same}, str.lower):
            pairs = listed((f"{quoted(rare)} and {quoted(usual)}" for rare, usual in apart.items()), 3)
            topic = "values that differ only in case are kept apart"
            self.notes.add(values.name, f"{topic}: {pairs}", topic)
        return values

    def _unclear(self, column: Scanned, reason: str) -> _Typed:
        """Not an error, since the column may not be needed, or a fitted model may know how to read it."""
        name = column.cells.name
        if self.kinds.get(name) in ("number", "date"):
            raise InputError(f"{self.name}, column {quoted(name)}: {reason}.")
        topic = f"kept as text; set the decimal mark (--decimal), or {_SET_PATTERN}"
        self.notes.add(name, f"kept as text, because {reason}", topic)
        values, _, reading = self._trimmed(column)
        return Column(name, "text", reason, reading), values

    def _trimmed(self, column: Scanned) -> tuple[pl.Series, dict[str, int], Reading]:
        """The cells without surrounding space and missing marks, and how often each remains."""
        cells, reading = column.cells, self.word_reading
        counts = self.counts.get(cells.name) or categories.tally(cells)
        if "-" in reading.missing and "-" not in self.options.missing and any("+" in x for x in counts):
            reading = Reading(tuple(mark for mark in reading.missing if mark != "-"))  # a test's result
        changes, levels = categories.tidy(counts, reading.missing)
        if not changes:
            return cells, levels, reading
        if cells.name in self.counts:
            self._note_marks(
                cells.name, sorted({x.strip() for x, new in changes.items() if new is None} - {""})
            )
        return categories.respell(cells, changes), levels, reading

    def _note_marks(self, name: str, marks: list[str]) -> None:
        for mark in marks:
            self.notes.add(name, f"{quoted(mark)} is read as missing")


def _exceeds_floats(values: pl.Series) -> bool:
    return max(cast(int, values.max() or 0), -cast(int, values.min() or 0)) >= form.LARGEST_EXACT


def _all_whole(numbers: np.ndarray, seen: int) -> bool:
    if seen & form.FRACTION and not seen & form.EITHER_POINT:
        return False
    return not (
        (np.abs(numbers) >= form.LARGEST_EXACT) | (np.abs(numbers - np.rint(numbers.clip(-1e18, 1e18))) > 0)
    ).any()
