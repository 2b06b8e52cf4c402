"""EM: the responsibilities, each component's ellipse, and the log-likelihood."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pellucid.algorithms.gaussians import Mixture, diagonals, whole
from pellucid.algorithms.learners.em import Model, Settings, Step
from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.data.notes import listed
from pellucid.views.figures import Dots, Frame, Plot, Stroke
from pellucid.views.learners import clusters
from pellucid.views.learners.plane import Plane
from pellucid.views.learners.progress import progress_plots
from pellucid.views.scene import Figure, Figures, Grid, Panel, Text
from pellucid.views.wording import counted, number, percent

ENDINGS = {
    "tol": "the gain for each row has fallen below tol",
    "max_iter": "max_iter was reached before the fit settled",
}
ORIGINS = {
    "kmeans": "the shares, means and covariances of the clusters that k-means finds",
    "k-means++": "the rows nearest to each of a few rows spread out by k-means++",
    "random_from_data": "the rows nearest to each of a few rows picked at random",
    "random": "random responsibilities",
}


def frames(run: Run) -> Iterator[Frame]:
    lesson, steps = run.lesson, run.recording.steps
    plane = Plane(lesson)
    curves = progress_plots(
        "Log-likelihood",
        [place + 1 for place in run.recording.numbers],
        [step.log_likelihood for step in steps],
    )
    for step, curve in zip(steps, curves, strict=True):
        parts = [f"{number(weight)} × N{place}(row)" for place, weight in enumerate(step.weights)]
        formula = f"log-likelihood = Σ ln({clusters.terms(parts)}) = {number(step.log_likelihood, 7)}"
        yield Frame(
            _sentence(lesson.settings, step), formula, (_plot(lesson, plane, step, "Components"), curve)
        )


def result(lesson: Lesson, model: Model) -> tuple[Panel, ...]:
    facts = {
        "Weight": [percent(weight) for weight in model.weights],
        "Rows": [f"{size:,}" for size in _sizes(lesson, model)],
    }
    bic = model.bic(model.log_likelihood, len(lesson.data.X))
    headline = (
        Figure("Log-likelihood", number(model.log_likelihood, 7), "of all the rows; higher is better"),
        Figure(
            "BIC", number(bic, 6), f"allows for {counted(model.parameters, 'parameter')}; lower is better"
        ),
        Figure("Steps", f"{model.iterations + 1:,}", ENDINGS[model.stop]),
    )
    spreads = np.sqrt(diagonals(model.covariances))
    return (
        Figures(headline),
        *_warnings(lesson, spreads),
        clusters.centre_table(lesson, "Means ± standard deviations", model.means, facts, spreads),
        _plot(lesson, Plane(lesson), model, "Components"),
    )


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> tuple[Panel, ...]:
    evidence, plane = model.explain(row), Plane(lesson)
    rows = tuple(
        (
            str(place),
            number(evidence.weights[place]),
            number(evidence.distances[place]),
            number(evidence.log_densities[place], 4),
            percent(evidence.responsibilities[place]),
        )
        for place in (-evidence.responsibilities).argsort(kind="stable")[: clusters.MOST_NAMED]
    )
    header = "Cluster", "Weight", "Distance", "ln density", "Responsibility"
    caption = (
        "A responsibility is weight × density, over the sum of those for every cluster. "
        "Distances are in each cluster's own standard deviations (Mahalanobis)."
    )
    return (
        Text((f"Cluster {evidence.cluster} takes {rows[0][-1]} of the responsibility for this case.",)),
        Grid(header, rows, (1, 2, 3, 4), title="Responsibilities", caption=caption, width="half"),
        _plot(lesson, plane, model, "The case and the components", clusters.case_mark(plane, row)),
    )


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    return {
        "columns": list(lesson.names.columns),
        "weights": model.weights.tolist(),
        "means": model.means.tolist(),
        "covariances": model.covariances.tolist(),
        "sizes": _sizes(lesson, model),
        "log_likelihood": model.log_likelihood,
        "bic": model.bic(model.log_likelihood, len(lesson.data.X)),
        "steps": model.iterations + 1,
        "converged": model.stop == "tol",
    }


def _sizes(lesson: Lesson, model: Model) -> list[int]:
    return np.bincount(model.predict(lesson.data.X).argmax(axis=1), minlength=len(model.weights)).tolist()


def _warnings(lesson: Lesson, spreads: np.ndarray) -> tuple[Text, ...]:
    flat = (spreads < 1.5e-3 * lesson.data.X.std(axis=0)).any(axis=0)
    if not flat.any():
        return ()
    said = (
        f"A cluster has almost no spread in {listed([lesson.names.columns[c] for c in np.flatnonzero(flat)])}. "
        "That inflates the likelihood, and is usual with categories or repeated values: "
        "leave such columns out, or raise reg_covar."
    )
    return (Text((said,), "warning"),)


def _sentence(settings: Settings, step: Step) -> str:
    if step.iteration == 0:
        origin = ORIGINS["kmeans" if settings.kmeans_init is not None else settings.init_params]
        origin = origin if settings.means_init is None else "the given means"
        best = f" (the best of {settings.n_init:,} starts)" * (settings.n_init > 1)
        return (
            f"Start from {origin}{best}, and share each row among the components by how well they explain it."
        )
    ending = f"; the run ends, as {ENDINGS[step.stop]}" if step.stop else ""
    return (
        "Each component is fitted to its shares of the rows (M) and the rows are shared out again (E), "
        f"so the log-likelihood {_change(step)}{ending}."
    )


def _change(step: Step) -> str:
    if abs(step.gain) < max(1e-4, 1e-7 * abs(step.log_likelihood)):  # too little for the formula to show
        return "barely changes"
    return f"{'rises' if step.gain > 0 else 'falls'} by {number(abs(step.gain))}"


def _plot(lesson: Lesson, plane: Plane, fit: Step | Model, title: str, *marks: Dots) -> Plot:
    shares = Mixture(fit.weights, fit.means, fit.covariances).evaluate(lesson.data.X[plane.rows])[0]
    certainty = (shares.max(axis=1) ** 2).clip(min=0.2).astype(np.float32)
    dots = Dots(plane.x, plane.y, shares.argmax(axis=1).astype(np.int16), opacity=certainty)
    angles = np.linspace(0, 2 * np.pi, np.clip(300 // len(fit.means), 17, 49))  # many ellipses are small ones
    circle, ellipses = 2 * np.stack([np.cos(angles), np.sin(angles)]), []
    for place, centre in enumerate(plane.project(fit.means)[: 2 * clusters.MOST_NAMED]):
        shadow = plane.basis.T @ whole(fit.covariances[place]) @ plane.basis
        if not plane.basis[:, 1].any():
            shadow[1, 1] = 0.25  # with one column, as tall as the spread that keeps the dots apart
        sizes, directions = np.linalg.eigh(shadow)
        x, y = centre[:, None] + (directions * np.sqrt(sizes.clip(min=0))) @ circle
        ellipses.append(Stroke(x, y, place, filled=True))
    plot = clusters.cluster_plot(plane, fit.means, *ellipses, dots, *marks, title=title)
    return replace(
        plot,
        caption=f"Ellipses reach two standard deviations; paler rows are less certain. {plot.caption}".strip(),
    )
