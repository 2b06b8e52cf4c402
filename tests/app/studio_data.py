"""Drawings and requests for tests of the sketch studio's API."""

import io
import json
import zipfile

from pellucid.data.sketches.generating import generate_sketches

API = "/api/sketch/"


def listed(drawing):
    return [stroke.tolist() for stroke in drawing.strokes]


def from_pad(receipt, contributor="pad", **changes):
    strokes = [[[10, 20], [200, 30], [390, 380]], [[5, 5]]]
    return {
        "id": receipt,
        "contributor": contributor,
        "name": "Ada",
        "label": "car",
        "strokes": strokes,
    } | changes


def class_zip(pupils, **other_files):
    """Generated strokes, in files like those of a real class."""
    drawings, packed = generate_sketches(pupils, seed=7), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for pupil in range(pupils):
            own = {drawing.label: listed(drawing) for drawing in drawings[8 * pupil : 8 * pupil + 8]}
            record = {"student": f"Secret {pupil}", "session": 1700000000000 + pupil, "drawings": own}
            archive.writestr(f"{record['session']}.json", json.dumps(record))
        for name, text in other_files.items():
            archive.writestr(f"{name}.json", text)
    return packed.getvalue()


def imported(app, data, name="class.zip"):
    answer = app.owner.post(API + "import", params={"name": name}, content=data).raise_for_status()
    return [json.loads(line) for line in answer.text.splitlines()]


def get(app, path, **query):
    return app.owner.get(API + path, params=query).raise_for_status().json()


def post(app, path, body, **query):
    return app.owner.post(API + path, params=query, json=body).raise_for_status().json()
