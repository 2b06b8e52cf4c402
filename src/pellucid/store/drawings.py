"""A workspace's drawings, their contributors and flags, taught corrections, and the studio's settings."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from pellucid.data.sketches.drawings import PROMPTS, Drawing, Strokes, may_be_one_person
from pellucid.data.sketches.outlines import outline
from pellucid.errors import InputError
from pellucid.store.workspace import Workspace

Kind = Literal["drawings", "contributors"]
TEACHER = "corrections"

_JOINED = "drawings d JOIN contributors c ON c.id = d.contributor"
_USABLE = f"{_JOINED} WHERE NOT d.flagged AND NOT c.flagged"


class Stored(NamedTuple):
    id: int
    drawing: Drawing
    outline: str

    def thumbnail(self) -> dict[str, Any]:
        return {"id": self.id, "label": self.drawing.label, "path": self.outline}


class Settings(NamedTuple):
    labels: tuple[str, ...]
    live: bool  # whether the class may ask for guesses


class DrawingStore:
    """Every change is on disk when its method returns. Contributors keep the order in which they came."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def add(self, drawings: Sequence[Drawing]) -> int:
        """Import those that are not here yet, all or none, and say how many that was."""
        if any(drawing.generated for drawing in drawings):
            raise InputError("Generated drawings are kept apart from real ones. Import only real drawings.")
        rows = [(drawing, drawing.key(), _columns(drawing)) for drawing in drawings]
        added = 0
        with self._changing() as database:
            for drawing, key, columns in rows:
                earlier = database.execute(
                    f"SELECT key FROM {_JOINED} WHERE fingerprint = ?", (key,)
                ).fetchall()
                if not any(may_be_one_person(drawing.contributor, other) for (other,) in earlier):
                    _insert(database, drawing, None, key, columns)
                    added += 1
        return added

    def save(self, drawing: Drawing, receipt: str) -> bool:
        """Keep a drawing from a pad. False if its receipt is known, or the pad's file was imported before."""
        key, columns = drawing.key(), _columns(drawing)
        with self._changing() as database:
            known = database.execute(
                f"SELECT 1 FROM {_JOINED} WHERE c.key = ? "
                "AND (receipt = ? OR receipt IS NULL AND fingerprint = ?)",
                (drawing.contributor, receipt, key),
            ).fetchone()
            if not known:
                _insert(database, drawing, receipt, key, columns)
                database.execute(
                    "UPDATE contributors SET name = ? WHERE key = ?", (drawing.name, drawing.contributor)
                )
        return not known

    def usable(self) -> list[Stored]:
        """The drawings for training, scores and exports: all but the flagged."""
        rows = self.workspace.database.execute(
            f"SELECT d.*, key, name FROM {_USABLE} ORDER BY d.id"
        ).fetchall()
        rows.sort(key=lambda row: row["contributor"])  # SQLite would sort the points too, in a temporary file
        return [_stored(row, row["key"], row["name"]) for row in rows]

    def usable_among(self, ids: Sequence[int]) -> set[int]:
        rows = self.workspace.database.execute(
            f"SELECT d.id FROM {_USABLE} AND d.id IN (SELECT value FROM json_each(?))", (json.dumps(ids),)
        )
        return {row[0] for row in rows}

    def drawings(self) -> list[Drawing]:
        """The usable drawings, without their ids."""
        return [stored.drawing for stored in self.usable()]

    def gallery(self) -> list[dict[str, Any]]:
        """Every contributor, with outlines of their drawings."""
        rows = self.workspace.database.execute(
            f"SELECT c.id, name, c.flagged, d.id, label, d.flagged, outline FROM {_JOINED} ORDER BY c.id, d.id"
        ).fetchall()
        return [
            {
                "id": contributor,
                "name": name,
                "flagged": bool(flagged),
                "drawings": [
                    {"id": row[3], "label": row[4], "flagged": bool(row[5]), "path": row[6]} for row in own
                ],
            }
            for (contributor, name, flagged), own in groupby(rows, lambda row: row[:3])
        ]

    def count(self) -> int:
        return self.workspace.database.execute("SELECT count(*) FROM drawings").fetchone()[0]

    def flag(self, kind: Kind, number: int, flagged: bool) -> bool:
        """False if there is no such id."""
        with self._changing() as database:
            return (
                database.execute(f"UPDATE {kind} SET flagged = ? WHERE id = ?", (flagged, number)).rowcount
                > 0
            )

    def delete(self, kind: Kind, number: int) -> bool:
        """False if there is no such id. A name goes with its last drawing."""
        with self._changing() as database:
            found = database.execute(f"DELETE FROM {kind} WHERE id = ?", (number,)).rowcount > 0
            database.execute("DELETE FROM contributors WHERE id NOT IN (SELECT contributor FROM drawings)")
        return found

    def teach(self, label: str, strokes: Strokes) -> None:
        """Keep a correction, in place of any earlier one of the same strokes."""
        with self.workspace.transaction() as database:
            database.execute(
                "REPLACE INTO corrections (fingerprint, label, outline, lengths, points) VALUES (?, ?, ?, ?, ?)",
                (Drawing("", strokes, "", "").key(), *_columns(Drawing(label, strokes, TEACHER, TEACHER))),
            )

    def corrections(self) -> list[Stored]:
        rows = self.workspace.database.execute("SELECT * FROM corrections ORDER BY id")
        return [_stored(row, TEACHER, TEACHER) for row in rows]

    def forget_corrections(self) -> None:
        with self.workspace.transaction() as database:
            database.execute("DELETE FROM corrections")

    def settings(self) -> Settings:
        labels, live = self.workspace.database.execute("SELECT labels, live FROM sketch_settings").fetchone()
        return Settings(tuple(json.loads(labels)) if labels else PROMPTS, bool(live))

    def configure(self, labels: Sequence[str] | None = None, live: bool | None = None) -> None:
        """What is not given stays."""
        with self.workspace.transaction() as database:
            database.execute(
                "UPDATE sketch_settings SET labels = coalesce(?, labels), live = coalesce(?, live)",
                (json.dumps(labels) if labels else None, live),
            )

    def revision(self) -> int:
        """Rises whenever drawings or flags change, whichever process changed them."""
        return self.workspace.database.execute("SELECT revision FROM sketch_settings").fetchone()[0]

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self.workspace.transaction() as database:
            before = database.total_changes
            yield database
            if database.total_changes > before:
                database.execute("UPDATE sketch_settings SET revision = revision + 1")


