"""One module for each classic algorithm, written once, as a generator of steps.

Each module has:

- `Settings`, a frozen dataclass with scikit-learn's names, which raises `InputError` for a bad value;
- `steps(data, settings)`, which checks its input at once and returns a generator of immutable steps;
- `finish(data, settings, last_step)`, which gives the `Model`;
- if a default should depend on a prepared table, `for_table(data, settings)`, which gives the settings to use.

Each reads in that order, and then comes the loop itself. `parts` has the ideas that they are built from, and `fast`
what only makes them quick.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np


class Data(NamedTuple):
    X: (
        np.ndarray
    )  # (rows, columns) floats; or places among each column's levels, -1 if unseen; or (rows,) texts
    y: np.ndarray | None = None  # places among the classes, or numbers
    classes: int = 0  # 0 when the outcome is a number, or there is none
    positive: int | None = None  # the event, of two classes
    levels: tuple[int, ...] = ()  # how many each column has, when the columns are categories
    weights: np.ndarray | None = None  # how much each row counts, for the learners that can weigh rows


class Model(Protocol):
    """A plain record of arrays."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        """(rows, outputs): class probabilities, cluster memberships, or one number. The argmax decides."""

    def explain(self, row: np.ndarray) -> Any:
        """The evidence that `predict` reads for one row, as a named tuple."""
