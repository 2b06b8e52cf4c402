import json
import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of public reference data, which is not part of the project."""
    folder = os.environ.get("PELLUCID_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set PELLUCID_TEST_DATA to the folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def worked():
    """The folder of small worked examples."""
    return Path(__file__).parent / "worked"


@pytest.fixture(scope="session")
def expected(worked):
    return json.loads((worked / "expected.json").read_text("utf-8"))
