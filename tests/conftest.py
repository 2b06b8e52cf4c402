import json
import os
from pathlib import Path

import pytest


def pytest_make_parametrize_id(val, argname):
    """Parallel workers must agree on each test's name, and a packed file's bytes may hold the time."""
    return argname if isinstance(val, bytes) and b"\0" in val else None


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
