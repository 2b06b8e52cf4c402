"""run.py, on a project with nothing to download."""

import ast
import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "run.py"


@pytest.fixture
def run(tmp_path):
    """A copy of the script in an empty folder."""
    specification = importlib.util.spec_from_file_location("run", SCRIPT.copy_into(tmp_path))
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def test_an_old_python_is_told_so_before_anything_is_made(run, monkeypatch):
    ast.parse(SCRIPT.read_bytes(), feature_version=(3, 6))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"3\.15 or later, and this is 3\.9"):
        patch.setattr(sys, "version_info", (3, 9, 18))
        run.main()
    assert not run.HOME.exists()


def test_a_broken_environment_is_replaced_and_a_failed_installation_is_tried_again(run):
    Path(run.PYTHON).parent.mkdir(parents=True)
    Path(run.PYTHON).write_bytes(b"half a file")
    (run.ROOT / "pyproject.toml").write_text("no TOML, so pip fails at once")
    for _ in range(2):
        with pytest.raises(SystemExit, match=r"failed at: .* pip install"):
            run.set_up(".")
    subprocess.run([run.PYTHON, "-c", "import pip"], check=True)
