# /// script
# requires-python = "==3.14.*"
# dependencies = ["scikit-learn-intelex>=2026.2", "ydf>=0.17"]
# ///
"""Times Intel's forests or YDF's on the arrays in the named file, and replaces them with the answer."""

import sys
from statistics import median
from timeit import repeat

import numpy as np


def intel(X, y, peer, trees, leaf, bag, share, seed):
    from sklearnex import ensemble

    options = {
        "min_samples_leaf": leaf,
        "max_features": share or "sqrt",
        "bootstrap": True,
        "max_samples": bag,
    }
    model = getattr(ensemble, f"{peer}Classifier")(trees, **options, random_state=seed, n_jobs=1)
    return model.fit(X.astype(np.float32), y).predict_proba


def yggdrasil(X, y, trees, leaf, bag, seed, **_):
    import ydf

    def columns(X):
        return {f"c{at}": X[:, at].astype(np.float32) for at in range(X.shape[1])}

    learner = ydf.RandomForestLearner(
        label="y",
        num_trees=trees,
        min_examples=leaf,
        bootstrap_size_ratio=bag,
        winner_take_all=False,
        compute_oob_performances=False,
        num_threads=1,
        random_seed=seed,
    )
    model = learner.train(columns(X) | {"y": y}, verbose=0)
    return lambda new: model.predict(columns(new))


if __name__ == "__main__":
    with np.load(sys.argv[1]) as file:
        given = {name: array if array.ndim else array.item() for name, array in file.items()}
    grow, new = yggdrasil if given["peer"] == "YDF" else intel, given.pop("new")
    chances = grow(**given)(new)
    np.savez(sys.argv[1], seconds=median(repeat(lambda: grow(**given), number=1, repeat=3)), chances=chances)
