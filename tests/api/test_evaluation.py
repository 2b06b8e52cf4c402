import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from pellucid import InputError, evaluation, preparation
from pellucid import LinearRegression as OwnLine


def test_worked_duplicates_and_folds(expected):
    wanted = expected["dedupe_cv"]
    rows = np.column_stack(preparation.noisy_linear(seed=42))
    repeats = preparation.duplicates(np.vstack([rows, rows[:10]]))
    once = repeats.remove().to_numpy()
    assert repeats.count == wanted["duplicates"]
    assert np.array_equal(once, rows)
    split = evaluation.hold_out(LinearRegression(), once[:, :-1], once[:, -1], seed=42, deal="random")
    assert (split.train_error, split.mse) == approx((wanted["train_mse"], wanted["test_mse"]))
    folds = evaluation.cross_validate(LinearRegression(), once[:, :-1], once[:, -1], deal="in-order")
    assert folds.fold_scores == approx(wanted["fold_mse"])
    assert (folds.mean, folds.variance) == approx((wanted["cv_mean"], wanted["cv_var"]))
    assert "Fold 10" in str(folds)


def test_worked_bias_and_variance(expected):
    wanted, x = expected["bias_variance"], np.linspace(0, 1, 20)
    model = make_pipeline(PolynomialFeatures(), LinearRegression(tol=1e-14))
    curve = evaluation.bias_variance_curve(
        model, "polynomialfeatures__degree", (1, 3, 9), 2 * x[:, None] - 1, np.sin(2 * np.pi * x), noise=0.3
    )
    assert curve.bias2 == approx([wanted[f"degree_{d}"]["bias2"] for d in curve.values])
    assert curve.variance == approx([wanted[f"degree_{d}"]["variance"] for d in curve.values])
    assert curve.best == 3
    assert "Noise" in str(curve)


def test_worked_bootstrap(expected):
    X, y = preparation.noisy_linear(seed=42)
    test, train = np.split(np.random.RandomState(42).permutation(100), [30])
    split = evaluation.bias_variance(LinearRegression(), X[train], y[train], X[test], y[test])
    assert {"mse": split.mse, "bias2_plus_noise": split.bias2, "variance": split.variance} == approx(
        expected["bias_variance"]["bootstrap"]
    )
    assert split.mse == approx(np.mean((split.predictions - y[test]) ** 2))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("last", [LogisticRegression(), RidgeClassifier()])
def test_folds_agree_with_scikit_learn(seed, last):
    X, y = make_classification(90, 5, flip_y=0.2, random_state=seed)
    model, splitter = make_pipeline(StandardScaler(), last), KFold(5, shuffle=True, random_state=seed)
    result = evaluation.cross_validate(model, pl.DataFrame(X), y, 5, seed=seed, deal="random")
    said = cross_val_predict(model, X, y, cv=splitter)
    method = "predict_proba" if hasattr(last, "predict_proba") else "decision_function"
    scores = cross_val_predict(model, X, y, cv=splitter, method=method).reshape(90, -1)[:, -1]
    assert np.array_equal(result.confusion, metrics.confusion_matrix(y, said))
    assert result.precision[1] == approx(metrics.precision_score(y, said))
    assert result.auc == approx(metrics.roc_auc_score(y, scores))
    assert result.wrong_rows.tolist() == np.flatnonzero(said != y).tolist()
    assert result.panels()[3].title.startswith("ROC")


def test_a_class_rarer_than_the_folds():
    X, y = np.c_[[*range(5), *range(10, 15), 30]], list("aaaaabbbbbc")
    result = evaluation.cross_validate(KNeighborsClassifier(1), X, y, 5)
    assert (result.right, result.total, result.recall["c"]) == (10, 11, 0)
    assert result.probabilities.shape == (11, 3)
    assert '"c"' in result.notes[0]


def test_auc_is_pooled_when_folds_have_one_class():
    X, y = np.c_[[*range(8), 20, 21]], [0] * 8 + [1] * 2
    assert evaluation.cross_validate(LogisticRegression(), X, y, 5).auc == 1


def test_copies_and_groups_do_not_inflate_a_score():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(100, 4)).repeat(4, axis=0), random.integers(2, size=100).repeat(4)
    near, groups = X + random.normal(0, 1e-3, X.shape), np.arange(400) // 4
    assert evaluation.cross_validate(KNeighborsClassifier(1), X, y).accuracy < 0.7
    assert evaluation.cross_validate(KNeighborsClassifier(1), near, y).accuracy > 0.95
    assert evaluation.cross_validate(KNeighborsClassifier(1), near, y, groups=groups).accuracy < 0.7


def test_texts_and_sparse_counts():
    texts, y = [f"{word} w{i}" for i in range(10) for word in ("good", "bad")], ["up", "down"] * 10
    assert evaluation.hold_out(make_pipeline(CountVectorizer(), MultinomialNB()), texts, y).accuracy == 1
    assert (
        evaluation.hold_out(MultinomialNB(), CountVectorizer().fit_transform(texts), y, first=14).right == 6
    )


def test_guessing_among_eight_classes():
    X, y = np.c_[np.arange(4000.0)], np.arange(4000) // 500
    guess = evaluation.hold_out(KNeighborsClassifier(), X, y, 0.5).random_guess
    assert guess == {"expected": 0.125, "measured": approx(0.125, abs=0.03)}


def test_silhouettes():
    assert evaluation.silhouette([0, 2, 10], [0, 0, 1]).values == approx([0.8, 0.75, 0])
    for labels in ([0, 0, 0], [0, 1, 2]):
        assert evaluation.silhouette([0, 2, 10], labels).mean is None
        assert "undefined" in str(evaluation.silhouette([0, 2, 10], labels))


@pytest.mark.parametrize(
    ("y", "options"),
    [([1, 2], {}), ([1, np.nan, 3], {}), ([1, 2, 3], {"share": 1}), ([1, 2, 3], {"deal": "x"})],
)
def test_bad_input(y, options):
    with pytest.raises(InputError):
        evaluation.hold_out(LinearRegression(), [[1], [2], [3]], y, **options)


def test_a_series_of_few_numbers_is_not_taken_for_copies():
    dose = pl.Series(np.arange(60) % 3)
    y = dose.to_numpy() + np.random.default_rng(0).normal(size=60)
    folds = evaluation.cross_validate(OwnLine(), dose, y, folds=5, deal="in-order")
    wanted = cross_val_predict(LinearRegression(), dose.to_numpy()[:, None], y, cv=KFold(5))
    assert folds.predicted == approx(wanted)
