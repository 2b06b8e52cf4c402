"""The cells that an exploration's page holds: as many as fit, and no identifier that was not asked for."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pellucid.analysis.exploring.columns import ColumnSummary
from pellucid.analysis.exploring.job import Exploration
from pellucid.data.notes import listed
from pellucid.views.exploring.columns import MOST_CARDS, clipped
from pellucid.views.fields import Field, column_field, narrow
from pellucid.views.scene import Grid

BUDGET = 11_000_000
CELL_SIZE = 11  # a float in base64
MOST_ROWS = 100_000
FEWEST_ROWS = 500
FIRST_ROWS = 6
FIRST_COLUMNS = 60


@dataclass(frozen=True)
class Rows:
    positions: np.ndarray
    total: int
    fields: tuple[Field, ...]
    edges: list[list[float] | None]  # of each field's histogram


def first_rows(result: Exploration) -> Grid:
    allowed = _allowed(result)
    shown = allowed[:FIRST_COLUMNS]
    cells = [result.table.cells[column.name].head(FIRST_ROWS).to_list() for column in shown]
    rows = tuple(
        (f"{place + 1:,}", *("" if cell is None else clipped(str(cell)) for cell in row))
        for place, *row in zip(result.positions[:FIRST_ROWS].tolist(), *cells, strict=True)
    )
    captions = [f"The first {len(shown)} columns."] if len(shown) < len(allowed) else []
    if hidden := [c.name for c in result.columns if c.identifying and c.name not in result.ids]:
        captions.append(f"Kept out of this file unless chosen to name the rows (--id): {listed(hidden)}.")
    numeric = tuple(place for place, column in enumerate(shown, 1) if column.kind == "number")
    header = ("Row", *(column.name for column in shown))
    return Grid(header, rows, (0, *numeric), one_line=True, title="First rows", caption=" ".join(captions))


def embedded_rows(result: Exploration) -> tuple[Rows, str]:
    """The rows, and what to say about any that were left out."""
    allowed, total = _allowed(result), len(result.positions)
    count = min(total, MOST_ROWS, max(FEWEST_ROWS, BUDGET // (CELL_SIZE * (len(allowed) + 1))))
    rows = np.sort(np.random.default_rng(0).choice(total, count, replace=False))
    wanted = [*result.compared[:1], *result.ids, *result.compared]
    wanted += [each.column.name for each in result.target.breakdowns] if result.target else []
    by_name = {column.name: column for column in allowed}
    fields, room = {}, BUDGET
    for name in list(dict.fromkeys([*wanted, *by_name]))[:MOST_CARDS]:
        if room < count:
            break
        identifying = by_name[name].identifying
        values = result.table.cells[name].cast(pl.String) if identifying else result.table.typed[name]
        field = column_field(values.gather(rows), "id" if identifying else "input")
        if (size := field.embedded_size()) <= room:
            fields[name] = field
            room -= size

    omissions = []
    if count < total:
        omissions.append(
            f"These plots, counts and rows come from a random {count:,} of the {total:,} rows. "
            "Every figure elsewhere on the page comes from all rows."
        )
    if left_out := [name for name in by_name if name not in fields]:
        omissions.append(f"To keep this file small, it lacks the cells of {listed(left_out)}.")
    kept = [column for column in allowed if column.name in fields]
    edges = [c.spread.edges if c.spread and not c.identifying else None for c in kept]
    packed = Rows(narrow(result.positions[rows]), total, tuple(fields[c.name] for c in kept), edges)
    return packed, " ".join(omissions)


def _allowed(result: Exploration) -> list[ColumnSummary]:
    return [column for column in result.columns if not column.identifying or column.name in result.ids]
