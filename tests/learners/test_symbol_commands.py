"""The commands in the manual's pages on concepts, trees and text give the worked answers."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from pellucid.cli import main

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("page", "answers"),
    [
        (
            "find-s",
            [
                {"hypothesis": ["?", "Sunny", "?", "Yes", "?", "?"]},
                {"consistent": True},
                {"negatives_covered": 5},
            ],
        ),
        ("candidate-elimination", [{"size": 6}, {"size": 3}, {"size": 0, "collapsed_at_row": 4}]),
        ("id3", [{"leaves": 5}]),
        ("naive-bayes", [{"vocabulary": 53, "tokens": {"neg": 62, "pos": 47}}]),
    ],
)
def test_documented_commands(page, answers, monkeypatch):
    monkeypatch.chdir(ROOT)
    lines = (ROOT / "docs" / "learners" / f"{page}.md").read_text("utf-8").splitlines()
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("pellucid learn")]
    for command, answer in zip(commands, answers, strict=True):
        model = json.loads(CliRunner().invoke(main, [*command, "--json"]).stdout)["model"]
        assert {name: model[name] for name in answer} == answer
