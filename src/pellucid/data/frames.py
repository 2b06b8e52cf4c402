"""Data frames and arrays to typed tables."""

import datetime as dt
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import polars as pl

from pellucid.data import limits
from pellucid.data.categories import as_text
from pellucid.data.names import distinct_names, numbered_names
from pellucid.data.notes import quoted
from pellucid.data.options import ReadOptions
from pellucid.data.table import Table
from pellucid.data.typer import type_cells
from pellucid.errors import InputError


def as_table(data: Any, name: str = "table") -> Table:
    """A Table as it is; a data frame or a 2-D array through the same typer as a file."""
    if isinstance(data, Table):
        return data
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    notes: list[str] = []
    named = isinstance(data, pl.DataFrame) or hasattr(data, "columns")
    if isinstance(data, pl.DataFrame):
        cells = data
    elif named:
        cells, notes = _from_other_frame(data, name)
    else:
        cells = _from_array(data, name)
    if not cells.height or not cells.width:
        raise InputError(f"{name} has no {'rows' if cells.width else 'columns'}.")
    limits.check_shape(name, *cells.shape)
    declared = declared_kinds(cells)
    if any(dtype not in (pl.Float64, pl.Int64, pl.String) for dtype in set(cells.dtypes)):
        cells = pl.DataFrame([simplified(column, name) for column in cells.get_columns()])
    # An array has no names to tell an id by, and whoever passes one has chosen its columns.
    table = type_cells(cells, name, ReadOptions(kinds=declared), find_ids=named)
    return replace(table, notes=(*notes, *table.notes))


def declared_kinds(cells: pl.DataFrame) -> dict[str, str]:
    return {label: "category" for label, dtype in cells.schema.items() if dtype in (pl.Categorical, pl.Enum)}


def _from_array(data: Any, name: str) -> pl.DataFrame:
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(object), np.nan)
    array = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
    if array.ndim != 2:
        raise InputError(f"{name} must be a data frame or a 2-D array of rows, not of shape {array.shape}.")
    if array.dtype.kind in "fiu":
        array = _column_major(array)
    names = numbered_names(array.shape[1])
    return pl.DataFrame([_from_values(label, array[:, place], name) for place, label in enumerate(names)])


def _column_major(array: np.ndarray) -> np.ndarray:
    """A copy, made in bands that fit the cache, which is several times faster than in one go."""
    copy = np.empty(array.shape, float if array.dtype.kind == "f" else array.dtype.newbyteorder("="), "F")
    for start in range(0, len(array), 256):
        copy[start : start + 256] = array[start : start + 256]
    return copy


def _from_other_frame(data: Any, name: str) -> tuple[pl.DataFrame, list[str]]:
    labels = list(data.columns) if hasattr(data, "iloc") else None
    if labels is None:
        import narwhals as nw

        try:
            frame = nw.from_native(data).lazy().collect()
        except TypeError:
            raise InputError(f"{name} is not a kind of data frame that can be read.") from None
        return pl.DataFrame(
            [_from_values(x.name, np.array(x.to_list(), object), name) for x in frame.iter_columns()]
        ), []
    # narwhals refuses repeated names and needs pyarrow for most types, so pandas is asked directly.
    names = [str(label) for label in labels]
    notes: list[str] = []
    if len(set(names)) < len(names) or "" in names:
        names, notes = distinct_names(names)
    if set(data.dtypes) == {np.dtype(float)}:
        array = _column_major(data.to_numpy())
        return pl.DataFrame([pl.Series(label, array[:, place]) for place, label in enumerate(names)]), notes
    columns = []
    for label, (_, column) in zip(names, data.items(), strict=True):
        if isinstance(column.dtype, np.dtype) and column.dtype != object:
            values = column.to_numpy(copy=True)
        else:
            values = np.where(column.isna().to_numpy(), None, column.astype(object).to_numpy())
        cells = _from_values(label, values, name)
        columns.append(as_text(cells).cast(pl.Categorical) if column.dtype.name == "category" else cells)
    return pl.DataFrame(columns), notes


def _from_values(label: str, values: np.ndarray, name: str) -> pl.Series:
    if values.dtype.kind == "c":
        raise InputError(f"{name}, column {quoted(label)}: Complex data not supported.")
    if values.dtype.kind in "fiub":
        return pl.Series(label, values)
    if values.dtype.kind in "Mm":
        return pl.Series(label, values.astype(f"{values.dtype.kind}8[us]"))
    cells = [None if is_missing(cell) else cell for cell in values.tolist()]
    types = set(map(type, cells)) - {type(None)}
    if types <= {str}:
        return pl.Series(label, cells, pl.String)
    if not types & {bool, np.bool_}:
        if all(issubclass(x, Integral) for x in types):
            if all(cell is None or abs(int(cell)) < 2**63 for cell in cells):
                return pl.Series(label, [cell if cell is None else int(cell) for cell in cells], pl.Int64)
        elif all(issubclass(x, Real) for x in types):
            return pl.Series(label, np.array(cells, float), nan_to_null=True)
    return pl.Series(label, [spelled(cell) for cell in cells], pl.String)


def is_missing(cell: object) -> bool:
    if isinstance(cell, str):
        return False
    if isinstance(cell, float | np.floating | np.datetime64):
        return bool(cell != cell)
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def spelled(cell: object) -> str | None:
    if isinstance(cell, dt.date):
        return cell.isoformat()
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return None if cell is None else str(cell)


def simplified(column: pl.Series, name: str) -> pl.Series:
    """The column in one of the few types that the typer knows."""
    dtype = column.dtype
    if isinstance(dtype, pl.Datetime):
        if dtype.time_zone:
            column = column.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        return column.dt.cast_time_unit("us")
    if dtype == pl.Duration:
        return column.dt.total_microseconds() / 86_400e6  # days, as for dates
    if dtype.is_nested():
        raise InputError(f"{name}, column {quoted(column.name)}: cells must be single values, not {dtype}.")
    if dtype in (pl.Object, pl.Binary):
        return _from_values(column.name, np.fromiter(column, object, len(column)), name)
    return column if dtype.is_numeric() or dtype in (pl.Date, pl.Boolean) else column.cast(pl.String)
