"""How predictions compare with outcomes: ROC, calibration and confusion counts.

Every function takes labelled rows only.
"""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.scores import Z95, wilson


class Roc(NamedTuple):
    false_positive_rate: np.ndarray
    sensitivity: np.ndarray


class ThresholdCounts(NamedTuple):
    """A row is called an event when its risk is at or above the threshold."""

    thresholds: np.ndarray
    true_positives: np.ndarray
    false_positives: np.ndarray
    events: int
    non_events: int


class Calibration(NamedTuple):
    """One entry for each band of similar predictions; `low` and `high` bound `observed` at 95%."""

    predicted: np.ndarray
    observed: np.ndarray
    low: np.ndarray
    high: np.ndarray
    rows: np.ndarray


def counts_at(
    risk: np.ndarray, event: np.ndarray, thresholds: np.ndarray, weight: np.ndarray | None = None
) -> ThresholdCounts:
    """Weighted counts are rounded to whole rows."""
    weights = np.ones(len(risk)) if weight is None else weight

    def called(side: np.ndarray) -> tuple[np.ndarray, int]:
        order = np.argsort(risk[side])
        above = np.append(np.cumsum(weights[side][order][::-1])[::-1], 0).round().astype(int)
        return above[np.searchsorted(risk[side][order], thresholds, side="left")], int(above[0])

    (found, events), (false_alarms, non_events) = called(event), called(~event)
    return ThresholdCounts(thresholds, found, false_alarms, events, non_events)


def threshold_grid(start: float) -> np.ndarray:
    """Round thresholds from 0 to 1 and `start` itself, finer when the event is rare."""
    steps = 100 if start >= 0.05 else 1000
    grid = np.arange(steps + 1) / steps
    return np.union1d(grid[np.abs(grid - start) > 0.05 / steps], [start])


def roc(risk: np.ndarray, event: np.ndarray, most_points: int = 400, weight: np.ndarray | None = None) -> Roc:
    """The curve from (0, 0) to (1, 1). Tied risks move together, along a slope."""
    counts = counts_at(risk, event, np.append(np.inf, np.unique(risk)[::-1]), weight)
    x = counts.false_positives / max(counts.non_events, 1)
    y = counts.true_positives / max(counts.events, 1)
    if len(x) > most_points:
        length = x + y  # thinning by length keeps the steep start that a rare event has
        kept = np.unique(np.searchsorted(length, np.linspace(0, length[-1], most_points)))
        x, y = x[kept], y[kept]
    return Roc(x, y)


def calibration(predicted: np.ndarray, observed: np.ndarray, weight: np.ndarray | None = None) -> Calibration:
    """Up to ten bands of about equal size. `observed` is boolean for an event, or else a number."""
    bands = int(np.clip(len(predicted) // 30, 2, 10))
    edges = np.sort(predicted)[np.arange(1, bands) * len(predicted) // bands]
    _, band = np.unique(np.searchsorted(edges, predicted, side="right"), return_inverse=True)
    rows = np.bincount(band)
    weight = np.ones(len(band)) if weight is None else weight
    mass = np.bincount(band, weight)
    mean = np.bincount(band, observed * weight) / mass
    if observed.dtype == bool:
        counts = mass**2 / np.bincount(band, weight**2)
        _, low, high = np.array([wilson(*pair) for pair in zip(mean, counts, strict=True)]).T
    else:
        variance = np.bincount(band, (observed - mean[band]) ** 2) / np.maximum(rows - 1, 1)
        margin = Z95 * np.sqrt(variance / rows)
        low, high = mean - margin, mean + margin
    return Calibration(np.bincount(band, predicted * weight) / mass, mean, low, high, rows)


def confusion(actual: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts, with a row for each actual class and a column for each predicted one."""
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes)
