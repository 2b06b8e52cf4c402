"""The usual recipe, which the map is timed against: extra trees, UMAP on the leaves, single linkage.

python benchmarks/recipe.py TABLE.csv TARGET
"""

import sys
import warnings

import numpy as np
import pandas as pd
import umap
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import KDTree
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split


def recipe(X, y):
    """The test AUC, and each row's cluster."""
    warnings.simplefilter("ignore")
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, random_state=0)
    forest = ExtraTreesClassifier(
        100,
        min_samples_leaf=len(y) // 20,
        max_features=0.8,
        bootstrap=True,
        class_weight="balanced",
        random_state=0,
    ).fit(X[train], y[train])
    position = umap.UMAP(metric="hamming", random_state=0).fit_transform(forest.apply(X))
    sample = position[np.random.default_rng(0).permutation(len(y))[:5000]]
    clusters = fcluster(linkage(sample, "single"), 0.35, "distance")
    return roc_auc_score(y[test], forest.predict_proba(X[test])[:, 1]), clusters[
        KDTree(sample).query(position)[1]
    ]


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1])
    outcome = pd.factorize(table.pop(sys.argv[2]), sort=True)[0]
    auc, found = recipe(pd.get_dummies(table).to_numpy(float), outcome)
    print(f"AUC {auc:.3f}, {found.max()} clusters")
