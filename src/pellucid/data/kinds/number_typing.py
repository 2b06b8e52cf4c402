"""Judging a column that holds numbers: whether it is one, its decimal sign, and what to tell the user."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from pellucid.data.kinds import numbers as form
from pellucid.data.kinds.numbers import Scan
from pellucid.data.notes import ColumnNotes, counted, listed, quoted, read_as
from pellucid.data.table import place

_EITHER = form.EITHER_POINT | form.EITHER_COMMA
_MANY_VALUES = 10
_WITH_UNIT = re.compile(r"-?[\d.,]+ ?([^\d\s.,]{1,8})")
_NAMED_AS_DATE = re.compile("date|datum|dob|fecha", re.IGNORECASE)


@dataclass(frozen=True)
class Scanned:
    """A column of strings with its scan, and the means to point at a cell."""

    cells: pl.Series
    scan: Scan
    lines: np.ndarray | None

    def spellings(self, forms: int) -> Counter[str]:
        rows = np.flatnonzero(self.scan.forms & forms)
        if len(rows) < 20:
            return Counter(self.cells[row].strip() for row in rows.tolist())
        return Counter(map(str.strip, self.cells.gather(rows).to_list()))

    def example(self, forms: int) -> str:
        return self.cell(self.scan.first(forms))

    def some(self, forms: int) -> str:
        return f"{counted(self.scan.count(forms), 'cell')} like {self.example(forms)}"

    def cell(self, row: int) -> str:
        return f"{quoted(self.cells[row])} in {place(self.lines, row)}"


def holds_numbers(column: Scanned) -> bool:
    """Numbers with a few words among them are still numbers; codes such as 1, 2, 3, 4a are not."""
    scan = column.scan
    if not scan.seen & form.NUMBER or _holds_codes(column):
        return False
    if not scan.seen & (form.WORD | form.BOUND):
        return True
    words, bounds = scan.count(form.WORD), scan.count(form.BOUND)
    exact = scan.count(form.NUMBER) - bounds
    if 4 * exact < words or not exact:
        return False
    values = scan.values[(scan.forms & (form.NUMBER | form.BOUND)) == form.NUMBER]
    distinct = len(np.unique(values))
    odd, filled = words + bounds, words + bounds + exact
    if distinct > _MANY_VALUES or (scan.seen & form.FRACTION and distinct > 2):
        return words <= 0.1 * filled or len(column.spellings(form.WORD)) <= min(5, distinct / 2)
    return odd <= 0.02 * filled or (odd <= 2 and exact >= 2 * odd and (distinct > 2 or exact >= 10 * odd))


def _holds_codes(column: Scanned) -> bool:
    """Leading zeros make codes, unless they are a rare slip among many numbers of any length."""
    scan = column.scan
    if not scan.seen & form.PADDED or scan.seen & form.FRACTION:
        return False
    numbers = np.flatnonzero(scan.forms & form.NUMBER)
    if scan.count(form.PADDED) > 0.02 * len(numbers) or len(np.unique(scan.values[numbers])) <= _MANY_VALUES:
        return True
    lengths = column.cells.str.strip_chars().str.len_bytes().to_numpy()
    return bool(lengths[scan.first(form.PADDED)] > 3)  # as in a postcode


def shown_decimal(seen: int) -> str | None:
    """The decimal sign that these forms prove, if they agree."""
    return {form.POINT: ".", form.COMMA: ","}.get(seen & (form.POINT | form.COMMA))


def choose_decimal(scan: Scan, seen_in_table: int, delimiter: str | None) -> str | None:
    """By the column's own cells, then the other columns', then custom. None if it cannot be told."""
    seen = scan.seen
    if shown := shown_decimal(seen):
        return shown
    if not seen & _EITHER:
        return shown_decimal(seen_in_table) or "."
    if seen & form.POINT:  # both signs occur
        return None
    if delimiter == "," and not seen & form.EITHER_COMMA and seen_in_table & form.POINT:
        return "."
    if seen_in_table & (form.POINT | form.COMMA):
        return shown_decimal(seen_in_table)
    if seen & form.EITHER_COMMA:
        return "." if delimiter == "," and not seen & form.EITHER_POINT else None
    # Beside 987, a wrong guess about 1.234 would change the order of the values, not only their scale.
    return "." if delimiter == "," or scan.count(_EITHER) == scan.count(form.NUMBER) else None


def why_decimal_is_unclear(column: Scanned) -> str:
    return (
        f"{column.example(_EITHER)} may have a decimal sign or a thousands mark; "
        "set the decimal mark (--decimal) to . or , to read it as numbers"
    )


def why_units_clash(column: Scanned) -> str | None:
    scan = column.scan
    if not scan.seen & form.UNIT:
        return None
    units = _units(column)
    bare = np.abs(scan.values[(scan.forms & (form.NUMBER | form.UNIT)) == form.NUMBER])
    if len(units) > 1:
        return f"it mixes {listed(units)}; put its values in one unit"
    if units == ["%"] and bare.any() and bare.max() <= 1:
        return f"it mixes fractions with percentages such as {column.example(form.UNIT)}; use one of them"
    return None


def may_be_dates(name: str, numbers: np.ndarray) -> bool:
    """A spreadsheet's count of days, or 20230315, under a name that says date."""
    if not _NAMED_AS_DATE.search(name):
        return False
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    return bool((low > 3_000 and high < 60_000) or (low > 19_000_000 and high < 21_000_000))


