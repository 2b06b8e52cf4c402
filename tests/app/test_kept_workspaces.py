"""A workspace of every released format opens whole. They hold generated data: see their make.py."""

import json
import tarfile
from pathlib import Path

import polars as pl
import pytest
from app.running import RunningApp

from pellucid.store.drawings import DrawingStore
from pellucid.store.workspace import VERSION, Workspace

KEPT = Path(__file__).parents[1] / "fixtures" / "workspaces"


@pytest.fixture(params=range(1, VERSION + 1))
def kept(request, tmp_path):
    with tarfile.open(KEPT / f"v{request.param}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    return tmp_path / "workspace", json.loads((KEPT / f"v{request.param}.json").read_text())


def test_it_gets_the_layout_of_a_new_workspace(kept, tmp_path):
    def layout(folder):
        query = "SELECT m.name, c.* FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY 1, 2"
        return list(map(tuple, Workspace(folder).database.execute(query)))

    assert layout(kept[0]) == layout(tmp_path / "new")


def test_drawings_flags_corrections_and_settings_are_kept(kept):
    folder, expected = kept
    store = DrawingStore(Workspace(folder))
    drawings = [stored.drawing for stored in (*store.usable(), *store.corrections())]
    assert [[each.name, each.label, each.key()] for each in drawings] == expected["drawings"]
    flags = [[each["flagged"] for each in contributor["drawings"]] for contributor in store.gallery()]
    assert flags == [[False, True, False], [False, False]]
    assert store.settings() == (("car", "fish", "house"), True)


def test_the_analysis_reopens_and_its_model_predicts(kept):
    folder, expected = kept
    with RunningApp(folder) as app:
        (analysis,) = app.owner.get("/api/analyses").json()["analyses"]
        assert (analysis["state"], analysis["summary"]) == ("done", expected["summary"])
        path = f"/api/analyses/{analysis['id']}"
        files = {name: app.owner.get(f"{path}/{name}").raise_for_status() for name in analysis["files"]}
        assert files["scene.json"].json()["scene"]["sections"]
        first = pl.read_csv(files["rows.csv"].content).row(0, named=True)
        read = app.owner.post(f"/api/tables/{analysis['table']['id']}/preview", json={}).json()
        case = {x["name"]: first[x["name"]] for x in read["columns"] if x["name"] != "y"}
        (answer,) = app.owner.post(f"{path}/cases", json={"cases": [case]}).raise_for_status().json()["cases"]
        assert answer["prediction"] == first["prediction"]
