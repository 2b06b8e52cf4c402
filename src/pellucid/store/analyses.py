"""Uploaded tables and their analyses. Files reach the disk first, and only then does a record claim them."""

import json
import os
import re
import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pellucid.errors import InputError
from pellucid.store.workspace import Workspace

UNFINISHED = "state IN ('queued', 'running')"
INTERRUPTED = "pellucid was stopped before this analysis finished. Run it again."
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Upload:
    id: str
    name: str
    file: str | None  # None for a built-in table
    created: str


@dataclass(frozen=True)
class Analysis:
    id: str
    table: Upload
    model: str | None  # for new cases: the map that predicts them
    reading: dict[str, Any]
    options: dict[str, Any]
    state: str
    error: str | None
    summary: dict[str, Any] | None
    created: str

    @property
    def job(self) -> Literal["map", "predict", "open"]:
        """An upload that is a saved model is opened, and then serves new cases as a map does."""
        if self.model:
            return "predict"
        return "open" if self.table.name.lower().endswith(".pellucid") else "map"


class Analyses:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._tables, self._results = workspace.folder / "tables", workspace.folder / "analyses"

    def place_for_upload(self, name: str) -> Path:
        """Where to write a file, in a folder of its own, before `add_upload`."""
        plain = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).encode()[-200:].decode(errors="ignore")
        plain = plain.strip(". ") or "table"
        folder = self._tables / _new_id()
        folder.mkdir(parents=True)
        return folder / (f"_{plain}" if _RESERVED_ON_WINDOWS.match(plain) else plain)

    def add_upload(self, name: str, path: Path | None) -> Upload:
        key, file = (path.parent.name, path.name) if path else (_new_id(), None)
        if path:
            _flush(path.parent)
        self._change("INSERT INTO uploads (id, name, file) VALUES (?, ?, ?)", key, name, file)
        return self.upload(key)

    def uploads(self) -> list[Upload]:
        return [Upload(**row) for row in self._rows("SELECT * FROM uploads ORDER BY rowid DESC")]

    def upload(self, key: str) -> Upload:
        return Upload(**_only(self._rows("SELECT * FROM uploads WHERE id = ?", key), "table"))

    def source(self, upload: Upload) -> str:
        """What the reader is given."""
        return str(self._tables / upload.id / upload.file) if upload.file else upload.name

    def delete_upload(self, key: str) -> None:
        name = self.upload(key).name
        if not self._delete_if_unused(key):
            raise InputError(f"{name} is used by an analysis. Delete that first.")

    def add(
        self, table: str, model: str | None, reading: dict[str, Any], options: dict[str, Any]
    ) -> Analysis:
        key = _new_id()
        with self._workspace.transaction() as database:
            self.upload(table)
            if model is not None:
                self.finished_map(model)
            database.execute(
                "INSERT INTO analyses (id, upload, model, reading, options) VALUES (?, ?, ?, ?, ?)",
                (key, table, model, json.dumps(reading), json.dumps(options)),
            )
        return self.get(key)

    def all(self) -> list[Analysis]:
        return self._select("ORDER BY analyses.rowid DESC")

    def get(self, key: str) -> Analysis:
        found: Analysis = _only(self._select("WHERE analyses.id = ?", key), "analysis")
        return found

    def finished_map(self, key: str) -> Analysis:
        analysis = self.get(key)
        if analysis.model or analysis.state != "done":
            raise InputError("That analysis has no model. Choose a map that has finished.")
        return analysis

    def family(self, key: str) -> list[Analysis]:
        """An analysis, and the new cases that its model predicted."""
        return [self.get(key), *self._select("WHERE model = ?", key)]

    def folder(self, key: str) -> Path:
        return self._results / key

    def start(self, key: str) -> bool:
        """False if it has been cancelled or deleted while it waited."""
        return self._change("UPDATE analyses SET state = 'running' WHERE id = ? AND state = 'queued'", key)

    def finish(self, key: str, summary: dict[str, Any]) -> None:
        _flush(self.folder(key))
        self._change(
            f"UPDATE analyses SET state = 'done', summary = ? WHERE id = ? AND {UNFINISHED}",
            *(json.dumps(summary), key),
        )

    def end(self, key: str, state: str, error: str | None = None) -> None:
        """Mark it failed or cancelled, unless it has ended already."""
        self._change(
            f"UPDATE analyses SET state = ?, error = ? WHERE id = ? AND {UNFINISHED}", state, error, key
        )

    def discard_unless_done(self, key: str) -> None:
        if not self._rows("SELECT 1 FROM analyses WHERE id = ? AND state = 'done'", key):
            _remove(self.folder(key))

    def delete(self, key: str) -> None:
        """With it go its new cases, and the copies of tables that nothing else uses."""
        family = self.family(key)
        self._change("DELETE FROM analyses WHERE id = ?", key)
        for analysis in family:
            _remove(self.folder(analysis.id))
            self._delete_if_unused(analysis.table.id)

    def recover(self) -> None:
        """After a restart: fail what was unfinished, and remove half-written files."""
        self._change(f"UPDATE analyses SET state = 'failed', error = ? WHERE {UNFINISHED}", INTERRUPTED)
        claims = "SELECT id FROM uploads UNION SELECT id FROM analyses WHERE state = 'done'"
        claimed = {row["id"] for row in self._rows(claims)}
        for folder in (*self._tables.glob("*"), *self._results.glob("*")):
            # A workspace may be a folder that the user has other things in.
            if re.fullmatch("p[0-9a-f]{16}", folder.name) and folder.name not in claimed:
                _remove(folder)

    def _delete_if_unused(self, key: str) -> bool:
        gone = self._change(
            "DELETE FROM uploads WHERE id = ? AND id NOT IN (SELECT upload FROM analyses)", key
        )
        if gone:
            _remove(self._tables / key)
        return gone

    def _select(self, which: str, *values: str) -> list[Analysis]:
        rows = self._rows(
            "SELECT analyses.*, name, file, uploads.created AS uploaded "
            f"FROM analyses JOIN uploads ON uploads.id = upload {which}",
            *values,
        )
        return [
            Analysis(
                row["id"], Upload(row["upload"], row["name"], row["file"], row["uploaded"]), row["model"],
                json.loads(row["reading"]), json.loads(row["options"]), row["state"], row["error"],
                json.loads(row["summary"] or "null"), row["created"],
            )
            for row in rows
        ]  # fmt: skip

    def _rows(self, query: str, *values: str) -> list[Any]:
        return self._workspace.database.execute(query, values).fetchall()

    def _change(self, statement: str, *values: str | None) -> bool:
        with self._workspace.transaction() as database:
            return database.execute(statement, values).rowcount > 0


class NotKeptError(LookupError):
    """The workspace has no such table or analysis."""


def _only(found: list[Any], what: str) -> Any:
    if not found:
        raise NotKeptError(f"There is no such {what} in this workspace. It may have been deleted.")
    return found[0]


def _new_id() -> str:
    return f"p{secrets.token_hex(8)}"


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # what stays, such as a file held open, goes at the next start


def _flush(folder: Path) -> None:
    """Put a new folder's files on disk, and the names that lead to them."""
    folders = (folder, *folder.parents[:2]) if os.name == "posix" else ()
    for path in (*folder.iterdir(), *folders):
        descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
