# /// script
# requires-python = "==3.14.*"
# dependencies = ["ydf>=0.17"]
# ///
"""Times YDF's forest on the arrays in the named file, and replaces them with its answer."""

import sys
from statistics import median
from timeit import repeat

import numpy as np
import ydf


def columns(X: np.ndarray) -> dict[str, np.ndarray]:
    return {f"c{at}": X[:, at].astype(np.float32) for at in range(X.shape[1])}


def grow(given: dict[str, np.ndarray]):
    learner = ydf.RandomForestLearner(
        label="y",
        num_trees=int(given["trees"]),
        min_examples=int(given["leaf"]),
        bootstrap_size_ratio=float(given["bag"]),
        winner_take_all=False,
        compute_oob_performances=False,
        num_threads=1,
        random_seed=int(given["seed"]),
    )
    return learner.train(columns(given["X"]) | {"y": given["y"]}, verbose=0)


if __name__ == "__main__":
    with np.load(sys.argv[1]) as file:
        given = dict(file)
    chances = grow(given).predict(columns(given["new"]))
    np.savez(sys.argv[1], seconds=median(repeat(lambda: grow(given), number=1, repeat=3)), chances=chances)
