"""Rows as CSV, Excel or Parquet, taken a batch at a time."""

import datetime as dt
import gzip
import io
import math
import shutil
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import compress
from pathlib import Path
from typing import IO, Any, Protocol

import polars as pl
lazy import xlsxwriter
lazy from xlsxwriter.exceptions import FileCreateError

from pellucid.data.kinds.missing import USUAL_MARKS
from pellucid.data.notes import quoted
from pellucid.errors import InputError

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# Signed numbers however spelled, and a sign alone. They have no names or operators to run.
_HARMLESS = (
    r"^\s*(?:[-+]+|[-+](?i:inf)|"
    r"[-+]\p{Sc}? ?[0-9.,][0-9.,'’ \u00a0\u202f]*(?:[eE][-+]?[0-9]+)?\s?[%\p{Sc}]?)\s*$"
)
# Spellings that say nothing beyond their value, unlike 007, <5 or 12%.
_BARE_NUMBER = r"^[-+−]?(?:0|0?[.,][0-9]+|[1-9][0-9.,'’ \u00a0\u202f]*)(?:[eE][-+]?[0-9]+)?$"
_BARE_DATE = r"^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?$"
_NEGATIVE = r"^-(?:[1-9]\d{0,7}|(?:0|[1-9]\d{0,7})\.\d{0,6}[1-9])$"
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767
_EXCEL_WHOLE = 10**15  # Excel keeps 15 digits
_CELLS_AT_ONCE, _FEWEST_AT_ONCE = 500_000, 256  # every slice costs a call for each column


