"""Generated tables whose truth is known. Each source draws any number of rows: (X, y, expected y)."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

Source = Callable[[int], tuple[np.ndarray, np.ndarray, np.ndarray]]
SHAPES = ("linear", "steps", "blobs", "interaction", "rare", "weak")


def source(shape: str, rng: np.random.Generator, task: str = "auc") -> Source:
    """`task` is the metric that the outcome calls for: auc, accuracy or r2."""
    columns = int(rng.choice([6, 12, 30, 80]))
    slopes = rng.normal(size=(4, 3)) * rng.uniform(0.5, 1.2)
    centres, lifts = rng.normal(scale=4, size=(5, 3)), rng.normal(scale=1.5, size=(5, 3))
    cuts = rng.normal(scale=0.5, size=2)

    def draw(rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        X = rng.normal(size=(rows, columns))
        X[:, 3], X[:, -1] = X[:, 3] > 0.3, np.round(np.exp(X[:, -1]))
        if shape == "blobs":
            blob = rng.integers(5, size=rows)
            X[:, :3] += centres[blob]
            lift = lifts[blob]
        elif shape == "steps":
            high, low = X[:, 0] > cuts[0], X[:, 1] < cuts[1]
            lift = (
                np.column_stack([high, high & low, low & (X[:, 3] > 0)]) @ (np.sign(slopes[:3]) + slopes[:3])
                - 0.5
            )
        elif shape == "interaction":
            lift = (
                np.column_stack([X[:, 0] * (2 * X[:, 3] - 1), np.abs(X[:, 1]) - 0.8, X[:, 2]])
                @ slopes[:3]
                * 1.3
            )
        else:
            lift = X[:, :4] @ slopes * {"weak": 0.35, "rare": 0.8}.get(shape, 1) - 3.5 * (shape == "rare")
        if task == "r2":
            return X, lift[:, 0] + rng.normal(size=rows), lift[:, 0]
        if task == "accuracy":
            return X, (lift + rng.gumbel(size=lift.shape)).argmax(axis=1), lift
        risk = expit(lift[:, 0])
        return X, (rng.random(rows) < risk).astype(int), risk

    return draw


def one_cause(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """One yes/no column sets the risk; the others are noise of several kinds, two-humped ones included."""
    rows, columns = int(rng.choice([200, 500, 1000, 3000])), int(rng.choice([5, 10, 30, 100]))
    X = rng.normal(size=(rows, columns))
    X[:, 1::3] = rng.integers(rng.integers(2, 5), size=X[:, 1::3].shape)
    X[:, 2] += 8 * rng.integers(2, size=rows)
    X[:, 0] = rng.random(rows) < rng.uniform(0.3, 0.6)
    risk = np.where(X[:, 0], rng.uniform(0.55, 0.9), rng.uniform(0.05, 0.2))
    return X[:, rng.permutation(columns)], (rng.random(rows) < risk).astype(int)
