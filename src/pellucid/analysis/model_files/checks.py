"""What a loaded record must satisfy before it is used. Kernels check no bounds, so everything is checked here."""

from typing import Any

import numpy as np

from pellucid.algorithms.forest.binning import EDGES
from pellucid.algorithms.forest.calibration import Calibration
from pellucid.algorithms.forest.trees import Forest
from pellucid.analysis.mapping.atlas import Atlas
from pellucid.analysis.mapping.forest_map import ODD_COMBINATION, ForestMap
from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.mapping.predictor import Predictor
from pellucid.analysis.mapping.result import Hierarchy, Outcome
from pellucid.analysis.model_files.records import require
from pellucid.data.schema import Schema

LARGEST = float(np.finfo(float).max)
FINITE, POSITIVE, SHARE = (-LARGEST, LARGEST), (1e-300, LARGEST), (0, 1 + 1e-9)
COORDINATE = (-1e30, 1e30)


def check_array(
    name: str, array: np.ndarray, dtype: Any, shape: tuple[int | None, ...], span: tuple[float, float] | None = None
) -> int:  # fmt: skip
    """None in `shape` allows any length, and `span` includes both ends. Returns the array's length."""
    fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))
    require(fits and array.dtype == dtype, f"{name} has the wrong type or shape")
    if span and array.size:
        require(span[0] <= array.min().item() and array.max().item() <= span[1], f"{name} is out of range")
    return len(array)


def check_schema(schema: Schema) -> None:
    names = [feature.name for feature in schema.features]
    require(names and len(set(names)) == len(names), "its columns are missing or repeated")
    for feature in schema.features:
        reading = feature.reading
        known = reading.decimal in (".", ",") and reading.date_order in (None, "dmy", "mdy", "ymd")
        require(known, "a column is to be read in an unknown way")


def check_outcome(outcome: Outcome) -> None:
    classes, rows = outcome.classes, check_array("the outcome", outcome.values, float, (None,))
    known = outcome.values[~np.isnan(outcome.values)]
    require(len(known) and np.isfinite(known).all(), "the outcome has no values")
    require(len(set(classes)) == len(classes) != 1, "the classes are repeated or too few")
    require(not classes or np.isin(known, range(len(classes))).all(), "an outcome is no class")
    require(outcome.positive in ((0, 1) if len(classes) == 2 else (None,)), "the event is no class")
    require(set(outcome.class_of.values()) <= set(classes), "a pooled value has no class")
    if follow_up := outcome.follow_up:
        require(outcome.positive is not None and 0 <= follow_up.horizon < np.inf, "the horizon is impossible")
        for array in (follow_up.time, follow_up.event):
            check_array("the follow-up", array, float, (rows,))
        check_array("the follow-up's weights", follow_up.weights, float, (rows,), (0, LARGEST))
        require(((follow_up.weights > 0) != np.isnan(outcome.values)).all(), "the weights miss the outcome")


def check_map(model: MapModel) -> None:
    check_outcome(model.outcome)
    features, outcome, arrays = model.schema.features, model.outcome, model.arrays
    columns, outputs = len(features), len(outcome.classes) or 1
    rows, labelled = len(outcome.values), len(model.labelled_rows())
    check_array("the bins", arrays.bins.edges, float, (columns, EDGES), (-np.inf, np.inf))
    check_array("the bins", arrays.bins.is_category, bool, (columns,))
    require(np.isposinf(arrays.bins.edges[:, -1]).all(), "the bins have no end")
    require(
        arrays.bins.is_category.tolist() == [feature.kind == "category" for feature in features],
        "the bins do not match the columns",
    )
    check_array("the ranges", arrays.ranges.extremes, float, (4, columns))
    check_array("the importances", model.importance, float, (columns,), SHARE)
    check_array("the positions", model.position, float, (rows, 2), COORDINATE)
    check_array("the predictions", model.prediction, float, (rows, outputs), SHARE if outputs > 1 else FINITE)
    check_array("the decision weights", model.decision_weights, float, (outputs,), POSITIVE)
    require(
        model.score.metric == {1: "r2", 2: "auc"}.get(outputs, "accuracy"), "the score is of another kind"
    )
    require(np.isfinite(model.score.chance), "the score is impossible")
    _check_predictor(arrays.predictor, labelled, columns, outputs)
    _check_atlas(arrays.atlas, columns, outputs)
    finest = _check_hierarchy(model.hierarchy, rows, outcome)
    _check_routes(arrays, finest, columns)
    _check_memory(arrays, finest, labelled, columns)


