"""The row-level data behind a map's explorer, cut to a size that can be emailed."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pellucid.analysis.mapping.result import MapResult, Outcome
from pellucid.data.notes import listed
from pellucid.views.fields import Field, column_field, narrow, number_field
from pellucid.views.mapping.finding import event_name
from pellucid.views.mapping.pictures import sample_rows

MOST_ROWS = 100_000
MOST_COLUMNS = 200
BUDGET = 22_000_000  # bytes in the page, which leaves room for the rest of it under 25 MB
COLUMN_BUDGET = 10_000_000
WEIGHT_STEPS = 65_535


@dataclass(frozen=True)
class Points:
    rows: np.ndarray  # each point's table row, ascending
    x: np.ndarray
    y: np.ndarray
    finest: np.ndarray  # its group at the finest level, or -1
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Evidence:
    """`Cases` for every point, flattened."""

    neighbours: np.ndarray
    weights: np.ndarray
    weight_steps: int
    neighbour_outcomes: Field | None  # only when some neighbours are not among the points
    baseline: np.ndarray
    push_columns: np.ndarray
    pushes: np.ndarray
    other_pushes: np.ndarray
    column_names: list[str]


@dataclass(frozen=True)
class RowData:
    points: Points
    evidence: Evidence
    omissions: tuple[str, ...]


def embedded_rows(result: MapResult, ranked_inputs: list[str]) -> RowData:
    total = len(result.position)
    rows = sample_rows(total, MOST_ROWS)
    x, y = result.position[rows].astype(np.float32).T
    finest, evidence = narrow(result.hierarchy.finest[rows]), _evidence(result, rows)
    fields = [_outcome_field(result.outcome, result.outcome.values[rows]), *_prediction_fields(result, rows)]
    arrays = [narrow(rows), x, y, finest, *(v for v in vars(evidence).values() if isinstance(v, np.ndarray))]
    room = BUDGET - sum(array.nbytes for array in arrays) * 4 // 3
    room -= sum(field.embedded_size() for field in [*fields, evidence.neighbour_outcomes] if field)
    room = min(room, COLUMN_BUDGET)

    def take(column: pl.Series) -> pl.Series:
        return column if len(rows) == total else column.gather(rows)

    wanted = [
        column_field(take(result.table.cells[name]).cast(pl.String), "id") for name in result.id_columns
    ]
    if result.unusual:
        reasons = pl.Series("Unusual", [result.unusual.get(row) for row in rows.tolist()], pl.String)
        wanted.append(column_field(reasons, "flag"))
    too_large = []
    for field in wanted:
        if (size := field.embedded_size()) > room * 0.75:
            too_large.append(field.name)
        else:
            fields.append(field)
            room -= size
    inputs = [name for name in ranked_inputs if name not in result.id_columns]
    kept = 0
    for name in inputs[:MOST_COLUMNS]:
        field = column_field(take(result.table.frame[name]), "input")
        room -= field.embedded_size()
        if room < 0:
            break
        fields.append(field)
        kept += 1

    omissions = []
    if len(rows) < total:
        omissions.append(
            f"The map and its row table hold a random {len(rows):,} of the {total:,} rows. "
            "Scores, subgroup figures and characteristics come from all rows."
        )
    if kept < len(inputs):
        omissions.append(
            f"To keep this file small, it holds the cells of the {kept:,} most important of "
            f"{len(inputs):,} columns. The model used them all."
        )
    if too_large:
        omissions.append(f"Too large to include in this file: {listed(too_large)}.")
    return RowData(Points(narrow(rows), x, y, finest, tuple(fields)), evidence, tuple(omissions))


def _outcome_field(outcome: Outcome, values: np.ndarray) -> Field:
    if not outcome.classes:
        return number_field(outcome.name, "outcome", values)
    codes = narrow(np.nan_to_num(values, nan=-1))
    styles = [1, 0] if outcome.positive == 0 else None  # the event is always the warm colour
    return Field(outcome.name, "outcome", "category", codes, -1, levels=list(outcome.classes), styles=styles)


def _prediction_fields(result: MapResult, rows: np.ndarray) -> list[Field]:
    """The last field with the role "prediction" is the one that a case's pushes add up to."""
    outcome, prediction, actual = result.outcome, result.prediction[rows], result.outcome.values[rows]
    if not outcome.classes:
        value = prediction[:, 0].astype(np.float64)
        return [
            Field(f"Predicted {outcome.name}", "prediction", "number", value, estimated=True),
            Field("Error", "error", "number", np.abs(value - actual).astype(np.float32), estimated=True),
        ]

    def share(values: np.ndarray) -> np.ndarray:
        return values.astype(np.float32)

    given_to_truth = prediction[np.arange(len(rows)), np.nan_to_num(actual).astype(np.int64)]
    error = Field("Error", "error", "percent", share(np.where(np.isnan(actual), np.nan, 1 - given_to_truth)))
    if outcome.positive is not None:
        risk = share(prediction[:, outcome.positive])
        return [Field(f"Risk of {event_name(outcome)}", "prediction", "percent", risk), error]
    chosen = narrow(prediction.argmax(axis=1))
    return [
        Field(f"Predicted {outcome.name}", "prediction", "category", chosen, levels=list(outcome.classes)),
        Field("Probability of that class", "prediction", "percent", share(prediction.max(axis=1))),
        error,
    ]


def _evidence(result: MapResult, rows: np.ndarray) -> Evidence:
    sampled = len(rows) < len(result.position)
    neighbours, columns = (10, 6) if len(rows) <= 30_000 else (4, 4) if sampled else (5, 4)
    cases = result.cases(rows, neighbours, columns)
    nearest = cases.neighbours.ravel()
    return Evidence(
        neighbours=narrow(nearest),
        weights=np.rint(cases.weights.ravel().clip(0, 1) * WEIGHT_STEPS).astype(np.uint16),
        weight_steps=WEIGHT_STEPS,
        neighbour_outcomes=_outcome_field(result.outcome, result.outcome.values[nearest])
        if sampled
        else None,
        baseline=cases.baseline.astype(np.float32),
        push_columns=narrow(cases.push_columns.ravel()),
        pushes=cases.pushes.ravel().astype(np.float32),
        other_pushes=cases.other_pushes.astype(np.float32),
        column_names=[column.name for column in result.columns],
    )
