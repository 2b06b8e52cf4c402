"""A network's forward pass, and the backward pass that gives the loss's gradient."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners.log_odds import log_loss
from pellucid.algorithms.machinery.kernels import kernel

ACTIVATIONS = IDENTITY, RELU, TANH, LOGISTIC = "identity", "relu", "tanh", "logistic"


class Layers(NamedTuple):
    coefs: tuple[np.ndarray, ...]  # (from, to)
    intercepts: tuple[np.ndarray, ...]


def layers_of(parameters: np.ndarray, sizes: tuple[int, ...]) -> Layers:
    """Views into one flat array, which the optimiser updates in a single loop."""
    coefs, intercepts, start = [], [], 0
    for inputs, units in pairwise(sizes):
        block = parameters[start : start + (inputs + 1) * units].reshape(inputs + 1, units)
        coefs.append(block[:-1])
        intercepts.append(block[-1])
        start += block.size
    return Layers(tuple(coefs), tuple(intercepts))


def parameter_count(sizes: tuple[int, ...]) -> int:
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def sigmoid(sums: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * sums)  # cannot overflow


def forward(layers: Layers, activation: str, X: np.ndarray) -> list[np.ndarray]:
    """The inputs, each hidden layer's activations, then the output layer's weighted sums."""
    values = [X]
    for depth, (coefs, intercepts) in enumerate(zip(*layers, strict=True), 1):
        sums, kind = values[-1] @ coefs, activation if depth < len(layers.coefs) else IDENTITY
        _add_bias(sums, intercepts.copy(), 0.0 if kind == RELU else -np.inf)
        values.append(
            np.tanh(sums, out=sums) if kind == TANH else sigmoid(sums) if kind == LOGISTIC else sums
        )
    return values


def output_error(sums: np.ndarray, targets: np.ndarray, output: str, loss: str) -> tuple[float, np.ndarray]:
    """The summed loss, and its derivative for each output unit's weighted sum."""
    if loss == "log_loss":
        total, chances = log_loss(np.ascontiguousarray(sums.T), targets.T)
        return total, np.subtract(chances.T, targets, order="C")
    outputs = sigmoid(sums) if output == LOGISTIC else sums
    error = outputs - targets
    return float(np.vdot(error, error)) / 2, error * outputs * (1 - outputs) if output == LOGISTIC else error


def backward(
    layers: Layers, activation: str, values: list[np.ndarray], error: np.ndarray, into: Layers
) -> None:
    """Pass the error back through the layers, and write the summed gradient `into` arrays like theirs."""
    kind = 0  # the output's error already includes its own slope
    for depth in reversed(range(len(layers.coefs))):
        _through_units(error, values[depth + 1], kind, into.intercepts[depth])
        np.matmul(values[depth].T, error, out=into.coefs[depth])
        if depth:
            error, kind = np.dot(error, layers.coefs[depth].T), ACTIVATIONS.index(activation)


@kernel
def _add_bias(sums: np.ndarray, biases: np.ndarray, floor: float) -> None:
    for row in range(sums.shape[0]):
        for unit in range(sums.shape[1]):
            value = sums[row, unit] + biases[unit]
            sums[row, unit] = floor if value < floor else value


@kernel
def _through_units(error: np.ndarray, values: np.ndarray, kind: int, totals: np.ndarray) -> None:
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
