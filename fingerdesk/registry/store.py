"""Records, their images and their visits, encrypted on the way in and checked on the way out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, Table, bindparam, func, select

from fingerdesk.model.errors import Damaged
from fingerdesk.model.history.changes import History
from fingerdesk.model.history.erasures import Digests
from fingerdesk.model.records import Impression, Person, Visit
from fingerdesk.registry.database import memo
from fingerdesk.registry.encoding import (
    Absent,
    Row,
    decode_history,
    decode_row,
    decode_visit,
    encode_history,
    encode_row,
    encode_visit,
)
from fingerdesk.registry.keyring import NO_SECRET, Keyring
from fingerdesk.registry.schema import histories, images, people, person_secrets, state, visits
from fingerdesk.registry.session import Session
from fingerdesk.registry.templates import Templates

BATCH = 500  # keys in one statement
SAVED = "people"  # in the memo

# Statements that run for every record are built once.
KEYS = bindparam("keys", type_=BigInteger, expanding=True)
_REVISION = select(state.c.revision)
_NEXT_REVISION = state.update().values(revision=state.c.revision + bindparam("steps")).returning(state.c.revision)
_TOUCH = people.update().where(people.c.key == bindparam("record"))
ROWS = select(people.c.key, people.c.sealed, person_secrets.c.sealed).outerjoin(
    person_secrets, person_secrets.c.person == people.c.key
)
_CHANGED = ROWS.where(people.c.revision > bindparam("since"))
_HISTORIES = (
    select(histories.c.person, histories.c.sealed, person_secrets.c.sealed)
    .outerjoin(person_secrets, person_secrets.c.person == histories.c.person)
    .where(histories.c.person.in_(KEYS))
)
_VISITS = select(visits.c.key, visits.c.person, visits.c.sealed)
_THEIR_VISITS = _VISITS.where(visits.c.person.in_(KEYS))
_LAST_SERIAL = select(func.coalesce(func.max(person_secrets.c.serial), 0) + 1).scalar_subquery()
_DROP_IMAGES = images.delete().where(images.c.impression.in_(KEYS))


def batches(keys: Collection[int], size: int = BATCH) -> Iterator[list[int]]:
    remaining = iter(keys)
    while batch := list(islice(remaining, size)):
        yield batch


class _Saved(NamedTuple):
    """A transaction's last change to the people."""

    since: int
    revision: int
    rows: dict[int, Row]


def _advance(connection: Connection, steps: int) -> int:
    memo(connection).pop(SAVED, None)
    return int(connection.execute(_NEXT_REVISION, {"steps": steps}).scalar_one())


