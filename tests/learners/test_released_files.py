"""The learners' model files of every released version still give their recorded answers."""

from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import pellucid
from pellucid.analysis.learning.registry import LEARNERS

FILES = sorted((Path(__file__).parent.parent / "fixtures" / "learners").glob("*.pellucid"))


def test_every_learner_has_a_file():
    assert {file.name.split(".")[0] for file in FILES} >= {f"v1-{name}" for name in LEARNERS}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_released_file_gives_its_recorded_answers(file, worked):
    answers = pellucid.predict_table(file, worked / f"{file.name.split('.')[1]}.csv").rows()
    recorded = pl.read_csv(file.with_suffix(".csv"), schema=answers.schema)
    assert_frame_equal(answers, recorded, rel_tol=0, abs_tol=1e-9)
