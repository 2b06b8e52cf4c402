"""A neighbour graph as a picture: neighbours attract, all points repel, and all move at once.

The forces are those of UMAP (McInnes, Healy and Melville 2018) with the kernel 1 / (1 + d²).
"""

import numpy as np

from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.maps.proximity import NEIGHBOURS, Neighbours
from pellucid.algorithms.maps.voting import communities

MANY_POINTS = 1000
EPOCHS = 100
PUSHES = 32  # points that repel each point in an epoch


def main_directions(leaves: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The two main directions of coarse (trees, rows) leaves, so that similar islands start side by side."""
    count = leaves.shape[1]
    row = np.nonzero(leaves >= 0)[1]
    leaf = leaves[leaves >= 0]
    leaf_sizes, row_sizes = np.bincount(leaf).clip(1), np.bincount(row, minlength=count).clip(1)
    axes = rng.normal(size=(2, count))
    for _ in range(5):
        for axis in axes:
            axis[:] = np.bincount(row, (np.bincount(leaf, axis[row]) / leaf_sizes)[leaf], count) / row_sizes
        _orthonormalise(axes)
    return axes.T


def _starting_positions(
    directions: np.ndarray, neighbours: Neighbours, rng: np.random.Generator
) -> np.ndarray:
    axes, weights = directions.T, neighbours.similarity + 1e-9
    for _ in range(3):
        axes = (axes + np.einsum("aik,ik->ai", axes[:, neighbours.rows], weights) / weights.sum(axis=1)) / 2
    _orthonormalise(axes)
    return axes.T + rng.normal(scale=0.01, size=directions.shape)


def _orthonormalise(axes: np.ndarray) -> None:
    axes -= axes.mean(axis=1, keepdims=True)
    axes[0] /= axes[0].std() or 1
    axes[1] -= axes[0] * (axes[0] * axes[1]).mean()
    axes[1] /= axes[1].std() or 1


def lay_out(neighbours: Neighbours, directions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """(rows, 2) positions. The rows must be in random order, since runs of them serve as random samples."""
    pull, position = _pull(neighbours), 3 * _starting_positions(directions, neighbours, rng)
    if len(position) >= MANY_POINTS:
        position = _spread_knots(neighbours, position, rng)
    position = _settle(position, neighbours.rows, pull, rng)
    return position - position.mean(axis=0)


def _spread_knots(neighbours: Neighbours, position: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Lay out knots of rows as single points first. Large islands that start across each other never part."""
    names, knots = np.unique(communities(neighbours, np.ones(len(position), bool)), return_inverse=True)
    sizes = np.bincount(knots)
    row, place = np.nonzero((knots[neighbours.rows] != knots[:, None]) & (neighbours.similarity > 0))
    if len(names) < 3 or len(row) == 0:
        return position
    # Each knot is tied by a sample of the edges that leave it, as firmly as they are common.
    leaving, order = np.bincount(knots[row], minlength=len(names)), np.argsort(knots[row], kind="stable")
    draws = rng.integers(leaving.clip(1), size=(NEIGHBOURS, len(names))).T
    picks = (np.cumsum(leaving) - leaving)[:, None] + draws
    edges = order[picks.clip(max=len(order) - 1)]
    nearest = knots[neighbours.rows[row[edges], place[edges]]].astype(np.uint32, order="C")
    pull = np.repeat((leaving / sizes / 2).clip(max=2)[:, None], NEIGHBOURS, axis=1).astype(np.float32)
    centres = np.column_stack([np.bincount(knots, axis) / sizes for axis in position.T])
    return _settle(centres, nearest, pull, rng)[knots] + 0.05 * (position - centres[knots])


def _settle(
    position: np.ndarray, nearest: np.ndarray, pull: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    count = len(position)
    x, y = position.T.astype(np.float32, order="C")
    grip = pull.sum(axis=1) + np.bincount(nearest.ravel(), pull.ravel(), count)
    ease = (1 / grip.clip(4)).astype(np.float32)
    shifts = rng.integers(1, max(count, 2), (EPOCHS, PUSHES))
    scratch = np.empty((4, 2 * count), np.float32)
    for epoch in range(EPOCHS):
        done = epoch / EPOCHS
        repulsion = min(1, 0.05 + 2 * done) * 64 / PUSHES * min(1, count / 200) ** 0.5
        _move(x, y, nearest, pull, ease, shifts[epoch], repulsion, 0.1 + 3 * (1 - done), scratch)
    return np.column_stack([x, y]).astype(np.float64)


def _pull(neighbours: Neighbours) -> np.ndarray:
    return (neighbours.similarity / neighbours.similarity[:, :1].clip(1e-9)) ** 2


def place(neighbours: Neighbours, position: np.ndarray) -> np.ndarray:
    """New rows go to the thickest cluster of their neighbours: the plain mean can fall between islands."""
    around, pull = position[neighbours.rows], _pull(neighbours).astype(np.float64) + 1e-12
    x, y = around[..., 0], around[..., 1]
    closeness = 1 / (1 + (x[:, :, None] - x[:, None]) ** 2 + (y[:, :, None] - y[:, None]) ** 2)
    centre = (closeness * pull[:, None]).sum(axis=2).argmax(axis=1)
    weights = pull * closeness[np.arange(len(centre)), centre] ** 2
    return (around * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)


@lean_kernel
def _move(
    x: np.ndarray, y: np.ndarray, nearest: np.ndarray, pull: np.ndarray, ease: np.ndarray, shifts: np.ndarray,
    repulsion: float, rate: float, scratch: np.ndarray,
) -> None:  # fmt: skip
    count, one, reach = len(x), np.float32(1), np.float32(1.5)
    force_x, force_y, twice_x, twice_y = scratch[0], scratch[1], scratch[2], scratch[3]
    for i in range(count):
        force_x[i] = force_y[i] = 0
        twice_x[i] = twice_x[i + count] = x[i]
        twice_y[i] = twice_y[i + count] = y[i]
    for shift in shifts:
        other_x, other_y = twice_x[shift:], twice_y[shift:]
        for i in range(count):
            dx, dy = x[i] - other_x[i], y[i] - other_y[i]
            square = dx * dx + dy * dy
            push = np.float32(repulsion) / ((np.float32(0.25) + square) * (one + square))
            force_x[i] += push * dx
            force_y[i] += push * dy
    for i in range(count):
        here_x, here_y, sum_x, sum_y = x[i], y[i], np.float32(0), np.float32(0)
        for place in range(nearest.shape[1]):
            j = nearest[i, place]
            dx, dy = x[j] - here_x, y[j] - here_y
            draw = pull[i, place] / (one + dx * dx + dy * dy)
            sum_x += draw * dx
            sum_y += draw * dy
            force_x[j] -= draw * dx
            force_y[j] -= draw * dy
        force_x[i] += sum_x
        force_y[i] += sum_y
    for i in range(count):
        step_x, step_y = force_x[i] * ease[i], force_y[i] * ease[i]
        damping = np.float32(rate) / (one + (abs(step_x) + abs(step_y)) / reach)
        x[i] += step_x * damping
        y[i] += step_y * damping
