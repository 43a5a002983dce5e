"""A registry in a PostgreSQL database, shared by several desks."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Table, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import Damaged, RegistryError
from fingerdesk.registry.errors import LOCK_WAIT, disk_full, locked

SCHEMES = "postgresql://", "postgres://"
WRITERS_LOCK = int.from_bytes(b"fngrdesk")
# A server or cable that falls silent is noticed within about 20 seconds.
CONNECTION = {
    "connect_timeout": 10,
    "keepalives_idle": 5,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 20_000,
    "prepare_threshold": None,  # a plan made for a small table would be kept while the table grows
}
# So is a desk that dies holding the writers' lock. One that only hangs loses it before the others stop waiting.
WRITING = {
    "tcp_keepalives_idle": 5,
    "tcp_keepalives_interval": 5,
    "tcp_keepalives_count": 3,
    "tcp_user_timeout": 20_000,
    "idle_in_transaction_session_timeout": 45_000,
    "lock_timeout": 1000 * LOCK_WAIT,
}
CURES = {  # by SQLSTATE
    "42501": (
        "not-allowed",
        translatable("The database user may not use the registry's tables. Ask the server's administrator."),
    ),
    "25006": ("read-only", translatable("The database is read-only. Ask the server's administrator.")),
}
DAMAGE_CLASSES = "22", "23", "42", "XX"
CHUNK = 500  # rows


def _parsed(location: str) -> URL:
    """An @ left over after the password means that the parser may have taken part of that for something else."""
    try:
        url = make_url(location)
        if "@" not in f"{url.host}{url.database}{''.join(url.query)}":
            return url
    except (ArgumentError, ValueError):
        pass
    words = tr(
        "The database's URL is malformed. Write it as postgresql://user@host/database, with %40 for an @ in a password."
    )
    raise RegistryError("bad-location", words)


def without_password(location: str) -> str:
    """For showing and remembering."""
    if "://" not in location:
        return location
    try:
        url = _parsed(location)
    except RegistryError:
        return SCHEMES[0]
    harmless = {
        name: value
        for name, value in url.query.items()
        if not any(word in name.lower() for word in ("password", "secret"))
    }
    return URL.create(url.drivername, url.username, None, url.host, url.port, url.database, harmless).render_as_string()


class Postgres:
    def __init__(self, location: str) -> None:
        url = _parsed(location)
        host = url.host or "localhost"
        self.place = f"{url.database} on {host}"  # never the password; settings are kept under it, in any language
        self.title = tr("{0} on {1}").format(url.database, host)
        self.folder = user_data_path("fingerdesk", appauthor=False)
        self.stem = "".join(letter if letter.isalnum() else "_" for letter in url.database or "registry")
        self.files: tuple[Path, ...] = ()
        url = url.set(drivername="postgresql+psycopg")
        self.engine = create_engine(url, connect_args=CONNECTION, pool_pre_ping=True, hide_parameters=True)

    def exists(self) -> bool:
        return True

    def make_room(self) -> None:
        """The server's administrator creates the database."""

    def require_replaceable(self) -> None:
        """Only fingerdesk's own tables are ever set aside."""

    def begin(self, connection: Connection, write: bool) -> None:
        if write:
            settings = "".join(f"SET LOCAL {name} = {value}; " for name, value in WRITING.items())
            connection.exec_driver_sql(f"{settings}SELECT pg_advisory_xact_lock({WRITERS_LOCK})")
        else:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def allow_pauses(self, connection: Connection) -> None:
        """For a transaction that waits on long work elsewhere. A dead desk is still noticed."""
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")

    def stream(self, cursor: Any, query: str) -> Any:
        """The server sends on while we work, and in binary: as text, every encrypted byte would be two digits."""
        from psycopg import capabilities

        return cursor.stream(query, binary=True, size=CHUNK if capabilities.has_stream_chunked() else 1)

    def insert(self, table: Table) -> Any:
        from sqlalchemy.dialects.postgresql import insert  # slow to import, and most desks use SQLite

        return insert(table)

    def is_intact(self, connection: Connection) -> bool:
        """The server looks after its own files."""
        return True

    def scrub(self) -> None:
        """Its dead rows and its log are out of a client's reach."""

    def close(self) -> None:
        self.engine.dispose()

    def explain(self, error: BaseException | None) -> RegistryError:
        state = getattr(error, "sqlstate", None) or ""
        if state in ("53100", "55P03"):
            return disk_full() if state == "53100" else locked()
        if state in CURES:
            return RegistryError(CURES[state][0], tr(CURES[state][1]))
        if state.startswith(DAMAGE_CLASSES):
            return Damaged()
        why = str(error).partition("\n")[0].rpartition(": ")[2].strip()
        words = tr("The connection to {0} failed: {1}. Check the network and the server, then try again.")
        return RegistryError("connection-failed", words.format(self.place, why))
