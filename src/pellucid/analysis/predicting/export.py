"""Predictions and their validation as one JSON object."""

import math
from typing import Any

import numpy as np

from pellucid.analysis.mapping.export import score_dict
from pellucid.analysis.predicting.job import Predictions
from pellucid.analysis.predicting.validation import Agreement, Validation


def predictions_dict(result: Predictions) -> dict[str, Any]:
    outcome, score, first = result.model.outcome, result.model.score, result.first.answers
    columns = {**first.columns, "unusual": first.unusual}
    whole = {
        "rows": result.rows,
        "target": outcome.name,
        "task": "classification" if outcome.classes else "regression",
        "classes": outcome.classes,
        "positive": None if outcome.positive is None else outcome.classes[outcome.positive],
        "predicted": {name: result.classes[name] for name in outcome.classes} or {"mean": result.mean[0]},
        "subgroups": [{"id": number, "size": size} for number, size in sorted(result.subgroups.items())],
        "unusual_rows": result.unusual,
        "copies_of_training_rows": result.copies,
        "training_score": score and score_dict(score),
        "first_rows": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
        "validation": result.validation and _validation(result.validation),
        "notes": [*result.warnings, *result.notes],
    }
    return dict(_plain(whole))


def _validation(validation: Validation) -> dict[str, Any]:
    return {
        "rows": validation.rows,
        "score": validation.score and score_dict(validation.score),
        "calibration": _agreement(validation.calibration),
        "training_calibration": _agreement(validation.training_calibration),
        "subgroups": [
            {
                "id": group.id,
                "rule": group.rule.text,
                "class": group.outcome_class,
                "size": size,
                "outcome": outcome and outcome._asdict(),
                "training_size": group.size,
                "training_outcome": group.outcome._asdict(),
            }
            for group, size, outcome in validation.subgroups
        ],
    }


def _agreement(agreement: Agreement) -> dict[str, Any]:
    bands = agreement.bands
    return {
        "predicted": agreement.predicted,
        "observed": agreement.observed._asdict(),
        "bands": [dict(zip(bands._fields, band, strict=True)) for band in zip(*bands, strict=True)],
    }


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
