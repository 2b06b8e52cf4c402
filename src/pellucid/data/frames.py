"""Data frames and arrays to typed tables."""

import datetime as dt
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import polars as pl
lazy import narwhals as nw

from pellucid.data import limits
from pellucid.data.kinds.categories import as_text
from pellucid.data.kinds.typer import type_cells
from pellucid.data.names import distinct_names, numbered_names
from pellucid.data.notes import quoted
from pellucid.data.options import ReadOptions
from pellucid.data.table import Table
from pellucid.errors import InputError

_FEW_COLUMNS = 8  # more columns of one type are taken from pandas as a block


def as_table(data: Any, name: str = "table") -> Table:
    """A Table as it is; a data frame or a 2-D array through the same typer as a file."""
    if isinstance(data, Table):
        return data
    cells, declared, notes = frame_cells(data, name)
    # An array has no names to tell an id by, and whoever passes one has chosen its columns.
    named = isinstance(data, pl.DataFrame | pl.LazyFrame) or hasattr(data, "columns")
    table = type_cells(cells, name, ReadOptions(kinds=declared), find_ids=named)
    return replace(table, notes=(*notes, *table.notes))


def frame_cells(data: Any, name: str) -> tuple[pl.DataFrame, dict[str, str], list[str]]:
    """The cells in the few types that the typer knows, the kinds that the frame declares, and notes."""
    notes: list[str] = []
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        cells = data.collect() if isinstance(data, pl.LazyFrame) else data
    elif hasattr(data, "columns"):
        cells, notes = _from_other_frame(data, name)
    else:
        cells = _from_array(data, name)
    if not cells.height or not cells.width:
        raise InputError(f"{name} has no {'rows' if cells.width else 'columns'}.")
    limits.check_shape(name, *cells.shape)
    if is_simple(cells):
        return cells, {}, notes
    return pl.DataFrame([simplified(x, name) for x in cells.get_columns()]), declared_kinds(cells), notes


def is_simple(cells: pl.DataFrame) -> bool:
    return set(map(type, cells.dtypes)) <= {pl.Float64, pl.Float32, pl.Int64, pl.Int32, pl.Int8, pl.String}


def declared_kinds(cells: pl.DataFrame) -> dict[str, str]:
    return {label: "category" for label, dtype in cells.schema.items() if dtype in (pl.Categorical, pl.Enum)}


def _from_array(data: Any, name: str) -> pl.DataFrame:
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(object), np.nan)
    array = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
    if array.ndim != 2:
        raise InputError(f"{name} must be a data frame or a 2-D array of rows, not of shape {array.shape}.")
    names = numbered_names(array.shape[1])
    if array.dtype.kind in "fiu" and array.size:
        return _from_numbers(array.astype(float, copy=False) if array.dtype.kind == "f" else array, names)
    return pl.DataFrame([_from_values(label, array[:, place], name) for place, label in enumerate(names)])


def _from_numbers(array: np.ndarray, names: list[str]) -> pl.DataFrame:
    """From a column-major copy, made in bands that fit the cache: several times faster than in one go."""
    copy = np.empty(array.shape, array.dtype.newbyteorder("="), "F")
    for start in range(0, len(array), 256):
        copy[start : start + 256] = array[start : start + 256]
    return pl.from_numpy(copy, names, orient="row")


def _from_other_frame(data: Any, name: str) -> tuple[pl.DataFrame, list[str]]:
    labels = data.columns.tolist() if hasattr(data, "iloc") else None
    if labels is None:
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
    alike: dict[Any, list[int]] = {}
    for place, dtype in enumerate(data.dtypes.tolist()):
        alike.setdefault(dtype if isinstance(dtype, np.dtype) else None, []).append(place)
    columns: dict[int, pl.Series] = {}
    for dtype, places in alike.items():
        if dtype is not None and dtype.kind in "fiu" and len(places) > _FEW_COLUMNS and len(data):
            block = (data if len(alike) == 1 else data.iloc[:, places]).to_numpy()
            numbers = _from_numbers(block, [names[place] for place in places])
            if len(alike) == 1:
                return numbers, notes
            columns.update(zip(places, numbers.get_columns(), strict=True))
        else:
            columns.update((place, _from_pandas(names[place], data.iloc[:, place], name)) for place in places)
    return pl.DataFrame([columns[place] for place in range(len(names))]), notes


def _from_pandas(label: str, column: Any, name: str) -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype != object:
        return _from_values(label, column.to_numpy(copy=True), name)
    if column.dtype.name == "category":
        column = column.cat.remove_unused_categories()
        levels = as_text(_from_values(label, column.cat.categories.astype(object).to_numpy(), name))
        codes = pl.Series(column.cat.codes.to_numpy(np.int64))  # -1, for a missing cell, takes the added null
        return levels.extend_constant(None, 1).cast(pl.Categorical).gather(codes)
    values = np.asarray(column.astype(object))
    if set(map(type, cells := values.tolist())) == {str}:
        return pl.Series(label, cells, pl.String)
    return _from_values(label, np.where(column.isna().to_numpy(), np.array(None), values), name)


def _from_values(label: str, values: np.ndarray, name: str) -> pl.Series:
    if values.dtype.kind == "c":
        raise InputError(f"{name}, column {quoted(label)}: Complex data not supported.")
    if values.dtype.kind in "fiub":
        return pl.Series(label, values)
    if values.dtype.kind in "Mm":
        return pl.Series(label, values.astype(f"{values.dtype.kind}8[us]"))
    cells = values.tolist()
    if not (types := set(map(type, cells)) - {type(None)}) <= {str}:
        cells = [None if is_missing(cell) else cell for cell in cells]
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
