"""Cells to numbers. Each cell is read alone, and its form is recorded for the typer to judge."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from pellucid.data.kinds.missing import USUAL_MARKS

# A cell's form is a set of these bits.
NUMBER = 1
WORD = 2  # neither empty, a number nor a missing mark
MARK = 4
FRACTION = 8  # not a whole number
POINT = 16  # a number only if the decimal sign is a point: 1.5, 1,234,567
COMMA = 32  # a number only if it is a comma: 1,5, 1.234.567
EITHER_POINT = 64  # 1.234
EITHER_COMMA = 128  # 1,234
GROUPED = 256  # has thousands marks
UNIT = 512  # has a percent or currency sign
BOUND = 1024  # <5
PADDED = 2048  # 007
HUGE = 4096  # more digits than a float holds

UNITS = r"(?:%|‰|(?:US|[RACS])?\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|zł|kr\.?)"
LARGEST_EXACT = 2**53
_CELLS_PER_BLOCK = 200_000
_FULL_WIDTH = {chr(ord(sign) + 0xFEE0): sign for sign in "0123456789.,+-%<>"}
_SPACERS = r"[ \u00a0\u202f\u2009'’]"
_PARTS = (
    rf"^(?P<bound>[<>]=?|[≤≥])?\s*(?P<open>\()?(?P<sign>[-+−–])?\s*(?P<before>{UNITS})?\s*(?P<inner>[-−])?"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,]|{_SPACERS}[0-9])*)(?P<power>[eE][-+]?[0-9]+)?"
    rf"(?P<trailing>-)?\s*(?P<after>{UNITS})?(?P<close>\))?$"
)


class Scan(NamedTuple):
    values: np.ndarray  # with a point as the decimal sign wherever either would do; NaN if no number
    forms: np.ndarray
    seen: int  # every bit that occurs in `forms`

    def count(self, form: int) -> int:
        return int(np.count_nonzero(self.forms & form)) if self.seen & form else 0

    def first(self, form: int) -> int:
        return int(np.flatnonzero(self.forms & form)[0])

    def numbers(self, decimal: str) -> np.ndarray:
        if decimal == "." or not self.seen & (EITHER_POINT | EITHER_COMMA):
            return self.values
        values = np.where(self.forms & EITHER_POINT, np.round(self.values * 1000), self.values)
        return np.where(self.forms & EITHER_COMMA, values / 1000, values)


def scan_columns(columns: Sequence[pl.Series], missing: Sequence[str]) -> Iterator[Scan]:
    """Scan string columns of one length, many at a time, so that width costs no more than length."""
    rows = len(columns[0]) if columns else 0
    step = max(_CELLS_PER_BLOCK // max(rows, 1), 1)
    for start in range(0, len(columns), step):
        block = columns[start : start + step]
        values, forms = _scan(pl.concat(block, rechunk=True), missing)
        values, forms = values.reshape(len(block), rows), forms.reshape(len(block), rows)
        yield from map(Scan, values, forms, np.bitwise_or.reduce(forms, axis=1).tolist(), strict=False)


def marked_numbers(missing: Sequence[str]) -> np.ndarray:
    """The marks that are numbers, such as -999. They match by value, so -999.0 is missing too."""
    if not missing:
        return np.empty(0)
    values = pl.Series(missing, dtype=pl.String).str.replace(",", ".").cast(pl.Float64, strict=False)
    return values.drop_nulls().to_numpy()


def _scan(cells: pl.Series, missing: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
    forms = _plain_forms(cells, values)
    if len(others := np.flatnonzero(np.isnan(values) & cells.is_not_null().to_numpy())):
        spelled = cells.gather(others)
        distinct = spelled.unique()
        which = spelled.cast(pl.Enum(distinct)).to_physical().to_numpy()
        other_values, other_forms = _scan_spellings(distinct.str.strip_chars(), missing)
        values[others], forms[others] = other_values[which], other_forms[which]
    if len(marks := marked_numbers(missing)):
        marked = np.isin(values, marks)
        values[marked], forms[marked] = np.nan, MARK
    return values, forms


def _plain_forms(cells: pl.Series, values: np.ndarray) -> np.ndarray:
    """The forms of cells that any program would read as numbers."""
    number, whole = ~np.isnan(values), values == np.rint(values)
    forms = number * np.uint16(NUMBER) + (number & ~whole) * np.uint16(FRACTION | POINT)
    lengths, sizes = cells.str.len_bytes().fill_null(0).to_numpy(), np.abs(values)
    thousandths = (sizes >= 1) & (sizes == np.minimum(sizes, 1000).round(3))  # spares most cells the pattern
    for form, candidates, pattern in (
        (PADDED, whole & (lengths > 1), r"^0[0-9]+$"),
        (HUGE, sizes >= LARGEST_EXACT, r"^[-+]?[0-9]+$"),
        (EITHER_POINT, thousandths & (lengths >= 5), r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$"),
    ):
        if len(places := np.flatnonzero(candidates)):
            places = places[cells.gather(places).str.contains(pattern).to_numpy()]
            forms[places] = forms[places] & ~np.uint16(POINT) | form
    return forms


def _scan_spellings(cells: pl.Series, missing: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    cells = cells.str.replace_many(_FULL_WIDTH)
    values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
    forms = _plain_forms(cells, values)
    if len(places := np.flatnonzero(np.isnan(values) & cells.str.contains("[0-9]").to_numpy())):
        values[places], forms[places] = _scan_decorated(cells.gather(places))
    forms[np.isnan(values)] = WORD
    marked = (cells.str.to_lowercase().is_in(list(USUAL_MARKS)) | cells.is_in(list(missing))).to_numpy()
    values[marked], forms[marked] = np.nan, MARK
    forms[(cells == "").to_numpy()] = 0
    return values, forms


def _scan_decorated(cells: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """Numbers with decimal commas, thousands marks, signs of a unit, brackets or a bound."""
    digits = pl.col("digits")

    def fits(decimal: str, thousands: str) -> pl.Expr:
        three, two = f"{thousands}[0-9]{{3}}", f"{thousands}[0-9]{{2}}"
        groups = f"(?:{_SPACERS}[0-9]{{3}})+|(?:{three})+|(?:{two})+{three}"  # the last is Indian: 12,34,567
        return digits.str.contains(rf"^(?:[0-9]*|[1-9][0-9]{{0,2}}(?:{groups}))(?:{decimal}[0-9]*)?$")

    point, comma = pl.col("point"), pl.col("comma")
    bare = (
        pl.when(point)
        .then(digits.str.replace_all("[^0-9.]", ""))
        .when(comma)
        .then(digits.str.replace_all("[^0-9,]", "").str.replace(",", ".", literal=True))
    )
    bracketed = pl.col("open").is_not_null()
    trailing = pl.col("trailing").is_not_null()  # 12.50- is a debit, but 2- is a grade
    sound = (bracketed == pl.col("close").is_not_null()) & (~trailing | digits.str.contains("[.,]"))
    negative = bracketed | trailing | pl.col("inner").is_not_null() | (pl.col("sign").fill_null("+") != "+")
    value = (bare + pl.col("power").fill_null("")).cast(pl.Float64, strict=False)
    forms = {
        POINT: point & ~comma,
        COMMA: comma & ~point,
        EITHER_POINT: point & comma & digits.str.contains(".", literal=True),
        EITHER_COMMA: point & comma & digits.str.contains(",", literal=True),
        GROUPED: (bare.str.len_chars() < digits.str.len_chars())
        & ~(point & comma & digits.str.contains(",")),
        UNIT: pl.col("before").is_not_null() | pl.col("after").is_not_null(),
        BOUND: pl.col("bound").is_not_null(),
    }
    scanned = (
        cells.str.extract_groups(_PARTS)
        .struct.unnest()
        .with_columns(point=fits(r"\.", ","), comma=fits(",", r"\."))
        .select(
            value=pl.when(sound).then(value * (1 - 2 * negative.cast(pl.Int8))),
            form=pl.sum_horizontal(test.cast(pl.UInt16) * form for form, test in forms.items()),
        )
    )
    values = scanned["value"].to_numpy()
    return values, scanned["form"].to_numpy() + NUMBER + FRACTION * (values != np.rint(values))
