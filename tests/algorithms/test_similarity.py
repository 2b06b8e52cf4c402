import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from pellucid.algorithms.copies import find_units, fingerprints, first_twins
from pellucid.algorithms.maps.linkage import single_linkage
from pellucid.algorithms.maps.proximity import LeafIndex, number_leaves


def neighbours_of(names, units):
    leaves, count = number_leaves(names)
    return LeafIndex.of(leaves, count, units).search(leaves, units)


@pytest.mark.parametrize("trees", [5, 64, 150])
def test_neighbours_agree_with_brute_force(trees):
    rng = np.random.default_rng(trees)
    names = np.where(rng.random((120, trees)) < 0.5, np.nan, rng.integers(6, size=(120, trees)))
    units, known = np.arange(120) // 2, ~np.isnan(names) * 1
    similarity = (names[:, None] == names).sum(axis=2) / (known @ known.T + 2) * (units[:, None] != units)
    found = neighbours_of(names, units)
    assert found.similarity == pytest.approx(-np.sort(-similarity)[:, :15], abs=1e-6)
    listed = np.take_along_axis(similarity, found.rows.astype(int), axis=1)
    assert listed * (found.similarity > 0) == pytest.approx(found.similarity, abs=1e-6)


def test_leaves_are_names_that_match_only_within_a_tree():
    found = neighbours_of(np.array([[3.0, 7, 2, 5], [3, 7, 4, 5], [9, 1, 4, 6]]), np.arange(3))
    assert found.rows[1, :2].tolist() == [0, 2]
    assert 1 - found.similarity[1, :2] * 6 / 4 == pytest.approx([0.25, 0.75])  # Hamming distances
    assert found.similarity[0, 1] == 0


def test_single_linkage_of_a_worked_example():
    points = np.array([[0, 0], [0.3, 0], [0.6, 0], [2, 0], [2, 0.3], [5, 5]])
    assert adjusted_rand_score(single_linkage(points, 0.35), [0, 0, 0, 1, 1, 2]) == 1


@pytest.mark.parametrize("height", [0.1, 0.3, 0.6])
def test_single_linkage_agrees_with_scikit_learn(height):
    points = np.random.default_rng(0).normal(size=(200, 2))
    theirs = AgglomerativeClustering(None, linkage="single", distance_threshold=height).fit_predict(points)
    assert adjusted_rand_score(single_linkage(points, height), theirs) == 1


def test_identical_rows_are_found_whatever_the_sign_of_zero_or_nan():
    values = np.array([[0.0, np.nan], [1, 2], [-0.0, -np.nan], [2, 1], [1, 2], [0, np.inf]])
    assert first_twins(fingerprints(values)).tolist() == [0, 1, 0, 3, 1, 5]


@pytest.mark.parametrize(("levels", "records"), [(200, 100), (2, 110)])
def test_repeats_are_copies_only_when_chance_would_not_make_them(levels, records):
    codes = np.random.default_rng(0).integers(levels, size=(100, 5)).astype(np.uint8)
    codes = np.vstack([codes, codes[:10]])
    assert len(set(find_units(codes, first_twins(fingerprints(codes))))) == records
