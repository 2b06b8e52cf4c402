"""EM against k-means, on the same prepared rows."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
lazy from sklearn.decomposition import PCA
lazy from sklearn.metrics import adjusted_rand_score, silhouette_samples

from pellucid.algorithms.learners import Data, em, kmeans
from pellucid.algorithms.replay import drain
from pellucid.analysis.learning.marking import Marks, agreement
from pellucid.analysis.learning.preparation import SCALES, Preparation, Recipe
from pellucid.analysis.learning.problem import Problem, Question, pose
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.analysis.mapping.notes import exclusions
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.progress import Progress, silently

MOST_CLUSTERS_TRIED = 8
MOST_FITTED_ROWS, MOST_SILHOUETTE_ROWS = 5000, 2000
MOST_COLUMNS, COMPONENTS = 100, 30
EM_WORK = 3e8  # multiplications that one start may take, as rows × columns² × clusters × iterations


@dataclass(frozen=True)
class ClusterOptions:
    k: int | None = None
    scale: str = "standard"
    starts: int = 10
    start_rows: tuple[int, ...] = ()  # one start, with the centres on these rows
    shown: tuple[str, ...] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        if self.scale not in SCALES:
            raise InputError(f"The scale must be one of {', '.join(SCALES)}.")
        if self.starts < 1 or (self.k is not None and self.k < 1):
            raise InputError("The numbers of clusters and of starts must be whole numbers from 1 up.")
        if len(self.shown) not in (0, 2):
            raise InputError("A picture has two axes, so name two columns to draw.")


class Clustering(NamedTuple):
    name: str
    title: str
    labels: np.ndarray
    objective: tuple[str, float]
    silhouette: float | None
    agreement: dict[str, Any] | None  # with the known classes


@dataclass(frozen=True)
class ClusterComparison:
    problem: Problem
    k: int
    clusterings: tuple[Clustering, Clustering]  # k-means, then EM
    between: float  # the adjusted Rand index of one against the other
    search: dict[int, float | None]  # the silhouette for each k that was tried
    axes: tuple[str, str]
    points: np.ndarray  # (rows, 2), in the table's own units
    notes: tuple[str, ...]


def silhouettes(X: np.ndarray, labels: np.ndarray) -> np.ndarray | None:
    """One for each row, 0 for a row that is alone. Undefined for one cluster, or as many as rows."""
    if not 1 < len(np.unique(labels)) < len(X):
        return None
    centred = X - X.mean(axis=0)  # distances come from dot products, which a far origin would spoil
    return silhouette_samples(centred, labels)


def compare_clusters(
    table: Table, question: Question, options: ClusterOptions, progress: Progress = silently
) -> ClusterComparison:
    problem = pose(table, LEARNERS["kmeans"], question)
    X, notes = _prepared(problem, options)
    order = np.random.default_rng(options.seed).permutation(len(X))
    data, judged = Data(X[np.sort(order[:MOST_FITTED_ROWS])]), np.sort(order[:MOST_SILHOUETTE_ROWS])
    if len(X) > len(judged):
        notes.append(f"Silhouettes are those of a random {len(judged):,} rows.")
    if len(X) > len(data.X):
        notes.append(f"Both were fitted to the same random {len(data.X):,} rows, and then placed every row.")
    if not all(0 <= row < len(X) for row in options.start_rows):
        raise InputError(f"{table.name}: the starting rows must be from 0 to {len(X) - 1}.")
    centres = X[list(options.start_rows)].tolist() or None

    def by_kmeans(k: int) -> kmeans.Model:
        settings = kmeans.Settings(k, centres or "k-means++", options.starts, random_state=options.seed)
        return kmeans.finish(data, settings, drain(kmeans.steps(data, settings)))

    def silhouette(labels: np.ndarray) -> float | None:
        each = silhouettes(X[judged], labels[judged])
        return None if each is None else float(each.mean())

    def clustering(name: str, outputs: np.ndarray, *objective: Any) -> Clustering:
        marks, labels = Marks(problem.rows, outputs[:, 0], outputs, outputs), outputs.argmax(axis=1)
        found = agreement(marks, problem.reference) if problem.reference else None
        return Clustering(name, LEARNERS[name].title, labels, objective, silhouette(labels), found)

    progress("Running k-means", 0.2)
    k = options.k or len(options.start_rows) or (len(problem.reference.classes) if problem.reference else 0)
    search: dict[int, float | None] = {}
    if not k:
        most = min(MOST_CLUSTERS_TRIED, len(np.unique(data.X, axis=0)))
        search = {k: silhouette(by_kmeans(k).labels(X)) for k in range(2, most + 1)}
        if not (ranked := {k: value for k, value in search.items() if value is not None}):
            raise InputError(
                f"{table.name} has too few different rows to choose a number of clusters. Give k."
            )
        k = max(ranked, key=ranked.__getitem__)
        notes.append(
            f"Of 2 to {most} clusters, {k} gave k-means its best silhouette. Give k for another number."
        )
    hard = by_kmeans(k)
    progress("Running EM", 0.5)
    soft = _by_em(data, k, centres, options, notes)
    pair = (
        clustering("kmeans", hard.predict(X), "inertia", hard.inertia),
        clustering("em", soft.predict(X), "log_likelihood", soft.log_likelihood),
    )
    between = float(adjusted_rand_score(pair[0].labels, pair[1].labels))
    axes, points = _plane(problem, options.shown, pair[0].labels)
    return ClusterComparison(problem, k, pair, between, search, axes, points, tuple(notes))


def _prepared(problem: Problem, options: ClusterOptions) -> tuple[np.ndarray, list[str]]:
    preparation = Preparation.fit(problem, problem.rows, LEARNERS["kmeans"], Recipe(options.scale))
    X, starts = preparation.inputs(problem.values), 1 if options.start_rows else options.starts
    left_out = exclusions(problem.reasons, problem.reference.name if problem.reference else "")
    notes = [*problem.table.notes, *problem.notes, *(f"Left out {x}: {why}." for why, x in left_out.items())]
    notes.append(
        f"Both saw the same columns, numbers {SCALES[options.scale] or 'unscaled'} and any gaps filled. "
        + (
            f"Each kept the best of {starts} starts by its own objective."
            if starts > 1
            else "Each had one start."
        )
    )
    if X.shape[1] > MOST_COLUMNS:
        X = PCA(min(COMPONENTS, len(X)), random_state=options.seed).fit_transform(X)
        notes.append(f"The table is wide, so both saw its first {X.shape[1]} principal components.")
    return np.ascontiguousarray(X), notes


def _by_em(data: Data, k: int, centres: Any, options: ClusterOptions, notes: list[str]) -> em.Model:
    rows, columns = data.X.shape
    iterations = int(np.clip(EM_WORK / (rows * columns**2 * k), 25, 500))
    starts = 1 if centres else options.starts
    settings = em.Settings(
        k, tol=1e-7 / rows, max_iter=iterations, n_init=starts, kmeans_init=centres, random_state=options.seed
    )
    if rows < 2 * k * columns:
        settings = replace(settings, covariance_type="diag")
        notes.append("There are too few rows for full covariances, so EM's ellipses lie along the axes.")
    if (settings := em.for_table(data, settings)).reg_covar is not None:
        notes.append("In a column of few values, EM took each to stand for the step around it.")
    model = em.finish(data, settings, drain(em.steps(data, settings)))
    if model.stop == "max_iter" and model.gain > 1e-3 * rows:
        notes.append(f"EM was still improving when it was stopped, after {iterations} iterations.")
    return model


def _plane(
    problem: Problem, shown: tuple[str, ...], labels: np.ndarray
) -> tuple[tuple[str, str], np.ndarray]:
    """The columns asked for, or else the two many-valued ones along which the groups lie furthest apart."""
    preparation = Preparation.fit(problem, problem.rows, LEARNERS["kmeans"], Recipe("none", shown=shown))
    X, names = preparation.inputs(problem.values), preparation.names
    if X.shape[1] == 1:
        return (names.columns[0], "Row"), np.column_stack([X, np.arange(1, len(X) + 1)])
    groups = np.nan_to_num(problem.reference.values, nan=-1) if problem.reference else labels
    groups = np.unique(groups, return_inverse=True)[1]

    def merit(place: int) -> tuple[bool, float]:
        column = X[:, place] - X[:, place].mean()
        apart = (np.bincount(groups, column) ** 2 / np.bincount(groups)).sum()
        return len(np.unique(column)) > 10, apart / (column @ column or 1)

    x, y = names.shown or sorted(sorted(range(X.shape[1]), key=merit)[-2:])
    return (names.columns[x], names.columns[y]), X[:, [x, y]]
