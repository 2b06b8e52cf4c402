"""What `pellucid learn --json` prints."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from pellucid.analysis.learning.job import Learned
from pellucid.analysis.learning.marking import agreement, fold_figures
from pellucid.views.learners import view_of
from pellucid.views.learning.report import full_player, notes_of, warnings_of


def learned_dict(learned: Learned) -> dict[str, Any]:
    problem, lesson, model = learned.problem, learned.run.lesson, learned.run.model
    outcome, preparation, judged = problem.outcome, learned.fitted.preparation, learned.judged()
    player = full_player(learned)
    result = {
        "algorithm": lesson.learner.name,
        "task": "clustering" if outcome is None else "classification" if outcome.classes else "regression",
        "rows": len(problem.rows),
        "rows_left_out": problem.table.cells.height - len(problem.rows),
        "columns": [{"name": x, "used": why is None, "reason": why} for x, why in problem.reasons.items()],
        "inputs": preparation.names.columns,
        "scale": preparation.scale,
        "settings": asdict(lesson.settings),
        "steps": [
            {"label": label, "sentence": frame.sentence, "formula": frame.formula}
            for label, frame in zip(player.labels, player.frames, strict=True)
        ],
        "model": view_of(lesson.learner).figures(lesson, model),
    }
    predictions = [
        {"row": row, **_answer(learned, outputs)}
        for row, outputs in zip(judged.rows.tolist(), judged.outputs, strict=True)
    ]
    if outcome:
        result |= {
            "target": outcome.name,
            "classes": outcome.classes,
            "positive": None if outcome.positive is None else outcome.classes[outcome.positive],
            "train": learned.train.figures(outcome),
            "test": judged.figures(outcome) if learned.tests else None,
            "folds": fold_figures(learned.tests, outcome) if len(learned.tests) > 1 else None,
        }
        for entry, truth in zip(predictions, judged.truth.tolist(), strict=True):
            entry["actual"] = outcome.classes[int(truth)] if outcome.classes else truth
    elif problem.reference and problem.reference.classes:
        result["agreement"] = agreement(judged, problem.reference)
    cases = [
        {
            "case": case.text,
            **_answer(learned, case.outputs),
            "evidence": model.explain(preparation.inputs(case.values)[0]),
        }
        for case in learned.cases
    ]
    notes = (*warnings_of(learned), *notes_of(learned))
    return _plain(result | {"predictions": predictions, "cases": cases, "notes": notes})


def _answer(learned: Learned, outputs: np.ndarray) -> dict[str, Any]:
    outcome = learned.problem.outcome
    if outcome is None:
        return {"prediction": int(outputs.argmax()), "memberships": outputs}
    if not outcome.classes:
        return {"prediction": outputs[0]}
    shares = dict(zip(outcome.classes, outputs.tolist(), strict=True))
    return {"prediction": outcome.classes[outputs.argmax()], "probabilities": shares}


def _plain(value: Any) -> Any:
    """JSON has no arrays, records, NaN or infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
