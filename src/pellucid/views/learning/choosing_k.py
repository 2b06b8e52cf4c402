"""The score for every k, the one chosen, and how it did on rows that had no say."""

import numpy as np

from pellucid.analysis.learning.choosing_k import KCurve
from pellucid.views.figures import Dots, Plot, Stroke
from pellucid.views.scene import Axis, Figure, Figures, Panel, Text
from pellucid.views.wording import counted


def k_panels(curve: KCurve, classes: bool, test_score: float | None, test_rows: int) -> tuple[Panel, ...]:
    measure, style = ("Accuracy", ".1%") if classes else ("Root mean squared error", ".4g")
    score, most = curve.scores[curve.best - 1], len(curve.ks)
    figures = [
        Figure("Best k", str(curve.best), f"of 1 to {most:,}"),
        Figure(f"{measure} in training", f"{score:{style}}", f"{curve.rows:,} rows, each left out in turn"),
    ]
    if test_score is not None:
        figures.append(
            Figure(f"{measure} in the test", f"{test_score:{style}}", f"{test_rows:,} rows, scored once")
        )
    plot = Plot(
        Axis("Neighbours, k"),
        Axis(measure, percent=classes),
        (
            Stroke(curve.ks * 1.0, curve.scores),
            Dots(curve.ks * 1.0, curve.scores, size=0.6),
            Dots(np.array([float(curve.best)]), np.array([score]), 1, "star"),
        ),
        title=f"{measure} for every k",
        caption="Each training row is predicted from the others. The best of many scores is a little flattering.",
    )
    panels: list[Panel] = [Figures(tuple(figures)), plot]
    if curve.repeats:
        said = f"Left out together with an earlier row of their record or group: {counted(curve.repeats, 'row')}."
        panels.append(Text((said,)))
    if curve.best == most and not curve.exhausted:
        said = "The best k is the largest tried. Raise max_k to see whether a larger one is better."
        panels.append(Text((said,), "warning"))
    return tuple(panels)
