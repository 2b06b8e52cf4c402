"""Panels and phrases shared by the learners that fit a line, a curve or a boundary."""

from collections.abc import Callable, Sequence

import numpy as np

from pellucid.algorithms.learners.parts.inference import Inference
from pellucid.analysis.learning.lesson import Lesson
from pellucid.views.figures import Dots, Plot, Stroke
from pellucid.views.learners.plane import Plane
from pellucid.views.scene import Axis, Bar, Bars, Grid
from pellucid.views.wording import number, percent

MOST_BARS = 12
Predict = Callable[[np.ndarray], np.ndarray]


def short(value: float, digits: int = 4) -> str:
    return number(float(value), digits).replace("-", "−")


def signed(value: float) -> str:
    return f"{'−' if value < 0 else '+'} {short(abs(value))}"


def equation(coefficients: np.ndarray, names: Sequence[str], most: int = 5) -> str:
    """The intercept, then each term that is not zero."""
    terms = [
        f"{signed(value)} × {name}" for value, name in zip(coefficients[1:], names, strict=True) if value
    ]
    rest = [f"+ {len(terms) - most:,} more"] if len(terms) > most else []
    return " ".join([short(coefficients[0]), *terms[:most], *rest])


def by_name(names: Sequence[str], values: np.ndarray) -> dict[str, float | None]:
    return {
        name: float(value) if np.isfinite(value) else None for name, value in zip(names, values, strict=True)
    }


def inference_figures(names: Sequence[str], inference: Inference, place: int = 0) -> dict[str, object]:
    keys = "estimates", "standard_errors", "p_values"
    return {
        key: by_name(("(intercept)", *names), array[place])
        for key, array in zip(keys, inference, strict=True)
    }


def coefficient_table(
    names: Sequence[str], coefficients: np.ndarray, inference: Inference, place: int, title: str, caption: str
) -> Grid:
    estimates, errors, p_values = (array[place] for array in inference)
    columns = {"Term": ["Intercept", *names], "Coefficient": [short(value, 6) for value in coefficients]}
    if np.isfinite(errors).any():
        if not np.allclose(np.nan_to_num(estimates), coefficients, rtol=1e-6, atol=0):
            columns["Without redundant terms"] = [short(value, 6) for value in estimates]
        columns["Standard error"] = [short(value) for value in errors]
        columns["p"] = ["< 0.0001" if value < 1e-4 else short(value) for value in p_values]
    rows, numeric = tuple(zip(*columns.values(), strict=True)), tuple(range(1, len(columns)))
    return Grid(tuple(columns), rows, numeric, "coefficients", 25, title=title, caption=caption)


def contribution_bars(names: Sequence[str], parts: np.ndarray, title: str, caption: str = "") -> Bars:
    """The largest parts, and the rest as one, so that the bars still add up."""
    order = np.argsort(-abs(parts), kind="stable")
    named = [(names[place], parts[place]) for place in order[:MOST_BARS]]
    if len(order) > MOST_BARS:
        named.append((f"{len(order) - MOST_BARS:,} others", parts[order[MOST_BARS:]].sum()))
    bars = tuple(Bar(name, float(abs(part)), signed(part), int(part < 0)) for name, part in named)
    return Bars(bars, title=title, caption=caption, width="half")


def probability_bars(classes: Sequence[str], chances: np.ndarray) -> Bars:
    order = np.argsort(-chances, kind="stable")[:MOST_BARS].tolist()
    return Bars(
        tuple(Bar(classes[c], float(chances[c]), percent(chances[c]), c) for c in order),
        title="Probabilities",
    )


class FitPicture:
    """The rows with a model over them: a curve, decision regions, or fitted against true values."""

    def __init__(self, lesson: Lesson) -> None:
        assert lesson.data.y is not None
        self.lesson, self.plane = lesson, Plane(lesson)
        self.X, self.y = lesson.data.X[self.plane.rows], lesson.data.y[self.plane.rows]
        self.along = np.linspace(self.X[:, 0].min(), self.X[:, 0].max(), 160)

    def plot(self, predict: Predict) -> Plot:
        data, names, plane = self.lesson.data, self.lesson.names, self.plane
        if data.classes:
            return self._classes(predict)
        if data.X.shape[1] == 1 or len(names.shown) == 1:
            column = names.shown[0] if names.shown else 0
            x = np.linspace(plane.x.min(), plane.x.max(), 160)
            points = np.tile(plane.centre, (len(x), 1))
            points[:, column] = x
            title = "The fit" if data.X.shape[1] == 1 else "The fit, with other columns at their means"
            return plane.plot(plane.dots(), Stroke(x, predict(points)[:, 0], 1, width=2), title=title)
        ends = np.array([self.y.min(), self.y.max()])
        marks = Stroke(ends, ends, -1, dashed=True), Dots(self.y, predict(self.X)[:, 0].astype(np.float32))
        caption = "A perfect fit lies on the dashed line."
        if len(self.X) < len(data.X):
            caption += f" A random {len(self.X):,} of {len(data.X):,} rows are drawn."
        return Plot(
            Axis(names.target),
            Axis(f"Fitted {names.target}"),
            marks,
            title="The fit",
            caption=caption,
            width="half",
        )

    def _classes(self, predict: Predict) -> Plot:
        data, names, plane = self.lesson.data, self.lesson.names, self.plane
        if data.X.shape[1] == 1 and data.classes == 2:
            marks = Stroke(self.along, predict(self.along[:, None])[:, 1], -1, width=2), plane.dots(self.y)
            chance, legend = (
                Axis(f"Probability of {names.classes[1]}", (-0.06, 1.06)),
                tuple(zip(names.classes, (0, 1), strict=True)),
            )
            return Plot(
                plane.axes[0], chance, marks, legend, title="The fit", caption=plane.caption, width="half"
            )
        regions = plane.regions(lambda points: predict(points).argmax(axis=1), 64)
        title = "The boundary" if plane.is_flat else "The boundary, in one slice through the mean"
        return plane.plot(regions, plane.dots(self.y), title=title, legend=names.classes)


def units_note(lesson: Lesson) -> str:
    return f"Columns are {lesson.names.units}. " if lesson.names.units else ""
