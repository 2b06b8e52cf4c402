"""A ranking of learners, as a scene and as JSON."""

from dataclasses import replace
from typing import Any

import numpy as np

from pellucid.analysis.comparing.entrants import GUESSING
from pellucid.analysis.comparing.ranking import Ranking, Standing, error_of
from pellucid.analysis.learning.marking import fold_figures
from pellucid.analysis.mapping.result import METRIC_WORDS
from pellucid.data.notes import listed
from pellucid.views.figures import Dots, Plot, Stroke
from pellucid.views.learning.evaluation import class_panels, roc_panel
from pellucid.views.scene import Axis, Grid, Panel, Scene, Section, Text
from pellucid.views.wording import counted, number

NEAR_PERFECT = 0.995


def ranking_verdict(ranking: Ranking) -> str:
    best, *rest = _learners(ranking) or ranking.standings
    value, low, high = best.score.estimate
    stated = f"{METRIC_WORDS[best.score.metric]} {value:.3f} (95% interval {low:.3f} to {high:.3f})"
    if best.name == GUESSING or low <= best.score.chance:
        return f"No learner clearly beats guessing. The highest is {best.title}, with {stated}."
    said = f"{best.title} scores highest, with {stated}; guessing gives {best.score.chance:.3f}."
    if close := [other.title for other in rest if other.score.estimate.value >= low]:
        said += f" Within that interval: {listed(close, 6)}. Other rows could change their order."
    if value >= NEAR_PERFECT:
        said += " That is nearly perfect: check that every input was known before the outcome."
    return said


def ranking_dict(ranking: Ranking) -> dict[str, Any]:
    outcome, problem = ranking.outcome, ranking.problem
    learners = [
        {
            "name": x.name,
            "title": x.title,
            "score": {"metric": x.score.metric, **x.score.estimate._asdict(), "chance": x.score.chance},
            "train_error": x.train_error,
            "test_error": error_of(x.marks, outcome),
            "test": x.marks.figures(outcome)
            | ({"auc": 0.5} if x.name == GUESSING and x.score.metric == "auc" else {}),
            "folds": fold_figures(x.tests, outcome),
            "fit_seconds": x.fit_seconds,
            "predict_seconds": x.predict_seconds,
        }
        for x in ranking.standings
    ]
    at_random = (
        {"expected": 1 / len(outcome.classes), "measured": ranking.at_random} if outcome.classes else None
    )
    return {
        "task": "classification" if outcome.classes else "regression",
        "target": outcome.name,
        "classes": list(outcome.classes),
        "positive": None if outcome.positive is None else outcome.classes[outcome.positive],
        "rows": len(problem.rows),
        "folds": ranking.folds,
        "verdict": ranking_verdict(ranking),
        "learners": learners,
        "not_run": [absence._asdict() for absence in ranking.absent],
        "random_guess": at_random,
        "columns": [{"name": name, "used": not why, "reason": why} for name, why in problem.reasons.items()],
        "notes": [*ranking.warnings, *ranking.notes],
    }


def ranking_scene(ranking: Ranking, on_page: bool) -> Scene:
    outcome, learners = ranking.outcome, _learners(ranking)
    top: list[Panel] = [Text((ranking_verdict(ranking),), "lead")]
    top += [Text(ranking.warnings, "warning")] * bool(ranking.warnings)
    top.append(_table(ranking, on_page))
    if on_page:
        half = outcome.positive is not None and bool(learners)
        top.append(replace(_intervals(ranking), width="half" if half else "full"))
        if half:
            curves = [(x.title, i, x.marks) for i, x in enumerate(ranking.standings) if x.name != GUESSING]
            top.append(roc_panel(curves, outcome))
    sections = [Section("Ranking", tuple(top))]
    if outcome.classes:
        sections += [
            Section(f"Held-out predictions: {x.title}", class_panels(x.marks, outcome))
            for x in (learners if on_page else learners[:1])
        ]
    if ranking.absent:
        reasons = tuple(f"{absence.title}: {absence.reason}" for absence in ranking.absent)
        sections.append(Section("Not run", (Text(reasons, "list"),)))
    notes = list(ranking.notes)
    if outcome.classes:
        notes.append(
            f"Drawing one of {len(outcome.classes)} classes at random should be right "
            f"{1 / len(outcome.classes):.1%} of the time, and was right {ranking.at_random:.1%} of the time."
        )
    notes.append(
        "No setting was tuned. The winner was chosen on these folds, so its score is a little flattering."
    )
    sections.append(Section("Notes", (Text(tuple(notes), "list"),)))
    event = "" if outcome.positive is None else f" = {outcome.classes[outcome.positive]}"
    subtitle = f"{outcome.name}{event}, {counted(len(ranking.problem.rows), 'row')}, {ranking.folds} folds"
    return Scene(f"Learners compared on {ranking.problem.table.name}", subtitle, tuple(sections))


def _learners(ranking: Ranking) -> list[Standing]:
    return [standing for standing in ranking.standings if standing.name != GUESSING]


def _table(ranking: Ranking, on_page: bool) -> Grid:
    outcome = ranking.outcome

    def error(value: float) -> str:
        return f"{value:.1%}" if outcome.classes else number(value, 4)

    rows = tuple(
        (
            x.title,
            f"{x.score.estimate.value:.3f}",
            f"{x.score.estimate.low:.3f} to {x.score.estimate.high:.3f}",
            error(x.train_error),
            error(error_of(x.marks, outcome)),
            f"{x.fit_seconds + x.predict_seconds:.3f}",
        )
        for x in ranking.standings
    )
    metric = METRIC_WORDS[ranking.standings[0].score.metric]
    return Grid(
        ("Learner", metric[0].upper() + metric[1:], "95% interval", "Train error", "Test error", "Seconds"),
        rows,
        (1, 2, 3, 4, 5),
        "ranking" if on_page else None,
        one_line=on_page,
        caption=f"Error is the {'share of rows wrong' if outcome.classes else 'mean squared error'}. Seconds are "
        "processor time to prepare, fit and predict one fold. Guessing always gives the training rows' "
        f"{'commonest class' if outcome.classes else 'mean'}.",
    )


def _intervals(ranking: Ranking) -> Plot:
    standings = ranking.standings
    value, low, high = np.array([x.score.estimate for x in standings]).clip(-1).T
    places = np.arange(len(standings))
    whiskers = (Stroke(np.full(2, i + 1.0), np.array([low[i], high[i]]), int(i), width=2) for i in places)
    return Plot(
        Axis("Rank", (0.5, len(places) + 0.5)),
        Axis(METRIC_WORDS[standings[0].score.metric]),
        (*whiskers, Dots(places + 1.0, value, places, size=1.5)),
        tuple((x.title, place) for place, x in enumerate(standings)),
        title="Held-out scores, with 95% intervals",
        caption="Values below -1 are drawn at -1." if low.min() == -1 else "",
    )
