import numpy as np

from pellucid.algorithms.maps.proximity import NEIGHBOURS, Neighbours
from pellucid.algorithms.subgroups.islands import _part_twins, find_islands


def test_two_clouds_taken_for_one_island_are_parted_and_one_cloud_is_not():
    rng = np.random.default_rng(0)
    cloud, truth = rng.normal(size=(900, 4)), np.arange(900) < 300
    assert _part_twins(np.zeros(900, int), cloud, 30).max() == 0
    cloud[truth, 1] += 7
    found = _part_twins(np.zeros(900, int), cloud, 30)
    assert found.max() == 1
    assert np.mean((found == found[0]) == truth) > 0.99


def test_a_gradient_is_one_island():
    points = np.random.default_rng(1).uniform(size=(600, 2)) * [5, 1]
    nearest = np.argsort(((points[:, None] - points) ** 2).sum(axis=2))[:, 1 : NEIGHBOURS + 1]
    graph = Neighbours(nearest.astype(np.uint32, order="C"), np.ones(nearest.shape, np.float32))
    assert set(find_islands(graph, points, np.ones(600, bool), 10)) == {0}
