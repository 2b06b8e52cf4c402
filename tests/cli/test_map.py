import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from analysis.tables import check_rules, map_vote, patients, read_rows
from click.testing import CliRunner
from scipy.cluster.hierarchy import fclusterdata
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import adjusted_rand_score

from pellucid import map_table
from pellucid.cli import main

ROWS = Path("rows.csv")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):  # the command sets them
        monkeypatch.setenv(pool, "1")
    patients().write_csv("t.csv")


def run(*arguments):
    return CliRunner().invoke(main, ["map", *map(str, arguments)], catch_exceptions=False)


def mapped(*options, table="t.csv", target="y"):
    done = run(table, "--target", target, "--json", "--rows", ROWS, "--trees", 48, *options)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def positions():
    return pl.read_csv(ROWS).select("map_x", "map_y").to_numpy()


def test_the_plain_command_prints_the_finding_and_writes_a_report():
    done = run("t.csv", "--target", "y")
    assert (done.exit_code, "AUC" in done.stdout, "t-map.html" in done.stderr) == (0, True, True)
    assert "</html>" in Path("t-map.html").read_text()


def test_json_and_rows_are_the_same_at_any_thread_count_and_from_python():
    found, rows = mapped(), ROWS.read_text()
    assert (mapped("--threads", 2), ROWS.read_text()) == (found, rows)
    assert found == map_table("t.csv", "y", trees=48).to_dict()
    assert not list(Path().glob("*.html"))
    lines, original = rows.splitlines(), Path("t.csv").read_text().splitlines()
    assert lines[0] == original[0] + ",map_x,map_y,subgroup,prediction,p_no,p_yes"
    assert [line.rsplit(",", 6)[0] for line in lines] == original
    mapped("--seed", 1)
    assert ROWS.read_text() != rows


@pytest.mark.parametrize("outcome", ["two", "many", "number"])
@pytest.mark.parametrize("options", [(), ("--cut-height", 0.3)])
def test_rules_reproduce_their_figures(outcome, options):
    table = patients(900, outcome=outcome)
    table.with_columns(table["y"].scatter(range(0, 900, 20), None)).write_csv("t.csv")
    check_rules(mapped(*options), read_rows(ROWS))


