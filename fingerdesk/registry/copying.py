"""Backups and restores. A backup is a registry in one SQLite file, with a sealed digest of all its rows."""

import hashlib
from collections.abc import Collection, Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, func, select

from fingerdesk.files.outputs import private_path
from fingerdesk.language import tr
from fingerdesk.model.errors import RegistryError
from fingerdesk.model.records import Person
from fingerdesk.registry import schema
from fingerdesk.registry.database import Database
from fingerdesk.registry.errors import Damaged, NoRegistry
from fingerdesk.registry.keyring import NO_SECRET, Gone
from fingerdesk.registry.sealing import seal, unseal
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress

BATCH = 100  # rows
MANIFEST = "state/manifest"
PERSONAL = schema.images, schema.summaries, schema.details, schema.visits  # sealed by their person's secret
TABLES = schema.operators, schema.audit, schema.person_secrets, schema.people, *PERSONAL

Batch = tuple[Table, Sequence[Any]]


def _batches(database: Database, tables: Sequence[Table], progress: Progress) -> Generator[Batch, None, None]:
    """The tables' rows as they stood at one moment."""
    with database.transaction() as connection:
        done, total = (
            0,
            sum(connection.execute(select(func.count()).select_from(table)).scalar_one() for table in tables),
        )
        for table in tables:
            query = select(table).order_by(table.c.serial) if "serial" in table.c else select(table)
            with connection.execute(query.execution_options(yield_per=BATCH)) as result:
                for rows in result.partitions():
                    yield table, rows
                    progress(done := done + len(rows), total)


def _digest(batch: Batch) -> int:
    """A sum over rows, so that their order does not matter. Only its sealed form is stored."""
    table, rows = batch
    total = 0
    for row in rows:
        hashed = hashlib.sha256(table.name.encode())
        for value in row:
            data = value if isinstance(value, bytes) else repr(value).encode()
            hashed.update(len(data).to_bytes(8))
            hashed.update(data)
        total += int.from_bytes(hashed.digest())
    return total


def _insert(connection: Connection, table: Table, rows: Sequence[Any]) -> None:
    if rows:
        connection.execute(table.insert(), [row._asdict() for row in rows])


def clone(registry: Registry, location: str, progress: Progress, *, as_backup: bool) -> None:
    """Copy every row, still sealed, into a vacant place, in one transaction."""
    with (
        closing(Database(location)) as target,
        registry.database.transaction() as source,
        target.creating() as connection,
    ):
        digest = 0
        with closing(_batches(registry.database, TABLES, progress)) as batches:
            for batch in batches:
                with target.transaction():
                    _insert(connection, *batch)
                digest += _digest(batch)
        manifest = seal(registry.keyring.data_key, MANIFEST, hex(digest).encode()) if as_backup else None
        connection.execute(
            schema.state.insert(), source.execute(select(schema.state)).one()._asdict() | {"manifest": manifest}
        )


def write_backup(registry: Registry, path: Path, progress: Progress, *, sound: bool = True) -> None:
    """It replaces `path` only once it has been read back whole. Unless it must be `sound`, damage is copied too."""
    if path.exists() and not _is_backup(path):
        raise RegistryError("x", tr("{0} exists and is not a backup. Choose another name.").format(path))
    with private_path(path, replaceable=_is_backup) as draft:
        clone(registry, str(draft), progress, as_backup=True)
        with closing(Registry(Database(str(draft)), registry.keyring.data_key, registry.operator)) as written:
            if sound:
                check_rows(written, progress)


def _is_backup(path: Path) -> bool:
    with suppress(RegistryError), closing(Database(str(path))) as database:
        if database.format() is None:
            return True
        with database.transaction() as connection:
            return connection.scalar(select(schema.state.c.manifest)) is not None
    return False


def open_backup(path: Path, operator: str, passphrase: str, progress: Progress) -> Registry:
    """A backup, or another desk's registry file, after checking every row. It is only read."""
    if not path.is_file():
        raise RegistryError("x", tr("There is no file at {0}.").format(path))
    try:
        backup = Registry.open(str(path), operator, passphrase)
        try:
            check_rows(backup, progress)
        except BaseException:
            backup.close()
            raise
    except (Damaged, NoRegistry) as error:
        raise Damaged(f"{path} is cut short, damaged or altered. Copy it again, or use an earlier backup.") from error
    return backup


def check_rows(registry: Registry, progress: Progress) -> None:
    """Raises `Damaged` unless every person's rows are there and unaltered, and a backup's add up to its manifest."""
    keyring = registry.keyring
    with (
        registry.database.transaction() as connection,
        closing(_batches(registry.database, TABLES, progress)) as batches,
    ):
        records = registry.changed_people(-1)[1]
        missing = {i.key for person in records.values() if isinstance(person, Person) for i in person.impressions}
        digest = 0
        for table, rows in batches:
            digest += _digest((table, rows))
            for row in rows if table in PERSONAL else ():
                keyring.unseal(row.person, "/".join(map(str, [table.name, *row[:-2]])), row.sealed)
            if table is schema.images:
                missing.difference_update(row.impression for row in rows)
            if table is schema.person_secrets and any(row.person not in records for row in rows):
                raise Damaged
        manifest = connection.scalar(select(schema.state.c.manifest))
    if missing or (manifest and unseal(keyring.data_key, MANIFEST, manifest) != hex(digest).encode()):
        raise Damaged


def _tombstones(registry: Registry) -> dict[int, Gone | None]:
    """Every record's key, with None for the living. It reads no record, so a damaged registry can be restored."""
    found: dict[int, Gone | None] = {}
    secrets = schema.person_secrets
    query = select(schema.people.c.key, schema.people.c.sealed, secrets.c.sealed).outerjoin(
        secrets, secrets.c.person == schema.people.c.key
    )
    with registry.database.transaction() as connection:
        for key, sealed, secret in connection.execute(query):
            found[key] = None
            with suppress(Damaged):
                found[key] = registry.keyring.read_tombstone(key, sealed) if secret == NO_SECRET else None
    return found


def replace_people(registry: Registry, backup: Registry, progress: Progress) -> None:
    """Make the registry's people the backup's, less those erased in either. Operators and the audit trail stay."""
    with registry.writing() as connection, backup.database.transaction():
        ours, theirs = _tombstones(registry), backup.changed_people(-1)[1]
        erased = {key for records in (ours, theirs) for key, record in records.items() if record is Gone.ERASED}
        erased |= {
            key
            for person in theirs.values()
            if isinstance(person, Person) and person.keys & erased
            for key in person.keys
        }
        for table in reversed(PERSONAL):
            connection.execute(table.delete())
        for key in ours.keys() | theirs.keys():
            record = Gone.ERASED if key in erased else theirs.get(key, Gone.WITHDRAWN)
            if isinstance(record, Person):
                registry.keyring.put(connection, key, backup.keyring.secrets[key])
                registry.save(record)
            elif record is not ours.get(key):
                registry.remove(key, record)
        _copy_personal_rows(registry, backup, erased, progress)


def _copy_personal_rows(registry: Registry, backup: Registry, without: Collection[int], progress: Progress) -> None:
    with closing(_batches(backup.database, PERSONAL, progress)) as batches:
        for table, rows in batches:
            with registry.writing() as connection:
                _insert(connection, table, [row for row in rows if row.person not in without])
