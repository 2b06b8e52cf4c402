"""Repeatable generated data of the kinds that scikit-learn has no generator for."""

import numpy as np


def noisy_sine(rows: int = 100, noise: float = 0.3, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """One column, evenly spaced over a period, and its sine plus normal noise."""
    x = np.linspace(0, 2 * np.pi, rows)
    return x[:, None], np.sin(x) + noise * np.random.RandomState(seed).randn(rows)


def noisy_linear(
    rows: int = 100, columns: int = 10, noise: float = 0.5, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Uniform columns, and their sum with the coefficients 1, 2, 3, ... plus normal noise."""
    random = np.random.RandomState(seed)
    X = random.rand(rows, columns)
    return X, X @ np.arange(1, columns + 1) + noise * random.randn(rows)


def random_images(
    count: int = 1, height: int = 28, width: int = 28, colour: bool = False, seed: int = 0
) -> np.ndarray:
    """Uniform bytes: (count, height, width), with a last axis of 3 in colour."""
    shape = (count, height, width, 3) if colour else (count, height, width)
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)
