"""A network trained by back-propagation, one step for each epoch.

It draws random numbers in scikit-learn's order, so the same seed gives the same network.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.fast.network_units import adam, penalise, sgd
from pellucid.algorithms.learners.parts import network_layers as passes
from pellucid.algorithms.learners.parts.limits import shaped
from pellucid.algorithms.learners.parts.log_odds import probabilities
from pellucid.algorithms.learners.parts.network_design import (
    Design,
    design_of,
    starting_parameters,
    validation_rows,
)
from pellucid.algorithms.learners.parts.network_layers import Layers, layers_of, parameter_count
from pellucid.algorithms.learners.parts.network_settings import Settings
from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.replay import frozen
from pellucid.errors import InputError


class Step(NamedTuple):
    epoch: int
    parameters: np.ndarray
    losses: np.ndarray  # of each epoch so far, as met during it
    rate: float
    state: str  # "moving", "settled", or "restored" to the best epoch on the validation rows
    design: Design


class Evidence(NamedTuple):
    activations: tuple[np.ndarray, ...]  # the inputs, then each hidden layer
    contributions: np.ndarray  # (last layer's units, outputs); with the biases they add up to `sums`
    biases: np.ndarray
    sums: np.ndarray
    prediction: np.ndarray


class Model(NamedTuple):
    design: Design
    parameters: np.ndarray
    losses: np.ndarray
    state: str

    @property
    def layers(self) -> Layers:
        return layers_of(self.parameters, self.design.sizes)

    def predict(self, X: np.ndarray) -> np.ndarray:
        layers, activation = self.layers, self.design.activation
        sums = [passes.forward(layers, activation, X[rows])[-1] for rows in blocks(len(X), 1024)]
        return self._answers(np.concatenate(sums))

    def explain(self, row: np.ndarray) -> Evidence:
        layers = self.layers
        *values, sums = (layer[0] for layer in passes.forward(layers, self.design.activation, row[None]))
        parts = values[-1][:, None] * layers.coefs[-1]
        return Evidence(tuple(values), parts, layers.intercepts[-1], sums, self._answers(sums[None])[0])

    def check(self, columns: int) -> None:
        sizes, classes = self.design.sizes, self.design.classes
        if (
            len(sizes) < 2
            or min(sizes) < 1
            or (sizes[0], sizes[-1]) != (columns, classes if classes > 2 else 1)
        ):
            raise ValueError("the layers do not fit the columns and classes")
        if self.design.activation not in passes.ACTIVATIONS:
            raise ValueError("the activation is unknown")
        shaped(self.parameters, parameter_count(sizes))
        shaped(self.losses, self.losses.size)

    def _answers(self, sums: np.ndarray) -> np.ndarray:
        design = self.design
        if design.classes > 2 and design.output == "logistic":
            sums = -np.logaddexp(0, -sums)  # each sigmoid's share of their total
        if design.classes:
            return probabilities(sums)
        return passes.sigmoid(sums) if design.output == "logistic" else sums


class Trainer:
    """The loss and its gradient at `parameters`, which an optimiser may change in place."""

    def __init__(self, design: Design, settings: Settings, parameters: np.ndarray) -> None:
        self.design, self.settings, self.parameters = design, settings, parameters.copy()
        self.gradient, self.decay = np.zeros_like(parameters), np.zeros_like(parameters)
        self.layers, self.slopes = (
            layers_of(self.parameters, design.sizes),
            layers_of(self.gradient, design.sizes),
        )
        for coefs in layers_of(self.decay, design.sizes).coefs:
            coefs[:] = settings.alpha
        self.memory, self.updates = np.zeros((2, len(parameters))), 0

    def measure(self, X: np.ndarray, targets: np.ndarray) -> float:
        """The loss on these rows. Leaves its gradient in `gradient`."""
        design, share = self.design, 1 / len(X) if self.settings.reduction == "mean" else 1.0
        values = passes.forward(self.layers, design.activation, X)
        loss, error = passes.output_error(values[-1], targets, design.output, design.loss)
        passes.backward(self.layers, design.activation, values, error, self.slopes)
        return (loss + penalise(self.gradient, self.parameters, self.decay, share)) * share

    def epoch(self, X: np.ndarray, targets: np.ndarray, order: np.ndarray, rate: float) -> float:
        settings, total = self.settings, 0.0
        with np.errstate(all="ignore"):
            for batch in blocks(len(X), 200 if settings.batch_size == "auto" else int(settings.batch_size)):
                rows = order[batch]
                loss = self.measure(X.take(rows, axis=0), targets.take(rows, axis=0))
                total += loss * len(rows) / len(X) if settings.reduction == "mean" else loss
                self._update(rate)
        if not (np.isfinite(total) and np.isfinite(self.parameters).all()):
            raise InputError(
                "The network's weights grew without limit. Lower learning_rate_init, or scale the data."
            )
        return total

    def _update(self, rate: float) -> None:
        settings, arrays = self.settings, (self.parameters, self.gradient, self.memory)
        self.updates += 1
        if settings.solver == "sgd":
            sgd(*arrays, rate, float(settings.momentum), bool(settings.nesterovs_momentum))
        else:
            b1, b2 = float(settings.beta_1), float(settings.beta_2)
            rate *= (1 - b2**self.updates) ** 0.5 / (1 - b1**self.updates)
            adam(*arrays, rate, b1, b2, float(settings.epsilon))


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    assert data.y is not None
    design, random = design_of(data, settings), np.random.RandomState(settings.random_state)
    trainer = Trainer(design, settings, starting_parameters(design, settings, random))
    held = validation_rows(data, settings, random) if settings.early_stopping else None
    return _train(trainer, data.X, data.y, held, random)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    return Model(last.design, last.parameters.copy(), last.losses.copy(), last.state)


def _train(
    trainer: Trainer, X: np.ndarray, y: np.ndarray, held: np.ndarray | None, random: np.random.RandomState
) -> Iterator[Step]:
    design, settings = trainer.design, trainer.settings
    if held is not None:
        X, y, held_X, held_y = X[~held], y[~held], X[held], y[held]
    targets, order, rate = design.targets(y), np.arange(len(X)), float(settings.learning_rate_init)
    schedule = settings.learning_rate if settings.solver == "sgd" else "constant"
    losses, least, stalled = np.zeros(0), np.inf, 0
    yield (best := Step(0, frozen(trainer.parameters), frozen(losses), rate, "moving", design))
    for epoch in range(1, settings.max_iter + 1):
        if settings.shuffle:
            order = order[random.permutation(len(X))]
        if epoch > len(losses):
            losses = np.append(losses, np.zeros(epoch))
        losses[epoch - 1] = badness = trainer.epoch(X, targets, order, rate)
        so_far = losses[:epoch]
        so_far.flags.writeable = False
        step = Step(epoch, frozen(trainer.parameters), so_far, rate, "moving", design)
        if held is not None:
            badness = _validation_error(Model(design, step.parameters, so_far, ""), held_X, held_y)
        stalled = stalled + 1 if badness > least - settings.tol else 0
        if badness < least:
            least, best = badness, step
        if schedule == "invscaling":
            rate = settings.learning_rate_init / (epoch * len(X) + 1) ** settings.power_t
        if stalled > settings.n_iter_no_change:
            if schedule != "adaptive" or rate <= 1e-6:
                yield step._replace(state="settled")
                break
            rate, stalled = rate / 5, 0
        yield step
    if held is not None:
        yield best._replace(losses=so_far, state="restored")


def _validation_error(model: Model, X: np.ndarray, y: np.ndarray) -> float:
    """One less the accuracy, or one less R²."""
    outputs = model.predict(X)
    if model.design.classes:
        return float((outputs.argmax(axis=1) != y).mean())
    return float(((outputs[:, 0] - y) ** 2).mean() / (y.var() or 1))
