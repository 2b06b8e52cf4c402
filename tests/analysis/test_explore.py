"""Exploration's figures, against pandas and SciPy."""

import datetime as dt
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import pellucid


def described(values):
    overview = pellucid.explore(pl.DataFrame({"x": pl.Series(values, dtype=pl.Float64)}))
    overview.to_html()
    return json.loads(json.dumps(overview.to_dict(), allow_nan=False))["columns"][0]


def strength(a, b):
    return pellucid.explore(pl.DataFrame({"a": a, "b": b})).to_dict()["associations"][0]


def words(codes):
    return [f"level {code}" for code in codes]


def test_infinite_values_are_counted_apart():
    column = described([1, 2, 3, np.inf, -np.inf])
    assert (sum(column["histogram"]["counts"]), column["infinite"], column["mean"]) == (3, 2, 2)


def test_one_far_outlier_leaves_a_useful_histogram():
    column = described([*range(1, 100), 1e15])
    histogram = column["histogram"]
    assert 5 <= len(histogram["counts"]) <= 32
    assert (sum(histogram["counts"]), histogram["above"], column["median"]) == (99, 1, 50.5)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=40))
def test_every_value_is_accounted_for(values):
    column = described(values)
    bins = column.get("histogram", {"counts": [], "below": 0, "above": 0})
    assert sum(bins["counts"]) + bins["below"] + bins["above"] + column["infinite"] == len(values)
    assert len(bins["counts"]) <= 32
    assert column["distinct"] == len(set(values))


def test_a_value_on_an_edge_is_in_the_bin_above():
    histogram = described([tenths / 10 for tenths in range(8)])["histogram"]
    assert histogram["counts"] == [1] * 8


def test_statistics_and_correlations_match_pandas():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 4)) @ rng.normal(size=(4, 4)) + 1e6, columns=list("abcd"))
    frame = frame.mask(rng.random(frame.shape) < 0.2)
    found = pellucid.explore(frame).to_dict()
    for column in found["columns"]:
        values = frame[column["name"]]
        figures = [column[key] for key in ("mean", "sd", "min", "q1", "median", "q3", "max")]
        assert figures == pytest.approx(values.describe().tolist()[1:], rel=1e-9)
        assert (column["missing"], column["distinct"]) == (values.isna().sum(), values.nunique())
        histogram = column["histogram"]
        assert histogram["counts"] == np.histogram(values.dropna(), histogram["edges"])[0].tolist()
    assert np.allclose(found["correlations"]["pearson"], frame.corr())
    assert found["incomplete_rows"] == frame.isna().any(axis=1).sum()


def test_strengths_match_the_textbook_measures():
    rng = np.random.default_rng(1)
    x, noise = rng.normal(size=(2, 5000))
    y, group, other = np.exp(x + noise), np.digitize(x, [-1, 0, 1]), np.digitize(x + noise, [-1, 1])
    assert strength(x, y)["strength"] == pytest.approx(stats.spearmanr(x, y).statistic, abs=0.005)
    kruskal = stats.kruskal(*(y[group == level] for level in range(4))).statistic
    assert strength(words(group), y)["strength"] == pytest.approx((kruskal / 4999) ** 0.5, abs=0.005)
    cramer = stats.contingency.association(pd.crosstab(group, other).to_numpy())
    assert strength(words(group), words(other))["strength"] == pytest.approx(cramer, abs=0.005)


def test_a_link_that_bends_is_found():
    x = np.random.default_rng(2).uniform(-1, 1, 1000)
    assert strength(x, x**2)["strength"] > 0.9
    assert strength(x, words(abs(x) > 0.5))["strength"] > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_many_levels_and_shared_gaps_make_no_link(seed):
    rng = np.random.default_rng(seed)
    a, b = (pl.Series(words(rng.integers(100, size=1500))) for _ in range(2))
    gaps = np.arange(500)
    for other in (b, pl.Series(rng.normal(size=1500))):
        found = strength(a.clone().scatter(gaps, None), other.clone().scatter(gaps, None))
        assert found["strength"] < 0.2
        assert (found["rows"], found["beyond_chance"]) == (1000, False)


def test_a_wide_table_gives_up_its_one_pair_and_no_false_finding():
    values = np.random.default_rng(3).normal(size=(120, 700))
    values[:, 650] = values[:, 31] + 0.5 * values[:, 650]
    found = pellucid.explore(pl.DataFrame(values), "column_5").to_dict()
    real = [pair["columns"] for pair in found["associations"] if pair["beyond_chance"]]
    assert real == [["column_31", "column_650"]]
    assert "No single column goes with column_5" in found["findings"][1]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from([1, 2, None]), st.sampled_from(["x", "y", None])), max_size=20))
def test_duplicates_are_removed_in_order(rows):
    rows = [(1, "x"), *rows]
    overview = pellucid.explore(pl.DataFrame(rows, schema=["a", "b"], orient="row"), drop_duplicates=True)
    assert overview.rows().rows() == list(dict.fromkeys(rows))
    assert overview.to_dict()["duplicate_rows"] == len(rows) - len(set(rows))


def test_the_target_within_each_part_matches_a_group_by():
    rng = np.random.default_rng(4)
    frame = pd.DataFrame({"ward": rng.choice(["a", "b", "c", None], 300), "stay": rng.gamma(2, size=300)})
    frame.loc[:20, "stay"] = np.nan
    (ward,) = pellucid.explore(frame, "stay").result.target.breakdowns
    expected = (
        frame.fillna({"ward": "none"})
        .groupby("ward")["stay"]
        .agg(["mean", "count"])
        .loc[[*ward.parts, "none"]]
    )
    assert ward.values[:, 0] == pytest.approx(expected["mean"].to_numpy())
    assert ward.sizes.tolist() == expected["count"].tolist()


@pytest.mark.parametrize("target", [None, "when", "flag", "huge"])
@pytest.mark.parametrize("rows", [2, 12])
def test_awkward_columns(target, rows):
    frame = pl.DataFrame(
        {
            "when": [dt.datetime.max, *(dt.datetime(2020, 1, day) for day in range(1, 12))],
            "flag": [True, False, None] * 4,
            "huge": [1e300, -1e300, np.inf, 0.5] * 3,
            "span": [dt.timedelta(days) for days in range(12)],
            "endless": [np.inf, -np.inf] * 6,
            "nothing": [None] * 12,
            "{same}": ["a"] * 12,
        }
    ).head(rows)
    overview = pellucid.explore(frame, target)
    assert len(overview.to_html(row_data=False)) < len(overview.to_html())
    sentences = json.loads(json.dumps(overview.to_dict(), allow_nan=False))["findings"]
    assert {"There is nothing at all in nothing.", "The value never changes in {same}."} <= set(sentences)