@dataclass(frozen=True)
class Rows:
    header: list[str]  # as the input spelled it
    cells: pl.DataFrame  # the input's cells and the added columns, under distinct names
    typed: pl.DataFrame  # the input's columns as they were understood

    def slices(self) -> list[Rows]:
        step = max(_CELLS_AT_ONCE // self.cells.width, _FEWEST_AT_ONCE)
        return [
            Rows(self.header, self.cells.slice(start, step), self.typed.slice(start, step))
            for start in range(0, self.cells.height, step)
        ]

    def without_marks(self, cells: pl.Series) -> pl.Series:
        """Null for a mark such as NA, where it was read as missing."""
        typed = self.typed.get_column(cells.name, default=None)
        if cells.dtype != pl.String or typed is None:
            return cells
        return (
            pl.select(pl.when(typed.is_not_null() | ~_is_mark(cells)).then(cells))
            .to_series()
            .alias(cells.name)
        )

    def bare_numbers(self) -> set[str]:
        """The columns of text in which every cell is a float and says no more, found in one go."""
        floats = {x.name for x in self.typed.get_columns() if x.dtype == pl.Float64 and not x.has_nulls()}
        text = [x for x in self.cells.get_columns() if x.name in floats and x.dtype == pl.String]
        if not text or not self.cells.height:
            return set()
        bare = pl.concat(text, rechunk=False).str.contains(_BARE_NUMBER).fill_null(False).to_numpy()
        return {x.name for x in compress(text, bare.reshape(len(text), -1).all(axis=1))}

    def values(self, cells: pl.Series) -> pl.Series | None:
        """The numbers or dates that a column of text spells, with null where a cell says more."""
        typed = self.typed.get_column(cells.name, default=None)
        if cells.dtype != pl.String or typed is None:
            return None
        if not (typed.dtype.is_numeric() or typed.dtype.is_temporal()):
            return None
        text = cells.str.strip_chars()
        if typed.dtype.is_numeric():  # a mark such as -999 stays what it was
            typed = typed.fill_null(text.cast(typed.dtype, strict=False))
        bare = text.str.contains(_BARE_NUMBER if typed.dtype.is_numeric() else _BARE_DATE)
        return pl.select(pl.when(bare).then(typed)).to_series().alias(cells.name)


def _is_mark(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.to_lowercase().is_in(["", *USUAL_MARKS])


class Sink(Protocol):
    def add(self, rows: Rows) -> None: ...
    def finish(self, stream: IO[bytes]) -> None: ...
    def close(self) -> None: ...


class _Delimited:
    def __init__(self, name: str, folder: Path, delimiter: str, packed: bool = False) -> None:
        self.delimiter, self.packed, self.ascii = delimiter, packed, True
        self.text = (folder / "rows").open("w+b")

    def add(self, rows: Rows) -> None:
        if not self.text.tell():
            names = defused(pl.Series(rows.header, dtype=pl.String)).to_frame()
            self._append(self._spelled(names, self.delimiter)[:-1] + b"\n")
        for part in rows.slices():
            self._append(self._spelled(_all_defused(part.cells), "\n"))

    def _spelled(self, frame: pl.DataFrame, row_end: str) -> bytes:
        text = io.BytesIO()
        frame.write_csv(text, include_header=False, separator=self.delimiter, line_terminator=row_end)
        return text.getvalue()

    def _append(self, text: bytes) -> None:
        self.ascii &= text.isascii()
        self.text.write(text)

    def finish(self, stream: IO[bytes]) -> None:
        self.text.seek(0)
        with gzip.GzipFile("", "wb", 6, stream, mtime=0) if self.packed else nullcontext(stream) as output:
            if not self.ascii:  # without a byte-order mark, Excel shows accented letters wrongly
                output.write("\ufeff".encode())
            shutil.copyfileobj(self.text, output)

    def close(self) -> None:
        self.text.close()


def defused(cells: pl.Series) -> pl.Series:
    """An apostrophe in front makes a spreadsheet show a cell instead of running it."""
    cell = pl.first()
    runs = cell.str.contains(_FORMULA) & ~cell.str.contains(_HARMLESS)
    return cells.to_frame().select(pl.when(runs).then("'" + cell).when(cell != "").then(cell)).to_series()


def _all_defused(frame: pl.DataFrame) -> pl.DataFrame:
    """All text is looked at in one go, and only the columns that change are put back."""
    strings = [column for column in frame.get_columns() if column.dtype == pl.String]
    if not strings:
        return frame
    rows, cells = frame.height, pl.concat(strings, rechunk=False)
    doubtful = cells.is_not_null() & ~cells.cast(pl.Float64, strict=False).is_finite().fill_null(False)
    strings = list(compress(strings, doubtful.to_numpy().reshape(-1, rows).any(axis=1)))
    if not strings:
        return frame
    cells = defused(pl.concat(strings, rechunk=True))
    return frame.with_columns(
        cells.slice(place * rows, rows).alias(x.name) for place, x in enumerate(strings)
    )


class _Parquet:
    """A column's type is settled by the last batch, so each waits as its cells and as their values."""

    def __init__(self, name: str, folder: Path) -> None:
        self.folder = folder
        self.parts: list[Path] = []
        self.names: list[str] = []
        self.kinds: dict[str, set[str]] = {}

    def add(self, rows: Rows) -> None:
        self.names = rows.cells.columns
        columns, bare = [], rows.bare_numbers()
        nothing = pl.Series(dtype=pl.Null).extend_constant(None, rows.cells.height)
        for place, cells in enumerate(rows.cells.get_columns()):
            if cells.name in bare:
                values, kind = rows.typed.get_column(cells.name), ["numbers"]
            else:
                values, kind = self._values(rows, cells, nothing)
            self.kinds.setdefault(cells.name, set()).update(kind)
            cells = rows.without_marks(cells) if "cells" in kind else cells
            columns += [cells.alias(f"cells{place}"), values.alias(f"values{place}")]
        self.parts.append(self.folder / str(len(self.parts)))
        pl.DataFrame(columns).write_parquet(self.parts[-1], compression="lz4", statistics=False)

    @staticmethod
    def _values(rows: Rows, cells: pl.Series, nothing: pl.Series) -> tuple[pl.Series, list[str]]:
        if cells.dtype != pl.String:
            return nothing, ["cells"]
        values = rows.values(cells)
        rest = (cells if values is None else cells.filter(values.is_null())).drop_nulls().unique()
        if not _is_mark(rest).all():
            return nothing, ["cells"]
        if values is None or not values.count():
            return nothing, []
        if values.dtype.is_temporal():
            return values, ["dates"]
        return values, ["long" if values.dtype.is_integer() and (values.abs() >= 2**53).any() else "numbers"]

    def finish(self, stream: IO[bytes]) -> None:
        chosen = [
            pl.col(f"{'values' if self._is_typed(name) else 'cells'}{place}").alias(name)
            for place, name in enumerate(self.names)
        ]
        parts = [pl.scan_parquet(part, glob=False).select(chosen) for part in self.parts]
        pl.concat(parts or [pl.LazyFrame()], how="vertical_relaxed", parallel=False).sink_parquet(stream)

    def _is_typed(self, name: str) -> bool:
        return len(self.kinds[name]) == 1 and "cells" not in self.kinds[name]

    def close(self) -> None:
        self.parts.clear()


def check_fits_excel(name: str, rows: int, columns: int) -> None:
    for count, limit, what in ((rows, _EXCEL_ROWS, "rows"), (columns, _EXCEL_COLUMNS, "columns")):
        if count > limit:
            raise InputError(
                f"Cannot write {name}: Excel holds at most {limit:,} {what}. Use .csv or .parquet."
            )


class _Exact(float):
    """XlsxWriter keeps 16 digits of a number, and some need 17."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self).upper().removesuffix(".0")


class _Excel:
    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.path, self.row = name, folder / "rows", 0
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True, "remove_timezone": True}
        self.book = xlsxwriter.Workbook(self.path, options)
        self.sheet = self.book.add_worksheet("rows")
        self.sheet.freeze_panes(1, 0)
        self.whole, self.day, self.moment = (
            self.book.add_format({"num_format": x}) for x in ("0", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
        )

    def add(self, rows: Rows) -> None:
        check_fits_excel(self.name, max(self.row - 1, 0) + rows.cells.height, rows.cells.width)
        if not self.row:
            for place, (label, cells) in enumerate(zip(rows.header, rows.cells, strict=True)):
                longest = cells.head(100).cast(pl.String).str.len_chars().to_list()
                self.sheet.set_column(place, place, min(max(len(label), 8, *filter(None, longest)) + 2, 40))
            self._append(rows.header)
        for part in rows.slices():
            for row in zip(*(self._cells(part, cells) for cells in part.cells), strict=True):
                self._append(row)

    @staticmethod
    def _cells(rows: Rows, cells: pl.Series) -> list[Any]:
        if cells.dtype != pl.String:
            return (cells.cast(pl.String).cast(pl.Float64) if cells.dtype == pl.Float32 else cells).to_list()
        values = rows.values(cells)
        if values is None:
            values = (
                pl.select(pl.when(cells.str.contains(_NEGATIVE)).then(cells)).to_series().cast(pl.Float64)
            )
        return [cell if value is None else value for cell, value in zip(cells, values, strict=True)]

    def _append(self, cells: Any) -> None:
        sheet, row = self.sheet, self.row
        for place, cell in enumerate(cells):
            if isinstance(cell, bool):
                sheet.write_boolean(row, place, cell)
            elif isinstance(cell, float) and math.isfinite(cell):
                sheet.write_number(row, place, _Exact(cell))
            elif isinstance(cell, int) and abs(cell) < _EXCEL_WHOLE:
                sheet.write_number(row, place, cell, self.whole if abs(cell) >= 10**11 else None)
            elif isinstance(cell, dt.date) and cell.year > 1900:
                sheet.write_datetime(
                    row, place, cell, self.moment if isinstance(cell, dt.datetime) else self.day
                )
            elif cell is not None and cell == cell and (text := str(cell)):
                self._text(place, text)
        self.row += 1

    def _text(self, place: int, text: str) -> None:
        if len(text) > _EXCEL_CHARACTERS:
            raise InputError(
                f"Cannot write {self.name}: the cell {quoted(text)} in row {self.row} is longer than the "
                f"{_EXCEL_CHARACTERS:,} characters that Excel holds. Use .csv or .parquet."
            )
        if text.startswith("<r>"):  # XlsxWriter would take it for markup of its own
            self.sheet.write_rich_string(self.row, place, text[:1], text[1:2], text[2:])
        else:
            self.sheet.write_string(self.row, place, text)

    def finish(self, stream: IO[bytes]) -> None:
        try:
            self.book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        with self.path.open("rb") as book:
            shutil.copyfileobj(book, stream)

    def close(self) -> None:
        self.sheet.row_data_fh.close()


FORMATS: dict[str, Callable[[str, Path], Sink]] = {
    ".csv": partial(_Delimited, delimiter=","),
    ".tsv": partial(_Delimited, delimiter="\t"),
    ".txt": partial(_Delimited, delimiter="\t"),
    ".csv.gz": partial(_Delimited, delimiter=",", packed=True),
    ".tsv.gz": partial(_Delimited, delimiter="\t", packed=True),
    ".xlsx": _Excel,
    ".parquet": _Parquet,
}
