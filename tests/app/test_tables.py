"""Tables over HTTP, against a real server."""

import asyncio
import os
import shlex
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from app.clinic import AGE, NAME, OUTCOME, WARD, clinic_csv
from app.running import RunningApp

from pellucid.app.tables.jobs import Jobs
from pellucid.store.analyses import Analyses
from pellucid.store.workspace import Workspace

READING = {"missing": ["999"], "kinds": {"room": "category"}, "header": True}
OPTIONS = {"target": OUTCOME, "ignore": ["span"], "positive": ["yes"], "seed": 3}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the child process in /proc")


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with RunningApp(tmp_path_factory.mktemp("workspace")) as running:
        yield running


def post(app, path, **request):
    answer = app.owner.post(f"/api{path}", **request)
    assert answer.is_success, answer.text
    return answer.json()


def upload(app, content, name=NAME):
    return post(app, "/tables", params={"name": name}, content=content)["id"]


def start(app, table, **body):
    return post(app, "/analyses", json={"table": table, **body})["id"]


def until(find):
    for _ in range(6000):
        if found := find():
            return found
        time.sleep(0.02)
    pytest.fail("it never happened")


def read(app, key):
    return app.owner.get(f"/api/analyses/{key}").json()


def ended(app, key):
    until(lambda: read(app, key)["state"] not in ("queued", "running"))
    return read(app, key)


def held(app):
    """A job in mid-run, and its process. Its table is a pipe that nobody writes to, so it cannot finish."""
    table = upload(app, b"a,b", "held.csv")
    path = app.workspace / "tables" / table / "held.csv"
    path.unlink()
    os.mkfifo(path)
    key = start(app, table)
    until(lambda: (read(app, key)["progress"] or {}).get("stage") == "Reading the table")
    listings = Path(f"/proc/{app.process.pid}/task").glob("*/children")
    children = [int(pid) for listing in listings for pid in listing.read_text().split()]
    assert len(children) == 1
    return key, children[0]


def is_gone(pid):
    try:
        return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


@pytest.fixture(scope="module")
def mapped(app):
    analysis = ended(app, start(app, upload(app, clinic_csv()), reading=READING, options=OPTIONS))
    assert analysis["state"] == "done", analysis["error"]
    return analysis


def test_a_preview_follows_corrections(app):
    path = f"/tables/{upload(app, clinic_csv())}/preview"
    before, after = post(app, path, json={}), post(app, path, json={"reading": READING, "options": OPTIONS})
    assert (before["rows"], before["outcome"], before["columns"][0]["name"]) == (150, None, AGE)
    assert [read["columns"][1]["missing"] for read in (before, after)] == [0, 15]
    assert [read["columns"][4]["kind"] for read in (before, after)] == ["number", "category"]
    assert (after["outcome"]["values"], after["outcome"]["event"]) == (["no", "yes"], "yes")
    assert "holds dates" in post(app, path, json={"options": {"target": "seen"}})["outcome"]["error"]


