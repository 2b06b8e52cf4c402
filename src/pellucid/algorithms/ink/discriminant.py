"""A view of many columns in which rows of one class lie close together (after Fisher, 1936)."""

from typing import NamedTuple

import numpy as np
lazy from scipy.linalg import eigh

SPARE_AXES = 64  # beyond one for each class; they keep look-alikes within a class together
RIDGE = 0.5  # in mean variances; it stops an axis that is steady by chance from being trusted
BETWEEN = 4  # how much more the spread between classes counts, when axes are chosen


class Projection(NamedTuple):
    centre: np.ndarray
    axes: np.ndarray  # (columns, axes)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """Rows of length 1, so that the distance between two says how their directions differ."""
        # A row's result must not depend on the rows beside it, or its own copy would not be an exact match.
        seen = ((X - self.centre)[:, None] @ self.axes)[:, 0]
        return seen / np.linalg.norm(seen, axis=1, keepdims=True).clip(1e-12)


def fit_projection(X: np.ndarray, y: np.ndarray, classes: int) -> Projection:
    """Shrink the ways in which a class varies, and keep the axes along which the rows still differ most."""
    columns, centre = X.shape[1], X.mean(axis=0)
    means = np.array([X[y == label].mean(axis=0) for label in range(classes)])
    residuals, offsets = X - means[y], means - centre
    within, between = residuals.T @ residuals / len(X), offsets.T @ offsets / classes
    # With a drawing or two of each class, little or nothing is known of how a class varies.
    ridge = RIDGE * (np.trace(within) + np.trace(between) * classes / len(X)) / columns + 1e-9
    kept = max(columns - classes - SPARE_AXES, 0), columns - 1
    axes = eigh(within + BETWEEN * between, within + ridge * np.eye(columns), subset_by_index=kept)[1]
    return Projection(centre, np.ascontiguousarray(axes))
