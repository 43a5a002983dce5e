"""A registry in a PostgreSQL database, shared by several desks."""

from platformdirs import user_data_path
from sqlalchemy import Connection, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from fingerdesk.language import tr
from fingerdesk.model.errors import RegistryError
from fingerdesk.registry.errors import DISK_FULL, LOCK_WAIT, LOCKED, Damaged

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
CURES = {  # by SQLSTATE
    "53100": DISK_FULL,
    "55P03": LOCKED,
    "42501": "The database user may not use the registry's tables. Ask the server's administrator.",
    "25006": "The database is read-only. Ask the server's administrator.",
}
DAMAGE_CLASSES = "22", "23", "42", "XX"


class Postgres:
    def __init__(self, location: str) -> None:
        try:
            url = make_url(location)
        except (ArgumentError, ValueError):
            raise RegistryError(
                "x", tr("The database's URL is malformed. Write it as postgresql://user@host/database.")
            ) from None
        self.place = self.title = (
            f"{url.database} on {(url.host or 'this computer').rpartition('@')[2]}"  # never the password
        )
        self.safety_folder = user_data_path("fingerdesk", appauthor=False)
        url = url.set(drivername="postgresql+psycopg")
        self.engine = create_engine(url, connect_args=CONNECTION, pool_pre_ping=True, hide_parameters=True)

    def exists(self) -> bool:
        return True

    def make_room(self) -> None:
        """The server's administrator creates the database."""

    def begin(self, connection: Connection, write: bool) -> None:
        if write:
            connection.exec_driver_sql(
                f"SET LOCAL lock_timeout = '{LOCK_WAIT}s'; SELECT pg_advisory_xact_lock({WRITERS_LOCK})"
            )
        else:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def explain(self, error: BaseException | None) -> RegistryError:
        state = getattr(error, "sqlstate", None) or ""
        if state in CURES:
            return RegistryError("x", CURES[state])
        if state.startswith(DAMAGE_CLASSES):
            return Damaged()
        why = str(error).partition("\n")[0].rpartition(": ")[2].strip()
        return RegistryError(
            "x",
            tr("The connection to {0} failed: {1}. Check the network and the server, then try again.").format(
                self.place, why
            ),
        )
