"""SPSS, Stata and SAS files."""

import io
from collections import Counter
from pathlib import Path
from typing import Any

import polars as pl
lazy import pyreadstat

from pellucid.data import limits
from pellucid.data.contents import Contents
from pellucid.data.damage import damaged, reporting_damage
from pellucid.data.formats import mixed
from pellucid.data.notes import ColumnNotes, counted, listed, quoted
from pellucid.extras import require_extra

_PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}


def read_statistical(data: bytes, name: str, kind: str, path: Path | None, encoding: str | None) -> Contents:
    what = f"{_PROGRAMS[kind]} file"
    require_extra("stats", f"Reading the {what} {name}")
    read = getattr(pyreadstat, f"read_{kind}")
    options: dict[str, Any] = {"output_format": "dict"}
    if kind in ("sav", "dta", "sas7bdat"):
        options["user_missing"] = True
    if encoding and kind != "por":
        options["encoding"] = encoding
    with reporting_damage(name, f"{what}, or one whose encoding must be set (--encoding)"):
        _, about = read(io.BytesIO(data), metadataonly=True, **options)
        promised = about.number_rows or 0
        limits.check_shape(name, promised, about.number_columns)
        most = min(limits.MAX_ROWS, limits.MAX_CELLS // max(about.number_columns, 1))
        values, about = read(io.BytesIO(data), **options, **({} if promised > 0 else {"row_limit": most + 1}))
        labels = about.variable_value_labels
        if kind == "sas7bdat" and (catalog := _catalog_beside(path)):
            formats = pyreadstat.read_sas7bcat(str(catalog), output_format="dict")[1].value_labels
            labels = {column: formats[x] for column, x in about.variable_to_label.items() if x in formats}
    rows = max(map(len, values.values()), default=0)
    limits.check_shape(name, rows, len(values))
    if rows < promised or None in values or (kind == "xport" and len(data) % 80):
        raise damaged(name, what)
    notes, columns, kinds = ColumnNotes(), [], {}
    for column in list(values):
        named = labels.get(column, {})
        cells = _without_user_missing(column, list(values.pop(column)), about, named, notes)
        if used := _labels_for(column, cells, named, notes):
            cells, kinds[column] = [used.get(cell) for cell in cells], "category"
        columns.append(mixed.settle(*mixed.spell(cells)).alias(column))
    return Contents(pl.DataFrame(columns), notes.sentences(), kinds=kinds)


def _catalog_beside(path: Path | None) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    candidates = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")) if path else ()
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def _without_user_missing(
    column: str, cells: list[Any], about: Any, labels: dict[Any, str], notes: ColumnNotes
) -> list[Any]:
    cells = [cell if cell == cell and cell != "" else None for cell in cells]
    tags, ranges = about.missing_user_values.get(column, ()), about.missing_ranges.get(column, ())
    if not tags and not ranges:
        return cells
    marks = {
        cell: count
        for cell, count in Counter(cells).items()
        if cell in tags or any(_within(cell, span["lo"], span["hi"]) for span in ranges)
    }
    if marks:
        shown = listed(_code(x) + (f" {quoted(labels[x])}" if x in labels else "") for x in marks)
        text = f"the file declares {shown} as missing ({counted(sum(marks.values()), 'cell')})"
        notes.add(column, text, "values that the file declares as missing are missing")
    return [None if cell in marks else cell for cell in cells]


def _within(cell: Any, low: Any, high: Any) -> bool:
    comparable = type(cell) is type(low) or (isinstance(cell, int | float) and isinstance(low, int | float))
    return comparable and low <= cell <= high


def _labels_for(column: str, cells: list[Any], labels: dict[Any, str], notes: ColumnNotes) -> dict[Any, str]:
    """Labels replace codes if every code has one. A scale with only its ends labelled stays a number."""
    codes = set(cells) - {None} if labels else set()
    used = {code: label.strip() for code, label in labels.items() if code in codes and label.strip()}
    if not used:
        return {}
    if len(used) < len(codes):
        shown = listed(f"{_code(code)} is {quoted(label)}" for code, label in used.items())
        topic = "codes are kept, since only some have a label"
        notes.add(column, f"{topic}: {shown}", topic)
        return {}
    notes.add(column, "value labels are shown in place of codes")
    uses = Counter(used.values())
    return {code: label if uses[label] == 1 else f"{label} ({_code(code)})" for code, label in used.items()}


def _code(value: Any) -> str:
    return str(value).removesuffix(".0")
