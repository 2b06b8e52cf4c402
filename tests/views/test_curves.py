import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from pellucid.analysis import curves


@pytest.mark.parametrize("decimals", [1, 8])
def test_area_under_the_drawn_roc_is_the_auc_with_or_without_ties(decimals):
    rng = np.random.default_rng(0)
    risk = rng.random(5000).round(decimals)
    event = rng.random(5000) < risk
    x, y = curves.roc(risk, event)
    assert (x[0], y[0], x[-1], y[-1]) == (0, 0, 1, 1)
    assert len(x) <= 400
    assert np.trapezoid(y, x) == pytest.approx(roc_auc_score(event, risk), abs=5e-4)


def test_a_risk_equal_to_the_threshold_is_called_an_event():
    risk, event = np.array([0.2, 0.5, 0.5, 0.9]), np.array([False, False, True, True])
    counts = curves.counts_at(risk, event, np.array([0, 0.5, 0.51, 1]))
    assert counts.true_positives.tolist() == [2, 2, 1, 0]
    assert counts.false_positives.tolist() == [2, 1, 0, 0]


@pytest.mark.parametrize("start", [0.0, 0.0123, 0.4587, 0.5, 1.0])
def test_thresholds_hold_the_starting_one_once(start):
    assert np.count_nonzero(curves.threshold_grid(start) == start) == 1


def test_calibration_keeps_tied_predictions_together():
    bands = curves.calibration(np.full(100, 0.3), np.arange(100) < 50)
    assert bands.rows.tolist() == [100]
    assert (bands.low[0], bands.observed[0], bands.high[0]) == pytest.approx((0.4038, 0.5, 0.5962), abs=1e-4)


def test_confusion_agrees_with_scikit_learn():
    actual, predicted = np.random.default_rng(0).integers(4, size=(2, 200))
    assert (curves.confusion(actual, predicted, 4) == confusion_matrix(actual, predicted)).all()
