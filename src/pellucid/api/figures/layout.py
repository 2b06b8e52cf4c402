"""`grid`: figures in rows and columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pellucid.api.figures.figure import Figure, Panels
from pellucid.errors import InputError
from pellucid.views.board import Board, Cell
from pellucid.views.scene import Panel

SMALLEST, LARGEST = 100, 10_000


def grid(
    figures: Sequence[Any],
    *,
    rows: int | None = None,
    columns: int | None = None,
    titles: Sequence[Any] = (),
    title: str = "",
    gap: float | tuple[float, float] = 20,
    figsize: tuple[float, float] | None = None,
) -> Figure:
    """Place figures in a grid. None leaves a cell empty.

    `figures` is a list of rows, or one list that fills `rows` or `columns`; `titles` has the same shape.
    `gap` is in pixels: one number, or (between columns, between rows). `figsize` is that of each cell.
    """
    figures, titles = list(figures), list(titles)
    if not figures or min(1 if rows is None else rows, 1 if columns is None else columns) < 1:
        raise InputError("A grid needs at least one figure, one row and one column.")
    if all(isinstance(row, list | tuple) for row in figures):
        columns = max(columns or 1, *map(len, figures))
        figures = _padded(figures, columns)
    columns = columns or -(-len(figures) // (rows or 1))
    if titles and all(isinstance(row, list | tuple) for row in titles):
        titles = _padded(titles, columns)
    places = columns * (rows or -(-len(figures) // columns))
    if max(len(figures), len(titles)) > places:
        raise InputError(
            f"The grid has {places} cells, for {len(figures)} figures and {len(titles)} titles. Enlarge it."
        )
    gaps = np.asarray(gap, float)
    if gaps.shape not in ((), (2,)) or not ((gaps >= 0) & (gaps <= LARGEST)).all():
        raise InputError(f"A gap is one or two numbers of pixels, 0 or more, not {gap!r}.")
    across, down = np.broadcast_to(gaps, 2).tolist()
    cells = tuple(map(_cell, _padded([figures], places), _padded([titles], places), strict=False))
    whole = Panels(Board(cells, columns, (across, down), *_checked(figsize)), title=title)
    parts = (figure for figure in figures if figure is not None)
    whole._other_sources = tuple(path for part in parts for path in (part._source, *part._other_sources))
    return whole


def sized(panel: Panel, figsize: tuple[float, float] | None) -> tuple[Panel, ...]:
    return (panel if figsize is None else Board((Cell("", (panel,)),), 1, (0, 0), *_checked(figsize)),)


def _checked(figsize: tuple[float, float] | None) -> tuple[float | None, float | None]:
    if figsize is None:
        return None, None
    if np.shape(figsize) != (2,) or not all(SMALLEST <= side <= LARGEST for side in figsize):
        raise InputError(
            f"figsize is a width and a height in pixels, from {SMALLEST} to {LARGEST:,}, such as (640, 400); "
            f"not {figsize!r}."
        )
    return float(figsize[0]), float(figsize[1])


def _padded(rows: Sequence[Sequence[Any]], length: int) -> list[Any]:
    return [item for row in rows for item in (*row, *[None] * (length - len(row)))]


def _cell(figure: Any, title: Any) -> Cell:
    if figure is not None and not isinstance(figure, Figure):
        raise InputError(f"A grid holds figures, steps, replays or None, not a {type(figure).__name__}.")
    panels = () if figure is None else tuple(replace(panel, width="full") for panel in figure.panels())
    return Cell((figure.title if figure is not None else "") if title is None else str(title), panels)