def _columns(drawing: Drawing) -> tuple[str, str, bytes, bytes]:
    lengths = np.array([len(stroke) for stroke in drawing.strokes], "<u4")
    points = np.concatenate(drawing.strokes).astype("<f8")
    return drawing.label, outline(drawing.strokes), lengths.tobytes(), points.tobytes()


def _insert(
    database: sqlite3.Connection, drawing: Drawing, receipt: str | None, key: str, columns: tuple[Any, ...]
) -> None:
    database.execute(
        "INSERT INTO contributors (key, name) SELECT :key, :name "
        "WHERE NOT EXISTS (SELECT 1 FROM contributors WHERE key = :key)",
        {"key": drawing.contributor, "name": drawing.name},
    )
    database.execute(
        "INSERT INTO drawings (contributor, receipt, fingerprint, label, outline, lengths, points) "
        "SELECT id, ?, ?, ?, ?, ?, ? FROM contributors WHERE key = ?",
        (receipt, key, *columns, drawing.contributor),
    )


def _stored(row: sqlite3.Row, contributor: str, name: str) -> Stored:
    points = np.frombuffer(row["points"], "<f8").reshape(-1, 2)
    edges = [0, *np.frombuffer(row["lengths"], "<u4").cumsum().tolist()]
    strokes = tuple(points[start:stop] for start, stop in pairwise(edges))
    return Stored(row["id"], Drawing(row["label"], strokes, contributor, name), row["outline"])
