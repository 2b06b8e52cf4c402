import gzip
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from analysis.tables import patients
from click.testing import CliRunner
from scipy.stats import CensoredData, ecdf
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score

from pellucid import map_table, predict_table
from pellucid.analysis.predicting import sample as predict_sample
from pellucid.cli import main
from pellucid.data.batches import reading as batches
from pellucid.data.reading import load_table
from pellucid.views.predicting.report import predictions_scene

MODEL = Path(__file__).parent.parent / "fixtures" / "models" / "v1-classes.pellucid"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):  # the command sets them
        monkeypatch.setenv(pool, "1")


def run(*arguments, **given):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **given)


def predicted(table, model=MODEL, source="new.csv", **given):
    table.write_csv("new.csv")
    done = run("predict", model, source, "--json", "--rows", "rows.csv", "-o", "new.html", **given)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout), pl.read_csv("rows.csv")


@pytest.mark.parametrize("outcome", ["two", "many", "number"])
def test_validation_agrees_with_scikit_learn(outcome):
    patients(outcome=outcome).write_csv("t.csv")
    run("map", "t.csv", "--target", "y", "--trees", 24, "--json", "--model", "m")
    result, rows = predicted(patients(200, 1, outcome), "m")
    score = {"two": roc_auc_score, "many": accuracy_score, "number": r2_score}[outcome]
    expected = score(rows["y"], rows["p_yes" if outcome == "two" else "prediction"])
    assert result["validation"]["score"]["value"] == pytest.approx(expected)
    assert result["validation"]["subgroups"]
    for group in result["validation"]["subgroups"]:
        y = rows.filter(subgroup=group["id"])["y"]
        assert group["outcome"]["value"] == pytest.approx(
            (y == group["class"] if group["class"] else y).mean()
        )
    assert "First predictions" in run("predict", "m", "new.csv").stdout


def test_follow_up_is_validated_at_the_same_horizon():
    def followed(seed):
        return patients(300, seed).with_columns(days=np.random.default_rng(seed).integers(1, 900, 300))

    map_table(followed(0), "y", time="days", horizon=400, trees=24).save_model("m")
    lost = followed(1).filter(pl.col("days") < 400, y="no").height
    assert predicted(followed(1), "m")[0]["validation"]["rows"] == pytest.approx(300 - lost, abs=1)

    result = predict_table("m", new := followed(1))
    (section,) = (x for x in predictions_scene(result.result).sections if x.short_title == "Over time")
    curve = next(line for line in section.panels[0].lines if line.name == "Subgroup 1")
    rows = new.filter(result.rows()["subgroup"] == 1)
    reference = ecdf(CensoredData.right_censored(rows["days"], rows["y"] == "no")).sf
    assert curve.y[2::2] == pytest.approx(reference.evaluate(curve.x[2::2]))


def test_rows_that_lack_what_matters_are_counted_and_the_highest_risks_are_listed():
    def generated(rows, seed):
        people = patients(rows, seed).select("age", "marker")
        ill = (pl.col("age") > 65) | (pl.col("marker").fill_null(0) > 0.4)
        return people.with_columns(y=pl.when(ill).then(pl.lit("yes")).otherwise(pl.lit("no")))

    mapped, new = map_table(generated(400, 0), "y", trees=24), generated(30, 1).drop("y")

    def without(column):
        gappy = new.with_columns(pl.when(pl.int_range(30) % 10 != 3).then(column))
        return predict_table(mapped.model, gappy)

    assert "matter" not in str(without("marker").result.warnings)  # it was often empty in training
    result = without("age")
    assert 'empty in 3 of 30 rows: row 4 lacks "age"' in str(result.result.warnings)
    listing = predictions_scene(result.result).sections[0].panels[-1]
    risks = result.rows()["p_yes"]
    assert [risks[int(row[0]) - 1] for row in listing.rows] == sorted(risks, reverse=True)[:10]


def test_trouble_is_named():
    new = patients(6, 1).with_columns(
        age=pl.Series(["old", *"12345"]), ward=pl.lit("roof"), y=pl.Series(["maybe"] + ["no"] * 5)
    )
    result, _ = predicted(new)
    for words in ('"old" in line 2', '"roof" in line 2', '"maybe" in line 2', "no score"):
        assert words in " ".join(result["notes"])
    assert (result["unusual_rows"], result["validation"]["score"]) == (6, None)
    assert predicted(patients(100))[0]["copies_of_training_rows"] == 100
    assert predicted(patients(1, 1))[0]["rows"] == 1
    new.drop("age").write_csv("new.csv")
    assert 'needs: "age"' in run("predict", MODEL, "new.csv").stderr
    assert run("predict", MODEL, "new.csv", "--rows", "new.csv").exit_code == 2


def test_a_report_keeps_out_what_it_should():
    predicted(patients(40, 1).with_columns(name=pl.lit("Secretname"), ward=pl.lit("Secretward")))
    assert "Secretname" not in Path("new.html").read_text("utf-8")
    run("predict", MODEL, "new.csv", "-o", "new.html", "--no-row-data")
    assert "Secret" not in Path("new.html").read_text("utf-8")


def test_streams_give_the_answers_of_the_whole(monkeypatch):
    new = patients(600, 1)
    _, whole = predicted(new)
    new.write_parquet("new.parquet")
    monkeypatch.setattr(batches, "BLOCK_BYTES", 3000)
    monkeypatch.setattr(batches, "BATCH_CELLS", 500)
    monkeypatch.setattr(predict_sample, "MOST_ROWS", 200)
    for source in ("new.csv", "new.parquet", "-"):
        result, rows = predicted(new, source=source, input=gzip.compress(new.write_csv().encode()))
        assert rows.equals(whole)
        assert (result["rows"], result["validation"]["rows"]) == (600, 200)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_batches_are_the_table_that_the_reader_finds(encoding, end, monkeypatch):
    words = np.random.default_rng(0).choice(["café crème", '"a;\nb"', '5" nail', '"x ""y"""', ""], 900)
    lines = [
        "A title",
        "",
        "n;word;x",
        *(f"{n};{word};{n},5" for n, word in enumerate(words)),
        "",
        "Total;;9",
    ]
    Path("t.csv").write_bytes(end.join(lines).encode(encoding))
    monkeypatch.setattr(batches, "BLOCK_BYTES", 2001)
    parts, whole = list(batches.read_batches("t.csv")), load_table("t.csv")
    assert len(parts) > 3
    assert pl.concat([part.cells for part in parts]).fill_null("").equals(whole.cells.fill_null(""))
    assert np.concatenate([part.lines for part in parts]).tolist() == whole.lines.tolist()