def test_rules_on_times_of_day_reproduce_their_figures():
    minutes = np.random.default_rng(0).integers(240, size=600)
    moments = np.datetime64("2024-03-01T08:00:00") + minutes.astype("m8[m]")
    pl.DataFrame({"at": moments.astype(str), "y": np.where(minutes // 77 % 2, "yes", "no")}).write_csv(
        "t.csv"
    )
    check_rules(mapped(), read_rows(ROWS))


@pytest.mark.parametrize(
    ("name", "target", "least"),
    [
        ("Heart.csv", "AHD", 0.88),
        ("titanic.csv", "Survived", 0.84),
        ("penguins.csv", "species", 0.96),
        ("Telco-Customer-Churn.csv", "Churn", 0.83),
    ],
)
def test_real_tables(real_data, name, target, least):
    found = mapped("--trees", 144, table=real_data / "tables" / name, target=target)
    assert found["score"]["value"] > least
    assert 3 <= len(found["subgroups"]) <= 24
    check_rules(found, read_rows(ROWS))


def test_cut_height_is_single_linkage_on_the_written_map():
    mapped("--cut-height", 0.5)
    assert adjusted_rand_score(pl.read_csv(ROWS)["subgroup"], fclusterdata(positions(), 0.5, "distance")) == 1


@pytest.mark.parametrize(("height", "said"), [(1000, "one cluster"), (1e-6, "left unassigned")])
def test_an_extreme_cut_height_says_what_it_did(height, said):
    notes = " ".join(mapped("--cut-height", height)["notes"])
    assert said in notes
    assert "spread thinly" not in notes


@pytest.mark.parametrize("in_sample", [(), ("--in-sample",)])
def test_leaves_go_out_and_come_back(in_sample):
    first, before = mapped("--leaves-out", "leaves.csv", *in_sample), positions()
    assert pl.read_csv("leaves.csv").shape == (400, 48)
    again = mapped("--leaves-in", "leaves.csv")
    assert again["optimistic"] == first["optimistic"] == bool(in_sample)
    assert map_vote(positions(), (patients()["y"] == "yes").to_numpy()) > 0.8
    assert np.array_equal(positions(), before) == bool(in_sample)


def test_a_scikit_learn_leaf_matrix_decides_the_picture():
    X = patients().select("noise").to_numpy()
    np.savetxt("leaves.csv", ExtraTreesClassifier(30, random_state=0).fit(X, X[:, 0] > 0).apply(X), "%d", ",")
    assert mapped("--leaves-in", "leaves.csv")["optimistic"]
    assert map_vote(positions(), X[:, 0] > 0) > 0.95


def test_forests_are_compared_with_equal_trees():
    found = mapped("--compare-forests", "--bootstrap", "-o", "both.html")
    extra, random = found["forests"]
    assert extra["trees"] == random["trees"] == 48
    assert (extra["score"], random["score"]) == (
        found["score"],
        mapped("--forest", "random-forest", "--bootstrap")["score"],
    )


def test_positive_pools_values():
    patients(outcome="many").write_csv("t.csv")
    found = mapped("--positive", "mid", "--positive", "top")
    assert (found["classes"], found["positive"]) == (["low", "mid or top"], "mid or top")


def test_the_threshold_decides_the_call():
    assert mapped("--threshold", 0.2)["threshold"] == 0.2
    rows = pl.read_csv(ROWS)
    assert (rows["prediction"] == "yes").to_list() == (rows["p_yes"] > 0.2).to_list()


def test_ignore_keep_and_id():
    patients().with_columns(id=np.arange(400), code=pl.Series([f"PT-{n:05}" for n in range(400)])).write_csv(
        "t.csv"
    )

    def left_out(*options):
        return {column["name"] for column in mapped(*options)["columns"] if not column["used"]}

    assert left_out() == {"y", "id", "code"}
    assert left_out("--keep", "id", "--ignore", "age", "--id", "noise") == {"y", "code", "age", "noise"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("absent.csv --target y", "absent.csv"),
        ("t.csv", "--target"),
        ("t.csv --target wrad", "ward"),
        ("t.csv --target seen", "dates"),
        ("short.csv --target y", "at least 30"),
        ("same.csv --target y", "only one class"),
        ("same.csv --target number", "nothing to predict"),
        ("same.csv --target age", "no usable column"),
        ("t.csv --target y --task regression", "cannot be taken as a number"),
        ("t.csv --target y --positive maybe", "no, yes"),
        ("t.csv --target y --positive no --positive yes", "only one class"),
        ("t.csv --target y --ignore agee", "age"),
        ("t.csv --target y --keep y", "outcome"),
        ("t.csv --target y --trees 0", "trees"),
        ("t.csv --target y --trees 5 --bootstrap", "at least 30 trees"),
        ("t.csv --target y --leaf-size 0", "leaf size"),
        ("t.csv --target y --columns-per-split 1.5", "per split"),
        ("t.csv --target y --seed -1", "seed"),
        ("t.csv --target y --threads 0", "threads"),
        ("t.csv --target y --threshold 2", "--threshold"),
        ("t.csv --target y --cut-height nan", "cut height"),
        ("t.csv --target y --class-weight maybe=2", "no, yes"),
        ("t.csv --target y --class-weight yes=0", "positive number"),
        ("t.csv --target noise --class-weight balanced", "need classes"),
        ("t.csv --target y --leaves-in short.csv", "short.csv"),
        ("t.csv --target y --rows t.csv", "t.csv"),
        ("t.csv --target y -o absent/map.html", "absent"),
    ],
)
def test_bad_input_gets_one_plain_message_before_any_fitting(arguments, said):
    patients(29).write_csv("short.csv")
    patients().select("age", y=pl.lit("a"), number=0.5).write_csv("same.csv")
    done = run(*arguments.split(), *(["--task", "regression"] if "number" in arguments else []))
    assert (done.exit_code, done.stdout, done.stderr.count("Error: ")) == (2, "", 1)
    assert said in done.stderr.partition("Error: ")[2]
    assert "Growing" not in done.stderr


def test_the_command_does_not_import_scikit_learn():
    script = (
        "import sys; from pellucid.cli import main;"
        "main(['map', 't.csv', '--target', 'y'], standalone_mode=False); sys.exit('sklearn' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
