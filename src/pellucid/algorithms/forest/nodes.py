"""The nodes of a tree or a forest, as parallel arrays."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.kernels import lean_kernel


class Nodes(NamedTuple):
    """Parallel arrays. A node's children are `child` and `child + 1`; a leaf is its own child."""

    column: np.ndarray
    low: np.ndarray
    width: np.ndarray
    stand_in: np.ndarray  # the code that a gap is tested as: 0, unless none of the node's rows had one
    child: np.ndarray
    parent: np.ndarray  # a root is its own parent
    start: np.ndarray  # the node's rows are members[start : start + size]
    size: np.ndarray
    mass: np.ndarray  # their summed weight
    value: np.ndarray  # (nodes, outputs) their mean outcome

    @classmethod
    def blank(cls, count: int, outputs: int) -> Nodes:
        kinds = (np.uint32, *[np.uint8] * 3, *[np.uint32] * 4, np.float64)
        return cls._make([*(np.empty(count, kind) for kind in kinds), np.empty((count, outputs))])


@lean_kernel
def average_nodes(
    members: np.ndarray, output: np.ndarray, value: np.ndarray, weight: np.ndarray, count: int, nodes: Nodes
) -> None:
    """Each node's weight and mean outcome. Class weights play no part, so risks keep the table's scale."""
    child, mass, mean = nodes.child, nodes.mass, nodes.value
    for node in range(count - 1, -1, -1):
        left = child[node]
        if left == node:
            mass[node] = 0
            for k in range(mean.shape[1]):
                mean[node, k] = 0
            for i in range(nodes.start[node], nodes.start[node] + nodes.size[node]):
                mass[node] += weight[members[i]]
                mean[node, output[members[i]]] += weight[members[i]] * value[members[i]]
        else:
            mass[node] = mass[left] + mass[left + 1]
            for k in range(mean.shape[1]):
                mean[node, k] = mean[left, k] * mass[left] + mean[left + 1, k] * mass[left + 1]
        for k in range(mean.shape[1]):
            mean[node, k] /= mass[node]
