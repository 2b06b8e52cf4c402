import numpy as np
import pytest

from pellucid.algorithms.subgroups.conditions import all_hold, narrowed
from pellucid.algorithms.subgroups.grid import Grid, round_cuts
from pellucid.algorithms.subgroups.rules import describe


def test_cuts_are_the_roundest_numbers_between_neighbours():
    assert round_cuts(np.array([0.37, 0.62, 1.4, 87, 113]))[0].tolist() == [0.5, 1, 50, 100]


@pytest.mark.parametrize(("scale", "offset"), [(1e-300, 0), (1e-18, 0), (1, 1.7e9), (1, 1e15), (1e307, 0)])
def test_cuts_part_neighbours_at_any_scale(scale, offset):
    column = np.array([1.0, 2, 8, 9]) * scale + offset
    cuts = round_cuts(column)[0]
    assert ((column[:-1] <= cuts) & (cuts < column[1:])).all()


@pytest.mark.parametrize("seed", range(3))
def test_any_chain_of_tests_picks_the_rows_that_were_counted(seed):
    rng = np.random.default_rng(seed)
    values = np.column_stack([rng.choice([-np.inf, 1, 2, 3, 4, np.inf], 400), rng.integers(5, size=400)])
    values[rng.random(values.shape) < 0.15] = np.nan
    grid, tally = Grid(values, np.array([False, True]), np.arange(2)), rng.random(400)
    for _ in range(150):
        rule, inside = (), np.ones(400, bool)
        for place in rng.integers(2, size=4):
            sides = grid.sides(np.flatnonzero(inside), np.zeros(400, np.uint32), tally, np.ones(400), 1)
            counts = sides.left[-1, place]
            if not len(usable := np.flatnonzero((counts > 0) & (counts < inside.sum()))):
                continue
            candidate, side = rng.choice(usable), rng.integers(2)
            passing = sides.passing(place, candidate)
            passes = passing[grid.codes[:, place]]
            assert (passes & inside).sum() == counts[candidate]
            rule, inside = narrowed(rule, grid.tests(place, passing)[side]), inside & (passes ^ bool(side))
            assert np.array_equal(all_hold(rule, values), inside)


def test_a_box_is_described_exactly():
    values = np.random.default_rng(0).integers(10, size=(800, 4)).astype(float)
    members = (values[:, 0] > 4) & np.isin(values[:, 3], [1, 5, 7])
    rule = describe(Grid(values, np.arange(4) == 3, np.arange(4)), members)
    assert {test[:3] for test in rule} == {(0, ">", 4), (3, "in", (1, 5, 7))}
