"""A drawing's ink in a form that depends on neither its place, its size nor the speed of the pen."""

import math
from collections.abc import Sequence

import numpy as np

from pellucid.algorithms.machinery.kernels import inner, kernel

STEPS_ACROSS = 40  # pieces of ink along the drawing's longer side
MOST_PIECES = 20_000
X, Y, DX, DY, LENGTH = range(5)


def end_to_end(strokes: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """All the points, and where each stroke ends among them."""
    points = np.ascontiguousarray(np.concatenate(strokes, dtype=np.float64))
    return points, np.cumsum([len(stroke) for stroke in strokes])


def pieces_of(strokes: Sequence[np.ndarray]) -> np.ndarray:
    """(pieces, 5): the ink in short even pieces, centred in a unit square. Each is X, Y, DX, DY, LENGTH."""
    room = np.empty((MOST_PIECES + 2 * len(strokes), 5))
    return room[: _cut(*end_to_end(strokes), room)].copy()


def pixels(pieces: np.ndarray, side: int, darkest: float = 1) -> np.ndarray:
    """(side, side): the darkness of each pixel. One line across it gives 1."""
    ink = np.zeros((side, side, 1))
    _paint(pieces, ink)
    return np.minimum(ink[:, :, 0] * side, darkest)


@kernel
def _cut(points: np.ndarray, ends: np.ndarray, pieces: np.ndarray) -> int:
    left, right, top, bottom, total, start = math.inf, -math.inf, math.inf, -math.inf, 0.0, 0
    for end in ends:
        for at in range(start, end):
            x, y = points[at, 0], points[at, 1]
            left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
            total += gap_before(points, at) if at > start else 0.0
        start = end
    size = max(right - left, bottom - top, 1e-9)
    step, count, start = max(size / STEPS_ACROSS, total / MOST_PIECES), 0, 0
    for end in ends:
        length = 0.0
        for at in range(start + 1, end):
            length += gap_before(points, at)
        parts = int(length / step) + 1 if end > start else 0
        at, walked, x0, y0 = start, 0.0, 0.0, 0.0
        for part in range(parts + 1 if parts else 0):
            goal = length * part / parts
            while at + 2 < end and walked + gap_before(points, at + 1) < goal:
                at += 1
                walked += gap_before(points, at)
            x, y = points[at, 0], points[at, 1]
            if at + 1 < end:
                share = min((goal - walked) / max(gap_before(points, at + 1), 1e-100), 1.0)
                x, y = x + share * (points[at + 1, 0] - x), y + share * (points[at + 1, 1] - y)
            x, y = (x - (left + right) / 2) / size, (y - (top + bottom) / 2) / size
            if part and count < len(pieces):
                pieces[count, X], pieces[count, Y] = (x + x0) / 2, (y + y0) / 2
                pieces[count, DX], pieces[count, DY] = x - x0, y - y0
                pieces[count, LENGTH] = max(length / parts / size, 0.25 / STEPS_ACROSS)  # a dot is ink too
                count += 1
            x0, y0 = x, y
        start = end
    return count


@inner
def gap_before(points: np.ndarray, at: int) -> float:
    return math.sqrt((points[at, 0] - points[at - 1, 0]) ** 2 + (points[at, 1] - points[at - 1, 1]) ** 2)


@inner
def deposit(cells: np.ndarray, x: float, y: float, layer: int, amount: float) -> None:
    """Share an amount among the four cells round a point of the centred unit square."""
    side = len(cells)
    across = min(max((x + 0.5) * side - 0.5, 0.0), side - 1.000001)
    down = min(max((y + 0.5) * side - 0.5, 0.0), side - 1.000001)
    column, row = int(across), int(down)
    across, down = across - column, down - row
    cells[row, column, layer] += amount * (1 - across) * (1 - down)
    cells[row, column + 1, layer] += amount * across * (1 - down)
    cells[row + 1, column, layer] += amount * (1 - across) * down
    cells[row + 1, column + 1, layer] += amount * across * down


@kernel
def _paint(pieces: np.ndarray, ink: np.ndarray) -> None:
    for at in range(len(pieces)):
        deposit(ink, pieces[at, X], pieces[at, Y], 0, pieces[at, LENGTH])
