import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from analysis.tables import patients
from click.testing import CliRunner

import pellucid
from pellucid.analysis.predicting import sample as predict_sample
from pellucid.cli import main
from pellucid.data.batches import folder as batches_folder

MODEL = Path(__file__).parent.parent / "fixtures" / "models" / "v1-classes.pellucid"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):  # the command sets them
        monkeypatch.setenv(pool, "1")
    Path("parts").mkdir()


def run(*arguments):
    return CliRunner().invoke(main, ["predict", *map(str, (MODEL, *arguments))], catch_exceptions=False)


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("seed", range(4))
def test_any_cut_gives_the_answers_of_one_file(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    whole = patients(700, 1).with_columns(pl.col("ward").replace("west", "roof"))
    whole.write_parquet("whole.parquet")
    cuts = [0, 3, 3, *sorted(rng.integers(3, 700, 10)), 700]
    for number in range(len(cuts) - 1):
        whole[cuts[number] : cuts[number + 1]].write_parquet(f"parts/part.{number}.parquet")
    monkeypatch.setattr(batches_folder, "PIECE_ROWS", int(rng.integers(20, 100)))
    monkeypatch.setattr(predict_sample, "MOST_ROWS", 60 + 300 * seed)
    one = json.loads(run("whole.parquet", "--json", "--rows", "one.parquet").stdout)
    many = json.loads(run("parts", "--json", "--rows", "many", "--threads", 1 + seed % 2).stdout)
    assert many == one
    assert pl.read_parquet("many").equals(pl.read_parquet("one.parquet"))
    assert pellucid.predict_table(MODEL, "parts").to_dict() == one


def test_parts_as_other_programs_write_them():
    whole = patients(200, 1).with_columns(code=pl.lit("7")).sort("ward", nulls_last=True, maintain_order=True)
    for (ward,), part in whole.group_by("ward"):
        place = Path("parts", f"ward={ward or '__HIVE_DEFAULT_PARTITION__'}")
        place.mkdir()
        part = part.drop("ward")
        odd = part.select(reversed(part.columns)).cast({"age": pl.Float64})
        (odd if ward == "north" else part).write_parquet(place / "0.parquet")
    for name in ("_SUCCESS", ".0.parquet.crc", "more.csv"):
        Path("parts", name).touch()
    notes = " ".join(pellucid.predict_table(MODEL, "parts", rows="out").to_dict()["notes"])
    assert '1 file not named .parquet: "more.csv"' in notes
    assert 'differ in the type of "age"' in notes
    written = pl.read_parquet("out").sort("ward", nulls_last=True, maintain_order=True)
    assert written.select(whole.columns).equals(whole.cast({"age": pl.Float64}))
    assert written["p_yes"].equals(pellucid.predict_table(MODEL, whole).rows()["p_yes"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("parts", "--rows", "parts"), "among the input's parts"),
        (("parts", "--rows", "parts/out"), "among the input's parts"),
        (("parts", "--rows", "used"), "already in use"),
        (("parts", "--rows", "out.csv"), "Name a new folder"),
        (("parts", "--rows", "out", "-o", "out"), "one file"),
        (("parts", "-o", "parts/0.parquet"), "would replace the input"),
        (("parts", "-o", "report.csv"), "End the name in .html"),
        (("parts", "--rows", "out", "--id", "nobody"), "nobody"),
        (("used",), "no .parquet files"),
        (("parts/0.parquet", "--cluster", "127.0.0.1:0"), "is not a folder"),
    ],
)
def test_refusals_change_nothing(arguments, words):
    patients(20).write_parquet("parts/0.parquet")
    Path("used").mkdir()
    Path("used/notes.txt").write_text("mine")
    before, done = files(), run(*arguments)
    assert (done.exit_code, files()) == (2, before)
    assert words in done.stderr


@pytest.mark.parametrize("fault", ["columns", "type", "footer", "last pages"])
def test_a_bad_last_part_is_named_and_nothing_is_left(fault):
    patients(20).write_parquet("parts/0.parquet")
    last, path = patients(4000), Path("parts/1.parquet")
    changed = {"columns": last.drop("noise"), "type": last.cast({"age": pl.String})}
    changed.get(fault, last).write_parquet(path, row_group_size=1000)
    data = path.read_bytes()
    if fault == "footer":
        path.write_bytes(data[:-20])
    elif fault == "last pages":
        path.write_bytes(data[: len(data) // 2] + bytes(5000) + data[len(data) // 2 + 5000 :])
    before, done = files(), run("parts", "--rows", "out")
    assert (done.exit_code, files()) == (2, before)
    assert str(path) in done.stderr
