"""`pellucid sketch evaluate` and `pellucid sketch recognize`."""

import json
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from pellucid.analysis.sketch.evaluation import evaluate, split
from pellucid.cli import main
from pellucid.data.sketches.drawings import EXAMPLE, load_drawings
from pellucid.store.drawings import DrawingStore
from pellucid.store.workspace import Workspace

SCRIBBLE = np.random.default_rng(0).uniform(0, 400, (40, 2))


def save(path, session, drawings, **more):
    strokes = {label: [stroke.tolist() for stroke in drawing] for label, drawing in drawings.items()}
    Path(path).write_text(json.dumps({"session": session, "student": "A", "drawings": strokes, **more}))


def run(command):
    return CliRunner().invoke(main, ["sketch", *command.split()])


def answer(command):
    result = run(f"{command} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def drawings():
    return [replace(drawing, generated=False) for drawing in load_drawings(EXAMPLE)[0][:160]]


@pytest.fixture(autouse=True)
def folder(drawings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    for number, (_, own) in enumerate(groupby(drawings, lambda drawing: drawing.contributor)):
        save(f"class/{number:02}.json", 100 - number, {drawing.label: drawing.strokes for drawing in own})
    save("new.json", 1, {drawings[-1].label: drawings[-1].strokes, "[red]mess": [SCRIBBLE]})


def test_the_first_half_of_the_files_by_name_trains(drawings):
    expected = evaluate(drawings[:80], drawings[80:], "width,height", k=3)
    found = answer("evaluate class --features width,height -k 3")
    assert (found["right"], found["total"], found["accuracy"]) == expected[:3]
    assert np.trace(found["confusion"]) == found["right"]
    assert f"{expected.right}/80" in run("evaluate class --features width,height -k 3").stdout


def test_a_flattering_or_generated_score_says_so():
    assert "flatter" in answer("evaluate class --test class")["notes"][0]
    assert "generated" in run(f"evaluate {EXAMPLE} --test new.json").stdout
    assert "No training drawing is labelled [red]mess" in run("evaluate class --test new.json").stdout


def test_generated_drawings_stay_out_of_a_real_score(drawings):
    before = answer("evaluate class")
    save("class/zz.json", 5, {"car": drawings[0].strokes}, generated=True)
    assert answer("evaluate class") == before


def test_a_drawing_far_outside_the_pad_is_named_and_kept():
    save("class/0.json", 5, {"car": [SCRIBBLE * 3], "fish": [SCRIBBLE]})
    found = answer("evaluate class --features width")
    assert (found["outside_pad"], found["training"] + found["total"]) == (1, 162)
    assert "car from 5" in found["notes"][0]
    assert answer("evaluate class --features width --clean")["notes"] == []


def test_the_best_k_is_chosen_without_the_test_drawings():
    one, other = (
        answer(f"evaluate class --test {test} --features box -k best") for test in ("class", "new.json")
    )
    assert one["k"] == other["k"] == max(one["curve"], key=lambda point: point["accuracy"])["k"]
    assert f"The best k is {one['k']}" in run("evaluate class --test class --features box -k best").stdout


@pytest.mark.parametrize("classifier", ["knn", "network", "forest"])
def test_regions_hold_the_guess_at_each_cell(drawings, classifier):
    answer(f"evaluate class --features width,height --classifier {classifier} -o r.png --resolution 20")
    recogniser = evaluate(*split(drawings), "width,height", classifier).recogniser
    centres = (np.arange(20) + 0.5) / 20
    points = np.stack(np.meshgrid(centres, centres[::-1]), axis=-1).reshape(-1, 2)
    with Image.open("r.png") as image:
        assert np.array_equal(np.ravel(image), recogniser.shares(points).argmax(axis=1))


def test_recognize_is_sure_of_a_drawing_but_not_of_a_scribble(drawings):
    drawing, scribble = answer("recognize class new.json")["guesses"]
    assert (drawing["label"], drawing["sure"], scribble["sure"]) == (drawings[-1].label, True, False)
    assert answer("recognize class new.json --all")["guesses"][0]["nearest"][0]["place"] == 159
    assert "not sure" in run("recognize class new.json").stdout


def test_a_workspaces_corrections_change_guesses_but_not_the_score(drawings):
    store = DrawingStore(Workspace("space"))
    store.add(drawings)
    store.teach("wool", (SCRIBBLE,))
    guess = answer("recognize space new.json")["guesses"][1]
    assert (guess["label"], guess["sure"]) == ("wool", True)
    assert answer("evaluate space") == answer("evaluate class")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate class --features depth", "Choose from strokes"),
        ("evaluate class --classifier forest -k 3", "-k selects k-NN"),
        ("evaluate class -o r.png", "--features width,height"),
        ("evaluate class -k 0", "or best"),
        ("evaluate new.json --test class -k best", "two contributors"),
        ("evaluate class --weights 1,2", "one weight for each"),
        ("evaluate class --features width,height --weights 1,nan", "above 0"),
        ("evaluate new.json", "--test"),
        ("evaluate class --test new.json -o new.json", "new.json"),
        ("recognize class missing.json", "missing.json"),
    ],
)
def test_bad_input_gets_one_message(command, message):
    result = run(command)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
