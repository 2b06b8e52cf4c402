"""Predictions and their validation in words and tables."""

from dataclasses import replace

import numpy as np

from pellucid.analysis.mapping.job import threshold_of
from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.mapping.result import METRIC_WORDS, Estimate, Outcome, Score
from pellucid.analysis.predicting.job import Predictions
from pellucid.analysis.predicting.sample import Sample
from pellucid.analysis.predicting.validation import Agreement, Validation
from pellucid.data.notes import listed
from pellucid.views.mapping.finding import (
    estimate_texts,
    event_name,
    metric_title,
    score_interval,
    score_text,
)
from pellucid.views.scene import Grid, Panel, Scene, Section, Text
from pellucid.views.wording import counted, number, percent

MOST_LEADING = 10
WARNING_TITLE = "Read this before relying on the predictions"


def predictions_summary(result: Predictions, first_rows: bool) -> Scene:
    panels: list[Panel] = [finding(result)]
    if result.warnings:
        panels.append(Text(result.warnings, "warning", title=WARNING_TITLE))
    if validation := result.validation:
        panels += [comparison_table(result, validation), calibration_table(validation)]
    panels += subgroup_tables(result)
    if first_rows:
        hint = f"--rows FILE writes all {result.rows:,}." * (result.rows > len(result.first.rows))
        panels.append(replace(first_predictions(result), caption=hint))
    if result.notes:
        panels.append(Text(result.notes, "list", title="Notes"))
    return Scene(title(result), result.sample.table.name, (Section("", tuple(panels)),))


def title(result: Predictions) -> str:
    return f"Predictions of {result.model.outcome.name}"


def finding(result: Predictions) -> Text:
    model, outcome, rows = result.model, result.model.outcome, counted(result.rows, "row")
    if outcome.positive is not None:
        events, risk = result.classes[outcome.classes[outcome.positive]], result.mean[outcome.positive]
        said = f"{event_name(outcome)} is predicted for {events:,} of {rows}; the average risk is {percent(risk)}."
    elif outcome.classes:
        shares = [f"{name} for {count:,}" for name, count in result.classes.most_common()]
        said = f"Of {rows}, {outcome.name} is predicted to be {listed(shares, 6)}."
    else:
        said = f"The predicted {outcome.name} averages {number(result.mean[0])} over {rows}."
    paragraphs = [said]
    if isinstance(model, MapModel) and (threshold := threshold_of(model)):
        paragraphs.append(f"A row is predicted to have the event from a risk of {percent(threshold)}.")
    if model.score:
        paragraphs.append(_score_sentences(model.score, result.validation, outcome))
    if isinstance(model, MapModel) and not model.signal:
        paragraphs.append(
            "The model found no signal in training, so its predictions are no better than guesses."
        )
    if result.unusual:
        paragraphs.append(
            f"Unlike any training row, so to be treated with care: {counted(result.unusual, 'row')}."
        )
    return Text(tuple(paragraphs), "lead")


def _score_sentences(then: Score, validation: Validation | None, outcome: Outcome) -> str:
    metric = METRIC_WORDS[then.metric]
    if validation is None or (now := validation.score) is None:
        advice = (
            "" if validation else f" To check it on new rows, give a table that holds {outcome.name} too."
        )
        return f"The model's {metric} on rows that it had not seen was {_scored(then)}.{advice}"
    # Two independent 95% intervals differ when the gap exceeds their facing halves added in quadrature.
    low, high = sorted((now.estimate, then.estimate))
    if high.value - low.value <= np.hypot(low.high - low.value, high.value - high.low):
        verdict = "Chance could explain any difference."
    else:
        verdict = f"That is clearly {'worse' if low is now.estimate else 'better'} than in training."
    if now.estimate.low <= now.chance:
        verdict += " These rows do not show that the model beats guessing."
    rows = counted(validation.rows, "row")
    return f"On {rows} with an outcome, {metric} is {_scored(now)}, against {_scored(then)} in training. {verdict}"


def _scored(score: Score | None) -> str:
    return f"{score_text(score, score.estimate.value)} ({score_interval(score)})" if score else "–"


