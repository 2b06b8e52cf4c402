"""L-BFGS (Nocedal, 1980): a guess at the curvature, corrected by how the gradient changed over recent moves."""

import numpy as np
lazy from scipy.linalg import lapack

from pellucid.algorithms.machinery.kernels import kernel
from pellucid.algorithms.machinery.sums import dot

REMEMBERED = 10


class Curvature:
    """With a fresh matrix and no moves to remember, this gives Newton's direction."""

    def __init__(self, size: int) -> None:
        self._moves, self._changes = np.empty((2, REMEMBERED, size))
        self._products, self._shares = np.empty((2, REMEMBERED))
        self._count = 0

    def assume(self, stiffness: np.ndarray) -> None:
        """A symmetric matrix, or only its diagonal."""
        self._diagonal, self._solve = stiffness if stiffness.ndim == 1 else None, lapack.dgetrs
        if self._diagonal is None:
            self._factors = lapack.dgetrf(stiffness.T, overwrite_a=True)[:2]

    def remember(self, move: np.ndarray, change: np.ndarray) -> None:
        if (product := move.dot(change)) > 0:
            place = self._count % REMEMBERED
            self._moves[place], self._changes[place], self._products[place] = move, change, product
            self._count += 1

    def forget(self) -> None:
        self._count = 0

    def divide(self, gradient: np.ndarray) -> np.ndarray:
        """Curvature⁻¹ × gradient."""
        if self._count:
            memory = self._moves, self._changes, self._products, self._shares, self._count
            _correct(gradient := gradient.copy(), *memory, True)
        if self._diagonal is None:
            direction = self._solve(*self._factors, gradient)[0]
        else:
            direction = gradient / self._diagonal
            if self._count:  # the last move tells the overall size of the curvature
                last = (self._count - 1) % REMEMBERED
                direction *= self._products[last] / self._changes[last].dot(
                    self._changes[last] / self._diagonal
                )
        if self._count:
            _correct(direction, *memory, False)
        return direction


@kernel
def _correct(
    vector: np.ndarray, moves: np.ndarray, changes: np.ndarray, products: np.ndarray, shares: np.ndarray,
    count: int, backwards: bool,
) -> None:  # fmt: skip
    """One of the two loops: back through the moves before dividing by the guess, and forward after."""
    held = min(count, REMEMBERED)
    for turn in range(held):
        place = (count - 1 - turn if backwards else count - held + turn) % REMEMBERED
        if backwards:
            shares[place] = dot(moves[place], vector) / products[place]
            amount, along = -shares[place], changes[place]
        else:
            amount, along = shares[place] - dot(changes[place], vector) / products[place], moves[place]
        for at in range(len(vector)):
            vector[at] += amount * along[at]
