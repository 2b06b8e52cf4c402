"""Histograms of the directions in a drawing's ink."""

import math
from collections.abc import Sequence

import numpy as np

from pellucid.algorithms.ink.strokes import (
    DX,
    DY,
    LENGTH,
    STEPS_ACROSS,
    X,
    Y,
    deposit,
    end_to_end,
    gap_before,
    pieces_of,
    pixels,
)
from pellucid.algorithms.machinery.kernels import inner, kernel

LINES, OUTLINE, BENDS = (6, 6, 6), (5, 5, 8), (4, 4, 5)  # rows, columns, and the bins in each cell
PAIRS = 4, 4, 6  # the angle between two pieces, their slant to the line that joins them, and its length
STROKES = 4, 4, 3  # a stroke's size, its roundness, and how far apart its ends are
PAIRED = 48  # pieces
CROWDING_SIDE, OUTLINE_SIDE = 24, 32  # pixels
SPREADS, OUTLINE_SPREADS = 3.6, 4.2  # standard deviations of the ink across a grid


def direction_histograms(strokes: Sequence[np.ndarray]) -> np.ndarray:
    """Five histograms end to end: of the lines, the outline, the bends, pairs of pieces, and whole strokes.

    The last two hardly change when the drawing is turned. Square roots keep long lines from drowning short ones.
    """
    lines, outline, bends, pairs, whole = map(np.zeros, (LINES, OUTLINE, BENDS, PAIRS, STROKES))
    points, ends = end_to_end(strokes)
    pieces = pieces_of(strokes)
    _count_strokes(points, ends, np.empty((len(ends), 3)), whole)
    thinned, centred = pieces.copy(), pieces.copy()
    _thin(thinned, pixels(pieces, CROWDING_SIDE, math.inf))
    _count_pairs(thinned, np.empty((PAIRED, 3)), pairs)
    _centre(thinned, SPREADS)
    _count_lines(pieces, thinned, lines, bends)
    _centre(centred, OUTLINE_SPREADS)
    _count_outline(pixels(centred, OUTLINE_SIDE), np.zeros((OUTLINE_SIDE + 4,) * 2), outline)
    parts = (lines, 1), (outline, 1), (bends, 1), (pairs, 2), (whole, 0.5)
    shares = [counts.ravel() * (weight / (counts.sum() or 1)) for counts, weight in parts]
    return np.sqrt(np.abs(np.concatenate(shares)))  # rounding can leave an empty bin just under zero


@kernel
def _thin(pieces: np.ndarray, darkness: np.ndarray) -> None:
    """Crowded ink counts for less, so that colouring a shape in does not hide it."""
    side = len(darkness)
    for at in range(len(pieces)):
        row, column, near = int((pieces[at, Y] + 0.5) * side), int((pieces[at, X] + 0.5) * side), 0.0
        for down in range(row - 1, row + 2):
            for across in range(column - 1, column + 2):
                near += darkness[min(max(down, 0), side - 1), min(max(across, 0), side - 1)]
        pieces[at, LENGTH] /= max(near / 9, 0.4)


@kernel
def _centre(pieces: np.ndarray, spreads: float) -> None:
    """Centre and resize by the ink's mean and spread, which a stray mark hardly moves."""
    total = x = y = xx = yy = 0.0
    for at in range(len(pieces)):
        length = pieces[at, LENGTH]
        total, x, y = total + length, x + length * pieces[at, X], y + length * pieces[at, Y]
        xx, yy = xx + length * pieces[at, X] ** 2, yy + length * pieces[at, Y] ** 2
    x, y = x / total, y / total
    wide, tall = math.sqrt(xx / total - x * x + 1e-5), math.sqrt(yy / total - y * y + 1e-5)
    # The narrow side is stretched half way: it fills more cells, and still looks narrow.
    across = 1 / (spreads * math.sqrt(wide * max(wide, tall)))
    down = 1 / (spreads * math.sqrt(tall * max(wide, tall)))
    for at in range(len(pieces)):
        dx, dy = pieces[at, DX], pieces[at, DY]
        pieces[at, X], pieces[at, Y] = (pieces[at, X] - x) * across, (pieces[at, Y] - y) * down
        pieces[at, DX], pieces[at, DY] = dx * across, dy * down
        stretched = (dx * across) ** 2 + (dy * down) ** 2
        pieces[at, LENGTH] *= math.sqrt((stretched + 1e-18) / (dx * dx + dy * dy + 1e-18))


@inner
def _share(counts: np.ndarray, x: float, y: float, place: float, amount: float) -> None:
    """Deposit in the two bins on either side of `place`. The last bin is next to the first."""
    below = int(place)
    deposit(counts, x, y, below % counts.shape[2], amount * (1 - place + below))
    deposit(counts, x, y, (below + 1) % counts.shape[2], amount * (place - below))


@kernel
def _count_lines(drawn: np.ndarray, centred: np.ndarray, lines: np.ndarray, bends: np.ndarray) -> None:
    """The last bin of `bends` holds the strokes' ends."""
    ends = bends.shape[2] - 1
    for at in range(len(drawn)):
        x, y, length = centred[at, X], centred[at, Y], centred[at, LENGTH]
        _share(
            lines, x, y, (math.atan2(centred[at, DY], centred[at, DX]) / math.pi + 1) * lines.shape[2], length
        )
        before, after = max(at - 1, 0), min(at + 1, len(drawn) - 1)
        gap = (drawn[after, X] - drawn[before, X]) ** 2 + (drawn[after, Y] - drawn[before, Y]) ** 2
        if after - before < 2 or gap > (2.4 / STEPS_ACROSS) ** 2:
            deposit(bends, x, y, ends, length)
            continue
        cross = drawn[before, DX] * drawn[after, DY] - drawn[before, DY] * drawn[after, DX]
        turn = math.atan2(
            abs(cross), drawn[before, DX] * drawn[after, DX] + drawn[before, DY] * drawn[after, DY]
        )
        _share(bends, x, y, min(max(math.sqrt(turn / 1.6) * ends - 0.5, 0.0), ends - 1.0), length)


