"""k-NN beside scikit-learn, pykdtree and faiss, and its decision regions, on generated data.

    python benchmarks/knn_speed.py [--long]

Needs the `benchmarks` extra. pykdtree and faiss only find neighbours, while our time includes the vote.
pykdtree is timed on 1% of the regions' pixels and scaled up, unless `--long` is given.
"""

import sys

from timing import call_time, report, run

SETUP = """
import numpy as np
from sklearn.datasets import make_blobs
X, y = make_blobs({rows} + {queries}, {columns}, centers=8, cluster_std=3, random_state=0)
X, y, new = X[:{rows}], y[:{rows}], X[{rows}:]
"""
OURS = "from pellucid import KNeighborsClassifier as KNN, decision_regions\n"
TWIN = "from sklearn.neighbors import KNeighborsClassifier as KNN\n"
TREE = "from pykdtree.kdtree import KDTree\ntree = KDTree(X)\n"
FAISS = "import faiss\nindex = faiss.IndexFlatL2(X.shape[1])\nindex.add(X)\n"
FITTED = "model = KNN().fit(X, y)\n"
SAME = f"""{OURS}ours = KNN(ties="smallest").fit(X, y).predict(new)
{TWIN}assert np.array_equal(ours, KNN().fit(X, y).predict(new))"""
PIXELS = """
x, up = (np.linspace(low, high, 5000) for low, high in zip(X.min(axis=0), X.max(axis=0)))
bands = [np.column_stack([x, np.full(5000, level)]) for level in up[::{stride}]]
"""
SAME_PIXELS = """
model = KNN(50).fit(X, y)
regions = decision_regions(model, X, y, resolution=5000)
for level, line in zip(regions.y[::100], regions.grid[::100]):
    assert np.array_equal(line, model.predict(np.column_stack([regions.x, np.full(5000, level)])))
"""


def predictions(rows, columns, queries):
    setup, size = SETUP.format(rows=rows, columns=columns, queries=queries), f"{rows:,} × {columns}"
    repeats = 101 if rows < 1000 else 3
    run("-c", setup + SAME)
    ours = call_time(setup + OURS + FITTED, "model.predict(new)", repeats)
    peers = {"scikit-learn": (TWIN + FITTED, "model.predict(new)")}
    if columns <= 8:
        peers["pykdtree"] = TREE, "tree.query(new, 5)"
    else:
        peers["faiss"] = FAISS, "index.search(new, 5)"
    for peer, (prepare, call) in peers.items():
        report(
            f"{queries:,} predictions from {size}, {peer}", ours, call_time(setup + prepare, call, repeats)
        )
    whole = (call_time(setup + side, "KNN().fit(X, y).predict(new)", repeats) for side in (OURS, TWIN))
    report(f"Fit and predict, {size}, scikit-learn", *whole)


def regions(stride):
    setup = SETUP.format(rows=2000, columns=2, queries=0)
    theirs = call_time(
        setup + TREE + PIXELS.format(stride=stride), "for band in bands: tree.query(band, 50)", 1
    )
    for labels, change in (("blobs", ""), ("random labels", "y = np.random.default_rng(0).permutation(y)\n")):
        run("-c", setup + change + OURS + SAME_PIXELS)
        ours = call_time(setup + change + OURS, "decision_regions(KNN(50), X, y, resolution=5000)")
        report(f"Regions, 5000 × 5000, k = 50, {labels}, pykdtree", ours, theirs * stride)


if __name__ == "__main__":
    for case in (
        (150, 4, 150),
        (100_000, 2, 50_000),
        (100_000, 4, 20_000),
        (100_000, 8, 5000),
        (100_000, 128, 1000),
    ):
        predictions(*case)
    regions(1 if "--long" in sys.argv else 100)
