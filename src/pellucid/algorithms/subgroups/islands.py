"""Islands: knots of the neighbour graph, joined until a gap in the measurements parts every pair."""

import numpy as np

from pellucid.algorithms.maps.proximity import Neighbours
from pellucid.algorithms.maps.voting import communities, vote
from pellucid.algorithms.subgroups.gaps import are_parted

FIRM_LINK = 0.2  # knots with this share of their edges between them are joined unexamined
EXAMINED_ROWS = 400  # of each side; rows come in random order


def find_islands(
    neighbours: Neighbours, measured: np.ndarray, included: np.ndarray, min_size: int
) -> np.ndarray:
    """Find them among the included rows, then let every row take its neighbours' island."""
    knots = communities(neighbours, included)
    names, knots[knots >= 0] = np.unique(knots[knots >= 0], return_inverse=True)
    if len(names) < 2:
        return np.zeros(len(knots), int)
    joined = _join_knots(knots, _links(neighbours, knots, len(names)), measured, min_size)
    islands = _part_twins(np.append(joined, -1)[knots], measured, min_size)
    return vote(neighbours, vote(neighbours, islands))


def _part_twins(islands: np.ndarray, measured: np.ndarray, min_size: int) -> np.ndarray:
    """A knot that straddles a gap joins two islands. Halve each by 2-means, and look for the gap again."""
    waiting = list(range(islands.max() + 1))
    while waiting:
        rows = np.flatnonzero(islands == (island := waiting.pop()))
        if len(rows) < max(4 * min_size, 30 * measured.shape[1]):
            continue
        cloud = measured[rows] - measured[rows].mean(axis=0)
        side = cloud @ np.linalg.eigh(cloud.T @ cloud)[1][:, -1] > 0
        for _ in range(4):
            if min(side.sum(), (~side).sum()) < min_size:
                break
            a, b = cloud[side].mean(axis=0), cloud[~side].mean(axis=0)
            side = (cloud - (a + b) / 2) @ (a - b) > 0
        if min(side.sum(), (~side).sum()) >= min_size and are_parted(cloud[side], cloud[~side]):
            islands[rows[side]] = twin = islands.max() + 1
            waiting += [island, twin]
    return islands


def _links(neighbours: Neighbours, knots: np.ndarray, count: int) -> np.ndarray:
    """(knots, knots) summed similarity; a row's total is its knot's whole weight of edges."""
    pairs = (knots[:, None] + 1) * (count + 1) + (knots + 1)[neighbours.rows]
    links = np.bincount(pairs.ravel(), neighbours.similarity.ravel(), (count + 1) ** 2)
    links = links.reshape(count + 1, count + 1)[1:, 1:]
    return links + links.T


def _join_knots(knots: np.ndarray, links: np.ndarray, measured: np.ndarray, min_size: int) -> np.ndarray:
    """Each knot's island. The most firmly linked pair goes first, so islands are whole before they meet."""
    order = np.argsort(knots, kind="stable")[np.count_nonzero(knots < 0) :]
    sizes = np.bincount(knots[order])
    starts = np.cumsum(sizes) - sizes
    rows = [
        order[start : start + min(size, EXAMINED_ROWS)] for start, size in zip(starts, sizes, strict=True)
    ]
    volume, island = links.sum(axis=1) + 1e-9, np.arange(len(links))
    _link_nearest(links, np.add.reduceat(measured[order], starts) / sizes[:, None])
    np.fill_diagonal(links, 0)
    firmness = links / np.minimum(volume[:, None], volume)
    bound = firmness.max(axis=1)  # of the two knots of any pair, one has a bound no lower than their firmness
    while bound[a := bound.argmax()] > 0:
        b = firmness[a].argmax()
        if firmness[a, b] < bound[a]:
            bound[a] = firmness[a, b]
            continue
        examined = firmness[a, b] < FIRM_LINK and min(sizes[a], sizes[b]) >= min_size
        if examined and are_parted(measured[rows[a]], measured[rows[b]]):
            firmness[a, b] = firmness[b, a] = 0
            continue
        island[island == b] = a
        rows[a] = np.sort(np.concatenate([rows[a], rows[b]]))[:EXAMINED_ROWS]
        sizes[a] += sizes[b]
        volume[a] += volume[b]
        merged = links[a] + links[b]
        merged[a] = merged[b] = 0
        links[a] = links[:, a] = merged
        firmness[a] = firmness[:, a] = merged / np.minimum(volume[a], volume)
        links[b] = links[:, b] = firmness[b] = firmness[:, b] = bound[b] = 0
        bound[a] = firmness[a].max()
    return np.unique(island, return_inverse=True)[1]


def _link_nearest(links: np.ndarray, centres: np.ndarray) -> None:
    """Where every tree makes the same cut, no edge crosses it, gap or no gap. So close knots meet too."""
    distance = np.zeros(links.shape)
    for axis in centres.T:
        distance += (axis[:, None] - axis) ** 2
    reach = np.sort(distance, axis=1)[:, :5][:, -1]
    links += (distance <= np.maximum(reach[:, None], reach)) * 1e-6 / (1 + distance)
