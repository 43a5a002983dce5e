"""A registry in one SQLite file."""

import os
import sqlite3
from contextlib import closing, suppress
from mimetypes import MimeTypes
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event
from sqlalchemy.dialects.sqlite import insert

from fingerdesk.files.outputs import BACKUP_ENDINGS, is_sqlite
from fingerdesk.files.private import touch_private
from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import Damaged, RegistryError
from fingerdesk.registry.errors import LOCK_WAIT, disk_full, locked

OLDEST_SQLITE = 3, 35  # for RETURNING
# Free pages are zeroed, no temporary file is written, and a commit survives a power cut. The journal is kept between
# transactions: a deleted one would leave old pages on the disk, out of reach of `scrub`.
PRAGMAS = (
    # The first read undoes a crashed writer's work. In any other mode it would then delete the journal, which fails on
    # Windows while another process has the registry open.
    "locking_mode = EXCLUSIVE",
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",
    "synchronous = EXTRA",
    "fullfsync = ON",  # on macOS, a plain sync leaves the data in the disk's own cache
    "journal_mode = PERSIST",
    "locking_mode = NORMAL",
    "schema_version",  # a read, which lets the lock go
)
CURES = {
    sqlite3.SQLITE_READONLY: (
        "read-only",
        translatable("The registry cannot be written. Check the file's permissions."),
    ),
    sqlite3.SQLITE_CANTOPEN: (
        "cannot-open",
        translatable("The registry cannot be opened. Check its path, its permissions and the disk's room."),
    ),
    sqlite3.SQLITE_IOERR: (
        "disk-failed",
        translatable("The disk failed to read or write the registry. Check that it is connected and not full."),
    ),
}
CHUNK = 2**20  # bytes


class Sqlite:
    def __init__(self, location: str) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            words = tr("This Python has SQLite {0}, and fingerdesk needs {1}.{2} or later.")
            raise RegistryError("old-sqlite", words.format(sqlite3.sqlite_version, *OLDEST_SQLITE))
        self.path = Path(location).expanduser().absolute()
        self.place, self.title, self.folder, self.stem = (
            str(self.path),
            self.path.name,
            self.path.parent,
            self.path.stem,
        )
        self._journal = Path(f"{self.path.resolve()}-journal")
        self.files = self.path, self._journal
        # Windows opens the same file by a short name, or with a dot or a space added.
        self.is_backup = any(path.suffix.lower() in BACKUP_ENDINGS for path in (self.path, self.path.resolve()))
        self._has_written = False
        self._identity: int | None = None  # of the file that the connections have open
        url = URL.create("sqlite", database=str(self.path))
        self.engine = create_engine(url, connect_args={"timeout": LOCK_WAIT}, hide_parameters=True)
        event.listen(self.engine, "connect", _prepare)

    def exists(self) -> bool:
        return self.path.exists()

    def make_room(self) -> None:
        """A file that only this user can read."""
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            touch_private(self.path)
        except OSError as error:
            raise RegistryError(
                "cannot-open", tr("{0} cannot be created: {1}.").format(self.path, error.strerror)
            ) from error

    def require_replaceable(self) -> None:
        """Whatever is wrong with a registry, its name is not a backup's, a document's or a picture's."""
        kind = MimeTypes().guess_type(self.path.name)[0]
        if self.is_backup or (kind and "sqlite" not in kind and self.exists() and not is_sqlite(self.path)):
            words = tr("{0} is not a registry, so nothing was put in its place. Name the registry's own file.")
            raise RegistryError("not-a-registry", words.format(self.path))

    def begin(self, connection: Connection, write: bool) -> None:
        identity = self.path.stat().st_ino if self.exists() else 0
        if self._identity not in (None, identity):
            words = tr("The registry's file has been replaced or removed. Close fingerdesk, and start it again.")
            raise RegistryError("registry-replaced", words)
        self._identity = identity
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
        self._has_written |= write

    def allow_pauses(self, connection: Connection) -> None:
        """SQLite never ends a transaction for being idle."""

    def stream(self, cursor: Any, query: str) -> Any:
        return cursor.execute(query)

    def insert(self, table: Table) -> Any:
        return insert(table)

    def is_intact(self, connection: Connection) -> bool:
        return bool(connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() == "ok")

    def scrub(self, *, closing_down: bool = False) -> None:
        """Overwrite the journal. While the writers' lock is held and nothing is written, no transaction needs it."""
        if not self._journal.exists() or not self.path.exists():
            return
        with suppress(sqlite3.Error, OSError), closing(sqlite3.connect(self.path, LOCK_WAIT)) as connection:
            _prepare(connection, None)
            connection.execute("BEGIN IMMEDIATE")
            with self._journal.open("r+b") as journal:
                size = self._journal.stat().st_size
                journal.writelines(bytes(min(CHUNK, size - at)) for at in range(0, size, CHUNK))
                journal.flush()
                os.fsync(journal.fileno())
                if size > CHUNK:
                    journal.truncate(0)
            connection.execute("ROLLBACK")
            if closing_down:
                connection.execute("PRAGMA journal_mode = DELETE")  # which removes it

    def close(self) -> None:
        self.engine.dispose()
        self._identity = None
        if self._has_written:
            self._has_written = False
            self.scrub(closing_down=True)

    def explain(self, error: BaseException | None) -> RegistryError:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL:
                return disk_full()
            case sqlite3.SQLITE_BUSY:
                return locked()
            case sqlite3.SQLITE_NOTADB:
                return Damaged(
                    tr("The file is not a fingerdesk registry or backup, or its beginning is damaged."),
                    "not-a-registry",
                )
            case sqlite3.SQLITE_CANTOPEN if self.is_backup:
                words = tr("{0} cannot be opened. Close any program that has it open, and check its permissions.")
                return RegistryError("cannot-open", words.format(self.path))
            case number if number in CURES:
                return RegistryError(CURES[number][0], tr(CURES[number][1]))
        return Damaged()


def _prepare(connection: Any, _record: Any) -> None:
    connection.isolation_level = None  # `begin` says when a transaction starts
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
