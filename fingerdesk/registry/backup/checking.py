"""Reads a registry file through, to know that it is whole."""

import hashlib
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, inspect

from fingerdesk.model.errors import Damaged
from fingerdesk.model.records import Person
from fingerdesk.registry.schema import details, histories, images, summaries, visits
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress, no_progress

PERSONAL = {table.name: list(table.c.keys()) for table in (histories, images, summaries, details, visits)}


def place_of(table: str, row: Any) -> str:
    """What a personal row is bound to: its key and, for a template, its version."""
    return f"{table}/{row[0]}/{row[1]}" if table in (summaries.name, details.name) else f"{table}/{row[0]}"


def _rows(connection: Connection) -> Iterator[tuple[str, Any]]:
    for table in inspect(connection).get_table_names():
        if table not in ("state", "alembic_version"):
            with connection.exec_driver_sql(
                f"SELECT * FROM {connection.dialect.identifier_preparer.quote(table)}"
            ) as rows:
                yield from ((table, row) for row in rows)


def _digest(table: str, row: Any) -> int:
    hashed = hashlib.sha256(table.encode())
    for value in row:
        data = value if isinstance(value, bytes) else repr(value).encode()
        hashed.update(len(data).to_bytes(8))
        hashed.update(data)
    return int.from_bytes(hashed.digest())


def manifest_of(connection: Connection) -> bytes:
    """A sum over the rows, so that their order does not matter. It is the same in every format."""
    return hex(sum(_digest(*found) for found in _rows(connection))).encode()


def check_rows(registry: Registry, progress: Progress = no_progress) -> bytes:
    """Raises `Damaged` unless every record's rows are there and unaltered. Returns their manifest."""
    with registry.session.reading() as connection:
        rows, keyring = registry.changed_rows(-1)[1], registry.keyring
        people = [row for row in rows.values() if isinstance(row, Person)]
        missing = {
            histories.name: set(keyring.secrets),
            images.name: {one.key for person in people for one in (*person.impressions, person.photo) if one},
        }
        registry.definitions()
        places = {name: (columns.index("person"), columns.index("sealed")) for name, columns in PERSONAL.items()}
        total, digest = len(missing[images.name]), 0
        for table, row in _rows(connection):
            digest += _digest(table, row)
            if table in places:
                record, sealed = places[table]
                keyring.decrypt(place_of(table, row), row[sealed], row[record])
            elif table == "person_secrets" and row[1] not in rows:
                raise Damaged
            if table in missing:
                missing[table].discard(row[0])
                progress(total - len(missing[images.name]), total)
    if any(missing.values()):
        raise Damaged
    return hex(digest).encode()
