"""The two dimensions in which a lesson's rows are drawn: its own columns, or a labelled projection."""

from collections.abc import Callable

import numpy as np

from pellucid.analysis.learning.lesson import Lesson
from pellucid.views.figures import Dots, Plot, Regions, Stroke
from pellucid.views.mapping.pictures import sample_rows
from pellucid.views.scene import Axis

MOST_DOTS = 1500


class Plane:
    """With one column the second axis is the outcome, or else a spread that only keeps dots apart."""

    def __init__(self, lesson: Lesson) -> None:
        X, names = lesson.data.X, lesson.names
        self.rows = sample_rows(len(X), MOST_DOTS)
        self.centre, self.caption = X.mean(axis=0), ""
        chosen = names.shown or (tuple(range(X.shape[1])) if X.shape[1] <= 2 else ())
        self.basis = np.zeros((X.shape[1], 2))
        if chosen:
            self.basis[chosen[:2], range(len(chosen[:2]))] = 1
            self.offset = self.centre @ self.basis
            labels = [names.columns[c] + (f" ({names.units})" if names.units else "") for c in chosen[:2]]
        else:
            _, sizes, directions = np.linalg.svd(X[self.rows] - self.centre, full_matrices=False)
            self.basis[:, : len(sizes[:2])], self.offset = directions[:2].T, np.zeros(2)
            shares = np.append(sizes**2 / ((sizes**2).sum() or 1), 0)
            labels = [f"Principal component {i + 1} ({shares[i]:.0%} of the variance)" for i in range(2)]
            self.caption = f"A projection of {X.shape[1]} columns, so distances are only roughly true. "
        self.is_flat = X.shape[1] <= 2  # the picture hides nothing
        self.x, self.y = self.project(X[self.rows]).T.copy()
        if len(labels) == 1:
            y = lesson.data.y
            self.y = (
                np.random.default_rng(0).uniform(-1, 1, len(self.rows)) if y is None else y[self.rows] * 1.0
            )
            labels.append("Spread, only to keep dots apart" if y is None else names.target)
        if len(self.rows) < len(X):
            self.caption += f"A random {len(self.rows):,} of {len(X):,} rows are drawn."
        self.spans = span(self.x), span(self.y)
        self.axes = Axis(labels[0], self.spans[0]), Axis(labels[1], self.spans[1])

    def project(self, points: np.ndarray) -> np.ndarray:
        return (points - self.centre) @ self.basis + self.offset

    def dots(self, styles: np.ndarray | int = 0) -> Dots:
        """The drawn rows. `styles` has one entry for each of `rows`."""
        return Dots(self.x, self.y, styles)

    def regions(self, decide: Callable[[np.ndarray], np.ndarray], cells: int = 80) -> Regions:
        """What `decide` says across the plane, with everything off the plane held at its mean."""
        x, y = (low + (np.arange(cells) + 0.5) * (high - low) / cells for low, high in self.spans)
        grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        styles = decide((grid - self.offset) @ self.basis.T + self.centre)
        return Regions(styles.reshape(cells, cells).astype(np.int8), *self.spans)

    def plot(
        self, *marks: Dots | Stroke | Regions, title: str, legend: tuple[str, ...] = (), equal: bool = False
    ) -> Plot:
        named = tuple((name, style) for style, name in enumerate(legend))
        return Plot(*self.axes, marks, named, equal, title=title, caption=self.caption.strip(), width="half")


def span(values: np.ndarray) -> tuple[float, float]:
    margin = 0.06 * (np.ptp(values) or abs(values[0]) or 1)
    return float(values.min() - margin), float(values.max() + margin)
