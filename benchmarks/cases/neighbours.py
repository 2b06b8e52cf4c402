"""k-NN. Each `build` fits, off the clock, and returns the search that is timed and how to read its result."""

from functools import partial
from pkgutil import resolve_name

import numpy as np

import pellucid
from benchmarks.case import LEVEL, Case, Measured, Trial, faster
from benchmarks.checks import same
from benchmarks.timing import timed
from benchmarks.twins import blobs

K = 5
SIDE, REGIONS_K = 5000, 50
STRIDE = 100  # the peer answers one line of pixels in this many


def votes(labels: np.ndarray) -> np.ndarray:
    """The commonest label of each row, and the smallest of a tie."""
    return np.argmax([(labels == label).sum(axis=1) for label in range(labels.max() + 1)], axis=0)


def predicting(build, rows: int, columns: int, queries: int, trial: Trial) -> Measured:
    X, y = blobs(rows + queries, columns, trial)
    asked = len(X) * queries // (rows + queries)
    search, read = build(X[asked:], y[asked:])
    return timed(lambda: search(X[:asked])).judged(read)


def estimator(name: str, X, y, **options):
    return resolve_name(f"{name}:KNeighborsClassifier")(K, **options).fit(X, y).predict, np.asarray


def pykdtree(X, y):
    from pykdtree.kdtree import KDTree

    return partial(KDTree(X).query, k=K, sqr_dists=True), lambda found: votes(y[found[1]])


def faiss(X, y):
    import faiss

    index = faiss.IndexFlatL2(X.shape[1])
    index.add(X)
    return partial(index.search, k=K), lambda found: votes(y[found[1]])


def prediction(size: str, rows: int, columns: int, queries: int) -> Case:
    def side(build):
        return partial(predicting, build, rows, columns, queries)

    peers = {"scikit-learn": side(partial(estimator, "sklearn.neighbors")), "faiss": side(faiss)}
    if columns <= 8:  # it takes at most 127, and a tree is of no use long before that
        peers["pykdtree"] = side(pykdtree)
    return Case(
        f"knn-{size}",
        f"{queries:,} predictions from {rows:,} × {columns}",
        side(partial(estimator, "pellucid", ties="smallest")),
        same("predictions", share=0.999),  # faiss rounds to single precision
        peers,
        faster(2) if columns <= 8 else LEVEL,
    )


def plane(shuffled: bool, trial: Trial):
    X, y = blobs(2000, 2, trial)
    return X, trial.rng().permutation(y) if shuffled else y, np.column_stack([X.min(axis=0), X.max(axis=0)])


def draw(X, y, bounds):
    model = pellucid.KNeighborsClassifier(REGIONS_K, ties="smallest")
    return pellucid.decision_regions(model, X, y, resolution=SIDE, bounds=bounds)


def our_regions(shuffled: bool, trial: Trial) -> Measured:
    return timed(partial(draw, *plane(shuffled, trial))).judged(
        lambda regions: regions.grid[::STRIDE].ravel()
    )


def pykdtree_regions(shuffled: bool, trial: Trial) -> Measured:
    from pykdtree.kdtree import KDTree

    X, y, bounds = plane(shuffled, trial)
    regions, tree = draw(X, y, bounds), KDTree(X)
    pixels = np.stack(np.meshgrid(regions.x, regions.y[::STRIDE]), axis=-1).reshape(-1, 2)
    seconds, (_, nearest), _ = timed(lambda: tree.query(pixels, REGIONS_K, sqr_dists=True))
    return Measured(seconds * STRIDE, votes(y[nearest]), f"scaled from {1 / STRIDE:.0%} of the pixels")


CASES = [
    prediction("small", 150, 4, 150),
    prediction("2-columns", 100_000, 2, 10_000),
    prediction("8-columns", 100_000, 8, 5000),
    prediction("128-columns", 100_000, 128, 1000),
    *(
        Case(
            f"regions-{name}",
            f"Decision regions, {SIDE} × {SIDE}, 2,000 points, k = {REGIONS_K}, {name} classes",
            partial(our_regions, shuffled),
            same("pixels"),
            {"pykdtree": partial(pykdtree_regions, shuffled)},
            faster(20),
        )
        for name, shuffled in (("clustered", False), ("random", True))
    ),
]
