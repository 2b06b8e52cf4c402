"""The classic recipe's clusters: single linkage on the picture, cut at a height."""

import numpy as np
lazy from scipy.cluster.hierarchy import fcluster, linkage
lazy from scipy.spatial import KDTree

LINKED_ROWS = 5000


def single_linkage(position: np.ndarray, height: float, linked: int = LINKED_ROWS) -> np.ndarray:
    """Link the first rows, which must be a random sample; each other row joins its nearest linked one."""
    sample = position[: min(linked, LINKED_ROWS)]
    if len(sample) < 2:
        return np.zeros(len(position), int)
    clusters = fcluster(linkage(sample, "single"), height, "distance").astype(int) - 1
    return clusters[KDTree(sample).query(position)[1]]