def check_forest(forest: Forest, columns: int, outputs: int, rows: int | None) -> None:
    nodes = forest.nodes
    count = check_array("a tree's tests", nodes.column, np.uint32, (None,), (0, columns - 1))
    trees = check_array("the trees' roots", forest.roots, np.uint32, (None,), (0, count - 1))
    require(0 < trees < 2**16 and count < 2**31, "a forest has no trees, or too many")
    check_array("the bags", forest.unseen, bool, (trees, rows))
    members = check_array("the bags", forest.members, np.uint32, (None,), (0, forest.unseen.shape[1] - 1))
    for array in (nodes.low, nodes.width, nodes.stand_in):
        check_array("a tree's tests", array, np.uint8, (count,))
    for array in (nodes.child, nodes.parent):
        check_array("a tree's links", array, np.uint32, (count,), (0, count - 1))
    check_array("a node's rows", nodes.start, np.uint32, (count,))
    check_array("a node's rows", nodes.size, np.uint32, (count,), (1, members))
    require((nodes.start <= members - nodes.size).all(), "a node's rows are out of range")
    check_array("a node's weight", nodes.mass, float, (count,), POSITIVE)
    check_array("a node's value", nodes.value, float, (count, outputs), SHARE if outputs > 1 else FINITE)
    require(outputs == 1 or np.allclose(nodes.value @ np.ones(outputs), 1), "a node's shares do not add up")

    # Children come after their parents, so every walk up or down ends; and no row can fail a leaf's test.
    own = np.arange(count, dtype=np.uint32)
    inner = own[nodes.child != own]
    left = nodes.child[inner]
    require((left > inner).all() and (left < count - 1).all(), "a tree has a cycle or a missing node")
    require(((nodes.child != own) | (nodes.width == 255)).all(), "a leaf has a test")
    parents = own.copy()
    parents[left] = parents[left + 1] = inner
    require(
        np.array_equal(parents, nodes.parent)
        and np.array_equal(own[parents == own], forest.roots)
        and 2 * len(inner) + trees == count,
        "a tree's links do not agree",
    )


def _check_predictor(predictor: Predictor, rows: int, columns: int, outputs: int) -> None:
    targets, calibration = predictor.targets, predictor.calibration
    require((predictor.columns, targets.outputs) == (columns, outputs), "the forest is for another table")
    require(1 <= predictor.leaf_size < 2**63, "the leaf size is impossible")
    check_forest(predictor.forest, columns, outputs, rows)
    check_array("the training classes", targets.output, np.uint32, (rows,), (0, outputs - 1))
    check_array("the training outcomes", targets.value, float, (rows,), FINITE)
    check_array("the training weights", targets.weight, float, (rows,), POSITIVE)
    require(isinstance(calibration, Calibration) == (outputs > 1), "the calibration is of another kind")
    if isinstance(calibration, Calibration):
        require(0 < calibration.power <= 10, "the calibration is impossible")
        check_array("the calibration", calibration.offsets, float, (outputs,), (-300, 300))
        check_array("the calibration", calibration.shares, float, (outputs,), (1e-15, 1))
    else:
        require(np.isfinite(calibration).all(), "the calibration is impossible")


