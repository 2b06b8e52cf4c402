"""Map results built by hand, so that a test knows every figure that the report should show."""

import numpy as np
import polars as pl

from pellucid.analysis.mapping.result import (
    Cases,
    ColumnUse,
    Condition,
    Estimate,
    Hierarchy,
    MapResult,
    Outcome,
    Rule,
    Score,
    Subgroup,
)
from pellucid.data.table import Column, Table

MARKUP = '</script><img src=x onerror="window.injected=1">[bold]'


def made_result(rows=120, classes=("No", "Yes"), extra=None, name="clinic.csv"):
    """Two islands: the first half of the rows is young, on the left, with few events.

    Each island splits in two at the finer level. Rows 0 to 5 share one position, and the last row has
    no outcome and no subgroup.
    """
    row = np.arange(rows)
    right = row >= rows // 2
    position = np.random.default_rng(0).uniform(-1, 1, (rows, 2)) + np.outer(right, [10, 0])
    position[:6] = (-3, -3)
    values, prediction = _outcome_and_prediction(row, right, classes)
    values[-1] = np.nan
    frame = pl.DataFrame(
        {
            "patient": "secret-" + pl.Series(row).cast(pl.String),
            "age": np.where(right, 70, 30) + row % 10,
            "change": -(row % 7) - 0.25,
            "ward": np.where(right, "=cmd()", "north"),
            **(extra or {}),
            "fate": values,
        }
    )
    kinds = {"patient": "id"} | {
        key: "number" if dtype.is_numeric() else "date" if dtype.is_temporal() else "category"
        for key, dtype in frame.drop("patient").schema.items()
    }
    reasons, importance = {"patient": "it names each row", "fate": "it is the outcome"}, {"age": 0.9}
    metric, chance = {0: ("r2", 0.0), 2: ("auc", 0.5)}.get(len(classes), ("accuracy", 0.1))
    return MapResult(
        table=Table(name, frame, frame, tuple(Column(key, kind) for key, kind in kinds.items())),
        outcome=Outcome("fate", classes, 1 if len(classes) == 2 else None, values),
        columns=tuple(
            ColumnUse(key, kind, key not in reasons, reasons.get(key), importance.get(key, 0.0), True)
            for key, kind in kinds.items()
        ),
        id_columns=(),
        signal=True,
        score=Score(metric, Estimate(0.85, 0.78, 0.91), chance),
        prediction=prediction,
        threshold=0.5 if len(classes) == 2 else None,
        position=position,
        optimistic=False,
        hierarchy=_hierarchy(row, right, classes),
        unusual={7: "age is far above the rest"},
        cases=lambda asked, k, j: _cases(asked, k, j, prediction),
        warnings=(),
        notes=("A note.",),
        methods="Made by hand.",
    )


def no_subgroups(rows=120):
    return Hierarchy({}, (), 0, np.full(rows, -1), ())


def _outcome_and_prediction(row, right, classes):
    if not classes:
        return 10.0 * right + row % 3, 1 + 10.0 * right[:, None]
    if len(classes) == 2:
        risk = np.where(right, 0.8, 0.1)
        return np.where(right, row % 5 > 0, row % 10 == 0).astype(float), np.column_stack([1 - risk, risk])
    place = row % len(classes)
    return place.astype(float), 0.5 * np.eye(len(classes))[place] + 0.5 / len(classes)


def _hierarchy(row, right, classes):
    finest = 3 + 2 * right + row % 2
    finest[-1] = -1

    def subgroup(id_, parent, leaves):
        size, old = int(np.isin(finest, leaves).sum()), leaves[0] > 4
        outcome = Estimate(0.8, 0.68, 0.88) if old else Estimate(0.1, 0.05, 0.2)
        conditions = (Condition("age", ">" if old else "<=", 50, False),)
        text = "No simple rule fits" if parent else "age > 50" if old else "age ≤ 50"
        rule = Rule(text, conditions, len(row) // 2, 0.98, 1.0, outcome, fits=parent is None)
        return Subgroup(
            id_, parent, size, classes[1] if classes else None, outcome, 0.4 if parent else 0.9, rule
        )

    groups = [subgroup(1, None, [3, 4]), subgroup(2, None, [5, 6])]
    groups += [subgroup(id_, (id_ - 1) // 2, [id_]) for id_ in (3, 4, 5, 6)]
    return Hierarchy({group.id: group for group in groups}, ((1, 2), (3, 4, 5, 6)), 0, finest, ())


def _cases(asked, k, j, prediction):
    neighbours, weights = np.full((len(asked), k), -1), np.zeros((len(asked), k))
    neighbours[:, :2], weights[:, :2] = (asked[:, None] + [1, 2]) % len(prediction), (0.25, 0.15)
    columns, pushes = np.full((len(asked), j), -1), np.zeros((len(asked), j))
    columns[:, 0], pushes[:, 0] = 1, prediction[asked, -1] - 0.45
    return Cases(neighbours, weights, np.full(len(asked), 0.45), columns, pushes, np.zeros(len(asked)))
