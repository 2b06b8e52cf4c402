"""Leaf matrices: for each row and tree, the leaf that the row falls in."""

from pathlib import Path

import numpy as np
import polars as pl

from pellucid.data import sources
from pellucid.data.decoding import to_utf8
from pellucid.data.grids.splitting import split
from pellucid.data.kinds import numbers
from pellucid.data.notes import quoted
from pellucid.data.writing import write_atomically
from pellucid.errors import InputError


def read_leaves(path: str | Path, rows: int) -> np.ndarray:
    """Rows × trees, from any forest. NaN marks a row that was in that tree's bag."""
    name = sources.source_name(path)
    (text,) = to_utf8([sources.unpack(sources.read_bytes(path), name)], name, None, [])
    grid = split(text, name, None)
    scans = list(numbers.scan_columns(grid.cells.get_columns(), ()))
    # A blank line is no row, except in a single column, where it is an empty cell.
    kept = np.flatnonzero(grid.widths >= min(len(scans) - 1, 1))
    values = np.column_stack([scan.values for scan in scans])[kept]
    forms = np.column_stack([scan.forms for scan in scans])[kept]
    widths = grid.widths[kept]
    header = _is_header(values[0, : widths[0]], forms[0], len(values) == rows)
    short_header = header and len(widths) > 1 and widths[0] == widths[1] - 1
    unnamed_first = header and (short_header or not forms[0, 0])
    values, forms, widths, kept = values[header:], forms[header:], widths[header:], kept[header:]
    if len(values) != rows or not rows:
        raise InputError(
            f"{name} has {len(values):,} rows of leaves, but the table has {rows:,}. "
            "Write one row for each row of the table, in the same order, and one column for each tree."
        )
    if len(scans) > 1 and len(ragged := np.flatnonzero(widths != widths[0])):
        raise InputError(
            f"{name}, line {grid.lines[kept[ragged[0]]]}: {widths[ragged[0]]} cells where the first row has "
            f"{widths[0]}. Give every row one cell for each tree."
        )
    first = int(len(scans) > 1 and (unnamed_first or _names_rows(values[:, 0], forms[:, 0])))
    if len(bad := np.argwhere((forms[:, first:] & numbers.WORD) | np.isinf(values[:, first:]))):
        row, column = int(kept[bad[0, 0]]), int(bad[0, 1]) + first
        raise InputError(
            f"{name}, line {grid.lines[row]}: {quoted(grid.cells[row, column])} is not "
            "the number of a leaf. Use numbers, and an empty cell or NA for a row in the tree's bag."
        )
    return np.ascontiguousarray(values[:, first:])


def write_leaves(path: str | Path, matrix: np.ndarray) -> None:
    names = [f"tree_{number}" for number in range(1, matrix.shape[1] + 1)]
    frame = pl.from_numpy(np.asarray(matrix, float), names, orient="row").fill_nan(None)
    write_atomically(path, frame.write_csv(float_scientific=False, null_value="" if len(names) > 1 else '""'))


def _is_header(values: np.ndarray, forms: np.ndarray, count_fits_without: bool) -> int:
    """Trees are named by words, or numbered from 0 or 1. The first cell may be a row's name."""
    if (forms[min(len(values) - 1, 1) : len(values)] & numbers.WORD).all():
        return 1
    labels = values[1:] if np.isnan(values[0]) else values
    numbered = len(labels) > 0 and labels[0] in (0, 1) and (np.diff(labels) == 1).all()
    return int(numbered and (len(labels) > 4 or not count_fits_without))


def _names_rows(values: np.ndarray, forms: np.ndarray) -> bool:
    counts = len(values) > 4 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    return bool(counts or (forms & numbers.WORD).all())
