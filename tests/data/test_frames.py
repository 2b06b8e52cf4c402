from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pellucid.data.examples import planted
from pellucid.data.frames import as_table
from pellucid.data.reading import load_table
from pellucid.errors import InputError


def typed(data):
    table = as_table(data)
    return {column.name: (column.kind, table.frame[column.name].to_list()) for column in table.columns}


def test_pandas_columns_of_every_type():
    frame = pd.DataFrame(
        {
            0: [1.5, np.nan, 2.0],
            "nullable": pd.array([1, pd.NA, 2**40], dtype="Int64"),
            "grade": pd.Categorical([1, None, 2]),
            "flag": [True, False, True],
            "maybe": pd.array([True, pd.NA, False], dtype="boolean"),
            "mixed": np.array([7, "7", None], object),
            "word": ["a ", None, "b"],
            "day": pd.to_datetime(["2023-05-04", None, "2023-05-05"]),
            "zoned": pd.to_datetime(["2023-05-04 12:00+02:00", None, None]),
            "stay": pd.to_timedelta(["36h", None, "24h"]),
            "nothing": [None] * 3,
        }
    )
    assert typed(frame) == {
        "0": ("number", [1.5, None, 2.0]),
        "nullable": ("number", [1, None, 2**40]),
        "grade": ("category", ["1", None, "2"]),
        "flag": ("category", ["True", "False", "True"]),
        "maybe": ("category", ["True", None, "False"]),
        "mixed": ("number", [7, 7, None]),
        "word": ("category", ["a", None, "b"]),
        "day": ("date", [datetime(2023, 5, 4), None, datetime(2023, 5, 5)]),
        "zoned": ("date", [datetime(2023, 5, 4, 10), None, None]),
        "stay": ("number", [1.5, None, 1.0]),
        "nothing": ("empty", [None] * 3),
    }


def test_polars_columns_of_every_type():
    frame = pl.DataFrame(
        {
            "small": pl.Series([1, 2], dtype=pl.UInt8),
            "single": pl.Series([0.5, float("nan")], dtype=pl.Float32),
            "level": pl.Series(["1", "2"], dtype=pl.Categorical),
            "day": [date(2023, 5, 4), None],
            "nothing": [None, None],
        }
    )
    assert typed(frame.lazy()) == {
        "small": ("number", [1, 2]),
        "single": ("number", [0.5, None]),
        "level": ("category", ["1", "2"]),
        "day": ("date", [date(2023, 5, 4), None]),
        "nothing": ("empty", [None, None]),
    }


def test_arrays_get_numbered_names_and_are_not_shared():
    array = np.asfortranarray([[1.0, np.nan], [2.0, np.inf]])
    table = as_table(array)
    array[:] = 0
    assert table.frame.to_dict(as_series=False) == {"c1": [1, 2], "c2": [None, np.inf]}
    assert as_table(table) is table
    mixed = np.array([[1, "a"], [None, np.nan]], object)
    assert typed(mixed) == {"c1": ("number", [1, None]), "c2": ("category", ["a", None])}
    assert typed(np.ma.masked_equal([[1], [9]], 9)) == {"c1": ("number", [1, None])}


def test_repeated_pandas_names_are_made_distinct():
    assert list(typed(pd.DataFrame([[1, 2]], columns=["v", "v"]))) == ["v", "v_2"]


@pytest.mark.parametrize(
    "data", [np.ones(3), np.ones((0, 2)), np.ones((2, 2), complex), "a.csv", pl.DataFrame({"a": [[1]]})]
)
def test_what_is_no_table_is_bad_input(data):
    with pytest.raises(InputError):
        as_table(data)


@pytest.mark.parametrize("name", ["breast-cancer", "iris", "wine", "digits", "diabetes"])
def test_examples_hold_what_scikit_learn_loads(name):
    from sklearn import datasets

    load = getattr(datasets, "load_" + name.replace("-", "_"))
    expected = load(scaled=False) if name == "diabetes" else load()
    table = load_table(f"example:{name}")
    np.testing.assert_array_equal(table.frame.drop(table.target).to_numpy(), expected.data)
    outcome = table.frame[table.target].to_list()
    if name == "diabetes":
        assert outcome == expected.target.tolist()
    else:
        assert [x.removeprefix("digit ") for x in outcome] == [
            str(expected.target_names[x]) for x in expected.target
        ]


def test_other_examples():
    tennis, generated = load_table("example:tennis"), load_table("example:planted")
    assert (tennis.frame.shape, tennis.target) == ((14, 5), "PlayTennis")
    assert (generated.frame.shape, generated.target) == ((10_000, 501), "outcome")
    assert "generated" in generated.notes[0]
    with pytest.raises(InputError, match="example:iris"):
        load_table("example:irises")


def test_planted_groups_are_the_true_clusters():
    X, y, groups = planted(seed=1, rows=2007, columns=5)
    assert len(set(groups)) == 20
    assert np.mean(y == groups % 2) > 0.95
    centres = np.array([X[groups == group].mean(axis=0) for group in range(20)])
    assert len({tuple(centre > 0) for centre in centres}) == 20
    np.testing.assert_allclose(X.std(axis=0), 1)
