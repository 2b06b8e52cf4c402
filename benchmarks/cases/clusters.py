"""k-means and EM from the same start on every side, and a photo's palette."""

from functools import partial

import numpy as np
from PIL import Image

import pellucid
from benchmarks.case import NO_TARGET, Case, Measured, Trial, faster, real
from benchmarks.checks import no_higher, no_lower
from benchmarks.timing import timed
from benchmarks.twins import blobs, fitting, score

K = 8
PHOTO = "images/Landscape_6.jpg"


def first_rows(X: np.ndarray) -> np.ndarray:
    return X[:K].copy()


def unit_precisions(X: np.ndarray) -> np.ndarray:
    return np.tile(np.eye(X.shape[1]), (K, 1, 1))


def squared_error(X: np.ndarray, centres: np.ndarray) -> float:
    from scipy.cluster.vq import vq

    return np.mean(vq(X, centres.astype(float))[1] ** 2)


def inertia(model, X: np.ndarray, _) -> float:
    return squared_error(X, model.cluster_centers_)


TO_CONVERGENCE = {"n_clusters": K, "init": first_rows, "tol": 0, "max_iter": 1000}
TWENTY_STEPS = {
    "n_components": K,
    "means_init": first_rows,
    "weights_init": (1 / K,) * K,
    "precisions_init": unit_precisions,
    "reg_covar": 1e-6,
    "tol": 0,
    "max_iter": 20,
}


def faiss_kmeans(data, trial: Trial) -> Measured:
    """Left alone, faiss samples the rows and stops well before they settle, so it is told the passes to make."""
    import faiss

    X, _ = data(trial)
    passes = pellucid.KMeans(**TO_CONVERGENCE | {"init": first_rows(X)}).fit(X).n_iter_
    every_row = {"min_points_per_centroid": 1, "max_points_per_centroid": len(X), "early_stop_threshold": -1}
    model, single = faiss.Kmeans(X.shape[1], K, niter=passes, **every_row), X.astype("f4")
    timing = timed(lambda: model.train(single, init_centroids=first_rows(single)))
    return timing.judged(lambda _: squared_error(X, model.centroids))


def kmeans(size: str, rows: int, columns: int, target) -> Case:
    data = partial(blobs, rows, columns)
    scikit = partial(fitting, "sklearn.cluster:KMeans", data, inertia, **TO_CONVERGENCE)
    return Case(
        f"kmeans-{size}",
        f"k-means to convergence, {rows:,} × {columns}",
        fitting("pellucid:KMeans", data, inertia, **TO_CONVERGENCE),
        no_higher("inertia a row", share=1e-4),
        {
            "scikit-learn": scikit(),
            "scikit-learn's Elkan": scikit(algorithm="elkan"),
            "faiss": partial(faiss_kmeans, data),
        },
        target,
    )


def em(size: str, rows: int, columns: int, target) -> Case:
    data = partial(blobs, rows, columns)
    return Case(
        f"em-{size}",
        f"EM, {K} components, 20 steps, {rows:,} × {columns}",
        fitting("pellucid:GaussianMixture", data, score, **TWENTY_STEPS),
        no_lower("log-likelihood", slack=1e-4),
        {"scikit-learn": fitting("sklearn.mixture:GaussianMixture", data, score, **TWENTY_STEPS)},
        target,
    )


def pixels() -> np.ndarray:
    return np.asarray(Image.open(real(PHOTO)).convert("RGB"), np.float32).reshape(-1, 3)


def our_palette(trial: Trial) -> Measured:
    timing = timed(lambda: pellucid.palette(real(PHOTO), K, seed=trial.seed))
    return timing.judged(lambda palette: squared_error(pixels(), palette.colours))


def scikit_palette(trial: Trial) -> Measured:
    from sklearn.cluster import KMeans

    timing = timed(lambda: KMeans(K, random_state=trial.seed).fit(pixels()))
    return timing.judged(lambda model: squared_error(pixels(), model.cluster_centers_.round()))


CASES = [
    kmeans("small", 150, 4, NO_TARGET),
    kmeans("long", 1_000_000, 3, faster(2)),
    kmeans("wide", 100_000, 32, faster(2)),
    em("small", 150, 4, NO_TARGET),
    em("large", 100_000, 8, faster(3)),
    Case(
        "palette",
        f"{K} colours of a real 2-megapixel photo",
        our_palette,
        no_higher("error"),
        {"scikit-learn": scikit_palette},
        faster(5),
    ),
]
