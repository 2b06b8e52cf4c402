"""Choosing the leaf size by out-of-bag loss, from one set of trees."""

import numpy as np

from pellucid.algorithms.forest.nodes import Nodes
from pellucid.algorithms.forest.trees import Forest
from pellucid.algorithms.machinery.kernels import lean_kernel
from pellucid.algorithms.targets import Targets


class Tally:
    """Out-of-bag predictions at several leaf sizes at once: an inner node serves as a larger leaf."""

    def __init__(self, targets: Targets, sizes: np.ndarray) -> None:
        self.targets, self.sizes, self.mean = targets, sizes, targets.mean()
        self.sums = np.zeros((len(targets.value), len(sizes), targets.outputs))
        self.squares = np.zeros((len(targets.value), len(sizes)))
        self.votes = np.zeros(len(targets.value))

    def add(self, forest: Forest, leaves: np.ndarray) -> None:
        stops = np.empty((len(forest.nodes.child), len(self.sizes)), np.uint32)
        voted = np.empty(len(self.votes) + 1, np.uint32)
        _add_votes(
            forest.nodes, leaves, self.sizes, self.mean, stops, voted, self.votes, self.sums, self.squares
        )

    def keep_sizes_near(self, place: int, doubt: int) -> None:
        near = slice(max(place - doubt, 0), place + 2)
        self.sizes = self.sizes[near]
        self.sums, self.squares = self.sums[:, near].copy(), self.squares[:, near].copy()

    def shifts(self, place: int) -> np.ndarray:
        return self.sums[:, place] / np.maximum(self.votes, 1)[:, None]

    def best(self, growth_factor: float = 1) -> int:
        """The place of the leaf size that saves most squared error, with `growth_factor` times as many trees."""
        weight, votes = self.targets.weight / self.targets.weight.sum(), np.maximum(self.votes, 1)
        residuals = (self.targets.matrix() - self.mean) * weight[:, None]

        def skill(place: int) -> float:
            shifts = self.shifts(place)
            spread_of_mean = np.einsum("ik,ik->i", shifts, shifts)
            jitter = (self.squares[:, place] / votes - spread_of_mean) / np.maximum(votes - 1, 1)
            variance = (weight * (spread_of_mean - jitter * (1 - 1 / growth_factor))).sum()
            covariance = (shifts * residuals).sum()
            # Predictions are calibrated afterwards, so timid ones lose nothing.
            stretch = np.clip(covariance / variance, 0.5, 2) if variance > 0 else 1
            return float(2 * stretch * covariance - stretch**2 * variance)

        return max(range(len(self.sizes)), key=skill)


@lean_kernel
def _add_votes(
    nodes: Nodes, leaves: np.ndarray, sizes: np.ndarray, mean: np.ndarray, stops: np.ndarray, voted: np.ndarray,
    votes: np.ndarray, sums: np.ndarray, squares: np.ndarray,
) -> None:  # fmt: skip
    parent, size, value = nodes.parent, nodes.size, nodes.value
    for node in range(len(parent)):  # where a row bound for each node stops
        for place in range(len(sizes)):
            reached = (size[node] >= sizes[place]) | (parent[node] == node)
            stops[node, place] = node if reached else stops[parent[node], place]
    for tree in range(len(leaves)):
        count = np.uint32(0)
        for row in range(leaves.shape[1]):  # listing them first leaves the processor nothing to guess
            voted[count] = row
            count = np.uint32(count + (leaves[tree, row] >= 0))
        for voter in voted[:count]:
            votes[voter] += 1
            leaf = np.uint32(leaves[tree, voter])
            for place in range(len(sizes)):
                stop, square = stops[leaf, place], 0.0
                for k in range(len(mean)):
                    shift = value[stop, k] - mean[k]
                    sums[voter, place, k] += shift
                    square += shift * shift
                squares[voter, place] += square
