"""What the pictures and tables of k-means and EM share. Clusters are numbered from 0, like their labels."""

from collections.abc import Sequence

import numpy as np

from pellucid.analysis.learning.lesson import Lesson
from pellucid.views.figures import Dots, Plot, Stroke
from pellucid.views.learners.plane import Plane
from pellucid.views.scene import Grid
from pellucid.views.wording import digits_to_part, number

MOST_COLUMNS = 8
MOST_NAMED = 12
MOST_TERMS = 4


def cluster_plot(plane: Plane, centres: np.ndarray, *marks: Dots | Stroke, title: str) -> Plot:
    """The marks, under large outlined centres."""
    places = np.arange(len(centres))
    legend = tuple(f"Cluster {place}" for place in places) if len(centres) <= MOST_NAMED else ()
    x, y = plane.project(centres).T
    dots = Dots(x, y, places, "centre")
    return plane.plot(*marks, dots, title=title, legend=legend, equal=centres.shape[1] > 1)


def joined(paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of one stroke through several paths, shaped (paths, points, 2)."""
    x, y = np.concatenate([paths, np.full((len(paths), 1, 2), np.nan)], axis=1).reshape(-1, 2).T
    return x, y


def terms(values: Sequence[str]) -> str:
    return " + ".join(values if len(values) <= MOST_TERMS else [*values[: MOST_TERMS - 1], "…"])


def point(values: np.ndarray, digits: int) -> str:
    shown = [number(value, digits) for value in values[:MOST_TERMS]]
    return f"({', '.join(shown + ['…'] * (len(values) > MOST_TERMS))})"


def digits_for(points: np.ndarray) -> int:
    """Enough to tell the points apart, even far from zero."""
    widest = points[:, np.ptp(points, axis=0).argmax()]
    return max(4, digits_to_part(widest.min(), widest.max()) + 1)


def centre_table(
    lesson: Lesson,
    title: str,
    centres: np.ndarray,
    facts: dict[str, list[str]],
    spreads: np.ndarray | None = None,
) -> Grid:
    """A row for each cluster. Of many columns, those in which the centres differ most."""
    names, digits = lesson.names, digits_for(centres)
    negligible = 1e-12 * lesson.data.X.std(axis=0) if spreads is None else 1e-3 * spreads
    centres = np.where(abs(centres) < negligible, 0, centres)
    shown = np.sort((-centres.std(axis=0)).argsort(kind="stable")[:MOST_COLUMNS])

    def cell(cluster: int, column: int) -> str:
        spread = "" if spreads is None else f" ± {number(spreads[cluster, column], 2)}"
        return number(centres[cluster, column], digits) + spread

    header = ("Cluster", *facts, *(names.columns[column] for column in shown))
    rows = tuple(
        (str(place), *(fact[place] for fact in facts.values()), *(cell(place, column) for column in shown))
        for place in range(len(centres))
    )
    caption = f"Values are {names.units}. " * bool(names.units)
    if len(shown) < centres.shape[1]:
        caption += f"Of {centres.shape[1]:,} columns, the {len(shown)} in which the clusters differ most."
    numeric = tuple(range(1, len(header)))
    return Grid(header, rows, numeric, page=20, one_line=True, title=title, caption=caption.strip())


def case_mark(plane: Plane, row: np.ndarray) -> Dots:
    x, y = plane.project(row[None]).T
    return Dots(x, y, -1, "star")
