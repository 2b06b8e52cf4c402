"""A sparse matrix gives the map of its dense twin, and is never dense as floats."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import pellucid
from pellucid.api.mapping import inputs


def words(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=rows)
    telling = rng.random((rows, 5)) < np.where(y, 0.5, 0.05)[:, None]
    noise = sparse.random_array((rows, columns - 5), density=0.01, rng=rng)
    return sparse.hstack([noise, sparse.coo_array(telling.astype(float))], "csr"), y


@pytest.mark.parametrize("layout", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
@pytest.mark.parametrize("kind", ["ForestMapClassifier", "ForestMapRegressor"])
def test_sparse_and_dense_give_the_same_answers(layout, kind, tmp_path):
    (X, y), (new, _) = words(400, 60), words(20, 60, seed=1)
    given, dense = (
        getattr(pellucid, kind)(n_estimators=48, random_state=0).fit(x, y) for x in (layout(X), X.toarray())
    )
    assert given.signal_
    assert_array_equal(given.embedding_, dense.embedding_)
    assert_array_equal(given.subgroups_, dense.subgroups_)
    given.save(tmp_path / "model")
    for method in ("predict", "transform", "predict_subgroup"):
        wanted = getattr(dense, method)(new.toarray())
        assert_array_equal(getattr(given, method)(layout(new)), wanted)
        assert_array_equal(getattr(pellucid.load(tmp_path / "model"), method)(layout(new)), wanted)
    assert given.explain(new[:1])[0].pushes == dense.explain(new[:1].toarray())[0].pushes


def test_memory_stays_far_below_the_dense_floats():
    X, y = words(6000, 6000)
    model = pellucid.ForestMapClassifier(n_estimators=12).fit(*words(200, 20))  # compiling is not counted
    tracemalloc.start()
    try:
        model.fit(X, y).predict(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 6000 * 6000 / 2


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(inputs, "MOST_SPARSE_CELLS", 1000)
    with pytest.raises(pellucid.InputError, match="drop its emptiest columns"):
        pellucid.ForestMapClassifier().fit(*words(100, 20))
