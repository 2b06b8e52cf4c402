"""From one 15-neighbour graph of 10,000 rows to a picture. No side searches for neighbours."""

from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.case import Case, Measured, Trial, faster
from benchmarks.checks import no_lower
from benchmarks.tables import rows_of
from benchmarks.timing import timed

EPOCHS = 200  # umap-learn's own choice just past 10,000 rows; both peers would otherwise take 500


class Graph(NamedTuple):
    rows: np.ndarray
    similarity: np.ndarray
    leaves: np.ndarray  # (trees, rows), coarse: what our starting positions are made from

    def distances(self) -> np.ndarray:
        return (1 - self.similarity).astype(np.float32)

    def stand_in(self) -> np.ndarray:
        """The peers want a table beside the graph. They use it only to arrange unconnected islands."""
        return np.ascontiguousarray(self.leaves.T, np.float32)


def graph_of(table: str, trial: Trial) -> Graph:
    """Rows are as similar as the share of scikit-learn's trees in which they meet."""
    from sklearn.ensemble import ExtraTreesClassifier

    from pellucid.algorithms.maps.proximity import LeafIndex, number_leaves

    saved = trial.folder / f"graph-{table}.npz"
    if not saved.exists():
        X, y, _ = rows_of(table, trial).take(slice(10_000))
        grow = partial(ExtraTreesClassifier, max_features=0.5, random_state=trial.seed)
        fine, coarse = (
            number_leaves(grow(trees, min_samples_leaf=leaf).fit(X, y).apply(X).astype(float))
            for trees, leaf in ((64, 24), (16, len(y) // 48))
        )
        each = np.arange(len(y))
        found = LeafIndex.of(*fine, each, scanned=2048).search(fine[0], each)
        np.savez(saved, found.rows, found.similarity, coarse[0])
    return Graph(*np.load(saved).values())


def side(draw, table: str, trial: Trial) -> Measured:
    graph = graph_of(table, trial)
    return timed(lambda: draw(graph, trial.seed)).judged(partial(neighbours_kept, graph))


def neighbours_kept(graph: Graph, position: np.ndarray) -> float:
    """The share of each row's neighbours in the graph that are among as many nearest in the picture."""
    from scipy.spatial import KDTree

    nearest = KDTree(position).query(position, graph.rows.shape[1] + 1)[1]
    return (graph.rows[:, :, None] == nearest[:, None]).any(axis=2).mean()


def ours(graph: Graph, seed: int) -> np.ndarray:
    from pellucid.algorithms.maps.layout import lay_out, main_directions
    from pellucid.algorithms.maps.proximity import Neighbours

    neighbours, rng = Neighbours(graph.rows, graph.similarity), np.random.default_rng(seed)
    return lay_out(neighbours, main_directions(graph.leaves, rng), rng)


def manifolds(graph: Graph, seed: int) -> np.ndarray:
    from manifolds_rs import UMAP

    layout = UMAP(n_neighbors=graph.rows.shape[1], min_dist=0.1, n_epochs=EPOCHS, seed=seed)
    return layout.fit_transform(
        graph.stand_in(), knn_indices=graph.rows.astype(np.int64), knn_distances=graph.distances()
    )


def umap_learn(graph: Graph, seed: int) -> np.ndarray:
    from umap import UMAP

    # It counts each row as its own first neighbour.
    rows = np.column_stack([np.arange(len(graph.rows)), graph.rows])
    given = rows, np.pad(graph.distances(), ((0, 0), (1, 0)))
    layout = UMAP(rows.shape[1], n_epochs=EPOCHS, precomputed_knn=given, random_state=seed)
    return layout.fit_transform(graph.stand_in())


CASES = [
    Case(
        f"layout-{table}",
        f"10,000 rows of {table}",
        partial(side, ours, table),
        no_lower("neighbours kept"),
        {"manifolds-rs": partial(side, manifolds, table), "umap-learn": partial(side, umap_learn, table)},
        faster(10),
    )
    for table in ("planted", "bank")
]
