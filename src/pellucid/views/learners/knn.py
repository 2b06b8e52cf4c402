"""k-nearest neighbours: the query as a star, its neighbours ringed, and their votes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pellucid.algorithms.learners.knn import Evidence, Model, Step
from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.views.figures import Dots, Frame, Plot, Stroke
from pellucid.views.learners.plane import Plane
from pellucid.views.scene import Axis, Bar, Bars, Grid, Panel, Text

MOST_RINGS, MOST_LISTED, MOST_TERMS, MOST_BARS = 200, 50, 6, 12


def frames(run: Run) -> Iterator[Frame]:
    chart = _Chart(run.lesson, run.model)
    for step in run.recording.steps:
        evidence = step.evidence
        if evidence is None:
            yield Frame(_rule(run.model), _distance(run.lesson, run.model), (chart.plot(),))
            continue
        done = step.stage == step.stages
        plot, whole = (
            chart.neighbours(step.query, evidence, done),
            run.model.explain(step.query, step.left_out),
        )
        panels = plot, *chart.close_up(plot, step.query, whole), _votes(run.lesson, evidence, done)
        yield Frame(_sentence(run.lesson, step, evidence), _formula(run.lesson, run.model, evidence), panels)


def result(lesson: Lesson, model: Model) -> tuple[Panel, ...]:
    chart = _Chart(lesson, model)
    plane, rule = chart.plane, Text((_rule(model), _distance(lesson, model)), width="half")
    if model.classes and len(lesson.names.columns) > 1:
        regions = plane.regions(lambda points: model.predict(points).argmax(axis=1))
        plot = plane.plot(regions, chart.dots, title="Decision regions", legend=chart.legend)
        held = "" if plane.is_flat else " Regions hold everything off this plane at its mean."
        return replace(plot, caption=(plot.caption + held).strip()), rule
    if not model.classes and len(lesson.names.columns) == 1:
        x = np.linspace(*plane.spans[0], 400)
        return plane.plot(
            chart.dots, Stroke(x, model.predict(x[:, None])[:, 0], 1), title="Predictions"
        ), rule
    return chart.plot(), rule


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> tuple[Panel, ...]:
    evidence = model.explain(row)
    said = Text((f"For this row, {_verdict(lesson, model, evidence)}.", _formula(lesson, model, evidence)))
    chart = _Chart(lesson, model)
    plot = chart.neighbours(row, evidence)
    if not len(evidence.rows):
        return said, plot
    listed = tuple(
        (str(lesson.row_number(place)), f"{distance:.4g}", _outcome(lesson, outcome), f"{weight:.1%}")
        for place, distance, outcome, weight in zip(
            *(part[:MOST_LISTED] for part in evidence[:4]), strict=True
        )
    )
    table = Grid(
        ("Row", "Distance", lesson.names.target, "Weight"),
        listed,
        (0, 1, 3),
        title="Neighbours",
        caption=f"The nearest {len(listed)} of {len(evidence.rows):,}." * (len(listed) < len(evidence.rows)),
    )
    return said, plot, *chart.close_up(plot, row, evidence), _votes(lesson, evidence), table


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    return {
        "n_neighbors": model.k if model.radius is None else None,
        "radius": model.radius,
        "weights": "distance" if model.weighted else "uniform",
        "ties": "nearest" if model.to_nearest else "smallest",
        "column_weights": dict(zip(lesson.names.columns, model.column_weights.tolist(), strict=True)),
        "training_rows": len(model.X),
    }


class _Chart:
    """The training rows, drawn once and shared by every frame."""

    def __init__(self, lesson: Lesson, model: Model) -> None:
        self.model, self.plane, self.legend = model, Plane(lesson), lesson.names.classes
        self.one_column = model.X.shape[1] == 1
        self.true_to_scale = model.X.shape[1] == 2 and model.column_weights[0] == model.column_weights[1]
        self.dots = self.plane.dots(model.y[self.plane.rows].astype(int) if model.classes else 0)
        self.faded = replace(self.dots, opacity=0.4)

    def plot(self) -> Plot:
        return self.plane.plot(
            self.dots, title="The training rows", legend=self.legend, equal=self.true_to_scale
        )

    def neighbours(self, query: np.ndarray, evidence: Evidence, done: bool = True) -> Plot:
        model, rows = self.model, evidence.rows[:MOST_RINGS]
        (x, y), (at_x, at_y) = self.plane.project(model.X[rows]).T, self.plane.project(query[None]).T
        answer = int(evidence.prediction.argmax()) if model.classes else 1
        if self.one_column:
            y, at_y = model.y[rows], np.array([float(answer)]) if model.classes else evidence.prediction
        styles = model.y[rows].astype(int) if model.classes else 0
        spokes = (
            np.column_stack([np.full(len(rows), at[0]), end, np.full(len(rows), np.nan)]).ravel()
            for at, end in ((at_x, x), (at_y, y))
        )
        plot = self.plane.plot(
            self.faded,
            *self._reach(query, evidence),
            Stroke(next(spokes), next(spokes), -1, width=0.6),
            Dots(x, y, styles),
            Dots(x, y, styles, "ring"),
            Dots(at_x, at_y, answer if done else -1, "star"),
            title="The query (star) and its neighbours (ringed)",
            legend=self.legend,
            equal=self.true_to_scale,
        )
        return replace(plot, x=_holding(plot.x, np.append(x, at_x)), y=_holding(plot.y, np.append(y, at_y)))

    def close_up(self, plot: Plot, query: np.ndarray, evidence: Evidence) -> tuple[Plot, ...]:
        """Among many rows the star would cover its neighbours."""
        if self.one_column or not len(evidence.rows):
            return ()
        centre, (across, up) = self.plane.project(query), np.ptp(self.plane.spans, axis=1)
        offsets = self.plane.project(self.model.X[evidence.rows]) - centre
        sides = np.array([across, up]) if not plot.equal else np.full(2, max(across, up))
        share = 1.3 * np.linalg.norm(offsets / sides, axis=1).max()
        if not 0 < share < 0.25:
            return ()
        # A player shares the axes of plots with the same labels, so each query's labels are its own.
        x, y = (
            Axis(f"{axis.label}, near {at:.4g}", (float(at - share * side), float(at + share * side)))
            for axis, at, side in zip((plot.x, plot.y), centre, sides, strict=True)
        )
        return (replace(plot, x=x, y=y, title="Close up", caption=""),)

    def _reach(self, query: np.ndarray, evidence: Evidence) -> tuple[Stroke, ...]:
        """The edge of the neighbourhood, where the picture can show it truly."""
        model = self.model
        if model.X.shape[1] != 2 or not model.column_weights.all():
            return ()
        reach = evidence.distances[-1] if model.radius is None else model.radius
        turn = np.linspace(0, 2 * np.pi, 61)
        edge = query + reach * np.column_stack([np.cos(turn), np.sin(turn)]) / model.column_weights
        x, y = self.plane.project(edge).T
        return (Stroke(x, y, -1, dashed=True),)


def _holding(axis: Axis, values: np.ndarray) -> Axis:
    assert axis.domain is not None
    low, high = axis.domain
    margin = 0.03 * (max(high, values.max()) - min(low, values.min()))
    return replace(
        axis, domain=(float(min(low, values.min() - margin)), float(max(high, values.max() + margin)))
    )


def _outcome(lesson: Lesson, value: float) -> str:
    return lesson.names.classes[int(value)] if lesson.names.classes else f"{value:.4g}"


def _rule(model: Model) -> str:
    voters = f"its {model.k:,} nearest" if model.radius is None else f"those within {model.radius:g} of it"
    return (
        f"Keep all {len(model.X):,} rows: a new row will get the {'vote' if model.classes else 'mean'} of "
        f"{voters}{', each weighted by 1 / distance' * model.weighted}."
    )


def _sum(terms: list[str], count: int) -> str:
    return " + ".join(terms) + " + …" * (count > len(terms))


def _distance(lesson: Lesson, model: Model) -> str:
    pairs = zip(lesson.names.columns[:MOST_TERMS], model.column_weights, strict=False)
    terms = [f"({f'{weight:g} × ' * int(weight != 1)}Δ {name})²" for name, weight in pairs]
    return f"distance = √({_sum(terms, model.X.shape[1])})"


def _shares(lesson: Lesson, evidence: Evidence) -> np.ndarray:
    return np.bincount(evidence.outcomes.astype(int), evidence.weights, len(lesson.names.classes))


def _verdict(lesson: Lesson, model: Model, evidence: Evidence) -> str:
    count, winner = len(evidence.rows), int(evidence.prediction.argmax())
    answer = _outcome(lesson, winner if model.classes else evidence.prediction[0])
    if not count:
        overall = "commonest class" if model.classes else "mean"
        return f"no row lies within {model.radius:g}, so the answer is the {overall} of all rows, {answer}"
    voters = f"the {count:,} nearest rows" if count > 1 else "the nearest row"
    if model.radius is None and count > model.k:
        voters += f" (k is {model.k}, but the last are equally far)"
    if not model.classes:
        return f"the {'weighted ' * model.weighted}mean of {voters} is {answer}"
    shares = _shares(lesson, evidence)
    if np.isclose(shares, shares.max(), rtol=1e-12, atol=0).sum() > 1:
        reason = "has the nearest member" if model.to_nearest else "is the smallest label"
        return f"the vote of {voters} is tied, and goes to {answer}, which {reason}"
    return f"the vote of {voters} goes to {answer}, with {shares[winner]:.0%}"


def _sentence(lesson: Lesson, step: Step, evidence: Evidence) -> str:
    assert step.query is not None
    if step.left_out is None:
        values = ", ".join(f"{value:.4g}" for value in step.query[:MOST_TERMS])
        asked, truth = f"the point ({values}{', …' * (len(step.query) > MOST_TERMS)})", ""
    else:
        asked = f"row {lesson.row_number(step.left_out)}, left out of its own vote"
        truth = f"; it really is {_outcome(lesson, step.model.y[step.left_out])}"
    if step.stage == step.stages:
        return f"For {asked}, {_verdict(lesson, step.model, evidence)}{truth}."
    return (
        f"For {asked}, neighbour {len(evidence.rows):,} is row {lesson.row_number(evidence.rows[-1])}, "
        f"{evidence.distances[-1]:.3g} away, whose {lesson.names.target} is {_outcome(lesson, evidence.outcomes[-1])}."
    )


def _formula(lesson: Lesson, model: Model, evidence: Evidence) -> str:
    count, winner = len(evidence.rows), int(evidence.prediction.argmax())
    left = f"share({lesson.names.classes[winner]})" if model.classes else lesson.names.target
    answer = _shares(lesson, evidence)[winner] if model.classes and count else evidence.prediction[winner]
    if not count:
        return f"{left} = {answer:.4g}, over all {len(model.X):,} rows"
    voting = evidence.weights > 0  # exact matches take all of a weighted vote
    values, distances = evidence.outcomes[voting], evidence.distances[voting]
    by_distance = model.weighted and distances[0] > 0
    below = f"{(1 / distances).sum():.4g}" if by_distance else f"{len(values):,}"
    if model.classes:
        distances = distances[values == winner]
        if not by_distance:
            return f"{left} = {len(distances):,} / {below} = {answer:.4g}"
        values = np.ones(len(distances))
    pairs = zip(values[:MOST_TERMS], distances, strict=False)
    terms = [f"{value:.4g}" + f"/{distance:.3g}" * int(by_distance) for value, distance in pairs]
    return f"{left} = ({_sum(terms, len(values))}) / {below} = {answer:.4g}"


def _votes(lesson: Lesson, evidence: Evidence, done: bool = True) -> Bars:
    so_far = "" if done else " so far"
    if not lesson.names.classes:
        bars = tuple(
            Bar(f"Row {lesson.row_number(row)}", float(weight), f"{weight:.0%} × {outcome:.4g}")
            for row, _, outcome, weight in zip(*(part[:MOST_BARS] for part in evidence[:4]), strict=True)
        )
        more = f"The nearest {len(bars)} of {len(evidence.rows):,}." * (len(bars) < len(evidence.rows))
        return Bars(bars, title=f"Weights and outcomes{so_far}", caption=more, width="half")
    shares = _shares(lesson, evidence)
    counts = np.bincount(evidence.outcomes.astype(int), minlength=len(shares))
    bars = tuple(
        Bar(lesson.names.classes[c], float(shares[c]), f"{counts[c]:,} ({shares[c]:.0%})", c)
        for c in sorted(np.argsort(-shares, kind="stable")[:MOST_BARS].tolist())
    )
    return Bars(bars, title=f"Votes{so_far}", width="half")
