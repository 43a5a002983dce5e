"""Moves rows from a backup into a registry."""

from collections.abc import Mapping
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Table, inspect, select

from fingerdesk.files.outputs import rename
from fingerdesk.registry import schema
from fingerdesk.registry.backup.checking import place_of
from fingerdesk.registry.database import Database
from fingerdesk.registry.engines.postgres import Postgres
from fingerdesk.registry.statements import KEYS, batches
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress, with_progress

MOST_BYTES = 4_000_000  # held in memory at once


def copy_rows(source: Registry, target: Registry, table: Table, owners: Mapping[int, int]) -> None:
    """A table's rows with these keys, each encrypted afresh for its record in the target."""

    def flush() -> None:
        if rows:
            with target.session.writing() as connection:
                connection.execute(table.insert(), rows)
            rows.clear()

    query, columns = select(table).where(next(iter(table.c)).in_(KEYS)), list(table.c.keys())
    rows: list[dict[str, Any]] = []
    size = 0
    for batch in batches(owners):
        with source.session.reading() as reading, reading.execute(query, {"keys": batch}) as found:
            for row in found:
                place, record, values = place_of(table.name, row), owners[row[0]], dict(zip(columns, row, strict=True))
                plain = source.keyring.decrypt(place, values["sealed"], values["person"])
                rows.append(values | {"person": record, "sealed": target.keyring.encrypt(place, plain, record)})
                if (size := size + len(plain)) > MOST_BYTES:
                    flush()
                    size = 0
    flush()


def install(staged: Database, location: str, progress: Progress) -> str:
    """Put a staged registry in this place. Returns where what was there has been set aside, if anything was."""
    stamp = f"{datetime.now():%Y%m%d-%H%M%S-%f}"
    with closing(Database(location)) as target:
        if isinstance(backend := target.backend, Postgres):
            return _install_on_server(staged, target, f"damaged_{stamp.replace('-', '_')}", progress)
    staged.backend.close()
    path, aside = backend.path.resolve(), backend.folder / f"{backend.stem}-{stamp}.damaged"
    was_there = path.exists() and path.stat().st_size > 0
    for file, name in zip((path, backend.files[1]), (aside, Path(f"{aside}-journal")), strict=True):
        if file.exists():
            rename(file, name) if was_there else file.unlink()
    rename(staged.backend.files[0], path)
    return str(aside) if was_there else ""


def _install_on_server(staged: Database, target: Database, aside: str, progress: Progress) -> str:
    with target.transaction(write=True) as connection, staged.transaction() as source:
        tables = sorted({*inspect(connection).get_table_names()} & {*schema.metadata.tables, "alembic_version"})
        if tables:
            connection.exec_driver_sql(f"CREATE SCHEMA {aside}")
        for name in tables:
            connection.exec_driver_sql(f"ALTER TABLE {name} SET SCHEMA {aside}")
        with target.creating():
            for table in with_progress(schema.metadata.sorted_tables, len(schema.metadata.tables), progress):
                for rows in source.execute(select(table)).partitions(20 if table is schema.images else 500):
                    with target.transaction():
                        connection.execute(table.insert(), [row._asdict() for row in rows])
    return aside if tables else ""
