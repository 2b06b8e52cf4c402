"""The Learn page's API, against the command that it shows."""

import asyncio
import json
import shlex
from contextlib import chdir

import pytest
from app.running import RunningApp
from click.testing import CliRunner
from starlette.exceptions import HTTPException

from pellucid.analysis.learning.registry import LEARNERS
from pellucid.analysis.learning.settings import settings_from
from pellucid.app.learning.catalogue import catalogue
from pellucid.app.learning.worker import Worker
from pellucid.cli import main
from pellucid.errors import InputError

ENTRIES = {entry["name"]: entry for entry in catalogue()["learners"]}
POINTS = [[1 + i / 3, 2 + i % 3 + i / 4, "AB"[i > 9]] for i in range(20)]
IRIS = {"algorithm": "knn", "table": "example:iris"}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with RunningApp(tmp_path_factory.mktemp("workspace")) as running:
        yield running


def replay(app, **body):
    reply = app.owner.post("/api/learn/replay", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


def from_the_command(reply, folder):
    with chdir(folder):
        ran = CliRunner().invoke(main, [*shlex.split(reply["command"])[1:], "--json"])
    assert ran.exit_code == 0, ran.output
    return json.loads(ran.stdout)


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_opens_on_an_example_as_its_command_does(app, name, tmp_path):
    reply = replay(app, algorithm=name, table=ENTRIES[name]["examples"][0])
    assert reply["answers"]["scene"]["title"] == LEARNERS[name].title
    assert reply["result"] == from_the_command(reply, tmp_path)


@pytest.mark.parametrize("name", [name for name, learner in LEARNERS.items() if learner.takes != "text"])
def test_painted_points_are_the_file_that_the_command_reads(app, name, tmp_path):
    reply = replay(app, algorithm=name, points=POINTS)
    (tmp_path / "points.csv").write_text(reply["csv"])
    assert reply["inputs"] == (["x"] if LEARNERS[name].gives == ("number",) else ["x", "y"])
    assert reply["result"] == from_the_command(reply, tmp_path)


def test_every_option_reaches_the_learner_and_the_command(app, tmp_path):
    options = {"target": "species", "positive": "virginica", "scale": "max", "folds": 3, "case": "-1,3,2"}
    reply = replay(app, **IRIS, **options, ignore=["sepal width (cm)"], set=["k=9", "weights=distance"])
    assert reply["result"] == from_the_command(reply, tmp_path) != replay(app, **IRIS)["result"]


@pytest.mark.parametrize("name", LEARNERS)
def test_the_form_offers_only_values_that_the_learner_takes(name):
    learner = LEARNERS[name]
    for control in ENTRIES[name]["settings"]:
        assert settings_from(learner, [f"{control['name']}={control['default']}"]) == settings_from(learner)
        for word in control["choices"]:
            chosen = getattr(settings_from(learner, [f"{control['name']}={word}"]), control["name"])
            assert str(chosen).lower() == word


def test_an_upload_is_learned_from_until_it_is_deleted(app, tmp_path):
    text = "size,kind\n" + "".join(f"{i}.5,{'ab'[i > 5]}\n" for i in range(12))
    (tmp_path / "-my sizes.csv").write_text(text)
    table = app.owner.post("/api/tables", params={"name": "-my sizes.csv"}, content=text).json()["id"]
    reply = replay(app, algorithm="logistic", table=table)
    assert reply["result"] == from_the_command(reply, tmp_path)
    assert str(app.workspace) not in json.dumps(reply)
    app.owner.delete(f"/api/tables/{table}").raise_for_status()
    assert app.owner.post("/api/learn/columns", json={"table": table}).status_code == 404


def test_an_upload_is_read_as_asked(app, tmp_path):
    data = ("größe|code|y\n" + "".join(f"{i},5|{i % 3}|{i % 4}\n" for i in range(12))).encode("cp850")
    (tmp_path / "old.txt").write_bytes(data)
    table = app.owner.post("/api/tables", params={"name": "old.txt"}, content=data).json()["id"]
    reading = {"encoding": "cp850", "delimiter": "|", "decimal": ",", "kinds": {"code": "category"}}
    columns = app.owner.post("/api/learn/columns", json={"table": table, "reading": reading})
    assert columns.json() == {"columns": ["größe", "code", "y"]}
    reply = replay(app, algorithm="knn", table=table, reading=reading, task="regression")
    assert reply["result"]["inputs"] == ["größe", "code=0", "code=1", "code=2"]
    assert reply["result"]["task"] == "regression"
    assert reply["result"] == from_the_command(reply, tmp_path)


def test_a_request_cannot_name_a_path(app, tmp_path):
    path = tmp_path / "private.csv"
    path.write_text("hidden,y\n1,a\n2,b\n3,a\n")
    for table in (str(path), f"../../{tmp_path.name}/private.csv", "-", "example:../iris", "", None, [1]):
        for reply in (
            app.owner.post("/api/learn/replay", json=IRIS | {"table": table}),
            app.owner.post("/api/learn/columns", json={"table": table}),
        ):
            assert reply.status_code in (404, 422)
            assert "hidden" not in reply.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"algorithm": ["knn"]}, "algorithm must be one of"),
        ({"output": "page.html"}, "no setting"),
        ({"set": ["k=0"]}, "at least 1"),
        ({"set": "k=3"}, "list of texts"),
        ({"reading": "tabs"}, "must be an object"),
        ({"reading": {"path": "other.csv"}}, "no setting"),
        ({"task": "guessing"}, "classification, regression"),
        ({"folds": "3"}, "whole number"),
        ({"scale": "huge"}, "one of none"),
        ({"target": "colour"}, "colour"),
        ({"points": [[1, 1, "A"], [2, 2, "A"]]}, "second class"),
        ({"points": [[1, 1, "A"], [2, 11, "B"]]}, "Point 2"),
        ({"points": POINTS * 51}, "2 to 1,000"),
        ({"points": POINTS, "algorithm": "naive-bayes"}, "from text"),
        ({"table": "example:planted"}, "up to 2,000,000"),
    ],
)
def test_bad_input_gets_one_message(app, change, message):
    reply = app.owner.post("/api/learn/replay", json=IRIS | change)
    assert (reply.status_code, message in reply.json()["error"]) == (422, True), reply.text


@pytest.mark.parametrize(("longest", "refusal"), [(0.5, InputError), (600, HTTPException)])
def test_endless_work_is_stopped_when_late_or_abandoned_and_the_next_is_answered(longest, refusal):
    endless = {"algorithm": "network", "set": ["max_iter=1e9", "n_iter_no_change=1e9"]}
    source, worker, answers = "example:iris", Worker(longest), iter([False])

    async def gone_once_started():
        return next(answers, True)

    async def waiting():
        return False

    async def ask_twice():
        try:
            with pytest.raises(refusal):
                await worker.run(gone_once_started, source=source, reading={}, options=endless)
            worker.longest = 600
            return json.loads(await worker.run(waiting, source=source, reading={}))
        finally:
            await worker.child.stop()

    assert asyncio.run(ask_twice())["columns"][-1] == "species"
