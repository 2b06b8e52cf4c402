"""The light palette and the symbols of `web/src/marks.js`, for matplotlib."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.path import Path

SURFACE, INK, MUTED, LINE, WASH, WARNING = "#ffffff", "#182230", "#5b6676", "#e3e7ed", "#f1f4f8", "#6b4300"
GREY = "#98a1ae"
HUES = (
    "#1a76bc", "#dd6410", "#009e73", "#c9679f", "#d9a400", "#46aee6", "#5b3fa8", "#8a5a2b", "#8a9a1b", "#a11d4b",
)  # fmt: skip


def _spun(points: list[complex], times: int, start: float = 0) -> Path:
    turns = np.exp(1j * (start + 2 * np.pi * np.arange(times) / times))
    corners = np.outer(turns, points).ravel()
    corners = np.append(corners, corners[0])
    return Path(np.column_stack([corners.real, -corners.imag]), closed=True)  # the page's y points down


_ARM = [-0.4 - 0.4j, -0.4 - 1.2j, 0.4 - 1.2j]
DISC = Path.unit_circle()
STAR = _spun([-1.45j, 0.4 - 0.55j], 5)
RING = Path.make_compound_path(DISC, Path(np.asarray(DISC.vertices) * [0.55, -0.55], DISC.codes))
SYMBOLS = (
    DISC,
    _spun([-1.4j], 3),
    _spun([0.88 + 0.88j], 4),
    _spun([-1.28j], 4),
    _spun(_ARM, 4),
    _spun([1.4j], 3),
    _spun(_ARM, 4, np.pi / 4),
    STAR,
    _spun([1.4], 3),
)
_RGB = np.array([to_rgb(colour) for colour in (*HUES, GREY)])


def colour_of(style: int) -> str:
    return GREY if style < 0 else HUES[style % len(HUES)]


def symbol_of(style: int) -> Path:
    return RING if style < 0 else SYMBOLS[style % len(SYMBOLS)]


def colours_of(styles: np.ndarray, strength: float | None = None) -> np.ndarray:
    """Red, green and blue from 0 to 1; or, given a `strength`, bytes faded towards white."""
    table = _RGB if strength is None else np.rint(255 * (1 - strength * (1 - _RGB))).astype(np.uint8)
    return table[np.where(styles < 0, -1, styles % len(HUES))]


def tint(style: int, strength: float) -> tuple[float, float, float]:
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour_of(style)))
    return red, green, blue
