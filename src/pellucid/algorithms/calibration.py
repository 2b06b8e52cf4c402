"""Making a forest's probabilities mean what they say."""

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