@kernel
def _count_outline(darkness: np.ndarray, solid: np.ndarray, counts: np.ndarray) -> None:
    """Fill whatever has ink on all four sides, and count the directions of that shape's edge."""
    side = len(darkness)
    for line in range(side):
        for step in range(side):
            solid[line + 2, step + 2] = 1.0
    for line in range(side):
        left = right = above = below = 0.0
        for step in range(side):
            back = side - 1 - step
            left, right = max(left, darkness[line, step]), max(right, darkness[line, back])
            above, below = max(above, darkness[step, line]), max(below, darkness[back, line])
            solid[line + 2, step + 2] = min(solid[line + 2, step + 2], 1.5 * left)
            solid[line + 2, back + 2] = min(solid[line + 2, back + 2], 1.5 * right)
            solid[step + 2, line + 2] = min(solid[step + 2, line + 2], 1.5 * above)
            solid[back + 2, line + 2] = min(solid[back + 2, line + 2], 1.5 * below)
    for row in range(1, side + 3):
        for column in range(1, side + 3):
            dx = dy = 0.0
            for near in range(-1, 2):  # Sobel's gradient
                dx += (2 - abs(near)) * (solid[row + near, column + 1] - solid[row + near, column - 1])
                dy += (2 - abs(near)) * (solid[row + 1, column + near] - solid[row - 1, column + near])
            if dx * dx + dy * dy > 1e-6:
                x, y = (column - 0.5) / (side + 2) - 0.5, (row - 0.5) / (side + 2) - 0.5
                place = (math.atan2(dy, dx) / (2 * math.pi) + 1) * counts.shape[2]
                _share(counts, x, y, place, math.sqrt(dx * dx + dy * dy))


@inner
def _between(first: float, second: float) -> float:
    """The angle between two lines, from 0 for parallel to 1 for square. Angles are in half turns."""
    apart = first - second + 2.5
    return 2 * abs(apart - int(apart) - 0.5)


@kernel
def _count_pairs(pieces: np.ndarray, picked: np.ndarray, counts: np.ndarray) -> None:
    total = x = y = spread = 0.0
    for at in range(len(pieces)):
        total += pieces[at, LENGTH]
    count, bins, at, walked = len(picked), counts.shape[2], 0, pieces[0, LENGTH]
    for one in range(count):
        while walked < (one + 0.5) / count * total and at + 1 < len(pieces):
            at += 1
            walked += pieces[at, LENGTH]
        picked[one, 0], picked[one, 1] = pieces[at, X], pieces[at, Y]
        picked[one, 2] = math.atan2(pieces[at, DY], pieces[at, DX]) / math.pi
        x, y = x + pieces[at, X] / count, y + pieces[at, Y] / count
        spread += (pieces[at, X] ** 2 + pieces[at, Y] ** 2) / count
    reach = 2 * math.sqrt(2 * (spread - x * x - y * y) + 1e-9)  # twice the usual distance within a pair
    for one in range(count):
        for other in range(one):
            dx, dy = picked[one, 0] - picked[other, 0], picked[one, 1] - picked[other, 1]
            first, second, joining = picked[one, 2], picked[other, 2], math.atan2(dy, dx) / math.pi
            slant = (_between(first, joining) + _between(second, joining)) / 2
            place = min(max(math.sqrt(dx * dx + dy * dy) / reach * bins - 0.5, 0.0), bins - 1.0)
            _share(counts, slant - 0.5, _between(first, second) - 0.5, place, 1.0)


@kernel
def _count_strokes(points: np.ndarray, ends: np.ndarray, shapes: np.ndarray, counts: np.ndarray) -> None:
    """Tells a wheel or an eye from a dash."""
    start, bins, west, east, north, south = 0, counts.shape[2], math.inf, -math.inf, math.inf, -math.inf
    for stroke in range(len(ends)):
        x0, y0 = points[start, 0], points[start, 1]
        left = right = top = bottom = x = y = area = 0.0
        length = 1e-9
        for at in range(start + 1, ends[stroke]):
            area += (x * (points[at, 1] - y0) - y * (points[at, 0] - x0)) / 2
            x, y, length = points[at, 0] - x0, points[at, 1] - y0, length + gap_before(points, at)
            left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
        west, east = min(west, x0 + left), max(east, x0 + right)
        north, south = min(north, y0 + top), max(south, y0 + bottom)
        chord = math.sqrt(x * x + y * y)
        shapes[stroke, 0] = math.sqrt((right - left) ** 2 + (bottom - top) ** 2)
        shapes[stroke, 1], shapes[stroke, 2] = 4 * math.pi * abs(area) / (length + chord) ** 2, chord / length
        start = ends[stroke]
    for stroke in range(len(ends)):
        size = math.sqrt(shapes[stroke, 0] / (1.3 * max(east - west, south - north, 1e-9)))
        openness = min(max(shapes[stroke, 2] * bins - 0.5, 0.0), bins - 1.0)
        _share(counts, shapes[stroke, 1] - 0.5, size - 0.5, openness, size + 0.05)
