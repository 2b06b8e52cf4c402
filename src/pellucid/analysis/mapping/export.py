"""A map's result for other programs: one JSON object, and the columns added to each row."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from pellucid.algorithms.scores import Estimate
from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.mapping.notes import unlabelled_rows
from pellucid.analysis.mapping.result import MapResult, Score, Subgroup


def result_dict(result: MapResult) -> dict[str, Any]:
    outcome, hierarchy = result.outcome, result.hierarchy
    default = hierarchy.default_ids()
    extents = _extents(result.table.frame)
    whole: dict[str, Any] = {
        "rows": len(outcome.values),
        "rows_left_out": unlabelled_rows(outcome),
        "target": outcome.name,
        "task": "classification" if outcome.classes else "regression",
        "classes": list(outcome.classes),
        "positive": None if outcome.positive is None else outcome.classes[outcome.positive],
        "threshold": result.threshold,
        "signal": result.signal,
        "score": score_dict(result.score),
        "columns": [vars(column) | extents.get(column.name, {}) for column in result.columns],
        "subgroups": [subgroup_dict(hierarchy.subgroups[number]) for number in default],
        "gradient_columns": list(hierarchy.gradient_columns),
        "hierarchy": {
            "levels": [list(level) for level in hierarchy.levels],
            "default": hierarchy.default,
            "other_subgroups": [
                subgroup_dict(g) for g in hierarchy.subgroups.values() if g.id not in default
            ],
        },
        "optimistic": result.optimistic,
        "notes": [*result.warnings, *result.notes],
        "methods": result.methods,
    }
    if follow_up := outcome.follow_up:
        whole["follow_up"] = {
            "time": follow_up.column,
            "horizon": follow_up.horizon,
            "censored": follow_up.lost(),
        }
        labels = hierarchy.labels()
        for group in whole["subgroups"]:
            curve = follow_up.curve(labels == group["id"])
            group["kaplan_meier"] = {
                name: getattr(curve, name).tolist() for name in ("time", "event_free", "at_risk")
            }
    if result.trials:
        whole["forests"] = [
            {"name": t.name, "trees": t.trees, "score": score_dict(t.score), "seconds": t.seconds,
             "subgroups": int(max(t.labels.max(), 0))}
            for t in result.trials
        ]  # fmt: skip
    return whole


def score_dict(score: Score) -> dict[str, Any]:
    return {"metric": score.metric, **_estimate(score.estimate), "chance": score.chance}


def subgroup_dict(group: Subgroup) -> dict[str, Any]:
    rule = group.rule
    return {
        "id": group.id,
        "parent": group.parent,
        "size": group.size,
        "rule": rule.text,
        "rule_fits": rule.fits,
        "precision": rule.precision,
        "recall": rule.recall,
        "conditions": [asdict(condition) for condition in rule.conditions],
        "matched": {"size": rule.matched, **_estimate(rule.outcome)},
        "stability": group.stability,
        "outcome": {"class": group.outcome_class, **_estimate(group.outcome)},
    }


def added_columns(
    model: MapModel, position: np.ndarray, subgroups: np.ndarray, prediction: np.ndarray
) -> dict[str, np.ndarray | list[Any]]:
    classes = model.outcome.classes
    return {
        "map_x": position[:, 0],
        "map_y": position[:, 1],
        "subgroup": subgroups,
        "prediction": np.array(classes, object)[model.decide(prediction)] if classes else prediction[:, 0],
        **{f"p_{name}": prediction[:, place] for place, name in enumerate(classes)},
    }


def _estimate(estimate: Estimate) -> dict[str, float | None]:
    return {
        name: float(value) if math.isfinite(value) else None for name, value in estimate._asdict().items()
    }


def _extents(frame: pl.DataFrame) -> dict[str, dict[str, float | None]]:
    """Of the finite values in every column of numbers."""
    extents = {}
    for column in frame.get_columns():
        if column.dtype.is_numeric():
            cells = (column.drop_nulls() if column.has_nulls() else column).to_numpy()
            cells = cells[np.isfinite(cells)]
            figures = (
                (cells.min().item(), float(cells.mean()), cells.max().item()) if len(cells) else (None,) * 3
            )
            extents[column.name] = dict(zip(("min", "mean", "max"), figures, strict=True))
    return extents
