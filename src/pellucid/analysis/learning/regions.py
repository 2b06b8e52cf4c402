"""What a classifier of two columns says at the centre of every pixel of a rectangle."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from pellucid.algorithms.learners.knn import Model
from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.neighbours.search import squared_reach
from pellucid.algorithms.neighbours.tiles import UNDECIDED, settle_tiles
from pellucid.errors import InputError

MOST_PIXELS = 10_000  # on a side
BATCH = 1 << 16

Decide = Callable[[np.ndarray], np.ndarray]  # points to places among the classes
Prepare = Callable[[np.ndarray], np.ndarray]
Span = tuple[float, float]


class RegionGrid(NamedTuple):
    places: np.ndarray  # (height, width) places among the classes; row 0 is at the bottom
    x: np.ndarray  # the pixels' centres
    y: np.ndarray
    spans: tuple[Span, Span]  # the outer edges


def region_grid(
    decide: Decide | Model, spans: Any, resolution: Any, prepare: Prepare = np.asarray
) -> RegionGrid:
    """`resolution` is one side, or (width, height). A k-NN model is settled by tiles.

    Points pass through `prepare` first, which may only stretch and shift each column.
    """
    (across, up), (width, height) = _checked_spans(spans), _checked_sides(resolution)
    x, y = _centres(across, width), _centres(up, height)
    places = (
        _settled(decide, x, y, prepare)
        if isinstance(decide, Model)
        else np.full((height, width), UNDECIDED, np.int16)
    )
    for band in blocks(height, max(1, BATCH // width)):
        lines, columns = np.divmod(np.flatnonzero(places[band] == UNDECIDED), width)
        if len(lines):
            points = prepare(np.column_stack([x[columns], y[band][lines]]))
            answers = decide.predict(points).argmax(axis=1) if isinstance(decide, Model) else decide(points)
            places[band][lines, columns] = answers
    return RegionGrid(places, x, y, (across, up))


def _centres(span: Span, count: int) -> np.ndarray:
    return span[0] + (np.arange(count) + 0.5) * (span[1] - span[0]) / count


def _settled(model: Model, x: np.ndarray, y: np.ndarray, prepare: Prepare) -> np.ndarray:
    tree = model.tree
    across = tree.place(prepare(np.column_stack([x, np.full(len(x), y[0])])))[:, 0].copy()
    up = tree.place(prepare(np.column_stack([np.full(len(y), x[0]), y])))[:, 1].copy()
    return settle_tiles(
        tree.place(model.X),
        model.y.astype(int),
        model.classes,
        across,
        up,
        k=model.k,
        reach=None if model.radius is None else squared_reach(tree, model.radius),
        weighted=model.weighted,
        to_nearest=model.to_nearest,
        unreached=int(model.overall.argmax()),
    )


def _checked_sides(resolution: Any) -> tuple[int, int]:
    sides = list(resolution) if isinstance(resolution, tuple | list) else [resolution] * 2
    if len(sides) != 2 or not all(
        isinstance(side, Integral) and 1 <= int(side) <= MOST_PIXELS for side in sides
    ):
        raise InputError(
            f"resolution must be a whole number from 1 to {MOST_PIXELS:,}, or a (width, height) pair of them, "
            f"not {resolution!r}."
        )
    return int(sides[0]), int(sides[1])


def _checked_spans(spans: Any) -> tuple[Span, Span]:
    try:
        (left, right), (bottom, top) = ((float(low), float(high)) for low, high in spans)
        if 0 < right - left < np.inf and 0 < top - bottom < np.inf:
            return (left, right), (bottom, top)
    except TypeError, ValueError:
        pass
    raise InputError(f"bounds must be ((left, right), (bottom, top)), each pair rising, not {spans!r}.")
