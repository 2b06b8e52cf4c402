"""`pellucid explore`, as its user runs it."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

import pellucid
from pellucid.cli import main
from pellucid.views.exploring import columns as explore_columns
from pellucid.views.exploring import rows as explore_rows


@pytest.fixture(autouse=True)
def ward(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [
        f"SECRET{n},{40 + n}.50,{'RARITY' if n == 3 else 'ab'[n % 2]},{'yes' if n > 20 else 'no'}"
        for n in range(40)
    ]
    Path("ward.csv").write_text("\n".join(["patient_id,age,site,ill", *lines[:9], lines[2], *lines[9:], ""]))
    return lines


def explore(*arguments):
    return CliRunner().invoke(main, ["explore", *map(str, arguments)], catch_exceptions=False)


def test_findings_come_first_and_a_report_is_written():
    lines = explore("ward.csv", "--target", "ILL").stdout.splitlines()
    assert lines[2].startswith("The table has 41 rows and 4 columns")
    assert lines[3].startswith("ill goes most closely with age")
    assert "holds row-level data" in Path("ward-explore.html").read_text("utf-8")


def test_json_is_the_python_result_and_writes_nothing():
    found = json.loads(explore("ward.csv", "--json").stdout)
    assert found == pellucid.explore("ward.csv").to_dict()
    assert (found["rows"], found["duplicate_rows"]) == (41, 1)
    assert [column["kind"] for column in found["columns"]] == ["id", "number", "category", "category"]
    assert [path.name for path in Path().iterdir()] == ["ward.csv"]


def test_duplicates_are_dropped_and_cells_kept_as_they_were(ward):
    explore("ward.csv", "--drop-duplicates", "--rows", "once.csv")
    assert Path("once.csv").read_text().splitlines()[1:] == ward


@pytest.mark.parametrize(
    ("options", "held"),
    [
        ([], {"RARITY"}),
        (["--id", "patient_id"], {"RARITY", "SECRET"}),
        (["--no-row-data", "--id", "patient_id"], set()),
    ],
)
def test_what_the_page_holds(options, held):
    explore("ward.csv", "--target", "ill", *options)
    page = Path("ward-explore.html").read_text("utf-8")
    assert {word for word in ("RARITY", "SECRET") if word in page} == held


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--target", "aeg"], "nearest names"),
        (["--target", "patient_id"], '--kind "patient_id=category"'),
        (["-o", "ward.csv"], "replace the input"),
        (["--rows", "ward.csv"], "replace the input"),
    ],
)
def test_bad_input_gets_a_message(options, words):
    done = explore("ward.csv", *options)
    assert done.exit_code == 2
    assert words in done.stderr


def test_the_python_twin_shows_itself_and_spares_its_input():
    overview = pellucid.explore("ward.csv")
    assert overview._repr_html_().startswith("<iframe")
    with pytest.raises(pellucid.InputError, match="replace the input"):
        overview.save("ward.csv")


def test_a_sample_is_declared_and_figures_use_every_row(monkeypatch):
    monkeypatch.setattr(explore_rows, "BUDGET", 30_000)
    overview = pellucid.explore(pl.DataFrame(np.random.default_rng(0).normal(size=(3000, 9))))
    page = overview.to_html()
    assert "a random 500 of the 3,000 rows" in page
    assert "it lacks the cells of" in page
    assert "3,000 distinct" in page


def test_columns_that_do_not_fit_are_declared(monkeypatch):
    monkeypatch.setattr(explore_columns, "CARD_BUDGET", 3000)
    page = pellucid.explore(
        pl.DataFrame(np.random.default_rng(0).normal(size=(50, 30))), "column_0"
    ).to_html()
    assert page.count("the JSON has them all") == 3


def test_it_starts_without_the_slow_libraries():
    program = (
        "import sys; from pellucid.cli import main; main(['explore', 'ward.csv'], standalone_mode=False)"
    )
    check = "assert not {'numba', 'sklearn', 'scipy'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", f"{program}; {check}"], capture_output=True).returncode == 0


def test_red_wine_has_its_240_repeats(real_data):
    found = json.loads(explore(real_data / "tables" / "winequality-red.csv", "--json").stdout)
    assert (found["rows"], found["duplicate_rows"]) == (1599, 240)
