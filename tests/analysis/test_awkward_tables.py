import json

import numpy as np
import polars as pl
import pytest
from analysis.tables import check_rules, frame, patients, read_rows

from pellucid import map_table


def mapped_soundly(table, **options):
    """Map a table, and check what must hold for any."""
    mapped = map_table(table, "y", **{"trees": 48, **options})
    found, rows = json.loads(json.dumps(mapped.to_dict(), allow_nan=False)), mapped.rows()
    assert np.isfinite(rows.select(pl.selectors.numeric()).to_numpy()).all()
    assert found["score"]["low"] <= found["score"]["value"] <= found["score"]["high"]
    assert "</html>" in mapped.to_html()
    return mapped, found


pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_rare_classes_and_a_class_of_one_row_are_kept_with_a_warning():
    table = patients(200)
    table = table.with_columns(table["y"].scatter([0, 1, 2, 3], ["alone", "rare", "rare", "rare"]))
    mapped, found = mapped_soundly(table)
    assert found["classes"] == ["alone", "no", "rare", "yes"]
    assert "alone (1 row) and rare (3 rows)" in found["notes"][0]
    assert mapped.rows()["p_alone"][0] == 0


def test_a_single_event_is_no_signal():
    _, found = mapped_soundly(patients(60).with_columns(y=np.arange(60) == 7))
    assert not found["signal"]


def test_more_categories_than_a_byte_holds(tmp_path):
    rng = np.random.default_rng(0)
    site = np.concatenate([np.arange(400).repeat(3), rng.integers(6, size=1200)])
    table = pl.DataFrame(
        {"site": [f"s{n}" for n in site], "x": rng.random(2400), "y": np.where(site < 3, "a", "b")}
    )
    mapped, found = mapped_soundly(table, keep="site")
    mapped.save_rows(tmp_path / "rows.csv")
    check_rules(found, read_rows(tmp_path / "rows.csv"))
    assert found["score"]["value"] > 0.99


@pytest.mark.parametrize("with_empty", [False, True])
def test_infinite_cells_are_ordered_like_numbers(with_empty):
    x = np.random.default_rng(0).normal(size=300)
    x[:40], x[40:80], x[80:140] = -np.inf, np.inf, np.nan if with_empty else 0
    table = frame(x[:, None], np.where(np.isnan(x) if with_empty else x > 0, "yes", "no")).fill_nan(None)
    _, found = mapped_soundly(table, keep="x0")
    assert [(group["outcome"]["value"], group["recall"]) for group in found["subgroups"]] == [(1, 1), (0, 1)]


def test_a_rule_may_ask_only_whether_a_cell_is_filled(tmp_path):
    x = np.where(np.arange(200) < 60, np.nan, np.random.default_rng(0).normal(size=200))
    mapped, found = mapped_soundly(
        frame(x[:, None], np.where(np.isnan(x), "yes", "no")).fill_nan(None), keep="x0"
    )
    assert [group["rule"] for group in found["subgroups"]] == ["x0 is empty", "x0 is filled in"]
    mapped.save_rows(tmp_path / "rows.csv")
    check_rules(found, read_rows(tmp_path / "rows.csv"))


def test_trees_that_all_agree_still_give_a_number():
    x = np.random.default_rng(0).normal(size=300)
    mapped, _ = mapped_soundly(frame(x[:, None], np.where(x > 0, 0.1, 0.7)), task="regression")
    far = np.abs(x) > 0.5
    assert mapped.rows()["prediction"].to_numpy()[far] == pytest.approx(
        np.where(x > 0, 0.1, 0.7)[far], abs=0.02
    )


def test_constant_and_empty_columns_count_for_nothing():
    _, found = mapped_soundly(patients().with_columns(same=1, blank=pl.lit(None, pl.Float64)))
    assert [column["importance"] for column in found["columns"][-2:]] == [0, 0]
    assert found["signal"]


@pytest.mark.parametrize("y", [np.r_[np.zeros(299), 0.5], np.r_[np.full(299, 0.1), np.nextafter(0.1, 1)]])
def test_a_nearly_constant_number_is_no_signal(y):
    _, found = mapped_soundly(patients(300).with_columns(y=y), task="regression")
    assert (found["signal"], found["subgroups"]) == (False, [])


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e-18, 0), (1e30, 0), (1, 1.7e9)])
def test_the_scale_of_the_outcome_changes_nothing(scale, offset):
    table = patients(outcome="number")
    _, plain = mapped_soundly(table)
    _, scaled = mapped_soundly(table.with_columns(pl.col("y") * scale + offset))
    assert scaled["score"] == pytest.approx(plain["score"], abs=0.02)
    assert [group["rule"] for group in scaled["subgroups"]] == [group["rule"] for group in plain["subgroups"]]


def test_rows_with_no_outcome_are_answered_but_teach_nothing():
    table, unknown = patients(), np.arange(400) % 5 == 0
    mapped, found = mapped_soundly(table.with_columns(table["y"].scatter(np.flatnonzero(unknown), None)))
    without, _ = mapped_soundly(table.filter(~unknown))
    assert (found["rows"], found["rows_left_out"]) == (400, 80)
    assert mapped.rows().filter(~unknown).equals(without.rows())
    assert (
        mapped.rows().filter(unknown)["p_yes"].to_list()
        == without.model.predict_proba(table.filter(unknown))[:, 1].tolist()
    )
    for row in (0, 1):
        case = mapped.explain(row)
        assert not unknown[case.rows].any()
        assert row not in case.rows
        assert case.value == pytest.approx(mapped.rows()["p_yes"][row])


@pytest.mark.parametrize("distinct", [2, 3, 10, 15, 30])
@pytest.mark.parametrize("outcome", ["two", "number"])
def test_thirty_rows_are_enough_with_repeats(distinct, outcome):
    table = patients(outcome=outcome).sort("y").gather_every(399 // (distinct - 1)).head(distinct)
    mapped, found = mapped_soundly(pl.concat([table] * (30 // distinct)), trees=None)
    assert found["rows"] == 30
    assert mapped.rows().select("map_x", "map_y", "subgroup").n_unique() <= distinct


def test_copies_share_a_position_and_a_subgroup():
    X = np.repeat([[0.0, 0], [5, 0], [0, 5]], 30, axis=0)
    mapped, found = mapped_soundly(frame(X, np.repeat(["a", "b", "c"], 30)))
    assert mapped.rows().select("map_x", "map_y", "subgroup").n_unique() == len(found["subgroups"]) == 3


def test_disconnected_groups_stay_apart():
    x = np.r_[0:20, 1000:1020] + 0.5
    mapped, _ = mapped_soundly(frame(x[:, None], x > 500))
    position = mapped.result.position
    apart = np.linalg.norm(position[:, None] - position, axis=2) + np.diag(np.full(40, np.inf))
    assert np.array_equal(x[apart.argmin(axis=1)] > 500, x > 500)
