"""Delimited text to a grid of untyped cells. No line is left out here."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from pellucid.data import limits
from pellucid.data.grids.delimiters import sniff, usual_width
from pellucid.data.names import numbered_names
from pellucid.data.notes import on_lines
from pellucid.errors import InputError

_DELIMITER_NAMES = {"\t": "tabs", ";": "semicolons", " ": "spaces"}
_CELLS_PER_BATCH = 500_000
_Record = tuple[int, list[str]]  # the place of its first line, and its cells


@dataclass(frozen=True)
class Grid:
    cells: pl.DataFrame  # strings, with null or "" for an empty or absent cell
    widths: np.ndarray  # how many cells each row had
    lines: np.ndarray  # where each row starts
    delimiter: str | None = None
    notes: tuple[str, ...] = ()


def split(text: bytes, name: str, delimiter: str | None, gap: tuple[int, int] = (0, 0)) -> Grid:
    """For a part of a file, `gap` says after which line some were left out, and how many."""
    if b"\r" in text:
        text = without_lone_returns(text)
    if text.endswith((b"\n\n", b"\n\r\n", b"\x1a")):
        text = text.rstrip(b"\r\n\x1a")
    if not text or text.isspace():
        raise InputError(f"{name} is empty. A table needs a header and some rows.")
    if re.match(rb"\s*<(\?xml|!doctype|html|table)", text[:100_000], re.IGNORECASE):
        raise InputError(f"{name} is a web page or XML, not a table. Save the table as CSV.")
    notes = []
    if delimiter is None:
        delimiter, width = sniff(text)
        if delimiter != "," and width > 1:
            notes.append(f"Cells are separated by {_DELIMITER_NAMES.get(delimiter, repr(delimiter))}.")
    else:
        width = usual_width(text, delimiter)
    lines = _count(text, "\n") + (not text.endswith(b"\n"))
    limits.check_shape(name, lines - 1, width)
    numbers = np.arange(1, lines + 1)
    numbers[gap[0] :] += gap[1]
    if b"\0" in text:
        line = numbers[text.count(b"\n", 0, text.index(b"\0"))]
        raise InputError(
            f"{name}, line {line}: a NUL character is no part of text. Remove it, save the table as CSV, "
            "or set the encoding (--encoding)."
        )
    cells = _split_regular(text, delimiter, width, lines)
    if cells is not None:
        return Grid(cells, np.full(lines, width), numbers, delimiter, tuple(notes))
    previous_limit = csv.field_size_limit(limits.MAX_CELL_LENGTH)
    try:
        return _Splitter(text, name, delimiter, width, numbers).grid(notes)
    finally:
        csv.field_size_limit(previous_limit)


def _count(text: bytes, sign: str) -> int:
    """Several times quicker than bytes.count, in pieces that fit the cache."""
    pieces = np.array_split(np.frombuffer(text, np.uint8), len(text) // 2**18 + 1)
    return sum(int(np.count_nonzero(piece == ord(sign))) for piece in pieces)


def without_lone_returns(text: bytes) -> bytes:
    returns = _count(text, "\r")
    if returns == text.count(b"\r\n"):
        return text
    # A return inside a quoted cell is content, unless returns are what ends this file's lines.
    if returns > text.count(b"\n") and b'"' not in text:
        return re.sub(rb"\r+\n|\r", b"\n", text)
    quoted_or_return = rb'((?:^|(?<=[\t;|,\r\n]))"(?:[^"]|"")*+"(?=[\t;|,\r\n]|$))|\r+\n|\r'
    return re.sub(quoted_or_return, lambda match: match[1] or b"\n", text)


def _split_regular(text: bytes, delimiter: str, width: int, lines: int) -> pl.DataFrame | None:
    """The fast way, for text in which every line is one full row. None for anything else."""
    if delimiter == " " or not delimiter.isascii() or not _quotes_are_regular(text, delimiter):
        return None
    if _may_hold_long_cell(text, delimiter):
        return None
    try:
        cells = pl.read_csv(text, has_header=False, separator=delimiter, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    if cells.shape != (lines, width):
        return None
    if cells.to_series(width - 1).has_nulls():  # polars pads a short row without a word
        inside = 0
        if b'"' in text:
            inside = int(pl.concat(cells.get_columns()).str.count_matches(delimiter, literal=True).sum())
        if _count(text, delimiter) - inside != lines * (width - 1):
            return None
    cells.columns = numbered_names(width)
    return cells


def _quotes_are_regular(text: bytes, delimiter: str) -> bool:
    last = text.rfind(b'"')
    if last < 0:
        return True
    end = text.find(b"\n", last)
    mark = f"\\x{ord(delimiter):02x}"
    cell = f'(?:"(?:[^"\\n]|"")*"|[^"\\n{mark}]*)'
    head = pl.Series([text if end < 0 else text[:end]]).cast(pl.String)
    return bool(head.str.contains(f"\\A{cell}(?:(?:{mark}|\\r?\\n){cell})*\\r?\\z")[0])


def _may_hold_long_cell(text: bytes, delimiter: str) -> bool:
    """A cell over the limit covers a whole window that has no line end, and quotes or no delimiter."""
    window = limits.MAX_CELL_LENGTH // 2
    for start in range(0, len(text) - window, window):
        if text.find(b"\n", start, start + window) >= 0:
            continue
        line_start = text.rfind(b"\n", 0, start) + 1
        if text.find(delimiter.encode(), start, start + window) < 0 or b'"' in text[line_start:start]:
            return True
    return False


class _Splitter:
    """The slow way, for ragged rows, cells of several lines and stray quotation marks."""

    def __init__(self, text: bytes, name: str, delimiter: str, width: int, numbers: np.ndarray) -> None:
        self.name, self.delimiter, self.width, self.numbers = name, delimiter, width, numbers
        self.lines = text.decode().removesuffix("\n").split("\n")
        if delimiter == " ":
            self.lines = [line.strip() for line in self.lines]
        self.spaced = delimiter == " " or re.search(re.escape(delimiter.encode()) + rb' +"', text) is not None
        self.stray_quotes: list[int] = []

    def grid(self, notes: list[str]) -> Grid:
        try:
            cells, widths, starts = _collect(self._strict_records(), self.name)
        except csv.Error:
            cells, widths, starts = _collect(self._forgiving_records(), self.name)
        lines = self.numbers[starts]
        if self.stray_quotes:
            notes.append(f"Kept quotation marks that do not pair up as text ({on_lines(self.stray_quotes)}).")
        if len(continued := lines[np.diff(starts, append=len(self.lines)) > 1]):
            notes.append(f"A quoted cell runs over several lines and is read as one ({on_lines(continued)}).")
        return Grid(cells, widths, lines, self.delimiter, tuple(notes))

    def _strict_records(self) -> Iterator[_Record]:
        position = 0
        for cells, end in self._records_from(0):
            yield position, cells
            position = end

    def _forgiving_records(self) -> Iterator[_Record]:
        """For a file with broken quoting: a stray quotation mark must not swallow the rows after it."""
        position = 0
        while position < len(self.lines):
            try:
                cells, end = next(self._records_from(position))
                spanned = self.lines[position:end]
                sound = len(spanned) == 1 or (
                    len(cells) == self.width
                    and any(line.count(self.delimiter) < self.width - 1 for line in spanned)
                )
            except csv.Error:
                sound = False
            if not sound:
                cells, end = self._split_alone(position), position + 1
            yield position, cells
            position = end

    def _records_from(self, start: int) -> Iterator[tuple[list[str], int]]:
        lines = (self.lines[position] + "\n" for position in range(start, len(self.lines)))
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=self.spaced, strict=True)
        for cells in reader:
            yield cells, start + reader.line_num

    def _split_alone(self, position: int) -> list[str]:
        """Cells that are properly quoted are unquoted; every other quotation mark is text."""
        mark, number = re.escape(self.delimiter), self.numbers[position]
        line = self.lines[position].removesuffix("\r") + self.delimiter
        found = re.findall(f' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}', line)
        cells = [plain or inside.replace('""', '"') for inside, plain in found]
        if max(map(len, cells)) > limits.MAX_CELL_LENGTH:
            raise limits.cell_too_long(f"{self.name}, line {number}")
        if any('"' in plain for _, plain in found):
            if len(cells) != self.width and self.width > 1:
                raise InputError(
                    f"{self.name}, line {number}: a quotation mark is not closed, so the cells cannot "
                    "be told apart. Close or remove it."
                )
            self.stray_quotes.append(number)
        return cells


def _collect(records: Iterator[_Record], name: str) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    """Cells leave Python in batches, since a Python string takes several times their room."""
    starts, counts, batches = [], [], []
    batch: list[str] = []
    for start, cells in records:
        starts.append(start)
        counts.append(len(cells))
        batch += cells
        if len(batch) > _CELLS_PER_BATCH:
            batches.append(pl.Series(batch, dtype=pl.String))
            batch = []
    flat = pl.concat([*batches, pl.Series([*batch, None], dtype=pl.String)], rechunk=True)
    widths = np.array(counts)
    limits.check_shape(name, len(widths) - 1, int(widths.max()))
    firsts = np.cumsum(widths) - widths
    columns = [
        flat.gather(np.where(widths > place, firsts + place, len(flat) - 1)).alias(column)
        for place, column in enumerate(numbered_names(max(widths.max(), 1)))
    ]
    return pl.DataFrame(columns), widths, np.array(starts)
