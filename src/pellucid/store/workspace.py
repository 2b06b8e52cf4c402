"""Opening a workspace, and bringing its database up to this release's format."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pellucid.errors import InputError

DATABASE = "workspace.sqlite"
VERSION = 1  # `migrations/N-*.sql` turn format N - 1 into format N
_APPLICATION = int.from_bytes(b"plcd")


class Workspace:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser().resolve()
        self._local = threading.local()
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._migrate()
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot use {folder} as a workspace: {reason}. Name another folder.") from None

    @property
    def database(self) -> sqlite3.Connection:
        """This thread's connection, for reading."""
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.folder / DATABASE, timeout=60, isolation_level=None)
            connection.row_factory = sqlite3.Row
            connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON"
            )
            self._local.connection = connection
        return self._local.connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. Once this returns, the change is on disk."""
        with self.database as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Held by a running app, so that a second one cannot take its jobs for abandoned. A crash frees it."""
        with closing(sqlite3.connect(self.folder / "app.lock", timeout=0, isolation_level=None)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise InputError(
                    f"pellucid app is already running on {self.folder}. Use that one, or stop it."
                ) from None
            yield

    def _migrate(self) -> None:
        with self.transaction() as database:
            owner, found = (
                database.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("application_id", "user_version")
            )
            if owner != _APPLICATION and database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                raise InputError(f"{self.folder / DATABASE} belongs to another program. Name another folder.")
            if found > VERSION:
                raise InputError(f"{self.folder} was made by a newer pellucid. Upgrade to open it.")
            for version in range(found + 1, VERSION + 1):
                for script in sorted(Path(__file__).with_name("migrations").glob(f"{version}-*.sql")):
                    # `executescript` would commit, and a crash could then leave half a format.
                    for statement in script.read_text("utf-8").split(";\n"):
                        database.execute(statement)
                database.execute(f"PRAGMA user_version = {version}")
                database.execute(f"PRAGMA application_id = {_APPLICATION}")
