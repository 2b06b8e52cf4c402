"""Figures from your own numbers. They show themselves, overlay with `+`, and save as PNG, SVG, PDF or HTML.

Lines, points, boxes and densities take `title`, `xlabel`, `ylabel`, `xlim`, `ylim`, `legend`, `equal` and `figsize`.

>>> from pellucid import plot
>>> plot.scatter([1, 2, 3], [2, 4, 5], label="Measured") + plot.line([1, 3], [2, 5], dashed=True)
<Chart>
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Unpack

import numpy as np
lazy import polars as pl
lazy from matplotlib.colors import to_rgba_array
lazy from sklearn.base import clone
lazy from sklearn.exceptions import NotFittedError
lazy from sklearn.utils.validation import check_is_fitted

from pellucid.api.figures.chart import STYLES, Chart, Layer, Look
from pellucid.api.figures.distributions import box, density
from pellucid.api.figures.figure import Figure, Panels
from pellucid.api.figures.inputs import (
    MISSING,
    class_codes,
    class_emoji,
    colour_number,
    coordinates,
    numbers,
    one_each,
    pixel_bytes,
)
from pellucid.api.figures.layout import sized
from pellucid.api.report import path_of
from pellucid.errors import InputError
from pellucid.views.board import number_text, shades
from pellucid.views.figures import Dots, Picture, Stroke
from pellucid.views.scene import Bar, Bars
from pellucid.views.styles import SYMBOLS

__all__ = ["bars", "box", "colors", "density", "fitted", "heatmap", "image", "line", "scatter"]

Colour = str | int | None
Size = tuple[float, float] | None
SHAPES: dict[str, Literal["centre", "star", "ring"]] = {
    "centre": "centre",
    "center": "centre",
    "star": "star",
    "ring": "ring",
}
CURVE_POINTS = 300
MOST_CELLS = 100  # on one side of a heat map
STRIP_PIXELS = 1200


def line(
    x: Any,
    y: Any = None,
    *,
    color: Colour = None,
    dashed: bool = False,
    width: float = 1,
    marker: str | None = None,
    label: str = "",
    **look: Unpack[Look],
) -> Chart:
    """A line through the points in order. A missing value leaves a gap."""
    across, up, names = coordinates(x, y)
    stroke = Stroke(across, up, dashed=dashed, width=width)
    return Chart((Layer(stroke, label, colour_number(color), _symbol(marker, SYMBOLS)),), look, names)


def scatter(
    x: Any,
    y: Any = None,
    *,
    classes: Any = None,
    color: Colour = None,
    marker: str | None = None,
    size: Any = 1,
    opacity: Any = 0.85,
    label: str = "",
    labels: Sequence[Any] | None = None,
    emoji: Any = None,
    tinted: bool = False,
    **look: Unpack[Look],
) -> Chart:
    """Points, with a colour and a symbol for each of `classes`. `labels` writes a name beside each.

    `size` is relative to the usual; it and `opacity` may have one number for each point. `emoji` replace the
    symbols: one for all, a dict by class, or a list in the classes' sorted order. `tinted` colours them.
    """
    across, up, names = coordinates(x, y)
    count = len(across)
    if classes is not None and color is not None:
        raise InputError("Classes choose their own colours. Give either classes or color.")
    levels, codes = ((), np.zeros(count, int)) if classes is None else class_codes(classes, count)
    if len(levels) > STYLES:
        raise InputError(
            f"There are {len(levels):,} classes, and only {STYLES} can be told apart. Group them first."
        )
    if emoji is not None and (marker in SHAPES or colour_number(color) == -1):
        raise InputError("Emoji cannot be grey, or a centre, star or ring. Leave out color or marker.")
    drawn = ~np.isnan(across + up)

    def each(values: Any, what: str) -> Any:
        return float(values) if np.ndim(values) == 0 else numbers(one_each(values, count, what), what)[drawn]

    texts = (
        ()
        if labels is None
        else tuple(np.array(list(map(str, one_each(labels, count, "labels"))))[drawn].tolist())
    )
    shape: Any = SHAPES.get(marker or "", "own")
    dots = Dots(
        across[drawn], up[drawn], codes[drawn], shape, each(size, "size"), each(opacity, "opacity"), texts
    )
    symbol = None if marker in SHAPES else _symbol(marker, (*SYMBOLS, *SHAPES))
    icons = () if emoji is None else class_emoji(emoji, levels)
    return Chart((Layer(dots, label, colour_number(color), symbol, levels, icons, tinted),), look, names)


def fitted(
    x: Any,
    y: Any,
    model: Any = 1,
    *,
    color: Colour = None,
    dashed: bool = False,
    label: str = "",
    **look: Unpack[Look],
) -> Chart:
    """The points with a curve over them.

    `model` is the degree of a least-squares polynomial, a function of x, or a regressor. A copy of the
    regressor is fitted to these points, unless it is fitted already.
    """
    across, up, _ = coordinates(x, y)
    known = ~np.isnan(across + up)
    across, up = across[known], up[known]
    is_degree = isinstance(model, int | np.integer)
    if len(np.unique(across)) < (needed := max(model + 1, 2) if is_degree else 2):
        raise InputError(f"This curve needs points at {needed} or more different values of x.")
    along = np.linspace(across.min(), across.max(), CURVE_POINTS)
    if is_degree:
        heights = np.polynomial.Polynomial.fit(across, up, model)(along)
    else:
        heights = _predictions(model, across, up, along) if hasattr(model, "predict") else model(along)
    return scatter(x, y, **look) + line(along, np.ravel(heights), color=color, dashed=dashed, label=label)


def bars(
    names: Any, values: Any = None, *, color: Colour = None, title: str = "", figsize: Size = None
) -> Figure:
    """A bar for each name. `names` alone is a dict of values, or a column whose values are counted."""
    if values is None and isinstance(names, dict):
        names, values = list(names), list(names.values())
    elif values is None:
        levels, codes = class_codes(names, len(names))
        names, values = list(levels), np.bincount(codes[codes >= 0], minlength=len(levels)).tolist()
        if missing := int((codes < 0).sum()):
            names, values = [*names, MISSING], [*values, missing]
    lengths = numbers(values, "values").tolist()
    style = colour_number(color) or 0
    drawn = (
        Bar(str(name), float(np.nan_to_num(length)), number_text(length), style)
        for name, length in zip(one_each(names, len(lengths), "names"), lengths, strict=True)
    )
    return Panels(*sized(Bars(tuple(drawn), title=title), figsize))


def heatmap(
    values: Any,
    rows: Any = None,
    columns: Any = None,
    *,
    digits: int = 2,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    figsize: Size = None,
) -> Figure:
    """A matrix with its numbers written in it: blue above zero and orange below, deepest at the largest."""
    matrix = numbers(values, "values", (2,))
    if max(matrix.shape) > MOST_CELLS:
        raise InputError(
            f"A heat map holds up to {MOST_CELLS} rows and columns. Show a larger one with plot.image."
        )
    height, width = matrix.shape
    if columns is None:
        columns = getattr(values, "columns", rows if rows is not None and height == width else range(width))
    if rows is None:
        index = getattr(values, "index", None)
        rows = index if hasattr(index, "to_numpy") else columns if height == width else range(height)
    down, across = (
        tuple(map(str, one_each(list(names), count, what)))
        for names, count, what in ((rows, height, "rows"), (columns, width, "columns"))
    )
    panel = replace(shades(matrix, down, across, digits), row_axis=ylabel, column_axis=xlabel, title=title)
    return Panels(*sized(panel, figsize))


def image(
    pixels: Any, *, limits: Size = None, smooth: bool | None = None, title: str = "", figsize: Size = None
) -> Figure:
    """A photo's path, or an array of grey, RGB or RGBA values.

    Bytes are shown as they are. Other greys are stretched from black to white, between `limits` if given.
    Small images are not smoothed unless `smooth` says so.
    """
    values = pixel_bytes(pixels, limits)
    picture = Picture(values, max(values.shape[:2]) > 256 if smooth is None else smooth, title=title)
    figure = Panels(*sized(picture, figsize))
    figure._source = path_of(pixels)
    return figure


def colors(values: Any, shares: Any = None, *, title: str = "", figsize: Size = None) -> Figure:
    """A strip of colours, each as wide as its share. They are RGB rows, or names such as "#1a76bc"."""
    if len(values) and all(isinstance(value, str) for value in values):
        try:
            values = to_rgba_array(list(values))
        except ValueError as error:
            raise InputError(f'{error}. Write colours as "#1a76bc", or as RGB rows.') from None
    if np.shape(values)[1:] not in ((3,), (4,)):
        raise InputError(f"Colours are rows of red, green and blue, but have the shape {np.shape(values)}.")
    strip = pixel_bytes(np.asarray(values)[None])[0]
    widths = numbers(one_each(1 if shares is None else shares, len(strip), "shares"), "shares")
    if not (widths >= 0).all() or not widths.any():
        raise InputError("shares must be 0 or more, and not all 0.")
    places = np.searchsorted(np.cumsum(widths) / widths.sum(), (np.arange(STRIP_PIXELS) + 0.5) / STRIP_PIXELS)
    return image(strip[None, places], smooth=False, title=title, figsize=figsize)


def _symbol(marker: str | None, choices: Sequence[str]) -> int | None:
    if marker is not None and marker not in choices:
        raise InputError(f"There is no marker {marker!r}. Choose from {', '.join(choices)}.")
    return None if marker is None else SYMBOLS.index(marker)


def _predictions(model: Any, x: np.ndarray, y: np.ndarray, along: np.ndarray) -> np.ndarray:
    try:
        check_is_fitted(model)
    except NotFittedError:
        model = clone(model).fit(x[:, None], y)
    named = getattr(model, "feature_names_in_", None)
    return model.predict(along[:, None] if named is None else pl.DataFrame({named[0]: along}))
