import numpy as np
import polars as pl
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from pellucid import ForestMapRegressor
from pellucid.algorithms.forest.bags import Bagging, strata_of
from pellucid.algorithms.forest.binning import find_bins
from pellucid.algorithms.forest.trees import Growth, Nursery
from pellucid.algorithms.targets import Targets


def grow(values, targets, growth, categories=(), bootstrap=False):
    is_category, units = np.isin(np.arange(values.shape[1]), categories), np.arange(len(values))
    codes = find_bins(values, is_category, np.random.default_rng(0)).codes(values)
    bagging = Bagging(units, strata_of(targets, units), 4, bootstrap, (0,))
    return Nursery(codes, is_category, targets, bagging).grow(range(4), growth), codes, bagging.draw(range(4))


def mixed(outputs, seed=0, rows=300):
    rng = np.random.default_rng(seed)
    values = np.column_stack([rng.normal(size=(rows, 3)).round(1), rng.integers(5, size=rows)])
    y = values[:, 0] + (values[:, 3] == 2) + rng.normal(size=rows)
    values[rng.random(values.shape) < 0.1] = np.nan
    if outputs == 1:
        return values, Targets.of_numbers(y)
    return values, Targets.of_classes(y.argsort().argsort() * outputs // rows, outputs)


def passes(nodes, node, codes):
    cells = codes[:, nodes.column[node]].astype(int)
    return (np.where(cells, cells, nodes.stand_in[node]) - int(nodes.low[node])) % 256 <= nodes.width[node]


@pytest.mark.parametrize("is_category", [False, True])
def test_a_gap_that_training_never_had_gets_the_mean_over_its_possible_values(is_category):
    rng = np.random.default_rng(0)
    level, known = rng.choice(4, 2000, p=[0.6, 0.2, 0.1, 0.1]), rng.integers(2, size=2000)
    y = 10.0 * (level == 1) + 3 * known + rng.normal(size=2000)
    table = pl.DataFrame({"level": np.array(list("abcd"))[level] if is_category else level, "known": known})
    model = ForestMapRegressor(random_state=0).fit(table, y)
    new = pl.DataFrame({"level": [None, None], "known": [0, 1]}, table.schema)
    assert model.predict(new) == pytest.approx([y[known == 0].mean(), y[known == 1].mean()], abs=0.6)


@pytest.mark.parametrize("outputs", [1, 2, 4])
@pytest.mark.parametrize(("best", "bootstrap"), [(False, False), (False, True), (True, True)])
def test_nodes_and_leaves_agree_with_a_plain_walk(outputs, best, bootstrap):
    values, targets = mixed(outputs)
    forest, codes, bags = grow(values, targets, Growth(0.6, 3, 6, best), [3], bootstrap)
    nodes, leaves, truth = forest.nodes, forest.leaves(codes), targets.matrix()
    assert np.array_equal(forest.unseen, bags == 0)
    for tree, bag in enumerate(bags.astype(int)):
        waiting = [(forest.roots[tree], np.ones(len(codes), bool))]
        while waiting:
            node, here = waiting.pop()
            assert nodes.size[node] == bag[here].sum() >= 3
            assert nodes.value[node] == pytest.approx(np.average(truth, axis=0, weights=bag * here))
            if nodes.child[node] == node:
                assert np.array_equal(leaves[tree] == node, here)
            else:
                left = passes(nodes, node, codes)
                waiting += [(nodes.child[node], here & left), (nodes.child[node] + 1, here & ~left)]


def squared_error(truth, left):
    return sum(((truth[side] - truth[side].mean(axis=0)) ** 2).sum() for side in (left, ~left))


@pytest.mark.parametrize("outputs", [1, 2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_a_random_forest_finds_the_split_that_exhaustive_search_finds(outputs, seed):
    values, targets = mixed(outputs, seed)
    forest, codes, bags = grow(values, targets, Growth(1.0, 5, 10, True), [3])
    for root, bag in zip(forest.roots, bags > 0, strict=True):
        cells, truth, empty = values[bag], targets.matrix()[bag], np.isnan(values[bag])
        splits = [*empty.T, *(cells[:, 3] == level for level in range(5))]
        splits += [
            (cells[:, column] <= cut) | (empty[:, column] & side)
            for column in range(3)
            for cut in np.unique(cells[:, column])
            for side in (False, True)
        ]
        least = min(squared_error(truth, left) for left in splits if 5 <= left.sum() <= len(left) - 5)
        assert squared_error(truth, passes(forest.nodes, root, codes[bag])) == pytest.approx(least, rel=1e-5)


@pytest.mark.parametrize("outputs", [1, 3])
def test_the_first_split_is_as_good_as_scikit_learns(outputs):
    values, targets = mixed(outputs)
    forest, codes, bags = grow(values, targets, Growth(1.0, 1, 2, True))
    bag, truth = bags[0] > 0, targets.matrix()
    learner, y = (
        (DecisionTreeRegressor, targets.value) if outputs == 1 else (DecisionTreeClassifier, targets.output)
    )
    theirs = learner(max_depth=1).fit(values[bag], y[bag]).apply(values[bag]) == 1
    ours = passes(forest.nodes, forest.roots[0], codes[bag])
    assert squared_error(truth[bag], ours) == pytest.approx(squared_error(truth[bag], theirs), rel=1e-5)


@pytest.mark.parametrize("best", [False, True])
def test_a_full_tree_returns_each_tiny_target(best):
    y = np.tile([1, 2, 8, 9], 4) * 1e-9
    values = np.tile([1.0, 2, 3, 4], 4)[:, None]
    forest, codes, _ = grow(values, Targets.of_numbers(y), Growth(1.0, 1, 2, best))
    assert forest.nodes.value[forest.leaves(codes), 0] / y == pytest.approx(np.ones((4, 16)))


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-18, 0), (1, 1.7e9), (1e300, 0)])
def test_bins_keep_order_and_set_missing_and_infinite_cells_apart(scale, offset):
    values = np.array([np.nan, -np.inf, 0, 1, 10, 11, np.inf])[:, None] * scale + offset
    codes = find_bins(values, np.zeros(1, bool), np.random.default_rng(0)).codes(values)[:, 0].astype(int)
    assert codes[0] == 0
    assert (np.diff(codes) > 0).all()


@pytest.mark.parametrize("bootstrap", [False, True])
def test_a_bag_depends_only_on_its_number_and_never_parts_copies(bootstrap):
    bagging = Bagging(np.tile(np.arange(20), 2), np.arange(20) % 2, 4, bootstrap, (7,))
    bags = bagging.draw(range(12))
    assert np.array_equal(bags[5:9], bagging.draw(range(5, 9)))
    assert np.array_equal(bags[:, :20], bags[:, 20:])
