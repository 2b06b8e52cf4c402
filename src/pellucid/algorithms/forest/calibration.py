"""Making a forest's predictions mean what they say, while they stay weighted means of training rows."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.targets import Targets

SOFTENING = 0.02  # of the class's share, added before logarithms so that a zero stays finite
PRIOR_STRENGTH = 8.0  # holds the power near 1 when there are few events to learn it from


class Calibration(NamedTuple):
    """Probabilities are raised to a power, and each class is rescaled so that it averages its true share."""

    power: float
    offsets: np.ndarray
    shares: np.ndarray

    def apply(self, raw: np.ndarray) -> np.ndarray:
        """A class with no weight behind it stays at zero, so the training rows still add up to the result."""
        scaled = np.exp(self.power * _logarithm(raw, self.shares) + self.offsets) * (raw > 1e-12)
        return scaled / scaled.sum(axis=1, keepdims=True)


def _logarithm(raw: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return np.log(raw + SOFTENING * shares)


def calibrate(out_of_bag: np.ndarray, targets: Targets) -> Calibration:
    """Penalised maximum likelihood, by Newton steps on the power and proportional fitting of the offsets."""
    shares, weight = targets.mean(), targets.weight
    logs = np.ascontiguousarray(_logarithm(out_of_bag, shares).T)
    logs -= np.log(shares)[:, None]
    own = logs[targets.output, np.arange(len(weight))]
    power, offsets = 1.0, np.log(shares)

    def probabilities() -> np.ndarray:
        scaled = np.exp(power * logs + offsets[:, None])
        return scaled / scaled.sum(axis=0)

    for _ in range(30):
        for _ in range(2):
            offsets += np.log(shares * weight.sum() / (probabilities() * weight).sum(axis=1))
        now = probabilities()
        expected = (now * logs).sum(axis=0)
        slope = (weight * (own - expected)).sum() - PRIOR_STRENGTH * (power - 1)
        bend = (weight * (now * (logs - expected) ** 2).sum(axis=0)).sum() + PRIOR_STRENGTH
        previous, power = power, float(np.clip(power + slope / bend, 0.1, 2.5))
        if abs(power - previous) < 1e-3:
            break
    offsets += np.log(shares * weight.sum() / (probabilities() * weight).sum(axis=1))
    return Calibration(power, offsets - power * np.log(shares), shares)


class Stretch(NamedTuple):
    """A forest's numbers stay too near the mean. Trees that go further out get more of the vote."""

    slope: float
    mean: float

    def votes(self, answers: np.ndarray, voting: np.ndarray) -> np.ndarray:
        """(trees, rows) shares of the vote that move each mean answer `slope` times as far from the mean."""
        equal = voting / voting.sum(axis=0)
        centre = _column_sums(equal * answers)
        apart = (answers - centre) * voting
        reach = np.abs(apart).max(axis=0).clip(1e-300)
        apart /= reach
        # Where the trees agree, all that is left is the centre's rounding error, which could cancel every vote.
        apart = (apart - _column_sums(equal * apart)) * voting
        variance = _column_sums(equal * apart**2).clip(1e-12)
        most = 1 / np.sqrt(variance)
        lean = np.clip((self.slope - 1) * (centre - self.mean), -reach, reach) / reach / variance
        votes = equal * (1 + lean.clip(-most, most) * apart).clip(0)
        return votes / _column_sums(votes)


def _column_sums(matrix: np.ndarray) -> np.ndarray:
    """Always in one order: `sum` adds a lone column differently, and a row would depend on its batch."""
    return np.cumsum(matrix, axis=0)[-1]


def find_stretch(out_of_bag: np.ndarray, targets: Targets) -> Stretch:
    """The slope of outcome on prediction, held near 1 as far as it is uncertain."""
    mean = float(targets.mean()[0])
    scale = np.abs(targets.value - mean).max() or 1
    predicted, truth = (out_of_bag[:, 0] - mean) / scale, (targets.value - mean) / scale
    prior = PRIOR_STRENGTH * np.average((truth - predicted) ** 2, weights=targets.weight) + 1e-12
    weighted = targets.weight * predicted
    slope = ((weighted * truth).sum() + prior) / ((targets.weight * predicted**2).sum() + prior)
    return Stretch(float(np.clip(slope, 0.5, 2)), mean)
