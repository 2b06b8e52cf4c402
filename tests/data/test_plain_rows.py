"""The short cut for a few new rows gives what the whole reader gives."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from pellucid.api.tables import as_table
from pellucid.data.plain_rows import FEW_ROWS
from pellucid.data.schema import Schema

TRAINING = {"age": [31.5, 47.0, 62.25] * 9, "ward": ["North", "south", "NA ward"] * 9}
AGES = ["31", "-2.5", "007", "1.234", "1,234", " 4 ", "NA", "", "1e3", "old", None]
WARDS = ["North", "north", " south", "NA ward", "NA", "east", "", None]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("seed", range(40))
def test_a_few_rows_read_as_they_do_among_many(frame, seed):
    rng = np.random.default_rng(seed)
    schema = Schema.of(as_table(pl.DataFrame(TRAINING)), TRAINING)
    ages = AGES if seed % 2 else [3.5, -1.0, np.nan, np.inf, 1e300]
    rows = {
        "ward": [WARDS[rng.integers(len(WARDS))], "North"],
        "age": [ages[rng.integers(len(ages))], ages[0]],
    }
    with warnings.catch_warnings(action="ignore"):
        few = schema.encode_frame(frame(rows))
        many = schema.encode_frame(frame({name: cells * FEW_ROWS for name, cells in rows.items()}))
    assert_array_equal(few, many[:2])
