"""The usual recipe, which the map is timed against: a forest, UMAP on its leaves, single linkage.

As a command: python -m benchmarks.recipe TABLE.csv TARGET
"""

import sys
from typing import NamedTuple

import numpy as np
import umap
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import KDTree
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

EXACT_SEARCH = 4096  # rows; from here umap-learn takes another path, with its own code to compile


class Recipe(NamedTuple):
    forest: ExtraTreesClassifier | RandomForestClassifier
    layout: umap.UMAP
    clusters: np.ndarray
    test: np.ndarray  # the rows that the forest never saw


def recipe(X: np.ndarray, y: np.ndarray, seed: int, random_forest: bool = False) -> Recipe:
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    if random_forest:
        forest = RandomForestClassifier(100, min_samples_leaf=5, random_state=seed)
    else:
        options = {"max_features": 0.8, "bootstrap": True, "class_weight": "balanced"}
        forest = ExtraTreesClassifier(100, min_samples_leaf=len(y) // 20, random_state=seed, **options)
    layout = umap.UMAP(metric="hamming", random_state=seed)
    position = layout.fit_transform(forest.fit(X[train], y[train]).apply(X))
    drawn = np.isfinite(position).all(axis=1)  # a row that shares no leaf has no place
    sample = np.random.default_rng(seed).permutation(position[drawn])[:5000]
    clusters = np.full(len(y), -1)
    clusters[drawn] = fcluster(linkage(sample, "single"), 0.35, "distance")[
        KDTree(sample).query(position[drawn])[1]
    ]
    return Recipe(forest, layout, clusters, test)


def warm_up(rows: int) -> None:
    """Compile what a table of that many rows needs."""
    leaves = np.random.default_rng(0).integers(4, size=(200, 20))
    approximate = rows >= EXACT_SEARCH
    umap.UMAP(metric="hamming", random_state=0, force_approximation_algorithm=approximate).fit(leaves)


if __name__ == "__main__":
    import pandas as pd

    table = pd.read_csv(sys.argv[1])
    y = pd.factorize(table.pop(sys.argv[2]), sort=True)[0]
    X = pd.get_dummies(table).to_numpy(float)
    made = recipe(X, y, seed=0)
    print(roc_auc_score(y[made.test], made.forest.predict_proba(X[made.test])[:, 1]))
