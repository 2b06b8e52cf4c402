"""How well a learner did, in figures and row by row."""

from typing import Any

import numpy as np

from pellucid.analysis.learning.job import Learned
from pellucid.analysis.learning.marking import agreement, fold_figures
from pellucid.analysis.mapping.result import Outcome
from pellucid.data.notes import listed
from pellucid.views.learning.first_frame import cells_of
from pellucid.views.scene import Figure, Figures, Grid, Matrix, Panel, Text
from pellucid.views.wording import counted, number, percent

LISTED_COLUMNS, LISTED_FOLDS = 6, 20
_OPTIMISTIC = (
    "The learner has seen these rows, so this flatters it. A split, or folds, would test it on others."
)


def answer_of(learned: Learned, outputs: np.ndarray) -> str:
    outcome, best = learned.problem.outcome, int(outputs.argmax())
    if outcome and not outcome.classes:
        return number(outputs[0], 6)
    name = outcome.classes[best] if outcome else f"cluster {best}"
    return f"{name} ({percent(outputs[best])})" if outcome or outputs[best] < 1 else name


def score_panels(learned: Learned) -> tuple[Panel, ...]:
    outcome = learned.problem.outcome
    if outcome is None:
        return _clusters(learned)
    judged, train = learned.judged().figures(outcome), learned.train.figures(outcome)
    parts = [("Test", judged), ("Training", train)] if learned.tests else [("Training", train)]
    if outcome.classes:
        figures = [Figure(f"{part} accuracy", _share(x["right"], x["total"])) for part, x in parts]
        guessing = _share(round(judged["baseline"] * judged["total"]), judged["total"])
        figures.insert(1, Figure("Guessing", guessing, "always the training rows' commonest class"))
        if learned.tests and judged.get("auc") is not None:
            figures.append(Figure("Test AUC", f"{judged['auc']:.3f}", "guessing gives 0.5"))
    else:
        figures = [Figure(f"{part} MSE", number(x["mse"], 6), _fit(x)) for part, x in parts]
        figures.insert(1, Figure("Guessing", number(judged["baseline"], 6), "always the training rows' mean"))
    panels: list[Panel] = [Figures(tuple(figures), caption="" if learned.tests else _OPTIMISTIC)]
    if len(learned.tests) > 1:
        folds, digits = fold_figures(learned.tests, outcome), 3 if outcome.classes else 6
        scores = listed([number(score, digits) for score in folds["scores"]], LISTED_FOLDS)
        mean, sd, variance = (number(folds[name], digits) for name in ("mean", "sd", "variance"))
        title = f"{'Accuracy' if outcome.classes else 'MSE'} in each of {len(learned.tests):,} folds"
        panels.append(
            Text((scores, f"Mean {mean}, standard deviation {sd}, variance {variance}."), title=title)
        )
    return (*panels, *(by_class_panels(judged, outcome) if outcome.classes else ()))


def prediction_panels(learned: Learned, most: int) -> tuple[Panel, ...]:
    marks, outcome = learned.judged(), learned.problem.outcome
    places = np.arange(len(marks.rows))
    if not (outcome and outcome.classes):
        return (_listing(learned, "Predictions" if outcome else "Clusters", places, most),)
    right = marks.outputs.argmax(axis=1) == marks.truth
    parts = (("Wrong", places[~right]), ("Right", places[right]))
    return tuple(_listing(learned, title, some, most) for title, some in parts if len(some))


def _listing(learned: Learned, title: str, places: np.ndarray, most: int) -> Grid:
    marks, outcome, table = learned.judged(), learned.problem.outcome, learned.problem.table
    inputs = [feature.name for feature in learned.problem.schema.features]
    shown, rows = places[:most], []
    for place, cells in zip(shown, cells_of(table, inputs[:LISTED_COLUMNS], marks.rows[shown]), strict=True):
        answer, truth = answer_of(learned, marks.outputs[place]), marks.truth[place]
        actual = [outcome.classes[int(truth)] if outcome.classes else number(truth, 6)] if outcome else []
        rows.append((str(marks.rows[place] + 1), *actual, answer, *cells))
    caption = [
        f"The first {most:,} are listed; the result's JSON has them all." * (len(places) > most),
        f"The first {LISTED_COLUMNS} of {len(inputs):,} inputs are shown." * (len(inputs) > LISTED_COLUMNS),
    ]
    return Grid(
        ("Row", *(("Actual", "Predicted") if outcome else ("Cluster",)), *inputs[:LISTED_COLUMNS]),
        tuple(rows),
        page=10,
        title=f"{title}: {counted(len(places), 'test row' if learned.tests else 'training row')}",
        caption=" ".join(filter(None, caption)),
    )


def by_class_panels(figures: dict[str, Any], outcome: Outcome) -> tuple[Panel, ...]:
    rows = tuple(
        (name, *("–" if share is None else f"{share:.1%}" for share in shares.values()), f"{sum(counts):,}")
        for (name, shares), counts in zip(figures["by_class"].items(), figures["confusion"], strict=True)
    )
    classes = outcome.classes
    return (
        Matrix(
            "Actual", "Predicted", classes, classes, figures["confusion"], title="Confusion", width="half"
        ),
        Grid(("Class", "Precision", "Recall", "Rows"), rows, (1, 2, 3), title="By class", width="half"),
    )


def _clusters(learned: Learned) -> tuple[Panel, ...]:
    outputs, reference = learned.train.outputs, learned.problem.reference
    sizes = np.bincount(outputs.argmax(axis=1), minlength=outputs.shape[1])
    figures = [Figure("Clusters", str(len(sizes)), f"of {listed([f'{size:,}' for size in sizes], 12)} rows")]
    if not (reference and reference.classes):
        return (Figures(tuple(figures)),)
    found, names = agreement(learned.train, reference), tuple(map(str, range(len(sizes))))
    figures += [
        Figure(f"Matching {reference.name}", _share(found["matched"], found["total"]), "paired one to one"),
        Figure("Adjusted Rand index", f"{found['ari']:.3f}", "0 by chance, 1 if they agree"),
    ]
    caption = f"The learner never saw {reference.name}."
    matrix = Matrix(reference.name, "Cluster", reference.classes, names, found["counts"], caption=caption)
    return Figures(tuple(figures)), matrix


def _share(right: int, total: int) -> str:
    return f"{right}/{total} ({right / total:.1%})"


def _fit(figures: dict[str, Any]) -> str:
    return counted(figures["total"], "row") + ("" if figures["r2"] is None else f", R² {figures['r2']:.3f}")
