"""The map itself: a second, coarser forest on the relevant columns, its neighbours, and their layout."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.forest.bags import Bagging
from pellucid.algorithms.forest.binning import take_columns
from pellucid.algorithms.forest.fitting import BATCH, FittedForest
from pellucid.algorithms.forest.trees import Forest, Growth, Nursery, join
from pellucid.algorithms.layout import lay_out, place, starting_positions
from pellucid.algorithms.novelty import Surroundings
from pellucid.algorithms.proximity import LeafIndex, Neighbours, number_leaves
from pellucid.algorithms.workers import blocks, spread
from pellucid.analysis.predictor import SMALL_TABLE, Training
from pellucid.analysis.settings import MapSettings

MOST_COLUMNS = 64
MOST_POINTS = 20_000
SCANNED_IN_GIVEN = 2048  # another forest's leaves may be large


class Atlas(NamedTuple):
    """Identical rows are one point, and the points are in random order."""

    columns: np.ndarray
    forest: Forest
    listing: LeafIndex
    position: np.ndarray  # per point
    surroundings: Surroundings

    def neighbours(self, codes: np.ndarray, threads: int = 1) -> Neighbours:
        return self.listing.search(self.forest.leaves(take_columns(codes, self.columns)), threads=threads)


def cell_size(rows: int) -> int:
    """The map wants coarser leaves than prediction does."""
    return int(np.clip(np.sqrt(rows) / 2, 3, 24))


def relevant_columns(fitted: FittedForest, training: Training) -> np.ndarray:
    """Columns that help unseen rows by more than luck, or any one row's label, could. Best first."""
    rows, columns = training.values.shape
    luck = training.targets.variance() / (training.units.max() + 1)
    saved, importance = fitted.loss_saved(columns, cell_size(rows) // 2), fitted.importance(columns)
    clear = saved > max(0.02 * saved.max(), luck)
    helpful = importance > max(0.05 * importance.max(), luck * np.log(columns + 1))
    ranked = np.argsort(-importance, kind="stable")
    return ranked[(clear | helpful)[ranked]][:MOST_COLUMNS]


class Drawing(NamedTuple):
    """An atlas, and how the training rows relate to its points."""

    atlas: Atlas
    points: np.ndarray  # each point's row
    graph: Neighbours  # per point
    point_of_row: np.ndarray  # its own point, or the nearest
    nearest: np.ndarray  # per row: the points around it
    position: np.ndarray  # per row


def draw_atlas(
    training: Training, columns: np.ndarray, settings: MapSettings, given_leaves: np.ndarray | None
) -> Drawing:
    """A long table is drawn from a sample of its records, and the other rows are placed as new ones are.

    Given (rows, trees) leaves decide the picture, if there are any.
    """
    rng = np.random.default_rng([settings.seed, 2])
    sample = _sample_records(training.units, rng)
    points = sample[rng.permutation(np.unique(training.twins[sample], return_index=True)[1])]
    codes, units = take_columns(training.codes, columns), training.units[points]
    forest = _grow_forest(training, sample, codes[sample], columns, settings)
    unseen = forest.unseen[:, np.searchsorted(sample, points)]
    leaves = forest.leaves(codes[points], unseen)
    listing = searched = LeafIndex.of(leaves, len(forest.nodes.child), units)
    if given_leaves is None:
        coarse = forest.leaves(codes[points], unseen[:32], max(len(sample) // 24, 1))
    else:
        given, count = number_leaves(given_leaves)
        leaves = coarse = given.take(points, axis=1)
        searched = LeafIndex.of(leaves, count, units, SCANNED_IN_GIVEN)
    graph = searched.search(leaves, units, settings.threads)
    position = lay_out(graph, starting_positions(coarse, graph, rng), rng)
    surroundings = Surroundings.of(training.values[:, columns][points], training.is_category[columns], graph)

    point_of_row = np.full(len(codes), -1)
    point_of_row[training.twins[points]] = np.arange(len(points))
    point_of_row = point_of_row[training.twins]
    nearest, row_position = graph.rows[point_of_row], position[point_of_row]

    def place_rows(rows: np.ndarray) -> None:
        found = searched.search(
            forest.leaves(codes[rows]) if given_leaves is None else given[:, training.twins[rows]]
        )
        point_of_row[rows], nearest[rows], row_position[rows] = (
            found.rows[:, 0],
            found.rows,
            place(found, position),
        )

    others = np.flatnonzero(point_of_row < 0)
    spread(place_rows, np.array_split(others, len(others) // 4096 + 1), settings.threads)
    atlas = Atlas(columns, forest, listing, position, surroundings)
    return Drawing(atlas, points, graph, point_of_row, nearest, row_position)


def _sample_records(units: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if len(units) <= MOST_POINTS:
        return np.arange(len(units))
    order = rng.permutation(units.max() + 1)
    taken = max(int(np.searchsorted(np.cumsum(np.bincount(units)[order]), MOST_POINTS)), 100)
    return np.flatnonzero(np.isin(units, order[:taken]))


def _grow_forest(
    training: Training, rows: np.ndarray, codes: np.ndarray, columns: np.ndarray, settings: MapSettings
) -> Forest:
    units = np.unique(training.units[rows], return_inverse=True)[1]
    # Unstratified halves: which trees leave a row out must not depend on its label either.
    bagging = Bagging(units, np.zeros(units.max() + 1, np.uint16), 2, False, (settings.seed, 1))
    nursery = Nursery(codes, training.is_category[columns], training.targets.take(rows), bagging)
    cell = cell_size(len(codes))
    growth = Growth(0.5, max(cell // 5, 1), 2 * cell, settings.forest == "random-forest", split_pure=True)
    batches = [range(b.start, b.stop) for b in blocks(384 if len(codes) < SMALL_TABLE else 128, BATCH)]
    return join(spread(lambda trees: nursery.grow(trees, growth), batches, settings.threads))
