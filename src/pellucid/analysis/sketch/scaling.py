"""Min-max scaling of features, by the training drawings alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pellucid.analysis.sketch.features import FEATURES, Strokes, column_names, measure_each


class Scaling(NamedTuple):
    columns: tuple[str, ...]
    counts: tuple[int, ...]  # of each feature's columns
    low: np.ndarray
    high: np.ndarray

    @property
    def spans(self) -> np.ndarray:
        return self.high - self.low

    def apply(self, matrix: np.ndarray) -> np.ndarray:
        return (matrix - self.low) / np.where(self.spans > 0, self.spans, 1)


def fit_scaling(drawings: Sequence[Strokes], names: Sequence[str]) -> tuple[Scaling, np.ndarray]:
    """The scaling, and the drawings' scaled features.

    The numbered columns of one feature share their bounds, or a rarely inked pixel would count as much as any.
    """
    blocks, bounds = measure_each(drawings, names), []
    columns: list[str] = []
    for name, block in blocks.items():
        columns.extend(column_names(name, block.shape[1]))
        axis = 0 if FEATURES[name].parts else None
        bounds.append([np.broadcast_to(end, block.shape[1]) for end in (block.min(axis), block.max(axis))])
    scaling = Scaling(tuple(columns), tuple(block.shape[1] for block in blocks.values()), *np.hstack(bounds))
    return scaling, scaling.apply(np.hstack(list(blocks.values())))
