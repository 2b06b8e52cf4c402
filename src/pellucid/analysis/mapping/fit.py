"""Fitting a map, stage by stage, on arrays."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms import scores
from pellucid.algorithms.machinery.workers import spread, together
from pellucid.algorithms.maps.novelty import Ranges
from pellucid.algorithms.subgroups.cuts import Group
from pellucid.algorithms.subgroups.routing import Router
from pellucid.algorithms.targets import Targets
from pellucid.algorithms.values import Values, row_blocks
from pellucid.analysis.mapping.atlas import (
    MOST_COLUMNS,
    Drawing,
    Survey,
    draw_atlas,
    relevant_columns,
    survey_rows,
)
from pellucid.analysis.mapping.forest_map import ForestMap, Memory, Placement, find_oddities
from pellucid.analysis.mapping.grouping import CutSearch, Grouping, find_grouping
from pellucid.analysis.mapping.numbering import number_groups, router_of
from pellucid.analysis.mapping.predictor import Training, fit_predictor
from pellucid.analysis.mapping.result import Score
from pellucid.analysis.mapping.settings import MapSettings
from pellucid.progress import Progress, silently


class MapFit(NamedTuple):
    """The model, and what was learnt about the training rows on the way."""

    model: ForestMap
    training: Training
    out_of_bag: np.ndarray
    score: Score
    signal: bool
    importance: np.ndarray  # adds up to 1, or to 0 with no signal
    grouping: Grouping | None
    ids: dict[Group, int]


def fit_map(
    values: Values,
    is_category: np.ndarray,
    targets: Targets,
    subjects: np.ndarray | None,
    event: int | None,
    settings: MapSettings,
    class_weights: np.ndarray | None = None,
    given_leaves: np.ndarray | None = None,
    progress: Progress = silently,
) -> MapFit:
    """`event` is the class that matters, when there are two."""
    progress("Growing the forest", 0.1)
    bins, training = Training.of(values, is_category, targets, subjects, settings.seed, settings.threads)
    codes, twins, rng = training.codes, training.twins, np.random.default_rng([settings.seed, 5])
    predictor, fitted = fit_predictor(
        training, settings, class_weights, lambda done: progress("Growing the forest", 0.1 + 0.4 * done)
    )
    out_of_bag = predictor.out_of_bag(codes, fitted.out_of_bag)
    score = score_of(out_of_bag, targets, training.units)
    signal = scores.has_signal(fitted.out_of_bag, targets, training.units)
    signal &= not targets.is_number or score.estimate.value > 0
    importance = fitted.importance(len(is_category)).clip(0) * signal

    progress("Drawing the map", 0.5)
    search = CutSearch(training, importance, settings.threads) if signal else None
    columns = [*relevant_columns(fitted, training), *search.columns()] if search else []
    # With nothing to go by, choosing the best-looking columns would draw their luck as structure.
    chosen = np.unique(columns or rng.permutation(len(is_category))[: None if signal else MOST_COLUMNS])
    if given_leaves is None and settings.in_sample:
        given_leaves = predictor.leaf_matrix(codes, np.full(len(codes), -1))
    survey = survey_rows(training, chosen, settings, given_leaves)

    progress("Finding subgroups and their rules", 0.7)
    drawing, grouping = _draw_and_group(survey, search, settings)
    ids = number_groups(grouping.nesting, targets, event) if grouping else {}
    islands = grouping.islands if grouping else np.empty(0, int)
    router = router_of(grouping.nesting, ids, values) if grouping else Router(np.empty(0, int), ())
    ranges = Ranges.of(values, is_category)

    def settle(block: slice) -> Placement:
        rows = values[block]
        finest = router.route(rows, lambda: islands[survey.point_of_row[block]])
        oddity = find_oddities(ranges, drawing.atlas, rows, survey.around.rows[block], seen=True)
        return Placement(drawing.position[block], finest, oddity)

    placed = Placement.joined(spread(settle, row_blocks(values), settings.threads))
    one_record = np.bincount(twins, training.units != training.units[twins])[twins] == 0
    memory = Memory(*np.unique(training.hashes, return_index=True), one_record)
    model = ForestMap(bins, predictor, drawing.atlas, islands, router, ranges, memory, placed)
    return MapFit(
        model, training, out_of_bag, score, signal, importance / (importance.sum() or 1), grouping, ids
    )


def _draw_and_group(
    survey: Survey, search: CutSearch | None, settings: MapSettings
) -> tuple[Drawing, Grouping | None]:
    if search is None:
        return draw_atlas(survey, settings), None
    if settings.cut_height is None:  # subgroups do not depend on the picture
        return together(
            lambda: draw_atlas(survey, settings),
            lambda: find_grouping(search, survey, settings),
            settings.threads,
        )
    drawing = draw_atlas(survey, settings)
    return drawing, find_grouping(search, survey, settings, drawing.atlas.position)


def score_of(prediction: np.ndarray, targets: Targets, units: np.ndarray) -> Score:
    weight = targets.weight
    if targets.is_number:
        return Score("r2", scores.r_squared(prediction[:, 0], targets.value, weight, units), 0.0)
    if targets.outputs == 2:
        return Score("auc", scores.auc(prediction[:, 1], targets.output == 1, weight, units), 0.5)
    right = prediction.argmax(axis=1) == targets.output
    return Score("accuracy", scores.accuracy(right, weight, units), float(targets.mean().max()))
