"""k-NN's answer on a grid of pixels, settling at once every tile whose vote cannot change.

A tile inherits two lists from its parent, and shortens them: the *open* rows, which vote in some of its
pixels but perhaps not all, and the *near* rows, which may break a tie. Every bound leaves a margin, and a
pixel that rounding could decide is left undecided, for the ordinary search.
"""

import math

import numpy as np

from pellucid.algorithms.machinery.kernels import inner, kernel
from pellucid.algorithms.neighbours.index import select

UNDECIDED = -1
MARGIN = 1 + 1e-10  # well above the search's tolerance for ties
SMALLEST = 4  # the side of a tile that is taken pixel by pixel


def settle_tiles(
    points: np.ndarray,
    labels: np.ndarray,
    classes: int,
    x: np.ndarray,
    y: np.ndarray,
    *,
    k: int,
    reach: float | None,
    weighted: bool,
    to_nearest: bool,
    unreached: int,
) -> np.ndarray:
    """(len(y), len(x)) classes at rising coordinates. A `reach`, the squared radius, takes the place of `k`."""
    rows, depth = len(points), max(len(x), len(y)).bit_length() + 2
    grid = np.full((len(y), len(x)), UNDECIDED, np.int16 if classes < 2**15 else np.int32)
    lists = np.empty((2, depth, rows), np.int32)
    lists[:, 0] = np.arange(rows)
    stack = np.empty((4 * depth, 8), int)
    stack[0] = 0, len(x), 0, len(y), 0, rows, rows * (to_nearest and not weighted), k
    rule = -1.0 if reach is None else reach, weighted, to_nearest, unreached
    scratch = *np.empty((3, rows)), np.empty(rows, int), *np.empty((3, classes))
    _settle(points, labels, x, y, *rule, *lists, np.zeros((depth, classes)), stack, *scratch, grid)
    return grid


@inner
def _bounds(x: float, y: float, box: tuple[float, float, float, float]) -> tuple[float, float]:
    """The least and greatest squared distance from a point to a box."""
    near_x, near_y = max(box[0] - x, x - box[1], 0.0), max(box[2] - y, y - box[3], 0.0)
    far_x, far_y = max(x - box[0], box[1] - x), max(y - box[2], box[3] - y)
    return near_x * near_x + near_y * near_y, far_x * far_x + far_y * far_y


@inner
def _ranked(values: np.ndarray, count: int, rank: int, copy: np.ndarray, carried: np.ndarray) -> float:
    """The value that would stand at `rank`, from 0, if the first `count` were sorted."""
    if rank >= count:
        return math.inf
    if count <= 24:
        found = -math.inf
        for at in range(count):
            below = 0
            for other in range(count):
                below += values[other] < values[at]
            found = max(found, values[at] if below <= rank else -math.inf)
        return found
    for at in range(count):
        copy[at] = values[at]
    select(copy, carried, 0, count, rank)
    return copy[rank]


