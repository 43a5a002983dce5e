"""Writes a backup while the desks go on working.

Records are copied a few at a time in order of revision, each with all its rows. One that changes meanwhile gets a later
revision and is copied again, so the last step leaves the registry as it was at that moment.
"""

import hmac
import platform
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, bindparam, func, select

from fingerdesk.files.outputs import private_path
from fingerdesk.model.errors import RegistryError
from fingerdesk.registry import schema
from fingerdesk.registry.audit import MANIFEST, NO_BACKUP
from fingerdesk.registry.backup.checking import check_rows, manifest_of
from fingerdesk.registry.database import Database
from fingerdesk.registry.schema import audit, details, histories, images, people, person_secrets, summaries, visits
from fingerdesk.registry.session import Session
from fingerdesk.registry.statements import KEYS
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress

MOST_RECORDS, MOST_BYTES, MOST_ENTRIES = 200, 8_000_000, 5000  # in one step, which a writer may have to wait for

_SIZE = select(func.coalesce(func.sum(func.length(images.c.sealed)), 0)).where(images.c.person == people.c.key)
_NEXT = select(people.c.key, people.c.revision, _SIZE.scalar_subquery()).where(people.c.revision > bindparam("after"))
_NEXT = _NEXT.order_by(people.c.revision).limit(MOST_RECORDS)
_ENTRIES = select(audit).where(audit.c.serial > bindparam("after")).order_by(audit.c.serial).limit(MOST_ENTRIES)
_THEIR_ROWS = {
    people: select(people).where(people.c.key.in_(KEYS)),
    **{table: select(table).where(table.c.person.in_(KEYS)) for table in (person_secrets, histories, images, visits)},
    **{table: select(table).join(images).where(images.c.person.in_(KEYS)) for table in (summaries, details)},
}


def write_backup(session: Session, path: Path, progress: Progress, *, sound: bool = True) -> None:
    """It replaces `path` only once it has been read back whole. Unless it must be `sound`, damage is copied too."""
    session, mark = session.twin(), _mark(session)
    with (
        private_path(path, session.database.backend.files, partial(is_own_backup, session)) as draft,
        closing(Database(str(draft))) as target,
        target.creating() as connection,
    ):
        _copy(session, target, progress)
        session.database = target
        manifest = check_rows(Registry(session), progress) if sound else manifest_of(connection)
        connection.execute(schema.state.update(), {"manifest": session.keyring.encrypt(MANIFEST, manifest)})
        connection.exec_driver_sql(f"PRAGMA user_version = {mark}")


def _copy(session: Session, target: Database, progress: Progress) -> None:
    with session.reading() as source:
        total = source.execute(select(func.count()).select_from(people)).scalar_one()
    revision, serial, finished = -1, 0, False
    copied: set[int] = set()
    while not finished:
        progress(min(len(copied), total), total)
        with session.reading() as source:
            waiting = source.execute(_NEXT, {"after": revision}).all()
            taken = waiting[: 1 + sum(size < MOST_BYTES for size in accumulate(row[2] for row in waiting))]
            keys = [row.key for row in taken]
            rows = {table: source.execute(query, {"keys": keys}).all() for table, query in _THEIR_ROWS.items()}
            rows[audit] = source.execute(_ENTRIES, {"after": serial}).all()
            if finished := len(taken) == len(waiting) < MOST_RECORDS and len(rows[audit]) < MOST_ENTRIES:
                rows |= {
                    table: source.execute(select(table)).all()
                    for table in (schema.operators, schema.definitions, schema.state)
                }
        with target.transaction() as connection:
            for table in (histories, images, visits) if (again := copied.intersection(keys)) else ():
                connection.execute(table.delete().where(table.c.person.in_(again)))
            for table, found in rows.items():
                _put(connection, table, found)
        copied.update(keys)
        revision, serial = taken[-1].revision if taken else revision, rows[audit][-1].serial if rows[audit] else serial


def _put(connection: Connection, table: Table, rows: Sequence[Any]) -> None:
    if rows:
        statement = f"INSERT OR REPLACE INTO {table.name} VALUES ({', '.join('?' * len(table.c))})"
        connection.exec_driver_sql(statement, list(map(tuple, rows)))


def _mark(session: Session) -> int:
    """Of this registry, in this place on this computer. It outlasts a rescue, which cuts the audit trail short."""
    desk = f"{platform.node()} {session.database.backend.place}".encode(errors="replace")
    return int.from_bytes(hmac.digest(session.keyring.root, desk, "sha256")[:4]) >> 1


def was_made_here(session: Session, path: Path) -> bool:
    """Even if it holds work that the registry has since lost."""
    with suppress(RegistryError), closing(Database(str(path))) as database, database.transaction() as connection:
        if connection.exec_driver_sql("PRAGMA user_version").scalar() == _mark(session):
            return True
    return is_own_backup(session, path)


def is_own_backup(session: Session, path: Path) -> bool:
    """Whether the file is an earlier state of this registry: its last audit entry is in this one's trail.

    So a desk that began as a copy of another does not take that desk's later backups for its own.
    """
    with suppress(RegistryError), closing(Database(str(path))) as database:
        with database.transaction() as connection:
            last = connection.execute(select(audit).order_by(audit.c.serial.desc()).limit(1)).first()
            manifest = connection.scalar(select(schema.state.c.manifest))
        if last and manifest and session.keyring.decrypt(MANIFEST, manifest) != NO_BACKUP:
            with session.reading() as connection:
                return bool(
                    last.sealed == connection.scalar(select(audit.c.sealed).where(audit.c.serial == last.serial))
                )
    return False
