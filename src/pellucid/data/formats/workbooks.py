"""Excel workbooks, old and new, and OpenDocument spreadsheets."""

import io
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
import polars as pl
import python_calamine as calamine

from pellucid.data import limits
from pellucid.data.contents import Contents
from pellucid.data.damage import damaged, hiding_panics, reporting_damage
from pellucid.data.formats import mixed
from pellucid.data.formats.archives import Range, ods_merges, survey_sheet
from pellucid.data.grids.headers import is_header, is_value
from pellucid.data.grids.layout import find_body
from pellucid.data.grids.splitting import Grid
from pellucid.data.names import numbered_names
from pellucid.data.notes import counted, listed, on_lines, quoted
from pellucid.data.options import ReadOptions
from pellucid.errors import InputError

_ENDINGS = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb", "content.xml": "ods"}
_XLS_COLUMNS = 256


@dataclass
class _Sheet:
    name: str
    columns: list[pl.Series]
    kinds: np.ndarray  # (rows, columns): what each cell was
    lines: np.ndarray  # the sheet's own row numbers
    merges: list[Range]
    notes: list[str]

    def holds_table(self) -> bool:
        """A cover sheet has a few lines of text, or labels with one value each."""
        return ((self.kinds != mixed.EMPTY).sum(axis=1) > 1).sum() > 1


def read_workbook(data: bytes, name: str, options: ReadOptions) -> Contents:
    with reporting_damage(name, "workbook"):
        archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        sheet, titles = _open(data, archive, name, options.sheet)
    if len(titles) > 1:
        others = listed(quoted(x) for x in titles if x != sheet.name)
        sheet.notes.insert(
            0, f"Read the sheet {quoted(sheet.name)}. You can choose another (--sheet): {others}."
        )
        name = f"{name}, sheet {quoted(sheet.name)},"
    if not (sheet.kinds != mixed.EMPTY).any():
        raise InputError(f"{name} is empty. A table needs a header and some rows.")
    if options.header is not False:
        _join_header_rows(sheet)
    _fill_merges(sheet)
    body = find_body(_grid(sheet), name, options.header)
    kinds = sheet.kinds[np.isin(sheet.lines, np.asarray(body.lines))]
    columns = [
        mixed.settle(cells, kinds[:, place]) for cells, place in zip(body.cells, body.places, strict=True)
    ]
    return replace(body, cells=pl.DataFrame(columns), notes=sheet.notes + body.notes)


def _open(
    data: bytes, archive: ZipFile | None, name: str, wanted: str | int | None
) -> tuple[_Sheet, list[str]]:
    """The sheet, and the names of all. calamine says why it fails only for a file with the right ending."""
    locked = InputError(f"{name} is locked with a password. Save a copy without one.")
    if not archive and "EncryptedPackage".encode("utf-16-le") in data:
        raise locked
    members = archive.namelist() if archive else []
    ending = next(
        (ending for member, ending in _ENDINGS.items() if member in members), "xlsx" if archive else "xls"
    )
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"book.{ending}"
        path.write_bytes(data)
        try:
            with hiding_panics():
                book = calamine.CalamineWorkbook.from_path(path)
            with book:
                return _choose(book, archive, name, wanted), book.sheet_names
        except calamine.PasswordError:
            raise locked from None
        except calamine.CalamineError as error:
            if "Cell limit" in str(error):
                raise limits.too_large(name, limits.MAX_ODS_CELLS, "cells") from None
            raise


def _choose(
    book: calamine.CalamineWorkbook, archive: ZipFile | None, name: str, wanted: str | int | None
) -> _Sheet:
    if wanted is not None:
        return _load(book, archive, name, _named(book.sheet_names, wanted, name))
    sheets = [x for x in book.sheets_metadata if x.typ == calamine.SheetTypeEnum.WorkSheet]
    shown = [x for x in sheets if x.visible == calamine.SheetVisibleEnum.Visible] or sheets
    passed = []
    for candidate in shown:
        sheet = _load(book, archive, name, candidate.name)
        if sheet.holds_table():
            return sheet
        passed.append(sheet)
    return max(passed, key=lambda sheet: sheet.kinds.size)


def _named(sheets: list[str], wanted: str | int, name: str) -> str:
    if isinstance(wanted, str):
        for sheet in sheets:
            if sheet.strip().casefold() == wanted.strip().casefold():
                return sheet
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    choice = listed((f"{number} {quoted(sheet)}" for number, sheet in enumerate(sheets, 1)), 30)
    raise InputError(
        f"{name} has no sheet {quoted(str(wanted))}. Choose one by number or name (--sheet): {choice}."
    )


