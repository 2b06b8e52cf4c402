"""Drawings as a data set for other tools: samples, strokes and pictures, and their features."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
lazy from PIL import Image, ImageDraw

from pellucid.analysis.sketch.evaluation import split
from pellucid.analysis.sketch.features import PAD, chosen, far_outside, measure
from pellucid.analysis.sketch.recogniser import labels_of
from pellucid.analysis.sketch.scaling import fit_scaling
from pellucid.data.sketches.drawings import EXPORTED, PSEUDONYM, Drawing, Strokes, kept_apart
from pellucid.data.writing import pack, write_files
from pellucid.errors import InputError
from pellucid.progress import Progress, silently

File = tuple[str, bytes]  # a path inside the export, and its content


def export_drawings(
    drawings: Sequence[Drawing],
    destination: str | Path,
    features: str | Sequence[str] | None = None,
    names: bool = False,
    progress: Progress = silently,
) -> int:
    """Write the data set and the features to a new folder or a .zip, and say how many drawings they hold."""
    write_files(
        destination, chain(feature_files(drawings, features), data_set_files(drawings, names, progress))
    )
    return len(kept_apart(drawings))


def zipped(files: Iterable[File]) -> bytes:
    """`data_set_files` or `feature_files` as a download."""
    stream = io.BytesIO()
    pack(stream, files)
    return stream.getvalue()


def data_set_files(
    drawings: Sequence[Drawing], names: bool = False, progress: Progress = silently
) -> Iterator[File]:
    """samples.json, the strokes and the picture of each id, and the file that an import reads."""
    drawings = _exportable(drawings)
    disguises: dict[str, tuple[int, str]] = {}
    samples, lines = [], []
    for place, drawing in enumerate(drawings, 1):
        # A session's id is the time of drawing, which gives a person away as a name does. The id in its place
        # comes from their first drawing, so it differs from class to class and stays from export to export.
        number, session = disguises.setdefault(
            drawing.contributor, (len(disguises) + 1, PSEUDONYM + drawing.key())
        )
        person = {"student_name": f"Contributor {number}", "student_id": number}
        if names or drawing.generated:
            session = drawing.contributor
            person = {"student_name": drawing.name, "student_id": _as_saved(session)}
        samples.append(_sample(place, drawing) | person)
        strokes = [_plain(stroke) for stroke in drawing.strokes]
        sitting = {
            "student": person["student_name"],
            "session": session,
            "drawings": {drawing.label: strokes},
        }
        lines.append(_json(sitting | _origin(drawing)) + b"\n")
        yield f"json/{place}.json", _json(strokes)
        yield f"img/{place}.png", _picture(drawing.strokes)
        if place * 10 // len(drawings) > (place - 1) * 10 // len(drawings):
            share = place / len(drawings)
            progress(f"Exported {place:,} of {len(drawings):,} drawings ({share:.0%})", share)
    yield "samples.json", _json(samples)
    yield EXPORTED, b"".join(lines)


def feature_files(drawings: Sequence[Drawing], features: str | Sequence[str] | None = None) -> Iterator[File]:
    """The features of all, training and testing rows, scaled by the training rows' bounds."""
    drawings, names = _exportable(drawings), chosen(features)
    train, test = split(drawings)
    scaling, _ = fit_scaling([drawing.strokes for drawing in train], names)
    points = scaling.apply(measure([drawing.strokes for drawing in drawings], names)[0])
    places = {drawing: place for place, drawing in enumerate(drawings)}
    samples = [
        _json(_sample(place + 1, drawing) | {"point": points[place].tolist()})
        for place, drawing in enumerate(drawings)
    ]
    labels = labels_of(drawings)
    table = pl.from_numpy(points, list(scaling.columns), orient="row").with_columns(
        label=pl.Series([labels.index(drawing.label) for drawing in drawings])
    )
    for part, members in (("features", drawings), ("training", train), ("testing", test)):
        rows = [places[drawing] for drawing in members]
        listed = b",".join(samples[row] for row in rows)
        yield f"{part}.json", b'{"feature_names":%b,"samples":[%b]}' % (_json(scaling.columns), listed)
        if part != "features":
            yield f"{part}.csv", table[rows].write_csv().encode()
    bounds = {"feature_names": scaling.columns, "min": scaling.low.tolist(), "max": scaling.high.tolist()}
    yield "scaling.json", _json(bounds | {"labels": labels, "generated": drawings[0].generated})


def _exportable(drawings: Sequence[Drawing]) -> list[Drawing]:
    if not drawings:
        raise InputError("There are no drawings to export. Draw or import some.")
    return kept_apart(drawings)


def _sample(number: int, drawing: Drawing) -> dict[str, Any]:
    return {"id": number, "label": drawing.label} | _origin(drawing)


def _origin(drawing: Drawing) -> dict[str, bool]:
    return {"generated": True} if drawing.generated else {}


def _as_saved(contributor: str) -> int | str:
    """The pad's ids are numbers. Longer ones stay text, as JavaScript would round them."""
    whole = contributor.isascii() and contributor.isdigit() and contributor[0] != "0"
    return int(contributor) if whole and int(contributor) < 2**53 else contributor


def _plain(stroke: np.ndarray) -> list[list[float]]:
    whole = stroke.astype(int)
    return (whole if (whole == stroke).all() else stroke).tolist()


def _json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _picture(strokes: Strokes) -> bytes:
    """As on the pad. A drawing from a larger surface is moved and shrunk to fit."""
    if far_outside(strokes):
        points = np.concatenate(strokes)
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        shrink = max(np.ptp(points, axis=0).max() / (0.9 * PAD), 1)
        strokes = tuple((stroke - middle) / shrink + PAD / 2 for stroke in strokes)
    image = Image.new("L", (PAD, PAD), "white")
    pen = ImageDraw.Draw(image)
    nib = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
    for stroke in map(np.rint, strokes):
        pen.line(stroke.ravel().tolist(), "black", 3)
        pen.point((stroke[:, None] + nib).ravel().tolist(), "black")  # round ends and joins
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=3)
    return stream.getvalue()