class Registry:
    """Each method is one transaction, or part of the one that its session has begun."""

    def __init__(self, session: Session) -> None:
        self.session, self.database, self.keyring = session, session.database, session.keyring
        self.templates = Templates(session)
        self.writes = 0  # so that a desk knows whether a failed transaction held any
        upsert = self.database.upsert
        self._put_row, self._put_history = (
            upsert(people, "key", "revision", "sealed"),
            upsert(histories, "person", "sealed"),
        )
        self._put_secret = upsert(person_secrets, "person", "sealed").values(serial=_LAST_SERIAL)

    def changed_rows(self, since: int) -> tuple[int, dict[int, Row]]:
        """The present revision, and the row of every record changed after revision `since`."""
        with self.session.reading() as connection:
            if (last := memo(connection).get(SAVED)) and since in last[:2]:
                return last.revision, {} if since == last.revision else last.rows
            if not isinstance(revision := connection.scalar(_REVISION), int):
                raise Damaged
            rows = connection.execute(_CHANGED, {"since": since}) if revision != since else ()
            return revision, {key: read_row(self.keyring, key, sealed, secret) for key, sealed, secret in rows}

    def histories(self, records: Collection[int]) -> dict[int, History]:
        """Of those that are there."""
        return {key: decode_history(key, data) for key, data in self.encoded_histories(records)}

    def encoded_histories(self, records: Collection[int]) -> Iterator[tuple[int, bytes]]:
        for batch in batches(records):
            with self.session.reading() as connection:
                rows = connection.execute(_HISTORIES, {"keys": batch}).all()
            for key, sealed, secret in rows:
                self.keyring.learn(key, secret)
                yield key, self.keyring.decrypt(f"histories/{key}", sealed, key)

    def save(self, rows: Mapping[int, Person | Absent], changed: Collection[History]) -> None:
        """A new record needs a row, even if it is only `Absent.UNSETTLED`."""
        with self.session.writing() as connection:
            new = [key for key in rows if key not in self.keyring.secrets]
            self._write(
                connection, self._put_secret, [{"person": key, "sealed": self.keyring.new_secret(key)} for key in new]
            )
            sealed = {key: self.keyring.encrypt("people", encode_row(row), key) for key, row in rows.items()}
            if revision := self._put_rows(connection, sealed):
                memo(connection)[SAVED] = _Saved(revision - len(rows), revision, dict(rows))
            self._write(
                connection,
                self._put_history,
                [
                    {"person": h.key, "sealed": self.keyring.encrypt(f"histories/{h.key}", encode_history(h), h.key)}
                    for h in changed
                ],
            )

    def remove(self, records: Mapping[int, Digests | Absent]) -> None:
        """Their secrets are overwritten, so whatever the engine leaves behind cannot be read."""
        with self.session.writing() as connection:
            self._write(connection, self._put_secret, [{"person": key, "sealed": NO_SECRET} for key in records])
            self._put_rows(
                connection,
                {key: self.keyring.encrypt(f"people/{key}", encode_row(why)) for key, why in records.items()},
            )
            for batch in batches(records):
                for table in histories, images, visits:
                    connection.execute(table.delete().where(table.c.person.in_(batch)))
            for key in records:
                self.keyring.secrets.pop(key, None)
            self.database.scrub()

    def _put_rows(self, connection: Connection, sealed: Mapping[int, bytes]) -> int:
        """Each gets a revision of its own, so that a backup can take them a few at a time. Returns the last, or 0."""
        if not sealed:
            return 0
        last = _advance(connection, len(sealed))
        numbered = enumerate(sealed.items(), last - len(sealed) + 1)
        self._write(
            connection, self._put_row, [{"key": key, "revision": n, "sealed": data} for n, (key, data) in numbered]
        )
        return last

    def _write(self, connection: Connection, statement: Any, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            self.writes += 1
            connection.execute(statement, rows)

    def image(self, impression: int) -> bytes | None:
        """The file as it was enrolled; None if it has been destroyed."""
        with self.session.reading() as connection:
            row = connection.execute(select(images).where(images.c.impression == impression)).first()
        return self.keyring.decrypt(f"images/{impression}", row.sealed, row.person) if row else None

    def add_images(self, files: Mapping[Impression, bytes]) -> None:
        rows = [
            {
                "impression": one.key,
                "person": one.record,
                "sealed": self.keyring.encrypt(f"images/{one.key}", data, one.record),
            }
            for one, data in files.items()
        ]
        with self.session.writing() as connection:
            self._write(connection, images.insert(), rows)

    def destroy_images(self, impressions: Collection[int]) -> None:
        """With their templates."""
        for batch in batches(impressions):
            with self.session.writing() as connection:
                if connection.execute(_DROP_IMAGES, {"keys": batch}).rowcount:
                    self.database.scrub()

    def present(self, table: Table, keys: Collection[int]) -> set[int]:
        """Which of these images or visits there are."""
        column = next(iter(table.c))
        with self.session.reading() as connection:
            return {
                key
                for batch in batches(keys)
                for key in connection.scalars(select(column).where(column.in_(KEYS)), {"keys": batch})
            }

    def add_visit(self, visit: Visit) -> None:
        with self.session.writing() as connection:
            sealed = self.keyring.encrypt(f"visits/{visit.key}", encode_visit(visit), visit.record)
            connection.execute(visits.insert(), {"key": visit.key, "person": visit.record, "sealed": sealed})
            # A backup under way takes the record again.
            connection.execute(_TOUCH, {"record": visit.record, "revision": _advance(connection, 1)})

    def visits(self, records: Collection[int] | None = None) -> list[Visit]:
        """Of these records or of all, the earliest first."""
        with self.session.reading() as connection:
            rows = (
                connection.execute(_VISITS)
                if records is None
                else connection.execute(_THEIR_VISITS, {"keys": list(records)})
            ).all()
        found = (
            decode_visit(key, record, self.keyring.decrypt(f"visits/{key}", sealed, record))
            for key, record, sealed in rows
            if record in self.keyring.secrets
        )
        return sorted(found, key=lambda visit: visit.time)

    def visit_keys(self, records: Collection[int]) -> dict[int, int]:
        """Each with its record."""
        query = select(visits.c.key, visits.c.person).where(visits.c.person.in_(KEYS))
        with self.session.reading() as connection:
            return {
                key: record for batch in batches(records) for key, record in connection.execute(query, {"keys": batch})
            }


def read_row(keyring: Keyring, key: int, sealed: bytes, secret: bytes) -> Row:
    """A removed record's row is under the data key alone, so nobody without that can forge an erasure."""
    if keyring.learn(key, secret):
        return decode_row(keyring.decrypt("people", sealed, key))
    return decode_row(keyring.decrypt(f"people/{key}", sealed))
