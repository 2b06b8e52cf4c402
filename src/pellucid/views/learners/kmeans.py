"""k-means: the assignments, the centres and their paths, and the inertia."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pellucid.algorithms.learners.kmeans import Model, Step
from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.data.notes import listed
from pellucid.views.figures import Frame, Stroke
from pellucid.views.learners import clusters
from pellucid.views.learners.plane import Plane
from pellucid.views.learners.progress import progress_plots
from pellucid.views.scene import Figure, Figures, Grid, Panel, Text
from pellucid.views.wording import counted, number, percent

ENDINGS = {
    "settled": "no row changed cluster",
    "tol": "the centres moved no more than tol",
    "max_iter": "max_iter was reached before the centres settled",
}


def frames(run: Run, noun: str = "row", origin: str = "") -> Iterator[Frame]:
    """`origin` says where given centres came from."""
    lesson, steps = run.lesson, run.recording.steps
    plane = Plane(lesson)
    drawn, digits = lesson.data.X[plane.rows], clusters.digits_for(run.model.centres)
    paths = np.stack([plane.project(step.centres) for step in steps], axis=1)[: clusters.MOST_NAMED]
    curves = progress_plots(
        "Inertia", [place + 1 for place in run.recording.numbers], [step.inertia for step in steps]
    )
    for place, step in enumerate(steps):
        trails = Stroke(*clusters.joined(paths[:, : place + 1]), -1)
        plot = clusters.cluster_plot(
            plane, step.centres, plane.dots(step.labels(drawn)), trails, title="Clusters"
        )
        centres = ", ".join(clusters.point(centre, digits) for centre in step.centres[:3])
        formula = (
            f"centres = {centres}{', …' * (len(step.centres) > 3)}; "
            f"sizes = {clusters.terms([number(size, 4) for size in step.sizes])}; "
            f"inertia = Σ {'weight × ' * (lesson.data.weights is not None)}‖{noun} − its centre‖² "
            f"= {number(step.inertia, 6)}"
        )
        sentence = _move(step, noun) if step.iteration else _opening(lesson.settings, noun, origin)
        yield Frame(sentence, formula, (plot, curves[place]))


def result(lesson: Lesson, model: Model) -> tuple[Panel, ...]:
    plane = Plane(lesson)
    facts = {
        "Rows" if lesson.data.weights is None else "Weight": [number(size, 4) for size in model.sizes],
        "Share": [percent(size / model.sizes.sum()) for size in model.sizes],
    }
    headline = (
        Figure("Inertia", number(model.inertia, 6), "the summed squared distance from rows to their centres"),
        Figure("Steps", f"{model.iterations + 1:,}", ENDINGS[model.stop]),
    )
    dots = plane.dots(model.labels(lesson.data.X[plane.rows]))
    return (
        Figures(headline),
        clusters.centre_table(lesson, "Centres", model.centres, facts),
        clusters.cluster_plot(plane, model.centres, dots, title="Clusters"),
    )


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> tuple[Panel, ...]:
    evidence, plane = model.explain(row), Plane(lesson)
    order = evidence.distances.argsort(kind="stable")[: clusters.MOST_NAMED]
    rows = tuple(
        (str(place), number(evidence.distances[place], 4), _sum(lesson, evidence.squares[place]))
        for place in order
    )
    ends = plane.project(model.centres[order])
    spokes = np.stack([np.broadcast_to(plane.project(row), ends.shape), ends], axis=1)
    marks = (
        plane.dots(model.labels(lesson.data.X[plane.rows])),
        Stroke(*clusters.joined(spokes[1:]), -1, dashed=True),
        Stroke(*clusters.joined(spokes[:1]), evidence.cluster, width=2),
        clusters.case_mark(plane, row),
    )
    return (
        Text((f"The centre of cluster {evidence.cluster} is the nearest, at a distance of {rows[0][1]}.",)),
        Grid(
            ("Cluster", "Distance", "Squared distance, by column"),
            rows,
            (1,),
            title="Distances",
            width="half",
        ),
        clusters.cluster_plot(plane, model.centres, *marks, title="The case and the centres"),
    )


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    return {
        "columns": list(lesson.names.columns),
        "centres": model.centres.tolist(),
        "sizes": model.sizes.tolist(),
        "inertia": model.inertia,
        "steps": model.iterations + 1,
        "converged": model.stop != "max_iter",
    }


def _opening(settings: Any, noun: str, origin: str) -> str:
    if not isinstance(settings.init, str):
        origin = origin or f"the {counted(settings.n_clusters, 'given centre')}"
    else:
        how = "picked at random" if settings.init == "random" else "spread out by k-means++"
        origin = f"{counted(settings.n_clusters, noun)} {how}"
        origin += f" (the best of {settings.starts:,} starts)" * (settings.starts > 1)
    return f"Start from {origin}, and give each {noun} to its nearest centre."


def _move(step: Step, noun: str) -> str:
    sentence = f"Each centre moves to the mean of its {noun}s"
    if step.restarted:
        sentence += (
            f" (empty cluster {listed([str(place) for place in step.restarted])} restarts on a far {noun})"
        )
    changing = counted(step.changed, noun) if step.changed else f"no {noun}"
    sentence += f", and {changing} change{'s' * (step.changed < 2)} cluster"
    if step.stop:
        sentence += ", so the run ends" if not step.changed else f"; the run ends, as {ENDINGS[step.stop]}"
    return sentence + "."


def _sum(lesson: Lesson, squares: np.ndarray) -> str:
    largest = (-squares).argsort(kind="stable")[: clusters.MOST_TERMS]
    parts = [f"{number(squares[column])} ({lesson.names.columns[column]})" for column in largest]
    if others := len(squares) - len(largest):
        parts.append(f"{number(np.delete(squares, largest).sum())} ({counted(others, 'other column')})")
    return f"{' + '.join(parts)} = {number(squares.sum())}"
