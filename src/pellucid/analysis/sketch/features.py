"""The one list of things that can be measured of a drawing, for training and live guesses alike."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.spatial import ConvexHull, QhullError

from pellucid.algorithms.ink import strokes as ink
from pellucid.algorithms.ink.directions import direction_histograms
from pellucid.errors import InputError

Strokes = Sequence[np.ndarray]  # each (points, 2), with y downwards
Measure = Callable[[Strokes], Any]

DEFAULT = ("directions",)
PIXELS = 20  # on a side
PAD = 400


class Feature(NamedTuple):
    name: str
    description: str
    measure: Measure  # a number, or always the same count of numbers
    parts: tuple[str, ...] = ()  # names for several numbers, which are otherwise numbered


FEATURES: dict[str, Feature] = {}


def sketch_feature(name: str, parts: Sequence[str] = ()) -> Callable[[Measure], Measure]:
    """Add a feature: a function from a drawing's strokes to a number, or to a fixed count of numbers.

    Each stroke is a (points, 2) array, with y downwards. The docstring's first line describes the feature.
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w -]*", name) or name == "label":
        raise InputError('A feature needs a plain name other than label, as in @sketch_feature("ink").')

    def register(function: Measure) -> Measure:
        if name in FEATURES and FEATURES[name].measure.__module__ == __name__:
            raise InputError(f"{name} is a built-in feature. Choose another name.")
        description = (function.__doc__ or name).strip().partition("\n")[0]
        FEATURES[name] = Feature(name, description, function, tuple(parts))
        return function

    return register


def chosen(names: str | Sequence[str] | None) -> tuple[str, ...]:
    """Checked names, from a list or from text with commas. None gives the default."""
    listed = [name.strip() for name in names.split(",")] if isinstance(names, str) else names
    for name in listed or ():
        if name not in FEATURES:
            raise InputError(f"There is no feature called {name!r}. Choose from {', '.join(FEATURES)}.")
    return tuple(dict.fromkeys(listed or DEFAULT))


def inked(strokes: Sequence[Any]) -> tuple[np.ndarray, ...]:
    """The strokes that hold a point, as arrays."""
    try:
        arrays = tuple(np.asarray(stroke, np.float64) for stroke in strokes if len(stroke))
        shaped = all(array.ndim == 2 and array.shape[1] == 2 for array in arrays)
        if not arrays or (shaped and np.abs(np.concatenate(arrays)).max() < 1e100):
            return arrays
    except TypeError, ValueError:
        pass
    raise InputError("A drawing must be a list of strokes, each a list of [x, y] pairs of finite numbers.")


def measure(
    drawings: Sequence[Strokes], names: str | Sequence[str] | None = None
) -> tuple[np.ndarray, tuple[str, ...]]:
    """One row for each drawing's strokes, unscaled, and the columns' names."""
    blocks = measure_each(drawings, names)
    columns = [column for name, block in blocks.items() for column in column_names(name, block.shape[1])]
    return np.hstack(list(blocks.values())), tuple(columns)


def measure_each(drawings: Sequence[Strokes], names: str | Sequence[str] | None) -> dict[str, np.ndarray]:
    """Each feature's own columns. A drawing with no ink is measured as a dot."""
    dot = (np.zeros((1, 2)),)
    checked = [inked(strokes) or dot for strokes in drawings]
    return {name: _block(FEATURES[name], checked or [dot])[: len(checked)] for name in chosen(names)}


def column_names(name: str, count: int) -> tuple[str, ...]:
    parts = FEATURES[name].parts
    if len(parts) == count:
        return tuple(f"{name}_{part}" for part in parts)
    return (name,) if count == 1 else tuple(f"{name}_{place + 1}" for place in range(count))


def _block(feature: Feature, drawings: Sequence[Strokes]) -> np.ndarray:
    values = [feature.measure(strokes) for strokes in drawings]
    try:
        block = np.array(values, np.float64).reshape(len(values), -1)
        if block.size and np.isfinite(block).all():
            return block
    except TypeError, ValueError:
        pass
    raise InputError(
        f"The feature {feature.name} must give the same count of finite numbers for every drawing."
    )


def far_outside(strokes: Strokes) -> bool:
    """Whether ink lies over a quarter of the pad beyond its edge. Such a drawing stretches the scaling."""
    return any(len(stroke) and np.abs(stroke - PAD / 2).max() > 0.75 * PAD for stroke in strokes)


def rotated_box(strokes: Strokes) -> np.ndarray:
    """(4, 2): the corners, in order, of the smallest rectangle at any angle that holds the drawing."""
    points = np.concatenate(strokes)
    try:
        hull = points[ConvexHull(points).vertices]
    except QhullError:  # the points lie on one line
        hull = points[np.lexsort(points.T)[[0, -1]]]
    edges = np.roll(hull, -1, axis=0) - hull
    angles = np.arctan2(edges[:, 1], edges[:, 0])  # the best box lies along an edge of the hull
    axes = np.array([[np.cos(angles), np.sin(angles)], [-np.sin(angles), np.cos(angles)]]).transpose(2, 0, 1)
    turned = axes @ hull.T
    low, high = turned.min(axis=2), turned.max(axis=2)
    best = (high - low).prod(axis=1).argmin()
    (left, top), (right, bottom) = low[best], high[best]
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) @ axes[best]


@sketch_feature("strokes")
def _strokes(strokes: Strokes) -> int:
    """How many strokes there are."""
    return len(strokes)


@sketch_feature("points")
def _points(strokes: Strokes) -> int:
    """How many points the pen recorded."""
    return sum(map(len, strokes))


@sketch_feature("width")
def _width(strokes: Strokes) -> float:
    """The width of the upright box round the drawing."""
    return float(np.ptp(np.concatenate(strokes)[:, 0]))


@sketch_feature("height")
def _height(strokes: Strokes) -> float:
    """The height of the upright box round the drawing."""
    return float(np.ptp(np.concatenate(strokes)[:, 1]))


@sketch_feature("box", ("length", "breadth"))
def _box(strokes: Strokes) -> list[float]:
    """The sides of the smallest rotated box round the drawing."""
    return sorted(np.hypot(*np.diff(rotated_box(strokes)[:3], axis=0).T), reverse=True)


@sketch_feature("pixels")
def _pixels(strokes: Strokes) -> np.ndarray:
    """The drawing, centred and resized, as 20 × 20 pixels."""
    return ink.pixels(ink.pieces_of(strokes), PIXELS)


@sketch_feature("directions")
def _directions(strokes: Strokes) -> np.ndarray:
    """The directions of the lines and the outline in each part of the drawing, and the shapes of its strokes."""
    return direction_histograms(strokes)
