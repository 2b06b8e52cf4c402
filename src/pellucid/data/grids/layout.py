"""Finding the table in a grid: titles, the header, empty rows, footers and ragged edges."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from pellucid.data.contents import Contents
from pellucid.data.grids.headers import Row, holds_values, is_header, is_value
from pellucid.data.grids.splitting import Grid
from pellucid.data.kinds.missing import is_usual_mark
from pellucid.data.names import distinct_names, numbered_names
from pellucid.data.notes import counted, on_lines, quoted
from pellucid.errors import InputError

NO_HEADER = "looks like data, not a header, so the columns are named c1, c2, ..."
_SAMPLE_ROWS, _SAMPLE_COLUMNS, _TITLE_ROWS = 200, 200, 40
_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|(?P<also_a_level>mean|average)):?", re.IGNORECASE
)


def find_body(grid: Grid, name: str, header: bool | None) -> Contents:
    return _Layout(grid, name).body(header)


class _Layout:
    def __init__(self, grid: Grid, name: str) -> None:
        self.grid, self.name = grid, name
        self.notes = list(grid.notes)
        self.columns = grid.cells.get_columns()
        self.sampled = pl.DataFrame(self.columns[:_SAMPLE_COLUMNS])
        self.rows = np.arange(grid.cells.height)  # those still taken for data
        self.places: Sequence[int] = range(grid.cells.width)

    def body(self, header: bool | None) -> Contents:
        if len(empty := self._blank_from(0, self.rows)):
            self._leave_out(empty, counted(len(empty), "empty row"))
        if not len(self.rows):
            raise InputError(f"{self.name} is empty. A table needs a header and some rows.")
        self._skip_title(header)
        top = self._sample(self.rows[:_SAMPLE_ROWS])
        labels = None
        if header or (header is None and is_header(top[0], top[1:])):
            labels = self._take_header(top)
        elif header is None:
            self.notes.append(
                f"Line {self.grid.lines[self.rows[0]]} {NO_HEADER} If it is a header, say so (--header)."
            )
        self._skip_remarks()
        if not len(self.rows):
            raise InputError(
                f"{self.name} has a header but no rows. If that line is data, say so (--no-header)."
            )
        cells, spelled = self._fit_to(labels)
        lines, places = self.grid.lines[self.rows], self.places[: cells.width]
        return Contents(cells, self.notes, lines, spelled, self.grid.delimiter, places)

    def _sample(self, rows: np.ndarray) -> list[Row]:
        return [[(cell or "").strip() for cell in row] for row in self.sampled[rows].rows()]

    def _blank_from(self, first_column: int, rows: np.ndarray) -> np.ndarray:
        """Those of the rows that hold nothing in that column or after it."""
        for column in self.columns[first_column:]:
            if not len(rows):
                break
            rows = rows[_blank(column.gather(rows))]
        return rows

    def _leave_out(self, rows: np.ndarray, what: str) -> None:
        self.rows = self.rows[~np.isin(self.rows, rows)]
        self.notes.append(f"Left out {what} ({on_lines(self.grid.lines[rows])}).")

    def _text(self, row: int) -> str:
        return quoted(" ".join(self._sample(np.array([row]))[0]))

    def _skip_title(self, header: bool | None) -> None:
        rows = self.rows[:_SAMPLE_ROWS]
        top = self._sample(rows)
        filled = np.array([sum(map(bool, row)) for row in top])
        usual, widths = np.percentile(filled, 75, method="higher"), self.grid.widths[rows]
        gaps = np.flatnonzero(np.diff(rows[:_TITLE_ROWS]) > 1)
        start = 0
        while start < min(len(top) - 1, _TITLE_ROWS):
            row_names = not top[start][0] and filled[start] == len(top[start]) - 1
            slight = 2 * filled[start] <= usual and not row_names
            set_apart = filled[start] < usual and filled[start] <= 2 and (gaps >= start).any()
            remark = top[start][0].startswith("# ") and widths[start] != np.median(widths)
            if not (
                slight
                or remark
                or (set_apart and not row_names and is_header(top[start + 1], top[start + 2 :]))
            ):
                break
            start += 1
        if not start:
            return
        # Sparse rows above data are data, or a header with few names, unless they are not rows at all.
        short = (widths[:start] < widths[start]).all()
        heading = not header and usual > 2 and start - 1 in gaps and not any(map(is_value, top[start - 1]))
        not_rows = (filled[:start] == 1).all() and (short or heading)
        if not_rows or (header is not False and is_header(top[start], top[start + 1 :])):
            self._leave_out(rows[:start], f"the text above the table, {self._text(rows[0])}")

    def _take_header(self, top: list[Row]) -> list[str | None]:
        row, self.rows = int(self.rows[0]), self.rows[1:]
        labels = list(self.grid.cells.row(row)[: self.grid.widths[row]])
        if any(map(is_value, top[0])) and sum(map(is_value, top[0])) * 2 > len(top[0]):
            self.notes.append(
                f"Took line {self.grid.lines[row]} for a header, although it holds numbers. "
                "If it is data, say so (--no-header)."
            )
        repeats = self.rows
        for column, label in zip(self.columns, labels, strict=False):
            if len(repeats) and label:
                repeats = repeats[(column.gather(repeats) == label).fill_null(False).to_numpy()]
        if len(repeats) and sum(map(bool, labels)) > 1 and not any(map(is_value, top[0])):
            self._leave_out(repeats, "the header where it is repeated")
        elif extra := self._extra_header_rows(top[1:]):
            self._leave_out(self.rows[:extra], f"the rest of the header, {self._text(self.rows[0])}")
        if self._has_row_names(len(labels)):
            self.notes.append("The header is one name short, so the first column is taken for row names.")
            labels.insert(0, None)
        return labels

    def _extra_header_rows(self, rows: list[Row]) -> int:
        """A line of units."""
        if len(rows) < 4:
            return 0
        columns = list(zip(*rows[1:31], strict=True))
        above_values = [cell for cell, column in zip(rows[0], columns, strict=True) if holds_values(column)]
        words = [cell for cell in above_values if cell and not is_usual_mark(cell)]
        recurs = any(x in column for x, column in zip(rows[0], columns, strict=True) if x and x != "-")
        varied = len(set(above_values) - {""}) >= 2  # one word, such as ND, is likelier a row's result
        units = (bool(words) and varied) or set(rows[0]) <= {"", "-"}
        return int(units and not recurs and not any(map(is_value, rows[0])))

    def _has_row_names(self, named: int) -> bool:
        """R's write.table leaves the row names out of the header."""
        if len(self.rows) < 2 or (self.grid.widths[self.rows] != named + 1).any():
            return False
        first = self.columns[0].gather(self.rows)
        numbers = first.cast(pl.Int64, strict=False)
        return (
            len(self._blank_from(named, self.rows)) < len(self.rows)
            and first.n_unique() == len(first)
            and (numbers.null_count() == len(first) or (numbers.is_sorted() and numbers[0] == 1))
        )

    def _skip_remarks(self) -> None:
        """Comment lines, a footer and a closing row of totals."""
        if len(self.columns) < 2 or len(self.rows) < 2:
            return
        widths = self.grid.widths
        short = self.rows[widths[self.rows] < np.median(widths[self.rows])]
        commented = self.columns[0].gather(short).str.contains(r"^#(\D|$)").fill_null(False).to_numpy()
        if commented.any():
            self._leave_out(short[commented], counted(commented.sum(), "comment line"))
        top = self._sample(self.rows[:30])
        under_values = holds_values([row[0] for row in top])
        end = len(self.rows)
        while end > max(2, len(self.rows) - _TITLE_ROWS):
            row = self.rows[end - 1 : end]
            first, *rest = self._sample(row)[0]
            alone = not any(rest) and len(self._blank_from(1, row)) and not is_value(first)
            tail = self.rows[max(end - 6, 0) : end]
            set_apart = widths[row[0]] == 1 or under_values or tail[-1] - tail[0] >= len(tail)
            label = _TOTAL.fullmatch(first)
            totals = (
                label and (set_apart or not label["also_a_level"]) and all(map(is_value, filter(None, rest)))
            )
            if not ((alone and set_apart) or totals) or is_usual_mark(first):
                break
            if (self.columns[0].gather(self.rows) == first).sum() > 1:
                break
            end -= 1
        if end < len(self.rows):
            self._leave_out(self.rows[end:], f"the text under the table, {self._text(self.rows[end])}")

    def _fit_to(self, labels: list[str | None] | None) -> tuple[pl.DataFrame, tuple[str, ...] | None]:
        widths = self.grid.widths[self.rows]
        width = len(labels) if labels is not None else int(np.bincount(widths).argmax())
        long = self.rows[widths > width]
        if len(overfull := np.setdiff1d(long, self._blank_from(width, long))):
            raise self._too_many_cells(overfull[0], width)
        if len(long) and 2 * len(long) < len(self.rows) and len(self._blank_from(width - 1, self.rows)) > 0:
            # Among rows that end in an empty cell, one cell too many may be a delimiter inside a value.
            shifted = np.setdiff1d(long, self._blank_from(width - 1, long))
            if len(shifted) and len(self._blank_from(width - 1, self.rows)) + len(shifted) == len(self.rows):
                raise self._too_many_cells(shifted[0], width)
        if len(long):
            self.notes.append(
                f"Ignored empty cells after the last column ({on_lines(self.grid.lines[long])})."
            )
        first, count = int(self.rows[0]), len(self.rows)
        whole = self.rows[-1] - first + 1 == count
        cells = self.grid.cells.slice(first, count) if whole else self.grid.cells[self.rows]
        columns = cells.get_columns()[:width]
        if labels is None:
            names, spelled = numbered_names(width), None
        else:
            kept = [i for i, x in enumerate(labels) if (x or "").strip() or not _blank(columns[i]).all()]
            if len(kept) < width:
                self.notes.append(
                    f"Left out {counted(width - len(kept), 'column')} with no name and no values."
                )
            self.places = kept
            spelled = tuple(labels[place] or "" for place in kept)
            names, notes = distinct_names(spelled)
            self.notes += notes
            columns, width = [columns[place] for place in kept], kept[-1] + 1
        if len(short := self.rows[widths < width]):
            self.notes.append(
                f"Some rows have fewer than {width} cells; those at their end are taken as missing "
                f"({on_lines(self.grid.lines[short])}). Check that no cell is left out in the middle."
            )
        if len(columns) < cells.width:
            cells = pl.DataFrame(columns)
        cells.columns = names
        return cells, spelled

    def _too_many_cells(self, row: int, width: int) -> InputError:
        return InputError(
            f"{self.name}, line {self.grid.lines[row]}: {self.grid.widths[row]} cells where the table has "
            f"{width}. Put quotation marks around a cell that holds {self.grid.delimiter!r}, name every "
            "column, or set the right separator (--delimiter)."
        )


def _blank(cells: pl.Series) -> np.ndarray:
    if cells.null_count() == len(cells):
        return np.ones(len(cells), bool)
    return (cells.str.strip_chars() == "").fill_null(True).to_numpy()
