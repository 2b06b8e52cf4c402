"""k-means, EM and the palette beside scikit-learn, and k-means beside faiss.

    python benchmarks/clusters_speed.py [PHOTO]

Needs the `benchmarks` extra. The tables are generated. The palette is timed if a photo is named.
"""

import sys

import numpy as np
from PIL import Image
from sklearn.cluster import KMeans
from timing import call_time, report

import pellucid

TABLE = """
import warnings, pellucid
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.mixture import GaussianMixture
warnings.simplefilter("ignore")
X = make_blobs({}, {}, centers=8, cluster_std=3, random_state=1)[0]
"""
# faiss has no test for convergence, so it is told how many passes scikit-learn needs, and to use every row.
FAISS = """
import faiss
options = dict(niter=KMeans(8, init=X[:8], tol=0).fit(X).n_iter_, max_points_per_centroid=len(X))
single = X.astype("float32")
"""
FAISS_FIT = "faiss.Kmeans(X.shape[1], 8, **options).train(single, init_centroids=single[:8])"
PIXELS = "import numpy, pellucid\nfrom PIL import Image\nfrom sklearn.cluster import KMeans"


def twins(job, rows, columns, estimator):
    setup, repeats = TABLE.format(rows, columns), 50 if rows < 1000 else 3
    ours = call_time(setup, f"pellucid.{estimator}.fit(X)", repeats)
    report(f"{job}, {rows:,} × {columns}", ours, call_time(setup, f"{estimator}.fit(X)", repeats))
    return ours


def tables():
    for rows in (150, 100_000):
        twins("k-means, defaults", rows, 8, "KMeans(8, random_state=0)")
        twins("EM, defaults", rows, 8, "GaussianMixture(8, random_state=0)")
    for shape in ((150, 50), (150, 500), (100_000, 50)):
        twins("EM, diagonal", *shape, "GaussianMixture(8, covariance_type='diag', random_state=0)")
    for job, estimator in (
        ("EM, 20 steps", "GaussianMixture(8, tol=0, max_iter=20, random_state=0)"),
        ("k-means to convergence", "KMeans(8, init=X[:8], tol=0)"),
    ):
        fit = twins(job, 100_000, 8, estimator)
        replay = call_time(TABLE.format(100_000, 8), f"pellucid.{estimator}.replay(X)")
        print(f"  recording the replay: {replay / fit:.2f} times the fit")
    for shape in ((1_000_000, 3), (100_000, 32)):
        ours = twins("k-means to convergence", *shape, "KMeans(8, init=X[:8], tol=0)")
        report("  against faiss", ours, call_time(TABLE.format(*shape) + FAISS, FAISS_FIT))


def palettes(path):
    X = np.asarray(Image.open(path).convert("RGB"), float).reshape(-1, 3)
    for k in (8, 16):
        ours = call_time(PIXELS, f"pellucid.palette({path!r}, {k}).repainted()")
        rows = f"numpy.asarray(Image.open({path!r}).convert('RGB'), float).reshape(-1, 3)"
        theirs = call_time(PIXELS, f"KMeans({k}, random_state=0).fit({rows})", 1)
        report(f"Palette of {k}, {len(X):,} pixels", ours, theirs)
        twin = KMeans(k, random_state=0).fit(X)
        error = ((X - twin.cluster_centers_.round()[twin.labels_]) ** 2).sum() / len(X)
        print(
            f"  error of the repainted picture: {pellucid.palette(path, k).result.error:.2f} against {error:.2f}"
        )


if __name__ == "__main__":
    tables()
    for photo in sys.argv[1:]:
        palettes(photo)
