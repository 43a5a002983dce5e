"""Brings a registry to the current format. Each file in versions/ is one format, numbered from 1."""

from pathlib import Path

from sqlalchemy import Connection


def upgrade(connection: Connection, private_key: bytes | None = None) -> None:
    """Runs inside the caller's transaction. `private_key` is the operator's, unless the database is still empty."""
    from alembic import command  # slow to import and seldom needed
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "private_key": private_key})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
