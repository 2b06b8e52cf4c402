"""How good a map's out-of-bag predictions are, from every labelled row."""

import numpy as np

from pellucid.analysis import curves
from pellucid.analysis.mapping.result import MapResult, Outcome
from pellucid.views.mapping.pictures import MOST_STILL_POINTS, sample_rows
from pellucid.views.scene import Axis, Grid, Line, Lines, Matrix, Panel, Scatter, Threshold
from pellucid.views.wording import percent

MOST_ROC_CLASSES = 8
MOST_MATRIX_CLASSES = 40
ROC_X, ROC_Y = Axis("False alarms (1 − specificity)", (0, 1), True), Axis("Sensitivity", (0, 1), True)


def performance_panels(result: MapResult, row_data: bool) -> tuple[Panel, ...]:
    outcome = result.outcome
    scored = ~np.isnan(outcome.values) & np.isfinite(result.prediction).all(axis=1)
    actual, prediction = outcome.values[scored], result.prediction[scored].astype(np.float64)
    if outcome.positive is not None:
        threshold = 0.5 if result.threshold is None else result.threshold
        return _two_classes(
            outcome,
            prediction[:, outcome.positive],
            actual == outcome.positive,
            threshold,
            outcome.weights()[scored],
        )
    if outcome.classes:
        return _many_classes(outcome, prediction, actual.astype(np.int64))
    return _number(outcome, prediction[:, 0], actual, row_data)


def _two_classes(
    outcome: Outcome, risk: np.ndarray, event: np.ndarray, start: float, weight: np.ndarray
) -> tuple[Panel, ...]:
    assert outcome.positive is not None
    counts = curves.counts_at(risk, event, curves.threshold_grid(start), weight)
    bands = curves.calibration(risk, event, weight)
    domain = (0, min(1.0, 1.1 * max(bands.high.max(), bands.predicted.max())))
    return (
        Lines(
            ROC_X,
            ROC_Y,
            (_diagonal("Chance", (0, 1)), Line("Model", *curves.roc(risk, event, weight=weight))),
            marker="threshold",
            title="ROC curve",
            caption="The nearer the top left corner, the better. The orange dot is the chosen threshold.",
            width="third",
        ),
        Threshold(
            outcome.classes[outcome.positive],
            outcome.classes[1 - outcome.positive],
            *counts,
            start=int(np.searchsorted(counts.thresholds, start)),
            marker="threshold",
            title="Confusion matrix",
            caption="Predictive values hold only where the event is as common as in this table."
            + " Counts are estimates that allow for rows lost to follow-up." * bool(outcome.follow_up),
            width="third",
        ),
        Lines(
            Axis("Predicted risk", domain, True),
            Axis("Observed share with the event", domain, True),
            _calibration_lines(bands, domain),
            title="Calibration",
            caption="On the dashed line, a risk of 20% comes true 20% of the time. Bars are 95% intervals.",
            width="third",
        ),
    )


def _many_classes(outcome: Outcome, prediction: np.ndarray, actual: np.ndarray) -> tuple[Panel, ...]:
    classes, chosen = outcome.classes, prediction.argmax(axis=1)
    matrix = curves.confusion(actual, chosen, len(classes))
    commonest = np.argsort(-matrix.sum(axis=1), kind="stable")
    drawn, tabled = np.sort(commonest[:MOST_ROC_CLASSES]), np.sort(commonest[:MOST_MATRIX_CLASSES])
    rocs = (Line(classes[at], *curves.roc(prediction[:, at], actual == at), style=int(at)) for at in drawn)
    names = tuple(classes[at] for at in tabled)

    def only(kept: np.ndarray) -> str:
        return f" The {len(kept)} commonest classes are shown." if len(kept) < len(classes) else ""

    return (
        Lines(
            ROC_X,
            ROC_Y,
            (_diagonal("Chance", (0, 1)), *rocs),
            title="ROC curves",
            caption="Each class against the rest. The nearer the top left corner, the better." + only(drawn),
            width="half",
        ),
        Lines(
            Axis("Probability given to the predicted class", (0, 1), True),
            Axis("Share predicted rightly", (0, 1), True),
            _calibration_lines(curves.calibration(prediction.max(axis=1), chosen == actual), (0, 1)),
            title="Calibration",
            caption="Above the dashed line the model is too modest; below it, too sure.",
            width="half",
        ),
        Matrix(
            "Actual",
            "Predicted",
            names,
            names,
            matrix[np.ix_(tabled, tabled)].tolist(),
            title="Confusion matrix",
            caption="Each row is called its most probable class. The diagonal is right." + only(tabled),
            width="half" if len(classes) <= 10 else "full",
        ),
        _class_measures(classes, matrix),
    )


def _class_measures(classes: tuple[str, ...], matrix: np.ndarray) -> Grid:
    found, actual, called, total = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0), matrix.sum()
    cleared = total - actual - called + found
    with np.errstate(invalid="ignore"):
        shares = np.array(
            [found / actual, cleared / (total - actual), found / called, cleared / (total - called)]
        )
    return Grid(
        ("Class", "Rows", "Sensitivity", "Specificity", "PPV", "NPV"),
        tuple((name, f"{actual[at]:,}", *map(percent, shares[:, at])) for at, name in enumerate(classes)),
        (1, 2, 3, 4, 5),
        title="Each class against the rest",
        caption="PPV and NPV are the positive and negative predictive values.",
        width="half" if len(classes) <= 10 else "full",
    )


def _number(outcome: Outcome, predicted: np.ndarray, actual: np.ndarray, row_data: bool) -> tuple[Panel, ...]:
    bands = curves.calibration(predicted, actual)
    span = (min(bands.low.min(), bands.predicted.min()), max(bands.high.max(), bands.predicted.max()))
    x = Axis(f"Predicted {outcome.name}")
    calibration = Lines(
        x,
        Axis(f"Observed average {outcome.name}"),
        _calibration_lines(bands, span),
        title="Calibration",
        caption="On the dashed line, predictions are right on average. Bars are 95% intervals.",
        width="half",
    )
    if not row_data:
        return (calibration,)
    rows = sample_rows(len(actual), MOST_STILL_POINTS)
    which = f"A random {len(rows):,} rows." if len(rows) < len(actual) else "One mark for each row."
    scatter = Scatter(
        x,
        Axis(f"Observed {outcome.name}"),
        (predicted[rows], actual[rows]),
        np.zeros(len(rows), np.int8),
        title="Predicted and observed",
        caption=f"{which} The narrower the cloud, the better the predictions.",
        width="half",
    )
    return scatter, calibration


def _diagonal(name: str, span: tuple[float, float]) -> Line:
    ends = np.array(span, np.float64)
    return Line(name, ends, ends, style=-1, dashed=True)


def _calibration_lines(bands: curves.Calibration, span: tuple[float, float]) -> tuple[Line, ...]:
    model = Line("Model", bands.predicted, bands.observed, interval=(bands.low, bands.high))
    return _diagonal("Perfect", span), model
