"""The connection to the database, its transactions and its format."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError

from fingerdesk.registry import migrations
from fingerdesk.registry.errors import Damaged, NoRegistry, RegistryError
from fingerdesk.registry.schema import FORMAT

LOCK_WAIT = 60  # seconds, for another program's transaction
# Free pages are zeroed, no temporary file is written, and a commit survives a power cut.
PRAGMAS = "foreign_keys = ON", "secure_delete = ON", "temp_store = MEMORY", "synchronous = EXTRA"
CURES = {
    "SQLITE_FULL": "The disk is full. Free some space and try again.",
    "SQLITE_BUSY": "Another program is holding the registry. Close it and try again.",
    "SQLITE_READONLY": "The registry cannot be written. Check the file's permissions.",
    "SQLITE_CANTOPEN": "The registry cannot be opened. Check its path and its permissions.",
    "SQLITE_IOERR": "The disk failed to read or write the registry. Check that it is connected and has room.",
    "SQLITE_NOTADB": "The file is not a fingerdesk registry, or its beginning is damaged.",
}


def default_location() -> str:
    return str(user_data_path("fingerdesk", appauthor=False) / "registry.db")


class Database:
    def __init__(self, location: str) -> None:
        self.location = location
        self._path = Path(location).expanduser().absolute()
        self._engine = create_engine(
            URL.create("sqlite", database=str(self._path)), connect_args={"timeout": LOCK_WAIT}, hide_parameters=True
        )
        event.listen(self._engine, "connect", _prepare_sqlite)
        self._current = threading.local()

    @classmethod
    def is_vacant(cls, location: str) -> bool:
        """Whether a registry is yet to be created there. Any trouble is left for opening it to report."""
        with suppress(RegistryError), closing(cls(location)) as database:
            return database.format() is None
        return False

    @property
    def title(self) -> str:
        return self._path.name

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """Writers take turns. A transaction begun inside another, on the same thread, is part of it."""
        if outer := getattr(self._current, "connection", None):
            yield outer
            return
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                self._current.connection = connection
                yield connection
        except DBAPIError as error:
            name = "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])
            raise (RegistryError(CURES[name]) if name in CURES else Damaged()) from error
        finally:
            self._current.connection = None

    def format(self) -> int | None:
        """None where nothing has been created yet."""
        if not self._path.exists():
            return None
        with self.transaction() as connection:
            tables = inspect(connection).get_table_names()
            if not tables:
                return None
            if not {"alembic_version", "operators"} <= set(tables):
                raise RegistryError(f"{self.location} is not a fingerdesk registry.")
            number = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if not number.isdecimal():
            raise Damaged
        return int(number)

    @contextmanager
    def creating(self) -> Iterator[Connection]:
        """The transaction that makes the tables, in a file that only this user can read."""
        try:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.touch(0o600)
            with self.transaction(write=True) as connection:
                if self.format() is not None:
                    raise RegistryError(f"There is already a registry at {self.location}.")
                self._path.chmod(0o600)
                migrations.upgrade(connection)
                yield connection
        except OSError as error:
            raise RegistryError(f"A registry cannot be created at {self.location}: {error.strerror}.") from error

    def bring_up_to_date(self) -> None:
        found = self.format()
        if found is None:
            raise NoRegistry(f"There is no registry at {self.location}. Create one with 'fingerdesk init'.")
        if found > FORMAT:
            raise RegistryError("The registry was written by a newer fingerdesk. Upgrade this program to open it.")
        if found < FORMAT:
            with self.transaction(write=True) as connection:
                migrations.upgrade(connection)


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    connection.isolation_level = None  # `transaction` says when one begins
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
