"""A registry in one SQLite file."""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event

from fingerdesk.language import tr
from fingerdesk.model.errors import RegistryError
from fingerdesk.registry.errors import DISK_FULL, LOCK_WAIT, LOCKED, Damaged

# Free pages are zeroed, no temporary file is written, and a commit survives a power cut.
PRAGMAS = "foreign_keys = ON", "secure_delete = ON", "temp_store = MEMORY", "synchronous = EXTRA"
CURES = {
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_READONLY: "The registry cannot be written. Check the file's permissions.",
    sqlite3.SQLITE_CANTOPEN: "The registry cannot be opened. Check its path, its permissions and the disk's room.",
    sqlite3.SQLITE_IOERR: "The disk failed to read or write the registry. Check that it is connected and not full.",
    sqlite3.SQLITE_NOTADB: "The file is not a fingerdesk registry or backup, or its beginning is damaged.",
}


class Sqlite:
    def __init__(self, location: str) -> None:
        self.path = Path(location).expanduser().absolute()
        self.place, self.title, self.safety_folder = str(self.path), self.path.name, self.path.parent
        url = URL.create("sqlite", database=str(self.path))
        self.engine = create_engine(url, connect_args={"timeout": LOCK_WAIT}, hide_parameters=True)
        event.listen(self.engine, "connect", _prepare)

    def exists(self) -> bool:
        return self.path.exists()

    def make_room(self) -> None:
        """A file that only this user can read."""
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.path.touch(0o600)
            self.path.chmod(0o600)
        except OSError as error:
            raise RegistryError("x", tr("{0} cannot be created: {1}.").format(self.path, error.strerror)) from error

    def begin(self, connection: Connection, write: bool) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def explain(self, error: BaseException | None) -> RegistryError:
        cure = CURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        return RegistryError("x", cure) if cure else Damaged()


def _prepare(connection: Any, _record: Any) -> None:
    connection.isolation_level = None  # `begin` says when a transaction starts
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
