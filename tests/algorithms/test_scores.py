import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import r2_score, roc_auc_score

from pellucid.algorithms import scores
from pellucid.algorithms.forest.calibration import calibrate
from pellucid.algorithms.targets import Targets


def separate(rows):
    return np.ones(rows), np.arange(rows)


def test_auc_of_a_worked_example_is_never_flipped():
    risks, events = np.array([0.1, 0.4, 0.35, 0.8, 0.8, 0.9]), np.array([0, 0, 1, 1, 0, 1]) == 1
    assert scores.auc(risks, events, *separate(6)).value == pytest.approx(13 / 18)
    assert scores.auc(-risks, events, *separate(6)).value == pytest.approx(5 / 18)


@pytest.mark.parametrize("seed", range(4))
def test_auc_agrees_with_scikit_learn_under_ties_and_weights(seed):
    rng = np.random.default_rng(seed)
    events, weight = rng.random(200) < 0.3, rng.uniform(0.5, 2, 200)
    risks = (events + rng.normal(size=200)).round(1)
    found = scores.auc(risks, events, weight, np.arange(200))
    assert found.value == pytest.approx(roc_auc_score(events, risks, sample_weight=weight))
    assert 0 < found.low < found.value < found.high < 1


@pytest.mark.parametrize("perfect", [0, 1])
def test_a_perfect_auc_on_few_rows_keeps_some_doubt(perfect):
    rng = np.random.default_rng(0)
    for rows in range(30, 90):
        events = np.arange(rows) < 5
        value, low, high = scores.auc((events == perfect) + rng.random(rows), events, *separate(rows))
        assert value == perfect
        assert 0.1 < high - low < 0.3


def test_copies_do_not_narrow_an_interval():
    rng = np.random.default_rng(0)
    events = rng.random(80) < 0.4
    risks, copies = events + rng.normal(size=80), np.tile(np.arange(80), 5)
    assert scores.auc(risks[copies], events[copies], np.ones(400), copies) == pytest.approx(
        scores.auc(risks, events, *separate(80))
    )


@pytest.mark.parametrize(("hits", "count"), [(0, 10), (1, 7), (8, 71), (50, 100), (12, 12)])
def test_wilson_agrees_with_scipy(hits, count):
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    assert scores.wilson(hits / count, count)[1:] == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize("rows", [5, 12, 200])
def test_the_interval_of_a_mean_is_students(rows):
    values = np.random.default_rng(rows).normal(size=rows)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert scores.mean_estimate(values, *separate(rows), False)[1:] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("scale", [1e-200, 1e-9, 1, 1e200])
def test_r_squared_agrees_with_scikit_learn_at_any_scale(scale):
    truth, error = np.random.default_rng(0).normal(size=(2, 150))
    found = scores.r_squared((truth + error / 2) * scale, truth * scale, *separate(150))
    assert found.value == pytest.approx(r2_score(truth, truth + error / 2))
    assert found.low < found.value < found.high < 1


def test_calibration_repairs_timid_and_shifted_risks():
    rng = np.random.default_rng(0)
    odds = rng.normal(-1, 1.5, 5000)
    truth, timid = stats.logistic.cdf(odds), stats.logistic.cdf(0.6 * odds + 1)
    events, raw = rng.random(5000) < truth, np.column_stack([1 - timid, timid])
    risks = calibrate(raw, Targets.of_classes(events, 2)).apply(raw)[:, 1]
    assert risks.mean() == pytest.approx(events.mean(), abs=0.002)
    assert np.abs(risks - truth).mean() < 0.02
