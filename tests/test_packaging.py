"""What is declared is what is used, and a missing extra says how to get it."""

import ast
import re
import shlex
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from pellucid import InputError, extras

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def names(requirements):
    return {re.match(r"[\w-]+", line)[0].lower().replace("_", "-") for line in requirements}


def imported_modules(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_the_source_imports_exactly_the_declared_libraries():
    modules = {module for file in ROOT.glob("src/**/*.py") for module in imported_modules(file)}
    providers = packages_distributions()
    used = names(providers[module][0] for module in modules - sys.stdlib_module_names - {"pellucid"})
    optional = [line for extra in extras.LIBRARIES for line in PROJECT["optional-dependencies"][extra]]
    assert used == names(PROJECT["dependencies"] + optional)


@pytest.mark.parametrize("extra", extras.LIBRARIES)
@pytest.mark.parametrize(
    ("has_pip", "installer"),
    [(True, "/my tools/python,-m,pip,install"), (False, "uv,pip,install,--python,/my tools/python")],
)
def test_a_missing_extra_names_this_python_and_its_libraries(extra, has_pip, installer, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    monkeypatch.setattr(extras, "find_spec", lambda name: (name == "pip" and has_pip) or None)
    with pytest.raises(InputError) as refusal:
        extras.require_extra(extra, "This")
    words, start = shlex.split(str(refusal.value).partition("Run: ")[2]), installer.split(",")
    assert words[: len(start)] == start
    assert (
        extras.LIBRARIES[extra]
        in names(words[len(start) :])
        <= names(PROJECT["optional-dependencies"][extra])
    )
