"""The sketch studio's API, on a real server."""

import io
import json
import subprocess
import sys
import zipfile
from threading import Event

import numpy as np
import pytest
from app.running import RunningApp
from app.studio_data import API, class_zip, from_pad, get, imported, listed, post
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier

from pellucid.app.sketches import answers, studio
from pellucid.app.sketches.studio import USUAL
from pellucid.data.sketches.drawings import PROMPTS, read_drawings
from pellucid.data.sketches.generating import generate_sketches
from pellucid.store.drawings import DrawingStore
from pellucid.store.workspace import Workspace

FISH = generate_sketches(1, seed=99)[1]
SIZE = {"features": "width,height"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with RunningApp(tmp_path_factory.mktemp("studio"), classroom=True) as running:
        yield running


@pytest.fixture
def empty(server):
    for contributor in get(server, "drawings", source="own")["contributors"]:
        server.owner.delete(f"{API}contributors/{contributor['id']}").raise_for_status()
    server.owner.delete(API + "teach")
    server.owner.put(API + "settings", json={"live": False, "labels": PROMPTS})
    return server


@pytest.fixture
def app(empty):
    imported(empty, class_zip(12))
    return empty


def exported(app, **query):
    archive = zipfile.ZipFile(
        io.BytesIO(app.owner.get(API + "export", params=query).raise_for_status().content)
    )
    return {name: archive.read(name) for name in archive.namelist()}


def test_with_too_few_drawings_the_generated_ones_stand_in(empty):
    assert get(empty, "drawings")["generated"]
    assert empty.owner.get(API + "export").status_code == 422
    empty.guest.post("/class/api/drawings", json=from_pad("1")).raise_for_status()
    assert (get(empty, "drawings")["count"], get(empty, "drawings")["generated"]) == (1, False)
    model = get(empty, "model", **SIZE)
    assert model["generated"]
    shown = get(empty, "drawings", source="example")["contributors"]
    assert model["points"]["id"] == [drawing["id"] for one in shown for drawing in one["drawings"]]
    assert max(model["points"]["id"]) < 0
    guess = post(empty, "guess", {"strokes": listed(FISH)}, source="example")
    assert (guess["label"], guess["generated"]) == ("fish", True)
    assert empty.owner.get(API + "model?source=own").status_code == 422


def test_importing_names_a_bad_file_and_adds_nothing_twice(empty):
    *progress, result = imported(empty, class_zip(3, broken="{"))
    assert progress[-1] == {"stage": "saving", "done": 24, "total": 24}
    assert (result["added"], len(result["problems"])) == (24, 1)
    assert "broken.json" in result["problems"][0]
    assert imported(empty, class_zip(3))[-1] == {"finished": True, "added": 0, "skipped": 24, "problems": []}
    assert "bad.zip" in imported(empty, b"PK no", "bad.zip")[-1]["problems"][0]


@pytest.mark.parametrize(
    ("query", "options"), [({}, []), (SIZE | {"k": 3}, ["--features=width,height", "-k3"])]
)
def test_the_page_and_the_command_give_one_score(app, query, options):
    post(app, "teach", {"strokes": listed(FISH), "label": "car"})
    command = [sys.executable, "-m", "pellucid", "sketch", "evaluate", app.workspace, "--json", *options]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    score = get(app, "model", **query)["score"]
    assert (score["right"], score["total"]) == (printed["right"], printed["total"])


def test_predictions_and_regions_match_scikit_learn(app):
    model = get(app, "model", k=1, **SIZE)
    points = {name: np.array(values) for name, values in model["points"].items()}
    X, test = np.column_stack([points["x"], points["y"]]), points["test"]
    reference = KNeighborsClassifier(1).fit(X[~test], points["label"][~test])
    assert reference.predict(X[test]).tolist() == points["predicted"][test].tolist()
    view = SIZE | {"k": 1, "left": 0.2, "right": 0.8, "bottom": 0, "top": 0.5, "width": 6, "height": 5}
    regions = get(app, "regions", **view)
    centres = [(0.25 + across / 10, 0.45 - down / 10) for down in range(5) for across in range(6)]
    assert regions["cells"] == reference.predict(centres).tolist()
    reds = ",".join(f"0{place}0000" for place in range(8))
    picture = app.owner.get(API + "regions.png", params=view | {"colours": reds}).content
    assert np.array(Image.open(io.BytesIO(picture)))[:, :, 0].ravel().tolist() == regions["cells"]


@pytest.mark.parametrize("classifier", ["knn", "network", "forest"])
def test_a_test_drawing_is_explained_and_the_map_shaded_as_it_was_scored(app, classifier):
    model = get(app, "model", classifier=classifier)
    number, x, y, predicted = (model["points"][name][-1] for name in ("id", "x", "y", "predicted"))
    guess = get(app, "guess", id=number, classifier=classifier)
    assert guess["label"] == model["labels"][predicted]
    assert (guess["nearest"][0]["weight"] is None) == (classifier != "knn")
    spot = {"left": x - 1e-6, "right": x + 1e-6, "bottom": y - 1e-6, "top": y + 1e-6, "width": 1, "height": 1}
    assert get(app, "regions", classifier=classifier, **spot)["cells"] == [predicted]
    assert app.owner.get(API + "guess", params={"id": model["points"]["id"][0]}).status_code == 404


def test_the_review_names_a_mislabelled_drawing_until_it_is_flagged(app):
    slip = from_pad("1", "1700000000000", label="clock", strokes=listed(FISH))
    app.guest.post("/class/api/drawings", json=slip).raise_for_status()
    (suspect,) = (one for one in get(app, "review", **SIZE)["suspects"] if one["label"] == "clock")
    assert suspect["reason"] == "looks like fish"
    app.owner.put(f"{API}drawings/{suspect['id']}/flag", json={"flagged": True})
    assert suspect not in get(app, "review", **SIZE)["suspects"]


def test_generated_drawings_do_not_stand_in_for_a_classs_own_labels(empty):
    empty.owner.put(API + "settings", json={"live": True, "labels": ["sun", "moon"]})
    get(empty, "model")
    answer = empty.guest.post("/class/api/guess", json={"strokes": listed(FISH)})
    assert "First add 16 drawings" in answer.json()["error"]


@pytest.mark.parametrize("classifier", ["knn", "network", "forest"])
def test_a_correction_counts_at_once_and_leaves_the_test_alone(app, classifier):
    before = get(app, "model", classifier=classifier)
    assert before["chart"]["kind"] == "map"
    guess = post(app, "guess", {"strokes": listed(FISH)}, classifier=classifier)
    assert (guess["label"], len(guess["point"]), len(guess["box"])) == ("fish", 2, 4)
    tested = {one for one, test in zip(before["points"]["id"], before["points"]["test"], strict=True) if test}
    assert not tested & {near["id"] for near in guess["nearest"]}
    for label in ("shark", "whale"):
        taught = post(app, "teach", {"strokes": listed(FISH), "label": label}, classifier=classifier)
        assert (taught["label"], taught["taught"], taught["nearest"][0]["id"]) == (label, 1, None)
    assert get(app, "model", classifier=classifier) == before | {"taught": 1}
    app.owner.delete(API + "teach")
    assert post(app, "guess", {"strokes": listed(FISH)}, classifier=classifier) == guess


def test_flagged_drawings_leave_neighbours_scores_and_exports(app):
    get(app, "model")
    near = post(app, "guess", {"strokes": listed(FISH)})["nearest"][0]["id"]
    last = get(app, "drawings")["contributors"][-1]
    app.owner.put(f"{API}drawings/{near}/flag", json={"flagged": True}).raise_for_status()
    assert near not in [one["id"] for one in post(app, "guess", {"strokes": listed(FISH)})["nearest"]]
    app.owner.put(f"{API}contributors/{last['id']}/flag", json={"flagged": True}).raise_for_status()
    ids = get(app, "model", **SIZE)["points"]["id"]
    assert not {near, *(drawing["id"] for drawing in last["drawings"])} & set(ids)
    assert len(ids) == len(json.loads(exported(app)["samples.json"])) == 96 - 9
    assert get(app, "drawings")["count"] == 96


def test_exports_hold_names_only_if_asked(app):
    for files in (exported(app), exported(app, what="features", **SIZE)):
        assert not any(b"Secret" in content or b"17000000000" in content for content in files.values())
    assert b"Secret 3" in exported(app, names=1)["samples.json"]


def test_the_join_token_sees_no_names(app):
    get(app, "model")
    body = {"strokes": listed(FISH)}
    assert app.guest.post("/class/api/guess", json=body).status_code == 403
    app.owner.put(API + "settings", json={"live": True, "labels": ["<b>cat", "dog", "dog"]})
    assert app.guest.get("/class/api/settings").json() == {"labels": ["<b>cat", "dog"], "live": True}
    answer = app.guest.post("/class/api/guess", json=body)
    assert "Secret" not in answer.text
    assert set(answer.json()) == {"label", "sure", "doubt", "shares", "generated", "nearest"}
    assert {tuple(near) for near in answer.json()["nearest"]} == {("label", "path", "weight")}
    for path in ("drawings", "export", "model", "settings", "import", "guess", "teach", "contributors/1"):
        for method in ("GET", "PUT", "POST", "DELETE"):
            assert app.guest.request(method, API + path).status_code == 403
    assert app.guest.get("/class/api/drawings").status_code == 405


def test_bad_input_is_refused_and_an_empty_pad_has_no_guess(app):
    for change in ({"strokes": []}, {"strokes": [[[1]]]}, {"name": " "}, {"id": None}, {"label": ["x"]}):
        assert app.guest.post("/class/api/drawings", json=from_pad("1", **change)).status_code == 422
    for query in ("model?k=0", "model?features=no", "model?classifier=no", "regions.png", "regions?left=nan"):
        assert app.owner.get(API + query).status_code == 422
    for number in ("-1", "999999", "9" * 30):
        assert app.owner.delete(f"{API}drawings/{number}").status_code == 404
    assert post(app, "guess", {"strokes": []})["label"] is None
    assert len(get(app, "regions", features="width", width=3, height=2)["cells"]) == 6
    assert get(app, "drawings")["count"] == 96


def test_a_guess_does_not_wait_for_retraining(tmp_path, monkeypatch):
    store, drawings = DrawingStore(Workspace(tmp_path)), read_drawings("class.zip", class_zip(8))[0]
    store.add(drawings[:32])
    kept, train, started, allowed = studio.Studio(store), studio.train, Event(), Event()
    first = answers.guess(kept, USUAL, FISH.strokes)

    def held_up(*arguments):
        started.set()
        allowed.wait(60)
        return train(*arguments)

    monkeypatch.setattr(studio, "train", held_up)
    store.add(drawings[32:])
    assert answers.guess(kept, USUAL, FISH.strokes) == first
    assert started.wait(60)
    assert answers.guess(kept, USUAL, FISH.strokes) == first
    allowed.set()
    assert len(kept.current(USUAL).material.training) == 32
