"""Reading and generating drawings."""

import io
import json
import zipfile
from collections import Counter

import numpy as np
import pytest

from pellucid.data.sketches import drawings as reading
from pellucid.data.sketches.drawings import PROMPTS, check_strokes, load_drawings, read_drawings
from pellucid.data.sketches.generating import generate_sketches
from pellucid.errors import InputError

LINE = [[[1, 2], [30, 40]]]


def sitting(session=1, **drawings):
    return json.dumps({"student": "Zoë", "session": session, "drawings": drawings or {"car": LINE}}).encode()


def packed(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    "raw",
    [None, [], [[]], [[1, 2]], [[[1]]], [[[1, 2], [3]]], [[["1", "2"]]], [[[1, None]]], [[[np.nan, 0]]],
     [[[1e9, 0]]], [[[10**400, 0]]], [[[0, 0]]] * 2001, [[[0, 0]] * 50_001]],
)  # fmt: skip
def test_bad_strokes_are_refused(raw):
    with pytest.raises(InputError):
        check_strokes(raw)


def test_a_zip_is_read_in_name_order_past_bad_files_and_copies():
    files = {
        "c.json": sitting(3, car=LINE, fish=[]),
        "b.json": b"{\n]",
        "a.json": sitting(),
        "a2.json": sitting(),
    }
    drawings, problems = read_drawings("all.zip", packed(files | {"__MACOSX/._a.json": b"\0"}))
    assert [(x.contributor, x.name, x.label) for x in drawings] == [("1", "Zoë", "car"), ("3", "Zoë", "car")]
    assert [x.split(":")[0] for x in problems] == ["all.zip/b.json, line 2", "all.zip/c.json, drawing 'fish'"]


def test_a_zip_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 1000)
    drawings, (problem,) = read_drawings("big.zip", packed({"a.json": sitting() + b" " * 1000}))
    assert not drawings
    assert "limit of 1,000 bytes" in problem


def test_raw_and_simplified_lines_give_the_same_drawing():
    simple = json.dumps({"word": "car", "key_id": "7", "drawing": [[[1, 30], [2, 40]]]})
    raw = json.dumps({"word": "car", "key_id": "7", "drawing": [[[1.0, 30], [2, 40], [0, 9]]]})
    (drawing,), (problem,) = read_drawings("car.ndjson", f"{simple}\noops\n{raw}\n".encode())
    assert [stroke.tolist() for stroke in drawing.strokes] == LINE
    assert problem.startswith("car.ndjson, line 2")


def test_damaged_files_are_reported_and_never_raise():
    random = np.random.default_rng(0)
    for whole in (sitting(), packed({"a.json": sitting()})):
        for _ in range(300):
            data = bytearray(whole)
            data[random.integers(len(data))] = random.integers(256)
            drawings, problems = read_drawings("file", bytes(data))
            assert all(problem.startswith("file") for problem in problems)
            assert all(np.isfinite(stroke).all() for drawing in drawings for stroke in drawing.strokes)


def test_generated_drawings_stay_out_of_real_ones(tmp_path):
    (tmp_path / "a.json").write_bytes(sitting())
    (tmp_path / "b.json").write_text(json.dumps(json.loads(sitting(2)) | {"generated": True}))
    (drawing,), (problem,) = load_drawings(tmp_path)
    assert drawing.contributor == "1"
    assert "generated" in problem


def test_the_generator_is_seeded_varied_and_on_the_pad():
    drawings = generate_sketches(20)
    assert Counter(x.label for x in drawings) == dict.fromkeys(PROMPTS, 20)
    assert all(x.generated and x.name.startswith("Generated") for x in drawings)
    assert [x.key() for x in generate_sketches(2)] == [x.key() for x in drawings[:16]]
    inks = [np.concatenate(x.strokes) for x in drawings + generate_sketches(20, seed=1)]
    assert len({ink.tobytes() for ink in inks}) == 320
    assert all(0 <= ink.min() < ink.max() < 400 for ink in inks)


@pytest.mark.parametrize(("name", "count"), [("course.zip", 3968), ("quickdraw", 330)])
def test_real_files_are_read_whole(real_data, name, count):
    drawings, problems = load_drawings(real_data / "drawings" / name)
    assert (len(drawings), problems) == (count, [])