@pytest.mark.filterwarnings("ignore::pellucid.api.tables.ReadingNote")
def test_the_command_and_the_python_reproduce_a_map_and_its_new_cases(app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("-new one.csv").write_bytes(clinic_csv(40, 1))
    table = upload(app, clinic_csv(), "-it's $HOME.csv")
    Path("-it's $HOME.csv").write_bytes(clinic_csv())
    first = ended(app, start(app, table, reading=READING, options=OPTIONS | {"time": "span", "ignore": []}))
    new = ended(app, start(app, upload(app, clinic_csv(40, 1), "-new one.csv"), model=first["id"]))
    for analysis, rows in ((first, "it's $HOME-map-rows.csv"), (new, "new one-cases-rows.csv")):
        kept = app.owner.get(f"/api/analyses/{analysis['id']}/rows.csv").content
        subprocess.run([sys.executable, "-m", *shlex.split(analysis["command"])], check=True)
        assert Path(rows).read_bytes() == kept
        Path(rows).unlink()
        exec(analysis["python"], {})
        assert Path(rows).read_bytes() == kept


def test_typed_cases_are_explained_and_agree_with_a_file(app, mapped):
    cases = [{AGE: 85.125, "dose": 1.5, WARD: "west", "seen": "2024-03-04", "room": "2"}, {AGE: 25}]
    old, young = post(app, f"/analyses/{mapped['id']}/cases", json={"cases": cases})["cases"]
    assert (old["prediction"], young["prediction"], next(iter(old["pushes"]))) == ("yes", "no", AGE)
    assert old["baseline"] + sum(old["pushes"].values()) == pytest.approx(old["probabilities"]["yes"])
    text = f"{AGE};dose;{WARD};seen;room\n85,1250;1,5;west;04/03/2024;2\n"
    key = ended(app, start(app, upload(app, text.encode()), model=mapped["id"]))["id"]
    row = app.owner.get(f"/api/analyses/{key}/result.json").json()["first_rows"][0]
    assert [row["p_yes"], row["map_x"], row["map_y"]] == pytest.approx([old["value"], *old["position"]], 1e-3)


@pytest.mark.parametrize("case", [{AGE: "old"}, {"nothing": 1}, {"seen": "soon"}, {WARD: [1]}, {}, 7])
def test_a_bad_case_is_refused(app, mapped, case):
    answer = app.owner.post(f"/api/analyses/{mapped['id']}/cases", json={"cases": [case]})
    assert answer.status_code == 422
    assert "fault" not in answer.json()["error"]


@pytest.mark.parametrize(
    "body",
    [{"options": {"ignore": "age"}}, {"options": {"trees": 5}}, {"options": {"seed": 0.5}}, {"table": 1},
     {"reading": {"decimal": "x"}}, {"reading": [1]}, {"table": None}],
)  # fmt: skip
def test_bad_settings_are_refused(app, mapped, body):
    assert app.owner.post("/api/analyses", json={"table": mapped["table"]["id"]} | body).status_code == 422


def test_a_saved_model_answers_as_its_map_does(app, mapped):
    saved = app.owner.get(f"/api/analyses/{mapped['id']}/model.pellucid").content
    opened = ended(app, start(app, upload(app, saved, "Clinic.pellucid")))
    assert (opened["job"], opened["summary"]) == ("open", mapped["summary"])
    rows = []
    for model in (mapped, opened):
        new = ended(app, start(app, upload(app, clinic_csv(20, 1)), model=model["id"]))
        rows.append(app.owner.get(f"/api/analyses/{new['id']}/rows.csv").raise_for_status().content)
    assert rows[0] == rows[1]
    assert "predict Clinic.pellucid" in new["command"]
    cut = ended(app, start(app, upload(app, saved[:900], "cut.pellucid")))
    assert cut["error"].startswith("cut.pellucid is damaged")


def test_a_give_away_is_named_before_the_map_and_no_page_names_a_flag(app):
    lines = [f"{n % 7},{n % 5 if n % 2 else ''},00{n % 3},{n % 2}" for n in range(80)]
    table, options = upload(app, "\n".join(["a,boat,code,y", *lines]).encode()), {"target": "y"}
    read = post(app, f"/tables/{table}/preview", json={"options": options})
    assert list(read["outcome"]["telltales"]) == ["boat"]
    overview = post(app, f"/tables/{table}/overview", json={"options": options})
    assert "a value in boat gives y away" in str(overview)
    key = ended(app, start(app, table, options=options))["id"]
    report = app.owner.get(f"/api/analyses/{key}/scene.json").json()
    assert "choose to always use it." in str(report)
    assert "--" not in str([read, overview, report, ended(app, start(app, table))["error"]])


def test_a_table_that_cannot_be_mapped_fails_with_the_reason(app):
    failed = ended(app, start(app, post(app, "/tables", params={"example": "tennis"})["id"]))
    assert (failed["state"], failed["files"]) == ("failed", [])
    assert "at least 30" in failed["error"]


def test_a_file_stays_in_its_folder_whatever_its_name(app):
    table = upload(app, b"a,b\n1,2", "..\\..\\" + "é" * 200)
    assert [path.read_bytes() for path in (app.workspace / "tables" / table).iterdir()] == [b"a,b\n1,2"]
    assert app.owner.delete(f"/api/tables/{table}").is_success
    assert not (app.workspace / "tables" / table).exists()


def test_analyses_outlive_a_restart_and_deleting_leaves_nothing(tmp_path):
    with RunningApp(tmp_path) as app:
        table = upload(app, clinic_csv())
        key = ended(app, start(app, table, options=OPTIONS))["id"]
        start(app, upload(app, clinic_csv(5, 1)), model=key)
    with RunningApp(tmp_path) as app:
        for file in read(app, key)["files"]:
            assert "attachment" in app.owner.get(f"/api/analyses/{key}/{file}").headers["content-disposition"]
        assert app.owner.get(f"/api/analyses/{key}/workspace.sqlite").status_code == 404
        assert app.owner.delete(f"/api/tables/{table}").status_code == 422
        assert app.owner.delete(f"/api/analyses/{key}").is_success
        assert app.owner.get("/api/analyses").json() == {"analyses": []}
        assert app.owner.get(f"/api/analyses/{key}").status_code == 404
    assert [*tmp_path.glob("tables/*"), *tmp_path.glob("analyses/*")] == []


@on_linux
def test_a_cancelled_or_killed_job_ends_alone(tmp_path):
    with RunningApp(tmp_path) as app:
        key, child = held(app)
        assert os.getpriority(os.PRIO_PROCESS, child) == min(os.getpriority(os.PRIO_PROCESS, 0) + 10, 19)
        assert post(app, f"/analyses/{key}/cancel")["state"] == "cancelled"
        assert is_gone(child)
        key, child = held(app)
        table = upload(app, clinic_csv())
        dropped, following = (start(app, table, options=OPTIONS) for _ in range(2))
        assert post(app, f"/analyses/{dropped}/cancel")["state"] == "cancelled"
        assert [read(app, x)["state"] for x in (key, following)] == ["running", "queued"]
        os.kill(child, signal.SIGKILL)  # as the system does when memory runs out
        assert "memory" in ended(app, key)["error"]
        assert ended(app, following)["state"] == "done"


@on_linux
def test_a_job_dies_with_the_server_and_is_failed_at_the_next_start(tmp_path):
    with RunningApp(tmp_path) as app:
        key, child = held(app)
        app.process.kill()
        until(lambda: is_gone(child))
    (tmp_path / "tables" / "the user's own").mkdir()
    with RunningApp(tmp_path) as app:
        assert (read(app, key)["state"], "stopped" in read(app, key)["error"]) == ("failed", True)
    assert (tmp_path / "tables" / "the user's own").exists()


def test_a_full_disk_confirms_nothing(tmp_path, monkeypatch):
    def fail(error):
        def raising(*_):
            raise error

        return raising

    store = Analyses(Workspace(tmp_path))
    analysis = store.add(store.add_upload("example:iris", None).id, None, {}, {})
    monkeypatch.setattr(os, "fsync", fail(OSError(28, "No space left on device")))
    monkeypatch.setattr(store, "end", fail(sqlite3.OperationalError("database or disk is full")))
    path = store.place_for_upload("a.csv")
    path.write_text("a,b")
    with pytest.raises(OSError, match="No space"):
        store.add_upload("a.csv", path)
    assert len(store.uploads()) == 1

    async def run():
        jobs = Jobs(store)
        jobs.submit(analysis)
        while (now := jobs.current(store.get(analysis.id))).state in ("queued", "running"):
            await asyncio.sleep(0.02)
        return now

    assert "No space" in asyncio.run(run()).error
    assert not store.folder(analysis.id).exists()
