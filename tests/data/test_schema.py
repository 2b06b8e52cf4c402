import json
from math import inf, nan

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from pellucid.data.frames import as_table
from pellucid.data.schema import Schema
from pellucid.errors import InputError

HEADER = "dose;code;smoker;day;region"
ROWS = [
    "1,5;007;Yes;25/05/1970;EU",
    "1.234;7;no;02/01/1970;NA",
    "NA;007;YES;;US",
    "inf;07;Yes;03/01/1970 12:00;EU",
]
ENCODED = [[1.5, 0, 0, 144, 0], [1234, 2, 1, 1, nan], [nan, 0, 0, nan, 1], [inf, 1, 0, 2.5, 0]]


@pytest.fixture
def training(read):
    return read(" / ".join([HEADER, *ROWS]))


@pytest.fixture
def schema(training):
    return Schema.of(training, HEADER.split(";"))


def test_encoding(schema, training):
    matrix = schema.encode(training)
    assert_array_equal(matrix, ENCODED)
    assert matrix.flags.c_contiguous
    assert matrix.dtype == np.float64
    assert schema.features[1].levels == ("007", "07", "7")
    assert_array_equal(schema.encode(as_table(training.frame)), ENCODED)


@pytest.mark.parametrize("row", range(len(ROWS)))
def test_a_row_alone_is_encoded_as_in_its_batch(schema, read, row):
    assert_array_equal(schema.encode(read(f"{HEADER} / {ROWS[row]}")), [ENCODED[row]])


def test_long_and_short_tables_are_encoded_alike(schema, read):
    assert_array_equal(schema.encode(read(" / ".join([HEADER, *ROWS * 600]))), ENCODED * 600)


def test_columns_are_matched_by_name_and_new_levels_are_marked(schema, read):
    table = read("region,extra,Day,smoker,code,dose / Asia,1,1970-01-05,NO,0007,2.5")
    assert_array_equal(schema.encode(table), [[2.5, -1, 1, 4, -1]])
    with pytest.raises(InputError, match='no column "dose"'):
        schema.encode(read("region,code / EU,7"))


def test_columns_with_no_values_are_missing(schema):
    for empty in (None, nan):
        table = as_table(pl.DataFrame({feature.name: [empty] for feature in schema.features}))
        assert_array_equal(schema.encode(table), [[nan] * 5])


def test_an_unreadable_cell_is_named(schema, read):
    table = read(f"{HEADER} / high;7;no;1970-01-01;EU")
    with pytest.warns(UserWarning, match='"dose".*"high" in line 2'):
        assert np.isnan(schema.encode(table)[0, 0])


def test_numbers_in_a_frame_find_their_codes(read):
    schema = Schema.of(read("code / 007 / 007 / 012"), ["code"])
    assert_array_equal(schema.encode(as_table(pl.DataFrame({"code": [12.0, 7.0, 8.0]}))), [[1], [0], [-1]])


def test_a_named_id_is_a_number_or_a_category(read):
    table = read("id,user_id / 1,a / 2,b")
    assert [feature.kind for feature in Schema.of(table, ["id", "user_id"]).features] == [
        "number",
        "category",
    ]


def test_json_round_trip(schema):
    assert Schema.from_dict(json.loads(json.dumps(schema.to_dict()))) == schema
    with pytest.raises(InputError, match="damaged"):
        Schema.from_dict({"features": [{"name": "x"}]})
