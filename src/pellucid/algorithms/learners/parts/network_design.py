"""What is settled before training: the layers, their starting weights and the validation rows."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.parts.limits import shaped
from pellucid.algorithms.learners.parts.log_odds import indicators
from pellucid.algorithms.learners.parts.network_layers import layers_of, parameter_count
from pellucid.algorithms.learners.parts.network_settings import Settings
from pellucid.errors import InputError

MOST_PARAMETERS = 20_000_000


class Design(NamedTuple):
    sizes: tuple[int, ...]  # inputs first
    activation: str
    output: str  # "identity", "logistic" or "softmax"
    loss: str
    classes: int

    def targets(self, y: np.ndarray) -> np.ndarray:
        if self.classes:
            return np.ascontiguousarray(indicators(y, self.classes).T)
        return y[:, None]


def design_of(data: Data, settings: Settings) -> Design:
    assert data.y is not None
    if data.classes == 1:
        raise InputError("A network needs at least two classes, and there is only one class.")
    sizes = (data.X.shape[1], *map(int, settings.hidden), data.classes if data.classes > 2 else 1)
    if parameter_count(sizes) > MOST_PARAMETERS:
        raise InputError(
            f"The network would have over {MOST_PARAMETERS:,} weights. Lower hidden_layer_sizes."
        )
    squashed = settings.out_activation == "logistic"
    if data.classes:
        squared = settings.loss == "squared_error"
        if squashed and data.classes > 2 and not squared:
            raise InputError("Sigmoid outputs for more than two classes need loss=squared_error.")
        output = "logistic" if squared or data.classes == 2 else "softmax"
        loss = "squared_error" if squared else "log_loss"
        return Design(sizes, settings.activation, output, loss, data.classes)
    if settings.loss == "log_loss":
        raise InputError("log_loss is for classes, and the target is a number. Set loss=squared_error.")
    if squashed and not 0 <= data.y.min() <= data.y.max() <= 1 + 1e-9:
        raise InputError(
            f"A sigmoid output lies between 0 and 1, but the target runs from {data.y.min():g} to "
            f"{data.y.max():g}. Rescale it to that range first."
        )
    return Design(sizes, settings.activation, "logistic" if squashed else "identity", "squared_error", 0)


def starting_parameters(design: Design, settings: Settings, random: np.random.RandomState) -> np.ndarray:
    parameters = np.empty(parameter_count(design.sizes))
    layers = layers_of(parameters, design.sizes)
    for coefs, intercepts in zip(*layers, strict=True):
        bound = np.sqrt((2 if design.activation == "logistic" else 6) / sum(coefs.shape))  # Glorot and Bengio
        coefs[:] = random.uniform(-bound, bound, coefs.shape)
        intercepts[:] = random.uniform(-bound, bound, intercepts.shape)
    for name, arrays in zip(("coefs_init", "intercepts_init"), layers, strict=True):
        if (given := getattr(settings, name)) is not None:
            try:
                for array, values in zip(arrays, given, strict=True):
                    shaped(np.asarray(values, np.float64), *array.shape)
                    array[:] = values
            except TypeError, ValueError:
                shapes = ", ".join(" × ".join(map(str, array.shape)) for array in arrays)
                raise InputError(
                    f"{name} does not fit the layers. Give lists of numbers of sizes {shapes}."
                ) from None
    return parameters


def validation_rows(data: Data, settings: Settings, random: np.random.RandomState) -> np.ndarray:
    assert data.y is not None
    rows = len(data.X)
    count, order = int(np.ceil(settings.validation_fraction * rows)), random.permutation(rows)
    if not 2 <= count < rows:
        raise InputError(
            f"early_stopping would set aside {count} of {rows} rows. Change validation_fraction."
        )
    if data.classes:  # an even spread over the sorted classes keeps their shares
        order = order[np.argsort(data.y[order], kind="stable")]
    return np.isin(np.arange(rows), order[((np.arange(count) + 0.5) * rows / count).astype(int)])