def note_spelling(column: Scanned, decimal: str, notes: ColumnNotes) -> None:
    scan, name = column.scan, column.cells.name
    as_decimal, as_thousands = form.EITHER_COMMA * (decimal == ","), form.EITHER_COMMA * (decimal == ".")
    if scan.seen & form.POINT and scan.seen & form.COMMA:
        notes.add(name, "both points and commas are read as decimal signs")
    elif scan.seen & (form.COMMA | as_decimal):
        notes.add(name, "a comma is read as the decimal sign")
    if thousands := scan.seen & (form.GROUPED | as_thousands | form.EITHER_POINT * (decimal == ",")):
        value = scan.numbers(decimal)[scan.first(thousands)]
        text = f"thousands marks are dropped, so {column.example(thousands)} is {value:.15g}"
        text += ". If that is wrong, set the decimal mark (--decimal)"
        notes.add(name, text, "thousands marks are dropped")
    if scan.seen & form.PADDED:
        notes.add(name, f"leading zeros are dropped. For codes, {read_as('COLUMN', 'category')}")
    if scan.seen & form.UNIT:
        notes.add(name, f"the sign {listed(_units(column))} is dropped, and the numbers are kept as written")
    if scan.seen & form.BOUND:
        text = f"read as the limit itself: {column.some(form.BOUND)}"
        notes.add(name, text, "cells such as <5 are read as the limit itself")
    if scan.seen & form.WORD:
        words = listed(map(quoted, column.spellings(form.WORD)), 3)
        text = (
            f"taken as missing among its numbers: {counted(scan.count(form.WORD), 'cell')} holding {words} "
            f"(first in {place(column.lines, scan.first(form.WORD))}). "
            f"To keep them, {read_as(name, 'category')}"
        )
        notes.add(name, text, "words among the numbers are taken as missing")


def note_numbers_kept_as_words(column: Scanned, notes: ColumnNotes) -> None:
    scan, name = column.scan, column.cells.name
    if scan.seen & form.PADDED and not scan.seen & form.WORD:
        notes.add(
            name, f"numbers with leading zeros are kept as codes. Otherwise, {read_as('COLUMN', 'number')}"
        )
    elif (odd := scan.seen & (form.WORD | form.BOUND)) and scan.count(form.NUMBER) >= max(
        scan.count(odd), scan.count(form.WORD) + 1
    ):
        text = f"not read as numbers, because of {column.some(odd)}. To drop those, {read_as(name, 'number')}"
        notes.add(name, text, "not read as numbers, because many cells are words")


def shared_unit(levels: Collection[str]) -> str | None:
    """The kg of many values such as 72 kg. A few, such as three doses, are better left as categories."""
    if len(levels) <= _MANY_VALUES:
        return None
    units = {match and match[1] for match in map(_WITH_UNIT.fullmatch, islice(levels, 30))}
    return units.pop() if len(units) == 1 else None


def _units(column: Scanned) -> list[str]:
    cells = column.cells.gather(np.flatnonzero(column.scan.forms & form.UNIT))
    return sorted(cells.str.extract(form.UNITS, 0).unique().drop_nulls())
