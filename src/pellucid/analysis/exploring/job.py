"""A table explored: its columns, its repeated rows, and what goes with what."""

import math
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import chain, combinations
from typing import Any

import numpy as np
import polars as pl

from pellucid.analysis.exploring.associations import Coded, Link, coded, correlations, likely_pairs, link
from pellucid.analysis.exploring.columns import ColumnSummary, summarise
from pellucid.analysis.exploring.target import Target, against_target
from pellucid.analysis.mapping.characteristics import as_numbers
from pellucid.analysis.study.leaks import telltale_columns
from pellucid.analysis.study.outcome import read_outcome
from pellucid.data.notes import quoted
from pellucid.data.table import Table
from pellucid.errors import InputError

MOST_COMPARED = 50
MOST_CORRELATED = 30


@dataclass(frozen=True)
class Exploration:
    table: Table  # without its duplicates, if they were removed
    positions: np.ndarray  # each row's place in the table as given
    duplicates: int  # rows that repeat an earlier row in every cell
    removed: int
    duplicates_but_for_ids: int  # further rows that repeat one in all but the id columns
    incomplete_rows: int
    columns: tuple[ColumnSummary, ...]
    ids: tuple[str, ...]  # the columns that the user allows a report to name rows by
    compared: tuple[str, ...]  # most strongly linked first
    links: dict[tuple[str, str], Link]  # for each pair of those; the pairs beyond chance come first
    pairs: int  # that the table has, measured or not
    correlated: tuple[str, ...]
    correlations: np.ndarray
    target: Target | None
    telltales: tuple[str, ...]  # columns whose being filled in gives the target away


def explore_table(
    table: Table, target: str | None = None, ids: tuple[str, ...] = (), drop_duplicates: bool = False
) -> Exploration:
    ids = tuple(dict.fromkeys(table.column(name).name for name in ids))
    named = table.target if target is None else table.column(target).name
    repeats = repeated_rows(table.cells)
    duplicates, positions = int(repeats.sum()), np.arange(len(repeats))
    removed = duplicates if drop_duplicates else 0
    if removed:
        positions = positions[~repeats]
        lines = None if table.lines is None else np.asarray(table.lines)[positions]
        table = replace(table, cells=table.cells[positions], frame=table.frame[positions], lines=lines)

    values = {series.name: series for series in table.frame.get_columns()}
    columns = {column.name: summarise(column, values[column.name]) for column in table.columns}
    comparable = [column for column in columns.values() if column.comparable]
    codes = {column.name: coded(column, values[column.name]) for column in comparable}
    against = None
    if named in codes:
        against = against_target(columns[named], values[named], comparable, codes)
    elif named is not None and target is not None:
        raise InputError(_why_no_target(table, columns[named]))

    pairs = math.comb(len(codes), 2)
    chosen = _worth_comparing(codes, against)
    measured = [((a, b), link(codes[a], codes[b])) for a, b in combinations(chosen, 2)]
    measured.sort(key=lambda pair: (not pair[1].beyond_chance(pairs), -np.nan_to_num(pair[1].strength)))
    links = dict(measured)
    compared = tuple(dict.fromkeys(chain([against.column.name] if against else [], *links)))
    numbers = [name for name in compared if columns[name].kind == "number"][:MOST_CORRELATED]
    correlated = tuple(name for name in chosen if name in numbers)
    return Exploration(
        table=table,
        positions=positions,
        duplicates=duplicates,
        removed=removed,
        duplicates_but_for_ids=_repeats_but_for_ids(table, duplicates - removed),
        incomplete_rows=_incomplete_rows([values[name] for name in columns if columns[name].missing]),
        columns=tuple(columns.values()),
        ids=ids,
        compared=compared,
        links=links,
        pairs=pairs,
        correlated=correlated,
        correlations=correlations([as_numbers(values[name]) for name in correlated])
        if correlated
        else np.eye(0),
        target=against,
        telltales=_telltales(table, against.column.name) if against else (),
    )


def _telltales(table: Table, target: str) -> tuple[str, ...]:
    """An association uses only the rows that have both values, so it cannot see these."""
    try:
        return tuple(telltale_columns(table, read_outcome(table, target, None, ())[0]))
    except InputError:  # a date, say, can be explored but is no outcome
        return ()


