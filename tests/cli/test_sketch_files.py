"""`pellucid sketch import` and `export`."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier

from pellucid.analysis.sketch.evaluation import split
from pellucid.analysis.sketch.export import export_drawings
from pellucid.cli import main
from pellucid.data.sketches.drawings import PROMPTS, load_drawings
from pellucid.data.sketches.generating import generate_sketches
from pellucid.store.drawings import DrawingStore
from pellucid.store.workspace import Workspace


def run(*arguments, code=0):
    result = CliRunner().invoke(main, ["sketch", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def read(path):
    return json.loads(Path(path).read_text("utf-8"))


@pytest.fixture(autouse=True)
def saved_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("saved").mkdir()
    for n in range(1, 5):
        drawings = {"car": [[[10, 50], [10 + 100 * n, 50]]], "=1+1": [[[5, 5]], [[5, 5 + 10 * n]]]}
        record = {"student": f"Secret {n}", "session": 1700000000000 + n, "drawings": drawings}
        Path(f"saved/{n}.json").write_text(json.dumps(record))


def test_importing_twice_adds_nothing_and_flagged_drawings_are_not_exported():
    Path("saved/bad.json").write_text("{")
    first = run("import", "saved", "class")
    assert "Added 8" in first.stdout
    assert "bad.json" in first.stderr
    assert "Added 0" in run("import", "saved", "class").stdout
    DrawingStore(Workspace("class")).flag("contributors", 1, True)
    run("export", "class", "-o", "out", "--names")
    samples = read("out/samples.json")
    assert len(samples) == 6
    assert samples[0] == {"id": 1, "label": "car", "student_name": "Secret 2", "student_id": 1700000000002}


def test_the_export_holds_strokes_pictures_and_features_scaled_by_training_rows():
    assert "8 of 8 drawings (100%)" in run("export", "saved", "out", "--features", "width,height").stderr
    assert read("out/json/1.json") == [[[10, 50], [110, 50]]]
    picture = np.array(Image.open("out/img/1.png"))
    assert picture.shape == (400, 400)
    assert np.flatnonzero(picture[:, 60] == 0).tolist() == [49, 50, 51]
    assert read("out/scaling.json")["max"] == [200, 20]
    assert read("out/testing.json")["samples"][0] == {"id": 5, "label": "car", "point": [1.5, 0]}
    assert Path("out/training.csv").read_text().startswith("width,height,label\n0.5,0.0,0\n0.0,0.5,1\n")
    assert read("out/scaling.json")["labels"] == ["car", "=1+1"]


def test_names_and_times_are_left_out_by_default():
    run("export", "saved/1.json", "-o", "out.zip")
    with zipfile.ZipFile("out.zip") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"Contributor 1" in content
    assert b"Secret" not in content
    assert b"1700000000" not in content


@pytest.mark.parametrize("output", ["out", "out.zip"])
@pytest.mark.parametrize("options", [[], ["--names"]])
def test_an_export_is_imported_whole_and_once(output, options):
    run("export", "saved", "-o", output, *options)
    (before, _), (after, problems) = load_drawings("saved"), load_drawings(output)
    assert problems == []
    assert [[one.key() for one in half] for half in split(after)] == [
        [one.key() for one in half] for half in split(before)
    ]
    assert after[0].name == ("Secret 1" if options else "Contributor 1")
    assert len(load_drawings(".")[0]) == 8
    for workspace, first, second in (("a", output, "saved"), ("b", "saved", output)):
        assert "Added 8" in run("import", first, workspace).stdout
        assert "Added 0" in run("import", second, workspace).stdout


def test_the_first_contributors_of_two_exports_stay_two_people():
    for number in "12":
        run("export", f"saved/{number}.json", "-o", f"{number}.zip")
        run("import", f"{number}.zip", "both")
    assert len(DrawingStore(Workspace("both")).gallery()) == 2


def test_nothing_is_replaced_or_half_written():
    def interrupt(stage, done):
        raise KeyboardInterrupt

    Path("old.zip").write_text("old")
    before = sorted(Path().rglob("*"))
    for output in ("out", "old.zip"):
        with pytest.raises(KeyboardInterrupt):
            export_drawings(load_drawings("saved")[0], output, "width", progress=interrupt)
    assert "already in use" in run("export", "saved", "-o", "saved", code=2).stderr
    assert "replace the input" in run("export", "old.zip", "-o", "old.zip", code=2).stderr
    assert "generated" in run("import", "example:sketches", code=2).stderr
    assert sorted(Path().rglob("*")) == before
    assert Path("old.zip").read_text() == "old"


def test_generated_drawings_are_marked_and_never_mixed_in():
    assert export_drawings(load_drawings("saved")[0] + generate_sketches(2), "mixed", "width") == 8
    assert not any("generated" in sample for sample in read("mixed/samples.json"))
    export_drawings(generate_sketches(2), "made", "width")
    assert all(sample["generated"] for sample in read("made/samples.json"))
    assert "generated" in run("import", "made", code=2).stderr


def test_scikit_learn_scores_the_csv_as_we_do():
    run("export", "example:sketches", "-o", "out", "--features", "box")
    training, test = (pd.read_csv(f"out/{part}.csv") for part in ("training", "testing"))
    y, truth = training.pop("label"), test.pop("label")
    assert [PROMPTS[place] for place in y[:8]] == [one["label"] for one in read("out/samples.json")[:8]]
    ours = json.loads(
        run("evaluate", "example:sketches", "--features=box", "--ties=smallest", "--json").stdout
    )
    assert (
        ours["right"]
        == (KNeighborsClassifier(10, algorithm="brute").fit(training, y).predict(test) == truth).sum()
    )
