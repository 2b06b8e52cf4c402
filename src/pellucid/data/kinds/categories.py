"""Cells to categories."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping

import numpy as np
import polars as pl

_SHORT_ANSWERS = frozenset({"y", "n", "t", "f", "m"})
# Where case carries meaning: genotypes such as AaBb, haplotypes such as cDe, units such as mM.
_CASED = re.compile(r"(?i:(?:([a-z])/?\1)+)|[a-z][A-Z][A-Za-z]?")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(33, 127)}
_TYPOGRAPHY = str.maketrans("‘’“”–", "''\"\"-") | _FULL_WIDTH
_SHORT_COLUMN = 2000  # below this, Python counts faster than a call into polars returns


def tally(cells: pl.Series) -> dict[str, int]:
    """How often each spelling occurs, in order of first appearance."""
    if len(cells) < _SHORT_COLUMN:
        counts = dict(Counter(cells.to_list()))
    else:
        counts = dict(cells.alias("cell").to_frame().group_by("cell", maintain_order=True).len().iter_rows())
    counts.pop(None, None)
    return counts


def commonest_first(counts: Mapping[str, int]) -> list[str]:
    return sorted(counts, key=lambda spelling: (-counts[spelling], spelling))


def tidy(counts: Mapping[str, int], missing: Collection[str]) -> tuple[dict[str, str | None], dict[str, int]]:
    """The spellings to change (trimmed, or None if missing), and the counts once that is done."""
    changes: dict[str, str | None] = {}
    levels: dict[str, int] = {}
    for spelling, count in counts.items():
        level = spelling.strip()
        if not level or level in missing:
            changes[spelling] = None
            continue
        if level != spelling:
            changes[spelling] = level
        levels[level] = levels.get(level, 0) + count
    return changes, levels


def meaning_among(levels: Collection[str]) -> Callable[[str], str]:
    """A key on which spellings agree if they differ only in typography, a full stop or idle case."""
    cased = any(map(_CASED.fullmatch, levels))
    letters_answer = all(len(level) > 1 or level.lower() in _SHORT_ANSWERS for level in levels)

    def meaning(level: str) -> str:
        level = " ".join(level.split())
        if not level.isascii():
            level = unicodedata.normalize("NFC", level).translate(_TYPOGRAPHY)
        if level[-2:-1].isalpha():
            level = level.removesuffix(".")
        word = sum(map(str.isalpha, level)) > 2 or level.lower() in ("no", "ja", "si", "sí")
        return level.lower() if (word and not cased) or (len(level) == 1 and letters_answer) else level

    return meaning


def variants(levels: Mapping[str, int], key: Callable[[str], str]) -> dict[str, str]:
    """Each spelling that has the same key as a commoner one, and that one."""
    usual: dict[str, str] = {}
    pairs = ((level, usual.setdefault(key(level), level)) for level in commonest_first(levels))
    return {level: commoner for level, commoner in pairs if level != commoner}


def as_text(cells: pl.Series) -> pl.Series:
    """Any column as strings, with 7.0 spelled 7."""
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if cells.dtype == pl.Boolean:
        return cells.cast(pl.String).str.to_titlecase()
    return cells if cells.dtype == pl.String else cells.cast(pl.String)


def respell(cells: pl.Series, changes: Mapping[str, str | None]) -> pl.Series:
    if len(cells) < _SHORT_COLUMN:
        return pl.Series(cells.name, [changes.get(cell, cell) for cell in cells.to_list()], pl.String)
    return cells.replace(list(changes), pl.Series(list(changes.values()), dtype=pl.String))


def recode(cells: pl.Series, code_of: Callable[[str], float]) -> np.ndarray:
    """A float for each cell, NaN for a null. Each spelling is looked up once."""
    codes = {spelling: float(code_of(spelling)) for spelling in tally(cells)}
    if len(cells) < _SHORT_COLUMN or not codes:
        return np.array(list(map(codes.get, cells.to_list())), float)
    places = cells.cast(pl.Enum(list(codes))).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    return np.array([*codes.values(), np.nan])[places]
