"""How well each row sits in its cluster."""

from typing import Any

import numpy as np

from pellucid.analysis.comparing.clusters import silhouettes
from pellucid.api.evaluation.arrays import indexable
from pellucid.api.figures.figure import Figure
from pellucid.api.learners.rows import naming_faults
from pellucid.views.scene import Grid, Panel, Text


class Silhouette(Figure):
    """`values` has one silhouette a row. It and `mean` are None where they are undefined."""

    title = "Silhouette"

    def __init__(self, values: np.ndarray | None, labels: np.ndarray) -> None:
        self.values, self.labels = values, labels
        self.mean = None if values is None else float(values.mean())

    def panels(self) -> tuple[Panel, ...]:
        if self.values is None:
            return (Text(("It is undefined for one cluster, or for as many clusters as rows.",)),)
        parts = {f"Cluster {label}": self.values[self.labels == label] for label in np.unique(self.labels)}
        rows = tuple(
            (name, f"{len(x):,}", f"{x.mean():.3f}", f"{np.count_nonzero(x < 0):,}")
            for name, x in (parts | {"All": self.values}).items()
        )
        return (Grid(("", "Rows", "Mean", "Nearer to another cluster"), rows, (1, 2, 3)),)


def silhouette(X: Any, labels: Any) -> Silhouette:
    """From -1 to 1 for each row: how much nearer its own cluster is than the next, by Euclidean distance."""
    X, labels = indexable(X, labels)
    with naming_faults(X):
        return Silhouette(silhouettes(np.asarray(X, float).reshape(len(labels), -1), labels), labels)
