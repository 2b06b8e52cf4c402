"""Ways in which a score becomes a lie, on generated tables whose truth is known."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import CensoredData, ecdf

import pellucid
from pellucid.algorithms import survival
from pellucid.algorithms.copies import join_units


def frame(X, **more):
    return pl.DataFrame(X, schema=[f"x{i}" for i in range(X.shape[1])], orient="row").with_columns(
        pl.Series(name, cells) for name, cells in more.items()
    )


def left_out(summary):
    return {c["name"] for c in summary["columns"] if not c["used"]} - {summary["target"]}


def repeated_noise(seed, jitter, name, spell):
    rng = np.random.default_rng(seed)
    subject = rng.permutation(np.repeat(np.arange(60), 10))
    X = rng.normal(size=(60, 12))[subject] + jitter * rng.normal(size=(600, 12))
    codes = [spell(number) for number in rng.permutation(60)[subject]]
    return frame(X, **{name: codes, "sick": rng.integers(2, size=60)[subject]})


@pytest.mark.parametrize("jitter", [0, 0.05, 0.6, 1.5])
@pytest.mark.parametrize(
    ("name", "spell"), [("patient_id", int), ("who", lambda n: f"P{n:03}"), ("zz", lambda n: int(n) + 100)]
)
def test_noise_repeated_under_a_subject_has_no_signal(jitter, name, spell):
    summary = pellucid.map_table(repeated_noise(0, jitter, name, spell), "sick").to_dict()
    assert not summary["signal"]
    assert left_out(summary) == {name}
    assert any("one subject" in note and name in note for note in summary["notes"])


def test_scattered_codes_and_keep():
    table = repeated_noise(1, 0.1, "zz", lambda n: int(n) ** 2 * 37)
    assert left_out(pellucid.map_table(table, "sick").to_dict()) == {"zz"}
    assert pellucid.map_table(table, "sick", keep="zz").result.score.estimate.value > 0.95


def test_group_names_the_subjects_through_every_door():
    table = repeated_noise(2, 0.1, "site", int)
    X, y = table.drop("site", "sick"), table["sick"]
    assert pellucid.ForestMapClassifier(random_state=0).fit(X, y).score_["value"] > 0.95
    assert not pellucid.ForestMapClassifier(random_state=0).fit(X, y, groups=table["site"]).signal_
    assert not pellucid.ForestMapClassifier(random_state=0).fit(table.drop("sick"), y).signal_
    assert not pellucid.map_table(table, "sick", group="site").result.signal
    with pytest.raises(pellucid.InputError, match="only 2 subjects"):
        pellucid.map_table(table.with_columns(pl.col("site") % 2), "sick", group="site")


def test_a_real_signal_survives_grouping():
    table = repeated_noise(3, 0.2, "who", int).with_columns(sick=pl.col("x0").mean().over("who") > 0)
    result = pellucid.map_table(table, "sick").result
    assert result.signal
    assert result.score.estimate.value > 0.9


@pytest.mark.parametrize("copies", [1, 3])
def test_a_measurement_that_goes_with_others_is_no_subject(copies):
    rng = np.random.default_rng(4)
    age = rng.integers(20, 80, 300)
    X = age[:, None] + rng.normal(size=(300, 5))
    table = frame(X, age=age, chol=rng.integers(120, 400, 300), sick=age + rng.normal(0, 15, 300) > 50)
    assert left_out(pellucid.map_table(pl.concat([table] * copies), "sick").to_dict()) == set()


def test_units_join_through_shared_records():
    units = join_units(np.array([0, 1, 1, 2, 3, 4]), np.array([0, 0, 1, 1, 2, 3]))
    assert units.tolist() == [0, 0, 0, 0, 1, 2]


def test_a_column_whose_presence_tells_is_left_out_until_kept():
    rng = np.random.default_rng(5)
    died = rng.random(300) < 0.3
    cause = np.where(died & (rng.random(300) < 0.5), rng.normal(size=300), np.nan)
    lab = np.where(rng.random(300) < 0.3 + 0.3 * died, rng.normal(size=300), np.nan)
    table = frame(rng.normal(size=(300, 3)), cause=cause, lab=lab, died=died)
    mapped = pellucid.map_table(table, "died")
    assert left_out(mapped.to_dict()) == {"cause"}
    assert "cause is left out" in mapped.result.warnings[0]
    assert left_out(pellucid.map_table(table, "died", keep="cause").to_dict()) == set()


def test_a_nearly_perfect_measurement_stays_in_and_is_questioned():
    rng = np.random.default_rng(6)
    sick = rng.integers(2, size=400)
    mapped = pellucid.map_table(
        frame(rng.normal(size=(400, 4)), assay=5 * sick + rng.normal(size=400), sick=sick), "sick"
    )
    warning = mapped.result.warnings[0]
    assert left_out(mapped.to_dict()) == set()
    assert warning.startswith("assay") and "known before the outcome?" in warning
    assert 0.35 < float(warning.split("the score is AUC ")[1][:5]) < 0.65


@pytest.mark.parametrize(
    ("name", "target", "expected"),
    [
        ("titanic3.xls", "survived", {"boat", "body"}),
        ("Heart.csv", "AHD", set()),
        ("titanic.csv", "Survived", set()),
        ("Telco-Customer-Churn.csv", "Churn", set()),
        ("winequality-red.csv", "quality", set()),
        ("penguins.csv", "species", set()),
    ],
)
def test_real_tables_lose_only_their_leaks(real_data, name, target, expected):
    columns = pellucid.map_table(real_data / "tables" / name, target, trees=24).result.columns
    assert {c.name for c in columns if c.reason and ("away" in c.reason or "subject" in c.reason)} == expected


def cohort(seed, rows, effect, loss_effect, time="follow_up_months"):
    """Exponential times: x0 raises the hazard of the event, x1 that of being lost."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5))
    X[:, :2] = X[:, :2] > 0
    until_event = rng.exponential(30 / effect ** X[:, 0])
    until_lost = np.minimum(rng.exponential(60 / loss_effect ** X[:, 1]), 48)
    return frame(X, **{time: np.minimum(until_event, until_lost).round(2), "died": until_event < until_lost})


