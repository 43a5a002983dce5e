"""The connection to the database, its transactions and its format."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import Connection, Select, Table, inspect, select, text
from sqlalchemy.exc import DBAPIError

from fingerdesk.files.private import draft_folder, touch_private
from fingerdesk.language import tr
from fingerdesk.model.errors import Damaged, RegistryError
from fingerdesk.registry import migrations
from fingerdesk.registry.engines.postgres import SCHEMES, Postgres
from fingerdesk.registry.engines.sqlite import Sqlite
from fingerdesk.registry.errors import is_a_backup
from fingerdesk.registry.schema import FORMAT, state
from fingerdesk.registry.statements import MEMO


def default_location() -> str:
    return str(user_data_path("fingerdesk", appauthor=False) / "registry.db")


class _Current(threading.local):
    connection: Connection | None = None
    must_scrub = False


class Database:
    def __init__(self, location: str) -> None:
        if "://" in location and not location.startswith(SCHEMES):
            raise RegistryError("bad-location", tr("A registry is a file's path or a postgresql:// URL."))
        self.backend = Postgres(location) if location.startswith(SCHEMES) else Sqlite(location)
        self._current = _Current()
        self.read_only = False
        self.writes = 0  # so that a desk knows whether a failed transaction held any
        self._scratch = ExitStack()

    @property
    def is_backup(self) -> bool:
        """By its name. A backup that is given a registry's name becomes one."""
        return isinstance(self.backend, Sqlite) and self.backend.is_backup

    def use_copy(self, folder: Path | None = None) -> None:
        """From now on, a private copy of the file. It is made in `folder`, and goes on closing."""
        original = self.backend
        touch_private(copy := self._scratch.enter_context(draft_folder(folder)) / original.title)
        with self.transaction() as connection:
            connection.execute(select(state.c.revision))  # holds writers off, should it be a registry in use
            shutil.copyfile(original.place, copy)
        original.close()
        self.backend = Sqlite(str(copy))

    @classmethod
    def is_vacant(cls, location: str) -> bool:
        """Whether a registry is yet to be created there. Any trouble is left for opening it to report."""
        with suppress(RegistryError), closing(cls(location)) as database:
            return database.format() is None
        return False

    def close(self) -> None:
        self.backend.close()
        self._scratch.close()

    @property
    def in_transaction(self) -> bool:
        return self._current.connection is not None

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """Writers take turns. A transaction begun inside another, on the same thread, is part of it."""
        if write and self.read_only:
            raise is_a_backup()
        outer = self._current.connection
        try:
            if outer:
                yield outer
                return
            with self.backend.engine.begin() as connection:
                self.backend.begin(connection, write)
                self._current.connection = connection
                connection.info[MEMO] = {} if write else None
                yield connection
        except DBAPIError as error:  # here, since an outer transaction may be another database's
            raise self.backend.explain(error.orig) from error
        except UnicodeDecodeError as error:  # sqlite3 quotes a damaged schema in its message
            raise Damaged from error
        finally:
            self._current.connection = outer
            if not outer and self._current.must_scrub:
                self.scrub()

    @contextmanager
    def stream(self, query: Select[*tuple[Any, ...]]) -> Iterator[Iterator[Any]]:
        """Very many rows, straight from the driver and never all in memory. Nothing else may be asked meanwhile."""
        with self.transaction() as connection:
            sql = str(query.compile(connection, compile_kwargs={"literal_binds": True}))
            try:
                with (
                    closing(connection.connection.cursor()) as cursor,
                    closing(self.backend.stream(cursor, sql)) as rows,
                ):
                    yield rows
            except connection.dialect.loaded_dbapi.Error as error:
                raise self.backend.explain(error) from error

    def scrub(self) -> None:
        """Once the transaction has ended, overwrite what the engine kept of the rows as they were."""
        self._current.must_scrub = self.in_transaction
        if not self.in_transaction:
            self.backend.scrub()

    def upsert(self, table: Table, key: str, *replaced: str) -> Any:
        """An insert that replaces these columns of a row that is already there."""
        insert = self.backend.insert(table).inline()  # no key need be read back
        return insert.on_conflict_do_update(
            index_elements=[key], set_={column: insert.excluded[column] for column in replaced}
        )

    def format(self) -> int | None:
        """None where nothing has been created yet."""
        if not self.backend.exists():
            return None
        with self.transaction() as connection:
            tables = set(inspect(connection).get_table_names())
            if not tables:
                return None
            if not {"alembic_version", "operators"} <= tables:
                if tables & {"person_secrets", "summaries"}:
                    raise Damaged
                raise RegistryError(
                    "not-a-registry", tr("{0} is not a fingerdesk registry.").format(self.backend.place)
                )
            number = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if not number.isdecimal() or not int(number):
            raise Damaged
        return int(number)

    def known_format(self) -> int:
        found, place = self.format(), self.backend.place
        if found is None:
            raise RegistryError(
                "no-registry",
                tr("There is no registry at {0}. Create one with 'fingerdesk init', or restore a backup.").format(
                    place
                ),
            )
        if found > FORMAT:
            words = tr("{0} was written by a newer fingerdesk. Upgrade this program to open it.")
            raise RegistryError("newer-format", words.format(place))
        return found

    @contextmanager
    def creating(self) -> Iterator[Connection]:
        """The transaction that makes the tables."""
        self._refuse_if_occupied()
        self.backend.make_room()
        with self.transaction(write=True) as connection:
            self._refuse_if_occupied()  # another program may have been quicker
            migrations.upgrade(connection)
            yield connection

    def _refuse_if_occupied(self) -> None:
        if self.format() is not None:
            raise RegistryError("registry-exists", tr("There is already a registry at {0}.").format(self.backend.place))
