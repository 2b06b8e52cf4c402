"""The map itself: a second, coarser forest on the relevant columns, its neighbours, and their layout."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.forest.bags import Bagging
from pellucid.algorithms.forest.binning import take_columns
from pellucid.algorithms.forest.fitting import BATCH, FittedForest
from pellucid.algorithms.forest.trees import Forest, Growth, Nursery, join
from pellucid.algorithms.kernels import blocks, spread
from pellucid.algorithms.layout import lay_out, starting_positions
from pellucid.algorithms.novelty import Surroundings
from pellucid.algorithms.proximity import LeafIndex, Neighbours, number_leaves
from pellucid.analysis.predictor import SMALL_TABLE, Training
from pellucid.analysis.settings import MapSettings

MOST_COLUMNS = 64
SCANNED_IN_GIVEN = 2048  # another forest's leaves may be large


class Atlas(NamedTuple):
    """Identical rows are one point, and the points are in random order."""

    columns: np.ndarray
    forest: Forest
    listing: LeafIndex
    point_of_row: np.ndarray
    position: np.ndarray  # per point
    surroundings: Surroundings

    def neighbours(self, codes: np.ndarray, threads: int = 1) -> Neighbours:
        return self.listing.search(self.forest.leaves(take_columns(codes, self.columns)), threads=threads)


def cell_size(rows: int) -> int:
    """The map wants coarser leaves than prediction does."""
    return int(np.clip(np.sqrt(rows) / 2, 3, 50))


def relevant_columns(fitted: FittedForest, training: Training) -> np.ndarray:
    """Columns that help unseen rows by more than luck, or any one row's label, could. Best first."""
    rows, columns = training.values.shape
    luck = training.targets.variance() / (training.units.max() + 1)
    saved, importance = fitted.loss_saved(columns, cell_size(rows) // 2), fitted.importance(columns)
    clear = saved > max(0.02 * saved.max(), luck)
    helpful = importance > max(0.05 * importance.max(), luck * np.log(columns + 1))
    ranked = np.argsort(-importance, kind="stable")
    return ranked[(clear | helpful)[ranked]][:MOST_COLUMNS]


def draw_atlas(
    training: Training, columns: np.ndarray, settings: MapSettings, given_leaves: np.ndarray | None
) -> tuple[Atlas, Neighbours, np.ndarray]:
    """Also gives the points' neighbours, and each point's row. Given leaves decide the picture if there are any."""
    rng = np.random.default_rng([settings.seed, 2])
    points = rng.permutation(np.unique(training.twins))
    point_of_row = np.empty(len(training.twins), int)
    point_of_row[points] = np.arange(len(points))
    codes = take_columns(training.codes, columns)
    forest = _grow_forest(training, codes, columns, settings)
    unseen, units = forest.unseen[:, points], training.units[points]
    leaves = forest.leaves(codes[points], unseen)
    index = LeafIndex.of(leaves, len(forest.nodes.child), units)
    if given_leaves is None:
        neighbours = index.search(leaves, units, settings.threads)
        coarse = forest.leaves(codes[points], unseen[:32], max(len(codes) // 24, 1))
    else:
        coarse, count = number_leaves(given_leaves[points])
        neighbours = LeafIndex.of(coarse, count, units, SCANNED_IN_GIVEN).search(
            coarse, units, settings.threads
        )
    position = lay_out(neighbours, starting_positions(coarse, neighbours, rng), rng)
    values = training.values[np.ix_(points, columns)]
    surroundings = Surroundings.of(values, training.is_category[columns], neighbours)
    return (
        Atlas(columns, forest, index, point_of_row[training.twins], position, surroundings),
        neighbours,
        points,
    )


def _grow_forest(training: Training, codes: np.ndarray, columns: np.ndarray, settings: MapSettings) -> Forest:
    # Unstratified halves: which trees leave a row out must not depend on its label either.
    bagging = Bagging(
        training.units, np.zeros(training.units.max() + 1, np.uint16), 2, False, (settings.seed, 1)
    )
    nursery = Nursery(codes, training.is_category[columns], training.targets, bagging)
    cell = cell_size(len(codes))
    growth = Growth(0.5, max(cell // 5, 1), 2 * cell, settings.forest == "random-forest", split_pure=True)
    batches = blocks(384 if len(codes) < SMALL_TABLE else 128, BATCH)
    return join(
        spread(lambda trees: nursery.grow(range(trees.start, trees.stop), growth), batches, settings.threads)
    )