def test_kaplan_meier_and_censoring_weights_agree_with_scipy():
    rng = np.random.default_rng(7)
    time, event = rng.integers(1, 20, 200).astype(float), rng.random(200) < 0.6
    reference = ecdf(CensoredData.right_censored(time, ~event)).sf
    curve = survival.kaplan_meier(time, event)
    np.testing.assert_allclose(curve.event_free, reference.evaluate(curve.time))
    high = reference.confidence_interval(0.95).high.evaluate(10.5)
    assert curve.at(10.5)[0] + 1.959964 * curve.at(10.5)[1] ** 0.5 == pytest.approx(high)
    weights = survival.censoring_weights(time, event, 10.5, np.zeros(200, int))
    assert np.average(event & (time <= 10.5), weights=weights) == pytest.approx(1 - reference.evaluate(10.5))


def test_risks_are_of_the_event_by_the_horizon():
    mapped = pellucid.map_table(cohort(8, 3000, 3, 1.5), "died", horizon=24)
    summary, truth = mapped.to_dict(), 1 - np.exp(-24 / np.array([10, 30]))
    assert left_out(summary) == {"follow_up_months"}
    assert summary["follow_up"]["censored"] > 500
    assert summary["rows_left_out"] == 0
    assert [group["outcome"]["value"] for group in summary["subgroups"]] == pytest.approx(truth, abs=0.04)
    assert mapped.rows()["p_True"].mean() == pytest.approx(truth.mean(), abs=0.03)
    assert all(len(group["kaplan_meier"]["time"]) > 100 for group in summary["subgroups"])
    assert "Kaplan-Meier curves" in mapped.to_html()


@pytest.mark.parametrize("seed", range(4))
def test_being_lost_early_is_not_mistaken_for_risk(seed):
    assert not pellucid.map_table(cohort(seed, 2000, 1, 6), "died").result.signal


@pytest.mark.parametrize(
    ("name", "is_time"),
    [
        ("futime", True), ("Survival Months", True), ("OS_time", True), ("time", True), ("days_to_death", True),
        ("FollowUp (years)", True), ("followup_visits", False), ("clotting time", False), ("years", False),
    ],
)  # fmt: skip
def test_plain_names_of_follow_up_time(name, is_time):
    outcome = pellucid.map_table(cohort(9, 200, 2, 1, time=name), "died", trees=12).result.outcome
    assert (outcome.follow_up is not None) == is_time


def test_the_event_is_what_ends_follow_up():
    table = cohort(10, 300, 2, 1)
    for name, coded, event in (("survived", ~pl.col("died"), "False"), ("status", pl.col("died") + 1, "2")):
        assert (
            pellucid.map_table(table.with_columns(coded.alias(name)).drop("died"), name).to_dict()["positive"]
            == event
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"horizon": 500}, "or less"),
        ({"horizon": 0.0001}, "too few"),
        ({"time": "x2"}, "Correct that cell"),
        ({"time": "died"}, "cannot be the outcome"),
        ({"horizon": 5, "ignore": "follow_up_months"}, "needs a follow-up time"),
    ],
)
def test_impossible_follow_up_is_explained(options, message):
    with pytest.raises(pellucid.InputError, match=message):
        pellucid.map_table(cohort(11, 200, 2, 1), "died", **options)


def test_a_new_row_joins_no_subgroup_whose_rule_it_cannot_meet():
    rng = np.random.default_rng(12)
    X = np.column_stack([rng.integers(2, size=400), rng.normal(size=400)])
    model = pellucid.ForestMapClassifier(random_state=0).fit(X, rng.random(400) < 0.1 + 0.7 * X[:, 0])
    assert model.predict_subgroup(np.array([[1, np.nan], [0, np.nan], [np.nan, 0]])).tolist() == [1, 2, -1]
    assert not any(c["missing"] for group in model.subgroup_details_ for c in group["conditions"])
