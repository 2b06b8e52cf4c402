"""Scores of out-of-bag predictions, their 95% intervals, and whether there is any signal.

Each variance is a sum of squared influences, one for each unit, so copies of a record count once.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.targets import Targets

Z95 = NormalDist().inv_cdf(0.975)
# Every row also trains the trees that judge the others, which doubles the variance of a score on noise.
OUT_OF_BAG_SPREAD = 2**0.5
SIGNAL_Z = 2.4  # noise passes about once in a hundred tables


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


def wilson(share: float, count: float, z: float = Z95) -> Estimate:
    centre = (share + z * z / (2 * count)) / (1 + z * z / count)
    half = z * np.sqrt(max(share * (1 - share), 0) / count + (z / (2 * count)) ** 2) / (1 + z * z / count)
    return Estimate(share, float(np.clip(centre - half, 0, share)), float(np.clip(centre + half, share, 1)))


def widened(share: Estimate, factor: float) -> Estimate:
    value, low, high = share
    return Estimate(value, max(value + factor * (low - value), 0), min(value + factor * (high - value), 1))


def _variance(influence: np.ndarray, units: np.ndarray) -> float:
    return float((np.bincount(units, influence) ** 2).sum())


def effective_count(weight: np.ndarray, units: np.ndarray) -> float:
    """How many independent rows these are worth, if rows of a unit were exact copies (Kish)."""
    return float(weight.sum() ** 2 / _variance(weight, units))


def mean_estimate(
    values: np.ndarray, weight: np.ndarray, units: np.ndarray, is_share: bool, widen: float = 1
) -> Estimate:
    """Wilson's interval for a share, Student's for a mean; `widen` stretches either."""
    mean, count = float(np.average(values, weights=weight)), effective_count(weight, units)
    if is_share:
        return widened(wilson(mean, count), widen)
    freedom = max(count - 1, 1)
    student = Z95 + 2.37 / freedom + 2.82 / freedom**2 + 5.55 / freedom**3
    error = np.sqrt(_variance(weight * (values - mean) / weight.sum(), units) * count / freedom)
    return Estimate(mean, float(mean - widen * student * error), float(mean + widen * student * error))


def _standing(scores: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """For each score, the share of the weight that lies below it, a tie counting half."""
    _, place = np.unique(scores, return_inverse=True)
    at = np.bincount(place, weight) / weight.sum()
    return (np.cumsum(at) - at / 2)[place]


def auc(scores: np.ndarray, events: np.ndarray, weight: np.ndarray, units: np.ndarray) -> Estimate:
    """DeLong's variance, widened for out-of-bag scores, in a score interval that stays open at 1."""
    cases, controls = weight * events, weight * ~events
    wins, losses = _standing(scores, controls), 1 - _standing(scores, cases)
    value = float(np.average(wins, weights=cases).round(14))  # so that none and all are exactly 0 and 1
    influence = (wins - value) * cases / cases.sum() + (losses - value) * controls / controls.sum()
    counts = effective_count(cases, units), effective_count(controls, units)
    on_noise = (1 / counts[0] + 1 / counts[1]) / 12
    variance = _variance(influence, units) * _widening(abs(value - 0.5) / np.sqrt(on_noise)) ** 2
    # As a share, the AUC is worth this many trials; few events cannot vouch for a tiny variance.
    trials = min(
        value * (1 - value) / variance if variance > 0 and 0 < value < 1 else np.inf, 0.25 / on_noise * 1.1
    )
    return wilson(value, trials)


def accuracy(right: np.ndarray, weight: np.ndarray, units: np.ndarray) -> Estimate:
    return mean_estimate(right, weight, units, is_share=True, widen=1.2)


def r_squared(predicted: np.ndarray, truth: np.ndarray, weight: np.ndarray, units: np.ndarray) -> Estimate:
    """The delta method on the logarithm of the unexplained share."""
    if truth.min() == truth.max():
        return Estimate(0.0, 0.0, 0.0)
    scale = np.abs(truth - truth.mean()).max()
    errors = weight * ((truth - predicted) / scale) ** 2
    spreads = weight * ((truth - np.average(truth, weights=weight)) / scale) ** 2
    unexplained = float(errors.sum() / spreads.sum())
    if unexplained == 0:
        return Estimate(1.0, 1.0, 1.0)
    reach = 1.2 * Z95 * np.sqrt(_variance(errors / errors.sum() - spreads / spreads.sum(), units))
    return Estimate(
        1 - unexplained, float(1 - unexplained * np.exp(reach)), float(1 - unexplained / np.exp(reach))
    )


def _widening(z: float) -> float:
    """The out-of-bag spread matters most near chance, and fades as the signal grows."""
    return 1.1 + (OUT_OF_BAG_SPREAD - 1.1) / (1 + (z / 6) ** 2)


def has_signal(predicted: np.ndarray, targets: Targets, units: np.ndarray) -> bool:
    """Whether the ranks of the predictions follow the outcome further than shuffling would explain."""
    weight = targets.weight
    truth = _standing(targets.value, weight)[:, None] if targets.is_number else targets.matrix()
    if targets.outputs == 2:
        predicted, truth = predicted[:, 1:], truth[:, 1:]
    if not targets.is_number:
        predicted = predicted.round(12)  # so that rounding breaks no tie
    ranks = np.column_stack([_standing(column, weight) - 0.5 for column in predicted.T])
    residuals = truth - np.average(truth, axis=0, weights=weight)
    agreement = np.einsum("i,ik,ik->", weight, ranks, residuals)
    by_unit = np.column_stack([np.bincount(units, weight * column) for column in residuals.T])
    # Rows of a unit are taken to share one rank, which is the cautious case.
    spread = np.einsum("i,ij,ik->jk", weight / weight.sum(), ranks, ranks)
    by_row = np.einsum("i,ij,ik->jk", weight**2, residuals, residuals)
    variance = max((spread * np.einsum("ij,ik->jk", by_unit, by_unit)).sum(), (spread * by_row).sum())
    return bool(agreement > SIGNAL_Z * OUT_OF_BAG_SPREAD * np.sqrt(variance) and variance > 0)
