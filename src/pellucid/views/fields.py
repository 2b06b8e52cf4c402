"""Per-row values packed into the smallest arrays that hold them exactly."""

import json
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from pellucid.analysis.mapping.characteristics import as_codes, as_numbers

Role = Literal["id", "outcome", "prediction", "error", "flag", "input", "source"]


@dataclass(frozen=True)
class Field:
    """A value is `values[row] / divisor`, or that place in `levels`; `missing` or NaN means none."""

    name: str
    role: Role
    kind: Literal["number", "percent", "date", "category", "text"]
    values: np.ndarray
    missing: int | None = None
    divisor: int = 1
    levels: list[str] | None = None
    styles: list[int] | None = None  # for each level, when not simply its place
    estimated: bool = False  # shown rounded, unlike the user's own cells

    def embedded_size(self) -> int:
        """Its bytes in a page, where arrays are base64 and "<" takes six characters."""
        text = json.dumps([self.name, self.levels])
        return self.values.nbytes * 4 // 3 + len(text) + 5 * text.count("<") + 200


def column_field(column: pl.Series, role: Role) -> Field:
    if column.dtype.is_temporal():
        return Field(column.name, role, "date", as_numbers(column))
    if column.dtype.is_numeric():
        return number_field(column.name, role, as_numbers(column))
    codes, levels = as_codes(column)
    kind: Literal["category", "text"] = "text" if role in ("id", "flag") else "category"
    return Field(column.name, role, kind, narrow(codes), missing=-1, levels=levels)


def number_field(name: str, role: Role, values: np.ndarray) -> Field:
    known = ~np.isnan(values)
    present = values[known]
    largest = float(np.abs(present).max(initial=0))
    for divisor in (10**decimals for decimals in range(7)):
        if largest * divisor >= 2**31 - 2:
            break
        if _is_whole(present[:32], divisor) and _is_whole(present, divisor):
            missing = -round(largest * divisor) - 1
            whole = np.where(known, np.rint(values * divisor), missing)
            return Field(name, role, "number", narrow(whole), missing=missing, divisor=divisor)
    return Field(name, role, "number", values)


def narrow(integers: np.ndarray) -> np.ndarray:
    low, high = integers.min(initial=0), integers.max(initial=0)
    for dtype in (np.int8, np.int16):
        if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max:
            return integers.astype(dtype)
    return integers.astype(np.int32)


def _is_whole(values: np.ndarray, divisor: int) -> bool:
    return bool((np.rint(values * divisor) / divisor == values).all())
