"""The map itself: a second, coarser forest on the relevant columns, its neighbours, and their layout."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.forest.bags import Bagging
from pellucid.algorithms.forest.binning import take_columns
from pellucid.algorithms.forest.fitting import FittedForest, batches_of
from pellucid.algorithms.forest.trees import Forest, Growth, Nursery, join
from pellucid.algorithms.machinery.workers import spread, together
from pellucid.algorithms.maps.layout import lay_out, main_directions, place
from pellucid.algorithms.maps.novelty import Surroundings
from pellucid.algorithms.maps.proximity import LeafIndex, Neighbours, number_leaves
from pellucid.analysis.mapping.predictor import SMALL_TABLE, Training
from pellucid.analysis.mapping.settings import MapSettings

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


class Survey(NamedTuple):
    """All of a map but its picture: the points, who is near whom, and how the training rows relate to them."""

    columns: np.ndarray
    forest: Forest
    listing: LeafIndex
    surroundings: Surroundings
    points: np.ndarray  # each point's row
    graph: Neighbours  # per point
    directions: np.ndarray  # per point: where the coarsest leaves would put it
    point_of_row: np.ndarray  # its own point, or the nearest
    own_point: np.ndarray  # per row: whether it is a point, or identical to one
    around: Neighbours  # per row


class Drawing(NamedTuple):
    atlas: Atlas
    position: np.ndarray  # per row


def survey_rows(
    training: Training, columns: np.ndarray, settings: MapSettings, given_leaves: np.ndarray | None = None
) -> Survey:
    """A long table's points are a sample of its records, and the other rows find neighbours as new ones do.

    Given (rows, trees) leaves decide the picture, if there are any.
    """
    rng, threads = np.random.default_rng([settings.seed, 2]), settings.threads
    sample = _sample_records(training.units, rng)
    points = sample[rng.permutation(np.unique(training.twins[sample], return_index=True)[1])]
    codes, units = take_columns(training.codes, columns), training.units[points]
    forest = _grow_forest(training, sample, codes[sample], columns, settings)
    unseen = forest.unseen[:, np.searchsorted(sample, points)]
    given, leaf_count = (None, 0) if given_leaves is None else number_leaves(given_leaves)

    def list_leaves() -> tuple[np.ndarray, LeafIndex]:
        leaves = forest.leaves(codes[points], unseen)
        return leaves, LeafIndex.of(leaves, len(forest.nodes.child), units)

    def find_directions() -> np.ndarray:
        if given is not None:
            return main_directions(given[:, points], rng)
        return main_directions(forest.leaves(codes[points], unseen[:32], max(len(sample) // 24, 1)), rng)

    listed, directions = together(list_leaves, find_directions, threads)
    leaves, listing = listed
    searched = listing
    if given is not None:
        leaves = given.take(points, axis=1)
        searched = LeafIndex.of(leaves, leaf_count, units, SCANNED_IN_GIVEN)
    graph = searched.search(leaves, units, threads)
    surroundings = Surroundings.of(training.values[:, columns][points], training.is_category[columns], graph)

    point_of_row = np.full(len(codes), -1)
    point_of_row[training.twins[points]] = np.arange(len(points))
    point_of_row = point_of_row[training.twins]
    own_point, around = point_of_row >= 0, graph.take(point_of_row)

    def look_around(rows: np.ndarray) -> None:
        found = searched.search(
            forest.leaves(codes[rows]) if given is None else given[:, training.twins[rows]]
        )
        around.rows[rows], around.similarity[rows] = found
        point_of_row[rows] = found.rows[:, 0]

    spread(look_around, _in_parts(~own_point), threads)
    return Survey(
        columns, forest, listing, surroundings, points, graph, directions, point_of_row, own_point, around
    )


def draw_atlas(survey: Survey, settings: MapSettings) -> Drawing:
    rng = np.random.default_rng([settings.seed, 6])
    position = lay_out(survey.graph, survey.directions, rng)
    row_position = position[survey.point_of_row]
    for rows in _in_parts(~survey.own_point):
        row_position[rows] = place(survey.around.take(rows), position)
    return Drawing(
        Atlas(survey.columns, survey.forest, survey.listing, position, survey.surroundings), row_position
    )


def _in_parts(chosen: np.ndarray) -> list[np.ndarray]:
    rows = np.flatnonzero(chosen)
    return np.array_split(rows, len(rows) // 2048 + 1)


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
    batches = batches_of(384 if len(codes) < SMALL_TABLE else 128, len(codes))
    return join(spread(lambda trees: nursery.grow(trees, growth), batches, settings.threads))