def repeated_rows(cells: pl.DataFrame) -> np.ndarray:
    """Whether each row repeats an earlier one. Hashes find the suspects, whose cells then decide."""
    suspects = np.flatnonzero(cells.hash_rows().is_duplicated().to_numpy())
    repeats = np.zeros(cells.height, bool)
    if len(suspects):
        repeats[suspects] = ~cells[suspects].to_struct().is_first_distinct().to_numpy()
    return repeats


def _repeats_but_for_ids(table: Table, identical: int) -> int:
    ids = [column.name for column in table.columns if column.kind == "id"]
    if not 0 < len(ids) < len(table.columns):
        return 0
    others = pl.DataFrame([series for series in table.cells.get_columns() if series.name not in ids])
    return int(repeated_rows(others).sum()) - identical


def _incomplete_rows(gappy: list[pl.Series]) -> int:
    incomplete = np.zeros(len(gappy[0]) if gappy else 0, bool)
    for series in gappy:
        incomplete |= series.is_null().to_numpy()
    return int(incomplete.sum())


def _why_no_target(table: Table, column: ColumnSummary) -> str:
    start = f"{table.name}: the column {quoted(column.name)} cannot be the target, because"
    if column.identifying:
        remedy = f'read it as a category (--kind "{column.name}=category")'
        return f"{start} {column.reason}. Choose another, or {remedy}."
    return f"{start} it has fewer than two different values. Choose another."


def _worth_comparing(codes: dict[str, Coded], target: Target | None) -> list[str]:
    names = list(codes)
    if len(names) <= MOST_COMPARED:
        return names
    leading = [target.column.name, *(each.column.name for each in target.breakdowns[:8])] if target else []
    screened = (names[place] for pair in likely_pairs(list(codes.values())) for place in pair)
    chosen = set(list(dict.fromkeys(chain(leading, screened)))[:MOST_COMPARED])
    return [name for name in names if name in chosen]


def date_text(milliseconds: float, with_time: bool = True) -> str:
    moment = datetime(1970, 1, 1) + timedelta(seconds=milliseconds // 1000)
    return moment.isoformat(" ").removesuffix(" 00:00:00") if with_time else moment.date().isoformat()


def exploration_dict(result: Exploration) -> dict[str, Any]:
    names, target = result.correlated, result.target
    return {
        "rows": len(result.positions),
        "duplicate_rows": result.duplicates,
        "rows_removed": result.removed,
        "incomplete_rows": result.incomplete_rows,
        "columns": [_column_dict(column) for column in result.columns],
        "associations": [
            {"columns": list(pair), **_link_dict(each, result.pairs)} for pair, each in result.links.items()
        ],
        "correlations": {
            "columns": list(names),
            "pearson": [list(map(_finite, row)) for row in result.correlations.tolist()],
        },
        "target": target
        and {
            "name": target.column.name,
            "classes": sorted(target.classes) or None,
            "associations": [
                {"column": each.column.name, **_link_dict(each.link, len(target.breakdowns) + 1)}
                for each in target.breakdowns
            ],
        },
        "notes": list(result.table.notes),
    }


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _link_dict(each: Link, tries: int) -> dict[str, Any]:
    return {"strength": _finite(each.strength), "rows": each.rows, "beyond_chance": each.beyond_chance(tries)}


def _column_dict(column: ColumnSummary) -> dict[str, Any]:
    record: dict[str, Any] = {
        "name": column.name,
        "kind": column.kind,
        "missing": column.missing,
        "distinct": column.distinct,
    }
    spread = column.spread
    if spread and column.kind == "date":
        record |= {"earliest": date_text(spread.low), "latest": date_text(spread.high)}
    elif spread:
        record |= {
            "min": spread.low,
            "mean": spread.mean,
            "max": spread.high,
            "sd": _finite(spread.deviation),
        }
        record |= dict(zip(("q1", "median", "q3"), spread.quartiles, strict=True))
        below, above = spread.far
        record["infinite"] = column.infinite
        record["histogram"] = {
            "edges": list(spread.edges),
            "counts": list(spread.counts),
            "below": below,
            "above": above,
        }
    elif column.infinite:
        record |= {"min": None, "mean": None, "max": None, "infinite": column.infinite}
    if column.commonest and not column.identifying:
        record["values"] = dict(column.commonest)
    return record
