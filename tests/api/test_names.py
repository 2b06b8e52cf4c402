"""The names that `import pellucid` offers."""

import subprocess
import sys

import pytest

import pellucid
from pellucid.analysis.learning.registry import LEARNERS


def test_every_registered_estimator_is_public():
    for learner in LEARNERS.values():
        for name in learner.estimators:
            assert name in dir(pellucid)
            assert getattr(pellucid, name)._learner == learner.name


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="KMean"):
        _ = pellucid.KMean


def test_importing_and_listing_the_names_loads_no_library():
    code = "import sys, pellucid; dir(pellucid); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "numba", "polars", "sklearn"} & set(loaded.split())