def _load(book: calamine.CalamineWorkbook, archive: ZipFile | None, name: str, title: str) -> _Sheet:
    members = archive.namelist() if archive else []
    notes = survey_sheet(archive, title, name) if archive and "xl/workbook.xml" in members else []
    is_ods = "content.xml" in members
    with hiding_panics():
        sheet = book.get_sheet_by_name(title, load_merged_cells=not is_ods)
    if sheet.start is None:
        return _Sheet(title, [], np.zeros((0, 0), np.int8), np.zeros(0, int), [], notes)
    if not archive and sheet.width > _XLS_COLUMNS:
        raise damaged(name, "workbook")
    limits.check_shape(name, sheet.height - 1, sheet.width)
    top, left = sheet.start
    # Rows come from the top of the sheet, but columns only from the first that is used.
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), top, None)
    batches = []
    while batch := list(islice(rows, mixed.CELLS_PER_BATCH // sheet.width + 1)):
        batches.append([mixed.spell(column) for column in zip(*batch, strict=True)])
    by_column = list(zip(*batches, strict=True))
    columns = [pl.concat([cells for cells, _ in parts], rechunk=True) for parts in by_column]
    kinds = np.column_stack([np.concatenate([kinds for _, kinds in parts]) for parts in by_column])
    ranges = ods_merges(archive, title) if archive and is_ods else sheet.merged_cell_ranges
    merges = [
        (
            (row - top, column - left),
            (min(last_row - top, len(kinds) - 1), min(last_column - left, len(columns) - 1)),
        )
        for (row, column), (last_row, last_column) in ranges
        if 0 <= row - top < len(kinds)
        and 0 <= column - left < len(columns)
        and kinds[row - top, column - left]
    ]
    return _Sheet(title, columns, kinds, np.arange(len(kinds)) + top + 1, merges, notes)


def _join_header_rows(sheet: _Sheet) -> None:
    """A name merged over several columns, with a row of names under it, becomes part of each."""
    top = int(np.argmax((sheet.kinds != mixed.EMPTY).sum(axis=1) > 1))
    merges = [(start, end) for start, end in sheet.merges if start[0] == top]
    cells = [[(cell or "").strip() for cell in column.slice(top, 100)] for column in sheet.columns]
    rows = list(zip(*cells, strict=True))
    if not merges or len(rows) < 3:
        return
    upper, lower = list(rows[0]), rows[1]
    groups = [slice(start[1], end[1] + 1) for start, end in merges if end[1] > start[1]]
    if groups:
        named = all(all(lower[group]) for group in groups)
        if not named or not (is_header(lower, rows[2:]) or any(end[0] > top for _, end in merges)):
            return
    elif any(map(is_value, upper)) or any(map(is_value, lower)) or not is_header(upper, rows[2:]):
        return
    for group in groups:
        upper[group] = [upper[group.start]] * (group.stop - group.start)
    kept = np.arange(len(sheet.lines)) != top
    for place, parts in enumerate(zip(upper, lower, strict=True)):
        joined = " ".join(parts).strip()
        sheet.columns[place] = sheet.columns[place].scatter(top + 1, joined).filter(kept)
        sheet.kinds[top + 1, place] = mixed.TEXT if joined else mixed.EMPTY
    sheet.notes.append(f"Joined the two rows of the header ({on_lines(sheet.lines[top : top + 2])}).")
    sheet.kinds, sheet.lines = sheet.kinds[kept], sheet.lines[kept]
    sheet.merges = [((a - 1, b), (c - 1, d)) for (a, b), (c, d) in sheet.merges if a > top + 1]


def _fill_merges(sheet: _Sheet) -> None:
    """A cell merged over several rows holds for each of them. One merged sideways stays in its first column."""
    filled = (sheet.kinds != mixed.EMPTY).sum(axis=1)
    sources: dict[int, np.ndarray] = {}
    down, sideways = [], []
    for (row, column), (last_row, last_column) in sorted(sheet.merges):
        below = row + 1 + np.flatnonzero(filled[row + 1 : last_row + 1])
        if len(below):
            if column not in sources:
                sources[column] = np.arange(len(filled))
            sources[column][below] = row
            down.append(sheet.lines[row])
        if last_column > column and filled[row] > 1:
            sideways.append(sheet.lines[row])
    for column, rows in sources.items():
        sheet.columns[column] = sheet.columns[column].gather(rows)
        sheet.kinds[:, column] = sheet.kinds[rows, column]
    if down:
        sheet.notes.append(
            f"Repeated {counted(len(down), 'merged cell')} in every row covered ({on_lines(np.unique(down))})."
        )
    if sideways:
        sheet.notes.append(
            f"A cell merged sideways counts for its first column ({on_lines(np.unique(sideways))})."
        )


def _grid(sheet: _Sheet) -> Grid:
    width = len(sheet.columns)
    widths = np.full(len(sheet.lines), width)
    if width > 2:  # lines of text above the table are not rows with missing cells
        widths[: np.argmax((sheet.kinds[:, 1:] != mixed.EMPTY).any(axis=1))] = 1
    return Grid(
        pl.DataFrame(dict(zip(numbered_names(width), sheet.columns, strict=True))), widths, sheet.lines
    )
