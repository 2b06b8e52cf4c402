"""Panels that Python users compose for themselves."""

from dataclasses import dataclass

import numpy as np

from pellucid.views.scene import Grid, Panel, Text


@dataclass(frozen=True)
class Cell:
    title: str
    panels: tuple[Panel, ...]  # none leaves the cell empty


@dataclass(frozen=True)
class Board(Panel):
    """Cells in rows, filled from the left. Lengths are in pixels."""

    cells: tuple[Cell, ...]
    columns: int
    gaps: tuple[float, float]  # between columns, and between rows
    cell_width: float | None = None  # None shares out the room
    plot_height: float | None = None


@dataclass(frozen=True)
class Shades(Panel):
    """A table of numbers, each shaded by its share of the largest: from -1 to 1, or NaN."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    texts: list[list[str]]
    shares: list[list[float]]
    row_axis: str = ""
    column_axis: str = ""


def shades(values: np.ndarray, rows: tuple[str, ...], columns: tuple[str, ...], digits: int = 3) -> Shades:
    known = np.isfinite(values)
    largest = np.abs(values[known]).max(initial=0) or 1
    texts = [[number_text(value, digits) for value in row] for row in values.tolist()]
    return Shades(rows, columns, texts, np.where(known, values / largest, np.nan).tolist())


def number_text(value: float, digits: int = 3) -> str:
    if not np.isfinite(value):
        return "–"
    whole = abs(value) < 1e12 and (value == int(value) or abs(value) >= 10**digits)
    return format(value + 0.0, ",.0f" if whole else f".{digits}g").replace("-", "−")


def flattened(panels: tuple[Panel, ...]) -> tuple[Panel, ...]:
    """The panels with each board replaced by its contents, for a reader who sees one at a time."""
    flat: list[Panel] = []
    for panel in panels:
        if isinstance(panel, Board):
            for cell in panel.cells:
                flat += [Text((cell.title,), "lead")] if cell.title else []
                flat += flattened(cell.panels)
        elif isinstance(panel, Shades):
            rows = tuple((name, *texts) for name, texts in zip(panel.rows, panel.texts, strict=True))
            numeric = tuple(range(1, len(panel.columns) + 1))
            flat.append(Grid((panel.row_axis, *panel.columns), rows, numeric, title=panel.title))
        else:
            flat.append(panel)
    return tuple(flat)