def _estimated(outcome: Outcome, estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    value, interval = estimate_texts(outcome, estimate)
    return f"{value} ({interval})" if np.isfinite(estimate.low) else value


def _amount(outcome: Outcome, value: float) -> str:
    return percent(value) if outcome.classes else number(value)


def _measures(outcome: Outcome) -> tuple[str, str]:
    if outcome.positive is not None:
        return "Average risk", "Share with the event"
    return (
        ("Average confidence", "Share right")
        if outcome.classes
        else ("Average prediction", "Average outcome")
    )


def comparison_table(result: Predictions, validation: Validation) -> Grid:
    trained, then = result.model.outcome, result.model.score
    assert then is not None
    both: tuple[Agreement, ...] = (validation.calibration, validation.training_calibration)
    predicted, observed = _measures(trained)
    rows = (
        ("Rows with an outcome", f"{validation.rows:,}", f"{np.count_nonzero(~np.isnan(trained.values)):,}"),
        (metric_title(then), _scored(validation.score), _scored(then)),
        (predicted, *(_amount(trained, side.predicted) for side in both)),
        (observed, *(_estimated(trained, side.observed) for side in both)),
    )
    caption = "In brackets are 95% intervals. Each training row was predicted without its own outcome."
    return Grid(("Measure", "New rows", "Training"), rows, (1, 2), title="Validation", caption=caption)


def calibration_table(validation: Validation) -> Grid:
    outcome = validation.outcome
    rows = tuple(
        (f"{size:,}", _amount(outcome, predicted), _estimated(outcome, Estimate(*observed)))
        for predicted, *observed, size in zip(*validation.calibration.bands, strict=True)
    )
    caption = "New rows in bands of similar predictions. In a well calibrated model the two columns agree."
    return Grid(("Rows", *_measures(outcome)), rows, (0, 1, 2), title="Calibration", caption=caption)


def subgroup_tables(result: Predictions, smallest: int = 0) -> list[Grid]:
    """One table, or none. The outcome of fewer than `smallest` new rows is withheld."""
    model, validation = result.model, result.validation
    if not isinstance(model, MapModel) or not model.hierarchy.levels:
        return []
    checks = {check.trained.id: check for check in validation.subgroups} if validation else {}
    rows = []
    for id_ in model.hierarchy.default_ids():
        group, check = model.hierarchy.subgroups[id_], checks.get(id_)
        prefix = f"{group.outcome_class}: " * (len(model.outcome.classes) > 2)
        now = [_estimated(model.outcome, check.outcome if check.size >= smallest else None)] if check else []
        then = prefix + _estimated(model.outcome, group.outcome)
        rows.append((str(id_), group.rule.text, f"{result.subgroups[id_]:,}", *now, f"{group.size:,}", then))
    header = ("#", "Rule", "New rows", *["New outcome"] * bool(checks), "Training rows", "Training outcome")
    outcome = model.outcome
    measure = "that class's share" if outcome.classes else f"the average {outcome.name}"
    if outcome.positive is not None:
        measure = f"the share with {event_name(outcome)}"
    caption = f"The subgroups are frozen as they were found. The outcome is {measure}, with its 95% interval."
    if ungrouped := result.subgroups[-1]:
        caption += f" In no subgroup: {counted(ungrouped, 'new row')}."
    numeric = (0, *range(2, len(header)))
    return [Grid(header, tuple(rows), numeric, "subgroups", title="Subgroups", caption=caption)]


def first_predictions(result: Predictions) -> Grid:
    more = result.rows > len(result.first.rows)
    return replace(_listing(result, result.first), title="First predictions" if more else "Predictions")


def leading_predictions(result: Predictions) -> Grid:
    """The highest risks or values; of many classes, which have no order, the first rows."""
    outcome, sample = result.model.outcome, result.sample
    if outcome.classes and outcome.positive is None:
        return first_predictions(result)
    order = np.argsort(-sample.answers.prediction[:, outcome.positive or 0], kind="stable")[:MOST_LEADING]
    among = f"a random {len(sample.rows):,} of the " * (len(sample.rows) < result.rows)
    return replace(
        _listing(result, sample.take(order)),
        title="The highest risks" if outcome.classes else "The highest predictions",
        caption=f"The first {len(order)} among {among}{result.rows:,} rows." * (len(order) < result.rows),
    )


def _listing(result: Predictions, sample: Sample) -> Grid:
    outcome, answers = result.model.outcome, sample.answers
    shown = {"Row": [str(row + 1) for row in sample.rows]}
    for name in result.id_columns:
        shown[f"{name} "] = ["" if cell is None else str(cell) for cell in sample.table.cells[name]]
    shown["Prediction"] = [str(x) if outcome.classes else number(x, 4) for x in answers.columns["prediction"]]
    if outcome.positive is not None:
        shown["Risk"] = list(map(percent, answers.prediction[:, outcome.positive]))
    elif outcome.classes:
        places = list(map(outcome.classes.index, shown["Prediction"]))
        shown["Probability"] = list(map(percent, answers.prediction[np.arange(len(places)), places]))
    if "subgroup" in answers.columns:
        shown["Subgroup"] = [str(id_) if id_ > 0 else "–" for id_ in answers.columns["subgroup"]]
    if answers.unusual.any():
        shown["Unusual"] = ["yes" if flag else "" for flag in answers.unusual]
    return Grid(tuple(map(str.strip, shown)), tuple(zip(*shown.values(), strict=True)))
