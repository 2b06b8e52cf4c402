"""A network's loops over every unit and every weight."""

import numpy as np

from pellucid.algorithms.machinery.kernels import kernel


@kernel
def add_bias(sums: np.ndarray, biases: np.ndarray, floor: float) -> None:
    for row in range(sums.shape[0]):
        for unit in range(sums.shape[1]):
            value = sums[row, unit] + biases[unit]
            sums[row, unit] = floor if value < floor else value


@kernel
def through_units(error: np.ndarray, values: np.ndarray, kind: int, totals: np.ndarray) -> None:
    """Multiply by each unit's slope, and total over the rows. `kind` is a place in ACTIVATIONS."""
    for unit in range(len(totals)):
        totals[unit] = 0
    for row in range(error.shape[0]):
        for unit in range(error.shape[1]):
            value, slope = values[row, unit], 1.0
            if kind == 1:
                slope = 1.0 if value > 0 else 0.0
            elif kind == 2:
                slope = 1 - value * value
            elif kind == 3:
                slope = value * (1 - value)
            passed = error[row, unit] * slope
            error[row, unit] = passed
            totals[unit] += passed


@kernel
def penalise(gradient: np.ndarray, parameters: np.ndarray, decay: np.ndarray, share: float) -> float:
    """Add the L2 penalty's gradient, and scale the sum by `share`. Returns the penalty."""
    penalty = 0.0
    for i in range(len(gradient)):
        penalty += decay[i] * parameters[i] * parameters[i]
        gradient[i] = (gradient[i] + decay[i] * parameters[i]) * share
    return penalty / 2


@kernel
def adam(
    parameters: np.ndarray,
    gradient: np.ndarray,
    memory: np.ndarray,
    rate: float,
    b1: float,
    b2: float,
    epsilon: float,
) -> None:
    for i in range(len(parameters)):
        mean = b1 * memory[0, i] + (1 - b1) * gradient[i]
        square = b2 * memory[1, i] + (1 - b2) * gradient[i] * gradient[i]
        # A dead unit's averages would decay into subnormal numbers, which are very slow.
        memory[0, i], memory[1, i] = 0.0 if abs(mean) < 1e-150 else mean, 0.0 if square < 1e-290 else square
        parameters[i] -= rate * mean / (np.sqrt(square) + epsilon)


@kernel
def sgd(
    parameters: np.ndarray,
    gradient: np.ndarray,
    memory: np.ndarray,
    rate: float,
    momentum: float,
    nesterov: bool,
) -> None:
    for i in range(len(parameters)):
        velocity = memory[0, i] = momentum * memory[0, i] - rate * gradient[i]
        parameters[i] += momentum * velocity - rate * gradient[i] if nesterov else velocity
