"""A confirmed drawing is on disk, once."""

import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import httpx
import numpy as np
import pytest
from app.running import RunningApp
from app.studio_data import from_pad

from pellucid.data.sketches.drawings import Drawing
from pellucid.data.sketches.outlines import outline
from pellucid.errors import InputError
from pellucid.store.drawings import DrawingStore
from pellucid.store.workspace import Workspace

SAVE = "/class/api/drawings"


def labels_in(folder):
    workspace = Workspace(folder)
    assert workspace.database.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
    return sorted(drawing.label for drawing in DrawingStore(workspace).drawings())


def test_a_server_killed_under_fifty_clients_keeps_every_confirmed_drawing_once(tmp_path):
    sent, confirmed, busy = [], [], Event()

    def keep_saving(client, pupil):
        for number in count():
            drawing = from_pad(f"{number}", f"pupil {pupil}", label=f"{pupil}-{number}")
            sent.append(drawing)
            try:
                client.post(SAVE, json=drawing).raise_for_status()
            except httpx.TransportError:
                return
            confirmed.append(drawing["label"])
            if len(confirmed) >= 150:
                busy.set()

    with RunningApp(tmp_path, classroom=True) as app, ThreadPoolExecutor(50) as pool:
        pads = [pool.submit(keep_saving, app.guest, pupil) for pupil in range(50)]
        busy.wait(60)
        app.process.kill()
        for pad in pads:
            pad.result()
    assert busy.is_set()
    kept = labels_in(tmp_path)
    assert len(sent) == len(confirmed) + 50
    assert set(confirmed) <= set(kept)
    assert len(set(kept)) == len(kept)

    with RunningApp(tmp_path, classroom=True) as app:
        for drawing in sent:
            assert app.guest.post(SAVE, json=drawing).json()["added"] == (drawing["label"] not in kept)
    assert labels_in(tmp_path) == sorted(drawing["label"] for drawing in sent)


@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of a running process")
def test_a_full_disk_confirms_none_and_a_later_retry_works(tmp_path):
    import resource

    long = [[[x % 400, x % 397] for x in range(5000)]]
    with RunningApp(tmp_path) as app:
        app.owner.post(SAVE, json=from_pad("first", label="first")).raise_for_status()
        size = (tmp_path / "workspace.sqlite").stat().st_size
        before = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE)
        for room in (0, size):  # the journal fails, and then the database itself
            resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (room, before[1]))
            answer = app.owner.post(SAVE, json=from_pad("second", label="second", strokes=long))
            assert answer.status_code == 507
            assert "Nothing was saved" in answer.json()["error"]
            assert labels_in(tmp_path) == ["first"]
        resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, before)
        assert app.owner.post(SAVE, json=from_pad("second", label="second", strokes=long)).json()["added"]
    assert labels_in(tmp_path) == ["first", "second"]


def drawing(label="car", contributor="a", generated=False):
    return Drawing(
        label, (np.array([[0.1, -2], [399, 7]]), np.array([[5.0, 5]])), contributor, "Zoë", generated
    )


def test_a_drawing_that_comes_by_file_and_by_pad_counts_once(tmp_path):
    store = DrawingStore(Workspace(tmp_path))
    assert store.add([drawing(), drawing()]) == 1
    assert not store.save(drawing(), "1")
    assert store.save(drawing("fish"), "2")
    revision = store.revision()
    assert store.add([drawing("fish")]) == 0
    assert store.revision() == revision
    assert [one.key() for one in store.drawings()] == [drawing().key(), drawing("fish").key()]


def test_generated_drawings_are_refused(tmp_path):
    store = DrawingStore(Workspace(tmp_path))
    with pytest.raises(InputError, match="Generated"):
        store.add([drawing(), drawing("fish", generated=True)])
    assert store.count() == 0


def test_a_name_leaves_the_disk_with_its_last_drawing(tmp_path):
    store = DrawingStore(Workspace(tmp_path))
    store.add([drawing()])
    assert store.delete("drawings", 1)
    assert "Zoë".encode() not in (tmp_path / "workspace.sqlite").read_bytes()


def test_an_outline_keeps_corners_and_dots_inside_its_box():
    assert outline((np.array([[40.0, 80], [400, 80], [0, 0]]), np.array([[8.0, 8]]))) == (
        "M10 20l90 0-100-20M2 2l0 0"
    )
    assert outline((np.array([[-400.0, 0], [400, 800]]),)) == "M0 0l100 100"
