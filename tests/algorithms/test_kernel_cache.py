"""Compiled kernels are kept, are never stale, and are never taken from a folder that others control."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from pellucid.algorithms.machinery import kernel_cache, kernels

posix_only = pytest.mark.skipif(os.name != "posix", reason="other systems have no shared temporary folder")
CALLEE = """
from pellucid.algorithms.machinery.kernels import inner
@inner
def step(x):
    return x + {}
"""
CALLER = """
from pellucid.algorithms import callee
from pellucid.algorithms.machinery.kernels import kernel
@kernel
def twice(x):
    return callee.step(callee.step(x))
"""
RUN = """
from pellucid.algorithms.caller import twice
from pellucid.algorithms.machinery.kernels import kernels_are_kept, on_compile
compiled = []
with on_compile(lambda: compiled.append(True)):
    print(twice(0), "compiled" if compiled else "loaded", "kept" if kernels_are_kept() else "lost")
"""


@pytest.fixture
def algorithms(tmp_path):
    """A package of two kernels and the machinery."""
    folder = tmp_path / "pellucid" / "algorithms"
    (folder / "machinery").mkdir(parents=True)
    (folder.parent / "__init__.py").touch()
    for module in (kernels, kernel_cache):
        shutil.copy(module.__file__, folder / "machinery")
    (folder / "callee.py").write_text(CALLEE.format(1))
    (folder / "caller.py").write_text(CALLER)
    return folder


def run(algorithms, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-B", "-c", RUN]
    return subprocess.check_output(command, cwd=algorithms.parents[1], env=environment, text=True).strip()


def test_a_changed_callee_or_a_damaged_file_is_compiled_again(algorithms):
    assert [run(algorithms), run(algorithms)] == ["2 compiled kept", "2 loaded kept"]
    (algorithms / "callee.py").write_text(CALLEE.format(5))
    assert run(algorithms) == "10 compiled kept"
    for file in algorithms.rglob("*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    assert run(algorithms) == "10 compiled kept"


@posix_only
def test_with_no_writable_package_or_home_the_temporary_folder_serves(algorithms, tmp_path):
    for blocked in (algorithms / "__pycache__", algorithms / "machinery" / "__pycache__", tmp_path / "home"):
        blocked.touch()  # a file in a folder's place stops root too
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / "home")) | {"TMPDIR": str(tmp_path)}
    assert [run(algorithms, **places), run(algorithms, **places)] == ["2 compiled kept", "2 loaded kept"]
    (tmp_path / f"pellucid-kernels-{os.getuid()}").chmod(0o777)
    assert run(algorithms, **places) == "2 compiled lost"


@posix_only
def test_a_folder_that_others_could_swap_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    folder = kernel_cache.private_folder()
    assert folder.parent == tmp_path
    tmp_path.chmod(0o777)
    assert kernel_cache.private_folder() is None
    tmp_path.chmod(0o1777)
    assert kernel_cache.private_folder() == folder
    folder.symlink_to(folder.rename(Path(tmp_path, "elsewhere")))
    assert kernel_cache.private_folder() is None
