"""Box and density plots: how the values of a column are spread, in all or class by class."""

from dataclasses import replace
from typing import Any, NamedTuple, Unpack

import numpy as np
lazy from matplotlib.cbook import boxplot_stats
lazy from scipy.stats import gaussian_kde

from pellucid.api.figures.chart import BLANK, Chart, Layer, Look
from pellucid.api.figures.inputs import MISSING, class_codes, colour_number, name_of, numbers
from pellucid.errors import InputError
from pellucid.views.figures import Dots, Stroke
from pellucid.views.scene import Axis

MOST_GROUPS = 40
HALF_BOX = 0.2  # of a lane, whose name takes the room above the box
LANE_PIXELS = 60
CURVE_POINTS = 200


class _Group(NamedTuple):
    name: str
    values: np.ndarray  # the known ones
    colour: int | None  # None takes the colour that the name has as a class

    def layer(self, mark: Dots | Stroke) -> Layer:
        return (
            Layer(mark, classes=(self.name,)) if self.colour is None else Layer(mark, self.name, self.colour)
        )


def box(values: Any, classes: Any = None, *, color: str | int | None = None, **look: Unpack[Look]) -> Chart:
    """A box for a column, for each of its `classes`, or for each column of a table.

    It spans the quartiles, with a line at the median. Whiskers reach the farthest values within one and a
    half box lengths, and those beyond are points.

    >>> box([1, 2, 3, 4, 50]).panels()[0].marks[-1].x.tolist()
    [50.0]
    """
    groups, name = _groups(values, classes, color)
    layers = [group.layer(mark) for lane, group in enumerate(groups) for mark in _box(group.values, -lane)]
    base = replace(
        BLANK,
        y=Axis("", (0.6 - len(groups), 0.6)),
        lanes=tuple(f"{group.name}{', ' * bool(group.name)}n = {len(group.values):,}" for group in groups),
        height=None if "figsize" in look else LANE_PIXELS * max(len(groups), 2),
    )
    look.setdefault("legend", False)
    return Chart(tuple(layers), look, (name, "" if classes is None else name_of(classes)), base)


def density(
    values: Any, classes: Any = None, *, color: str | int | None = None, **look: Unpack[Look]
) -> Chart:
    """A smooth curve for a column, for each of its `classes`, or for each column of a table.

    It is a Gaussian kernel estimate of Scott's width, drawn from the least value to the greatest.
    """
    groups, name = _groups(values, classes, color)
    layers = (group.layer(mark) for group in groups if len(group.values) for mark in _curve(group.values))
    return Chart(tuple(layers), look, (name, "Density"))


def _groups(values: Any, classes: Any, color: str | int | None) -> tuple[list[_Group], str]:
    """The groups, and what their values measure."""
    cells = numbers(values, "values", (1, 2))
    cells = cells.reshape(len(cells), -1)
    if np.isnan(cells).all():
        raise InputError("Every one of the values is missing, so there is nothing to draw.")
    several = cells.shape[1] > 1
    if several and classes is not None:
        raise InputError(f"values has {cells.shape[1]} columns. With classes, choose one of them.")
    if color is not None and (several or classes is not None):
        raise InputError("Classes and columns choose their own colours. Leave out color.")
    if several:
        names = getattr(values, "columns", range(cells.shape[1]))
        groups = [_Group(str(name), column, None) for name, column in zip(names, cells.T, strict=True)]
    elif classes is None:
        groups = [_Group("", cells[:, 0], colour_number(color))]
    else:
        levels, codes = class_codes(classes, len(cells))
        groups = [_Group(name, cells[codes == place, 0], None) for place, name in enumerate(levels)]
        groups += [_Group(MISSING, cells[codes < 0, 0], -1)] if (codes < 0).any() else []
    if len(groups) > MOST_GROUPS:
        raise InputError(f"There are {len(groups):,} groups, and up to {MOST_GROUPS} fit. Draw fewer.")
    known = [group._replace(values=group.values[~np.isnan(group.values)]) for group in groups]
    return known, "" if several else name_of(values)


def _box(values: np.ndarray, lane: int) -> list[Dots | Stroke]:
    if not len(values):
        return []
    (stats,) = boxplot_stats(values)
    least, low, median, high, most = (stats[key] for key in ("whislo", "q1", "med", "q3", "whishi"))
    sides, outliers = lane + HALF_BOX * np.array([-1, -1, 1, 1, -1]), np.unique(stats["fliers"])
    return [
        Stroke(np.array([low, high, high, low, low]), sides, filled=True, width=0.75),
        Stroke(np.array([least, low, np.nan, high, most]), np.full(5, float(lane)), width=0.75),
        Stroke(np.full(2, median), sides[1:3], width=1.5),
        Dots(outliers, np.full(len(outliers), float(lane)), np.zeros(len(outliers), int), size=0.7),
    ]


def _curve(values: np.ndarray) -> list[Dots | Stroke]:
    """A symbol marks the peak, so that colour is not the only cue. Equal values have only that, at 0."""
    if not np.ptp(values):
        return [Dots(values[:1], np.zeros(1), np.zeros(1, int))]
    # The quantiles keep the detail where one far value has stretched the range.
    shares = np.linspace(0, 1, CURVE_POINTS)
    along = np.union1d(np.linspace(values.min(), values.max(), CURVE_POINTS), np.quantile(values, shares))
    heights = gaussian_kde(values)(along)
    peak = heights.argmax(keepdims=True)
    return [
        Stroke(np.pad(along, 1, "edge"), np.pad(heights, 1), filled=True),
        Dots(along[peak], heights[peak], np.zeros(1, int)),
    ]
