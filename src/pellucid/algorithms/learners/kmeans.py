"""k-means by Lloyd's method: give each row to its nearest centre, move each centre to its rows' mean."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from pellucid.algorithms.centres import Assignment, nearest, squared_distances
from pellucid.algorithms.learners import Data
from pellucid.algorithms.learners.parts.cluster_checks import checked_variances, starting_values
from pellucid.algorithms.learners.parts.limits import shaped, whole, within
from pellucid.algorithms.learners.parts.seeding import starting_rows
from pellucid.algorithms.replay import frozen
from pellucid.errors import InputError


@dataclass(frozen=True)
class Settings:
    n_clusters: int = 3
    init: Literal["k-means++", "random"] | list[list[float]] = "k-means++"  # a list is the centres
    n_init: int | str = "auto"  # 10 starts from random rows, otherwise 1
    max_iter: int = 300
    tol: float = 1e-4  # of the columns' mean variance
    random_state: int = 0

    def __post_init__(self) -> None:
        whole("n_clusters", self.n_clusters, 1)
        whole("max_iter", self.max_iter, 1)
        whole("random_state", self.random_state, 0)
        within("tol", self.tol, 0)
        if self.n_init != "auto":
            whole("n_init", self.n_init, 1)
        if isinstance(self.init, str) and self.init not in ("k-means++", "random"):
            raise InputError(f"init is {self.init!r}. Give k-means++, random, or a list of centres.")

    @property
    def starts(self) -> int:
        if not isinstance(self.init, str):
            return 1
        return (10 if self.init == "random" else 1) if self.n_init == "auto" else int(self.n_init)


class Step(NamedTuple):
    """Some centres, and what came of giving each row to the nearest."""

    iteration: int  # how often the centres have moved
    centres: np.ndarray
    sizes: np.ndarray  # rows, or their total weight
    inertia: float
    changed: int  # rows now in another cluster
    restarted: tuple[int, ...]  # centres that had no rows, and were put on a far row
    stop: str  # "settled", "tol" or "max_iter" on the last step

    def labels(self, X: np.ndarray) -> np.ndarray:
        return nearest(np.asarray(X), self.centres)


class Evidence(NamedTuple):
    cluster: int
    distances: np.ndarray  # to each centre
    squares: np.ndarray  # (clusters, columns), adding up to each squared distance


class Model(NamedTuple):
    centres: np.ndarray
    sizes: np.ndarray
    inertia: float
    iterations: int
    stop: str

    def labels(self, X: np.ndarray) -> np.ndarray:
        return nearest(X, self.centres)

    def distances(self, X: np.ndarray) -> np.ndarray:
        return np.sqrt(squared_distances(X, self.centres).T)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return (self.labels(X)[:, None] == np.arange(len(self.centres))).astype(np.float64)

    def explain(self, row: np.ndarray) -> Evidence:
        return Evidence(
            int(self.labels(row[None])[0]), self.distances(row[None])[0], (row - self.centres) ** 2
        )

    def check(self, columns: int) -> None:
        shaped(self.centres, self.sizes.size or 1, columns)
        shaped(self.sizes, self.sizes.size)


def steps(data: Data, settings: Settings) -> Iterator[Step]:
    """With several starts, the steps of the one that ends with the least inertia."""
    X, weights = data.X, np.ones(len(data.X)) if data.weights is None else data.weights
    if weights.shape != (len(X),) or not (weights.min() >= 0 and 0 < weights.max() < math.inf):
        raise InputError("Give one finite weight for each row: none negative, and not all zero.")
    if not weights.all():
        X, weights = X[weights > 0], weights[weights > 0]
    tolerance = settings.tol * checked_variances(X, settings.n_clusters, "n_clusters").mean()
    if not isinstance(settings.init, str):
        given = starting_values("init", settings.init, (settings.n_clusters, X.shape[1]))
        return _lloyd(X, weights, given, settings.max_iter, tolerance)
    return _best_start(X, weights, settings, tolerance)


def finish(data: Data, settings: Settings, last: Step) -> Model:
    return Model(last.centres, last.sizes, last.inertia, last.iteration, last.stop)


def _best_start(X: np.ndarray, weights: np.ndarray, settings: Settings, tolerance: float) -> Iterator[Step]:
    random, spread_out = np.random.default_rng(settings.random_state), settings.init == "k-means++"
    starts = (
        starting_rows(X, weights, settings.n_clusters, spread_out, random) for _ in range(settings.starts)
    )
    runs = (_lloyd(X, weights, start, settings.max_iter, tolerance) for start in starts)
    yield from next(runs) if settings.starts == 1 else min(map(list, runs), key=lambda run: run[-1].inertia)


def _lloyd(
    X: np.ndarray, weights: np.ndarray, centres: np.ndarray, max_iter: int, tolerance: float
) -> Iterator[Step]:
    rows, moved = Assignment(X, weights, len(centres)), math.inf
    restarted: tuple[int, ...] = ()
    counted_inertia, counted_sizes = math.inf, rows.sizes
    for iteration in count():
        changed = rows.search(centres, first=iteration == 0)
        # Running totals lose digits when most of a total is taken away again.
        stale = not rows.inertia >= counted_inertia / 1e4 or (rows.sizes < counted_sizes / 1e4).any()
        stop = "max_iter" if iteration == max_iter else ""
        if rows.counts.all() and not stale and (changed == 0 or moved <= tolerance):
            stop = "tol" if moved <= tolerance else "settled"
        if stop or stale:
            rows.recount(centres)
            counted_inertia, counted_sizes = rows.inertia, rows.sizes.copy()
        if not math.isfinite(rows.inertia):
            raise InputError(
                "The distances to the centres are too large to square. Rescale the values first."
            )
        yield Step(iteration, frozen(centres), frozen(rows.sizes), rows.inertia, changed, restarted, stop)
        if stop:
            return
        restarted = tuple(np.flatnonzero(rows.counts == 0).tolist())
        means = rows.move_to_means(_restart(rows, centres, restarted) if restarted else centres)
        moved, centres = float(((means - centres) ** 2).sum()), means


def _restart(rows: Assignment, centres: np.ndarray, empty: tuple[int, ...]) -> np.ndarray:
    """Put each empty centre on the row farthest from its own centre, unless that row is alone there."""
    farthest = iter((-((rows.X - centres[rows.labels]) ** 2).sum(axis=1)).argsort(kind="stable"))
    placed = centres.copy()
    for cluster in empty:
        row = next(row for row in farthest if rows.counts[rows.labels[row]] > 1)
        rows.hand_over(row, cluster)
        placed[cluster] = rows.X[row]
    rows.allow_for(placed - centres)
    rows.recount(placed)
    return placed