@kernel
def _settle(
    points: np.ndarray,
    labels: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    reach: float,
    weighted: bool,
    to_nearest: bool,
    unreached: int,
    opens: np.ndarray,
    nears: np.ndarray,
    sure: np.ndarray,
    stack: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
    copy: np.ndarray,
    carried: np.ndarray,
    fewest: np.ndarray,
    most: np.ndarray,
    closest: np.ndarray,
    grid: np.ndarray,
) -> None:
    classes, waiting = len(most), 1
    while waiting:
        waiting -= 1
        left, right, bottom, top = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3]
        parent, inherited, near, places = (
            stack[waiting, 4],
            stack[waiting, 5],
            stack[waiting, 6],
            stack[waiting, 7],
        )
        box, depth = (x[left], x[right - 1], y[bottom], y[top - 1]), parent + 1

        # Which rows vote everywhere in the tile, and which nowhere?
        for at in range(inherited):
            lows[at], highs[at] = _bounds(points[opens[parent, at], 0], points[opens[parent, at], 1], box)
        inside, outside = reach, reach
        if reach < 0 and inherited:
            inside = _ranked(lows, inherited, places, copy, carried)
            outside = _ranked(highs, inherited, places - 1, copy, carried)
        for label in range(classes):
            sure[depth, label] = fewest[label] = most[label] = sure[parent, label]
        count = 0
        for at in range(inherited):
            if lows[at] > outside * MARGIN:
                continue
            row, everywhere = opens[parent, at], highs[at] * MARGIN < inside
            most[labels[row]] += 1 / math.sqrt(lows[at]) if weighted else 1.0
            if everywhere:
                fewest[labels[row]] += 1 / math.sqrt(highs[at]) if weighted else 1.0
            if everywhere and not weighted:  # a weighted vote changes across the tile, so stays open
                sure[depth, labels[row]] += 1
                places -= 1
            else:
                opens[depth, count] = row
                count += 1

        # Which classes could still win?
        winner, rivals = 0, 0
        for label in range(classes):
            winner = label if fewest[label] > fewest[winner] else winner
        lead = fewest[winner]
        for label in range(classes):
            rivals += most[label] * MARGIN >= lead
            closest[label] = math.inf
        settled = lead > 0 and rivals == 1
        if count == 0 and (lead == 0 or not to_nearest):
            settled, winner = True, winner if lead else unreached
        if not settled and near:
            tie_breaker, kept = math.inf, 0
            for at in range(near):
                row = nears[parent, at]
                lows[at], high = _bounds(points[row, 0], points[row, 1], box)
                closest[labels[row]] = min(closest[labels[row]], high)
                if count == 0 and most[labels[row]] == lead:
                    tie_breaker = min(tie_breaker, high)
            settled = count == 0
            for at in range(near):
                row = nears[parent, at]
                if most[labels[row]] >= lead and lows[at] <= min(closest[labels[row]], tie_breaker) * MARGIN:
                    nears[depth, kept], winner = row, labels[row]
                    settled &= winner == labels[nears[depth, 0]]
                    kept += 1
            near = kept

        if settled:
            for line in range(bottom, top):
                for column in range(left, right):
                    grid[line, column] = winner
        elif max(right - left, top - bottom) > (1 if weighted else SMALLEST):
            middle, half = (left + right + 1) // 2, (bottom + top + 1) // 2
            for a, b in ((left, middle), (middle, right)):
                for c, d in ((bottom, half), (half, top)):
                    for field, value in enumerate((a, b, c, d, depth, count, near, places)):
                        stack[waiting, field] = value
                    waiting += a < b and c < d
        elif not weighted:
            for line in range(bottom, top):
                for column in range(left, right):
                    for at in range(count):
                        row = opens[depth, at]
                        lows[at] = (points[row, 0] - x[column]) ** 2 + (points[row, 1] - y[line]) ** 2
                    edge = reach if reach >= 0 else _ranked(lows, count, places - 1, copy, carried)
                    for label in range(classes):
                        fewest[label], closest[label] = sure[depth, label], math.inf
                    voters, doubtful = 0, False
                    for at in range(count):
                        fewest[labels[opens[depth, at]]] += lows[at] <= edge
                        voters += lows[at] <= edge
                        doubtful |= (lows[at] <= edge * MARGIN) & (
                            lows[at] * (MARGIN if reach >= 0 else 1) > edge
                        )
                    if doubtful or (reach < 0 and not to_nearest and voters > places):
                        continue
                    for at in range(near):
                        row = nears[depth, at]
                        square = (points[row, 0] - x[column]) ** 2 + (points[row, 1] - y[line]) ** 2
                        closest[labels[row]] = min(closest[labels[row]], square)
                    winner, lead, first, second = 0, -1.0, math.inf, math.inf
                    for label in range(classes):
                        if fewest[label] > lead:
                            winner, lead, first, second = label, fewest[label], closest[label], math.inf
                        elif fewest[label] == lead:
                            winner = label if closest[label] < first else winner
                            first, second = (
                                min(first, closest[label]),
                                min(second, max(first, closest[label])),
                            )
                    if lead == 0 or not to_nearest or second > first * MARGIN:
                        grid[line, column] = winner if lead else unreached
