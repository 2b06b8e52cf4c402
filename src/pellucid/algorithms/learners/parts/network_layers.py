"""A network's forward pass, and the backward pass that gives the loss's gradient."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners.fast.network_units import add_bias, through_units
from pellucid.algorithms.learners.parts.log_odds import log_loss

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
        add_bias(sums, intercepts.copy(), 0.0 if kind == RELU else -np.inf)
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
        through_units(error, values[depth + 1], kind, into.intercepts[depth])
        np.matmul(values[depth].T, error, out=into.coefs[depth])
        if depth:
            error, kind = np.dot(error, layers.coefs[depth].T), ACTIVATIONS.index(activation)
