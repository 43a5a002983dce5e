"""The connection to the database, its transactions and its format."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from platformdirs import user_data_path
from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from fingerdesk.language import tr
from fingerdesk.model.errors import RegistryError
from fingerdesk.registry import migrations
from fingerdesk.registry.errors import Damaged, NoRegistry
from fingerdesk.registry.postgres import SCHEMES, Postgres
from fingerdesk.registry.schema import FORMAT
from fingerdesk.registry.sqlite import Sqlite


def default_location() -> str:
    return str(user_data_path("fingerdesk", appauthor=False) / "registry.db")


def without_password(location: str) -> str:
    """For showing and remembering."""
    return re.sub(r"(?<=://)([^:/@]*):.*@", r"\1@", re.sub(r"(?<=[?&])password=[^&]*&?", "", location))


class Database:
    def __init__(self, location: str) -> None:
        if "://" in location and not location.startswith(SCHEMES):
            raise RegistryError("x", tr("A registry is a file's path or a postgresql:// URL."))
        self.backend = Postgres(location) if location.startswith(SCHEMES) else Sqlite(location)
        self._current = threading.local()

    @classmethod
    def is_vacant(cls, location: str) -> bool:
        """Whether a registry is yet to be created there. Any trouble is left for opening it to report."""
        with suppress(RegistryError), closing(cls(location)) as database:
            return database.format() is None
        return False

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """Writers take turns. A transaction begun inside another, on the same thread, is part of it."""
        if outer := getattr(self._current, "connection", None):
            try:
                yield outer
            except DBAPIError as error:  # now, since the outer one may be another database's
                raise self.backend.explain(error.orig) from error
            return
        try:
            with self.backend.engine.begin() as connection:
                self.backend.begin(connection, write)
                self._current.connection = connection
                yield connection
        except DBAPIError as error:
            raise self.backend.explain(error.orig) from error
        finally:
            self._current.connection = None

    def format(self) -> int | None:
        """None where nothing has been created yet."""
        if not self.backend.exists():
            return None
        with self.transaction() as connection:
            tables = inspect(connection).get_table_names()
            if not tables:
                return None
            if not {"alembic_version", "operators"} <= set(tables):
                raise RegistryError("x", tr("{0} is not a fingerdesk registry.").format(self.backend.place))
            number = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if not number.isdecimal():
            raise Damaged
        return int(number)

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
            raise RegistryError("x", tr("There is already a registry at {0}.").format(self.backend.place))

    def bring_up_to_date(self) -> None:
        found = self.format()
        if found is None:
            raise NoRegistry(
                "x", tr("There is no registry at {0}. Create one with 'fingerdesk init'.").format(self.backend.place)
            )
        if found > FORMAT:
            raise RegistryError(
                "x",
                tr("{0} was written by a newer fingerdesk. Upgrade this program to open it.").format(
                    self.backend.place
                ),
            )
        if found < FORMAT:
            with self.transaction(write=True) as connection:
                migrations.upgrade(connection)
