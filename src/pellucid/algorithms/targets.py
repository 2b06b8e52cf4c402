"""The outcome as the algorithms see it."""

from typing import NamedTuple

import numpy as np


class Targets(NamedTuple):
    """Row i adds `value[i]` to output `output[i]`: 1 to its class, or its number to the only output."""

    output: np.ndarray
    value: np.ndarray
    weight: np.ndarray
    outputs: int

    @classmethod
    def of_classes(cls, labels: np.ndarray, classes: int) -> Targets:
        return cls(labels.astype(np.uint32), np.ones(len(labels)), np.ones(len(labels)), classes)

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> Targets:
        return cls(np.zeros(len(numbers), np.uint32), numbers.astype(np.float64), np.ones(len(numbers)), 1)

    @property
    def is_number(self) -> bool:
        return self.outputs == 1

    def matrix(self) -> np.ndarray:
        dense = np.zeros((len(self.value), self.outputs))
        dense[np.arange(len(dense)), self.output] = self.value
        return dense

    def mean(self) -> np.ndarray:
        return np.bincount(self.output, self.value * self.weight, self.outputs) / self.weight.sum()

    def variance(self) -> float:
        """The squared error of always guessing the mean: for classes, the Gini impurity."""
        return float(np.average(((self.matrix() - self.mean()) ** 2).sum(axis=1), weights=self.weight))

    def take(self, rows: np.ndarray) -> Targets:
        return Targets(self.output[rows], self.value[rows], self.weight[rows], self.outputs)
