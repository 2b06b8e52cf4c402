"""The benchmarks' runner, mostly on sides that state their times, so that no time is asserted."""

import json
import os
from dataclasses import replace
from functools import partial

import pytest
from click.testing import CliRunner
from fixtures.benchmark_sides import absent, broken, stated, surroundings

from benchmarks import checks, record
from benchmarks.__main__ import CASES, main
from benchmarks.case import Case, Trial, faster, within
from benchmarks.runner import run

PEERS = {"slow": partial(stated, 9, 1.0), "quick": partial(stated, 3, 0.9)}
RACE = Case("race", "A race", partial(stated, 1, 0.9), checks.no_lower("AUC"), PEERS, faster(2))


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return Trial(0, True, tmp_path_factory.mktemp("benchmarks"))


def test_the_fastest_peer_is_the_one_to_beat(trial):
    result = run(RACE, trial)
    assert (result.verdict, result.speedup, list(result.times)) == ("met", 3, ["pellucid", "quick", "slow"])


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({"ours": partial(stated, 1, 0.8)}, "worse answer"),
        ({"ours": partial(stated, 1, float("nan"))}, "worse answer"),
        ({"target": faster(4)}, "missed"),
        ({"ours": partial(stated, 4, 0.9)}, "slower"),
        ({"ours": partial(stated, 4, 0.9), "target": within(2)}, "met"),
        ({"peers": {}, "check": checks.at_least("AUC", 0.5), "limit": 0.5}, "missed"),
        ({"peers": PEERS | {"absent": absent}}, "skipped"),
        ({"peers": {"absent": absent}}, "skipped"),
        ({"ours": broken}, "failed"),
    ],
)
def test_only_a_real_win_is_reported_as_one(trial, change, verdict):
    assert run(replace(RACE, **change), trial).verdict == verdict


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux pins")
def test_a_side_has_its_own_process_one_core_and_one_thread(trial):
    before = os.sched_getaffinity(0)
    case = Case("alone", "", surroundings, lambda ours, _: (True, json.dumps(ours)))
    process, cores, threads = json.loads(run(case, trial).quality)
    assert process != os.getpid()
    assert (cores, threads, os.sched_getaffinity(0)) == (1, "1", before)


def test_same_can_fail():
    assert checks.same("pixels")([1, 2], [1, 2]) == (True, "same pixels")
    assert not checks.same("pixels")([1, 2], [1, 3])[0]
    assert not checks.same("pixels")([1, 1], [1])[0]
    assert not checks.same("curve", tolerance=0.1)([1.0], [float("nan")])[0]


def test_a_later_run_changes_only_its_own_rows(trial, tmp_path):
    kept, manual, other = tmp_path / "kept.json", tmp_path / "manual.md", replace(RACE, name="other")
    manual.write_text(f"Before\n{record.START}\nstale\n{record.END}\nAfter\n", "utf-8")
    for case in (RACE, other, replace(other, target=faster(4))):
        record.keep(kept, case, run(case, trial), seed=0)
    record.rewrite(manual, {"Races": [RACE, other, replace(RACE, name="new")]}, record.load(kept))
    lines = manual.read_text("utf-8").splitlines()
    verdicts = [line.split("|")[-2].strip() for line in lines if line.startswith("| `")]
    assert verdicts == ["met", "**missed**", "**not run**"]
    assert (lines[0], lines[-1], "stale" in lines) == ("Before", "After", False)


def test_the_command_lists_filters_and_reports_a_worse_answer(monkeypatch):
    monkeypatch.setitem(CASES, "id3", replace(RACE, ours=partial(stated, 1, 0.8)))
    command = partial(CliRunner().invoke, main)
    listed = [line.split()[0] for line in command(["--list", "em"]).output.splitlines()]
    assert listed == ["em-small", "em-large"]
    assert command(["no-such-case"]).exit_code == 2
    done = command(["--quick", "id3"])
    assert done.exit_code == 1
    assert "WORSE ANSWER" in done.output
    assert "AUC 0.8000 against 0.9000" in done.output


def test_a_real_case_runs_and_its_answers_agree(trial):
    result = run(CASES["linear-small"], trial)
    assert result.verdict in ("faster", "slower")
    assert list(result.times) == ["pellucid", "scikit-learn"]