def _check_atlas(atlas: Atlas, columns: int, outputs: int) -> None:
    used = check_array("the map's columns", atlas.columns, np.int64, (None,), (0, columns - 1))
    points = check_array("the map", atlas.position, float, (None, 2), COORDINATE)
    require(used and points, "the map is empty")
    check_forest(atlas.forest, used, outputs, None)
    check_array("the map's rows", atlas.surroundings.points, float, (points, used))
    check_array("the map's scales", atlas.surroundings.scale, float, (used,))
    listing, nodes, roots = atlas.listing, len(atlas.forest.nodes.child), atlas.forest.roots
    listed = check_array("the leaves' rows", listing.rows, np.uint32, (None,), (0, points - 1))
    check_array("the leaves' lists", listing.starts, np.int64, (nodes + 1,), (0, listed))
    require((np.diff(listing.starts) >= 0).all(), "the leaves' lists are out of order")
    check_array("the points' trees", listing.trees, np.uint64, (points, -(-len(roots) // 64)))
    check_array("the points' records", listing.units, np.int64, (points,), (0, 2**62))
    # The search counts a point's shared leaves in 16 bits, and lists it again if that count wraps.
    require(np.bincount(listing.rows).max(initial=0) <= len(roots), "a point is in too many leaves")


def _check_hierarchy(hierarchy: Hierarchy, rows: int, outcome: Outcome) -> list[int]:
    """Returns the ids that a row may have."""
    groups, levels, wrong = hierarchy.subgroups, hierarchy.levels, "the subgroups do not nest"
    require(sorted(groups) == list(range(1, len(groups) + 1)), wrong)
    require(bool(groups) == bool(levels) and 0 <= hierarchy.default < max(len(levels), 1), wrong)
    require(all(level and set(level) <= set(groups) for level in levels), wrong)
    lineage: dict[int, set[int]] = {}
    for number, group in groups.items():
        require(group.id == number and 0 <= group.size <= rows, wrong)
        require(group.outcome_class in (outcome.classes or (None,)), "a subgroup's class is unknown")
        lineage[number] = line = {number}
        while group.parent is not None:
            require(group.parent in groups and group.parent not in line, wrong)
            line.add(group.parent)
            group = groups[group.parent]
    finest = levels[-1] if levels else ()
    require(all(lineage[leaf].intersection(level) for level in levels for leaf in finest), wrong)
    check_array("the rows' subgroups", hierarchy.finest, np.int64, (rows,))
    require(np.isin(hierarchy.finest, [-1, *finest]).all(), wrong)
    return [-1, *finest]


def _check_routes(arrays: ForestMap, finest: list[int], columns: int) -> None:
    router, wrong = arrays.router, "the way to a subgroup leads nowhere"
    islands = check_array("the islands", router.island_ids, np.int64, (None,))
    points = len(arrays.atlas.position) if islands else None
    check_array("the islands", arrays.islands, np.int64, (points,), (-1, islands - 1))
    require(not islands or arrays.islands.max() >= 0, wrong)
    reached = set(router.island_ids.tolist()) or {0}
    for group, test, passed, failed in router.cuts:
        require(group in reached and 0 <= test.column < columns, wrong)
        require(isinstance(test.value, tuple) == (test.op == "in"), wrong)
        reached = reached - {group} | {passed, failed}
        require(all(0 < number < 2**31 for number in (passed, failed)), wrong)
    require(reached <= {0, *finest}, wrong)


def _check_memory(arrays: ForestMap, finest: list[int], rows: int, columns: int) -> None:
    memory, placed = arrays.memory, arrays.training
    distinct = check_array("the rows' hashes", memory.hashes, np.uint64, (None,))
    require(distinct and (memory.hashes[1:] > memory.hashes[:-1]).all(), "the rows' hashes are out of order")
    check_array("the hashes' rows", memory.rows, np.int64, (distinct,), (0, rows - 1))
    check_array("the rows' records", memory.one_record, bool, (rows,))
    check_array("the rows' positions", placed.position, float, (rows, 2), COORDINATE)
    check_array("the rows' flags", placed.oddity, np.int64, (rows,), (ODD_COMBINATION, columns - 1))
    check_array("the rows' subgroups", placed.finest, np.int64, (rows,))
    require(np.isin(placed.finest, finest).all(), "a row's subgroup is unknown")
