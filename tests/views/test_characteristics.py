import numpy as np
import polars as pl

from pellucid.analysis.mapping.characteristics import characteristics


def test_quartiles_agree_with_numpy_and_skip_missing_values():
    rng = np.random.default_rng(0)
    values, labels = rng.normal(size=203), rng.choice([-1, 1, 2], 203)
    values[:9] = np.nan
    summary = characteristics([pl.Series("x", values, nan_to_null=True)], labels)
    assert summary.groups == (None, 1, 2, -1)
    parts = [values, *(values[labels == label] for label in (1, 2, -1))]
    expected = [np.nanquantile(part, [0.25, 0.5, 0.75]) for part in parts]
    np.testing.assert_allclose(summary.columns[0].quartiles, expected)
    assert summary.columns[0].missing[0] == 9


def test_every_row_of_a_category_is_accounted_for():
    column = pl.Series("ward", [None if i % 11 == 0 else f"w{i % 20}" for i in range(200)])
    summary = characteristics([column], np.arange(200) % 3 + 1)
    (ward,) = summary.columns
    assert len(ward.levels) == 8
    assert (ward.counts.sum(axis=1) + ward.other + ward.missing == summary.sizes).all()
    assert ward.counts[0].tolist() == [(column == level).sum() for level in ward.levels]


def test_a_zero_one_column_is_counted():
    (sex,) = characteristics([pl.Series("sex", [0.0, 1.0, 1.0, None])], np.full(4, -1)).columns
    assert (sex.levels, sex.counts.tolist(), sex.missing.tolist()) == (("0", "1"), [[1, 2]], [1])
