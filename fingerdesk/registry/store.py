"""Records and their images, encrypted on the way in and checked on the way out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, bindparam, func, select

from fingerdesk.model.definitions import NOTHING_DEFINED
from fingerdesk.model.errors import Damaged
from fingerdesk.model.history.changes import History
from fingerdesk.model.history.erasures import Digests
from fingerdesk.model.records import Impression, Person, Photo
from fingerdesk.registry.encoding import (
    Absent,
    Row,
    decode_history,
    decode_row,
    encode_history,
    encode_row,
)
from fingerdesk.registry.keyring import NO_SECRET, Keyring
from fingerdesk.registry.schema import definitions, histories, images, people, person_secrets, receipts, state, visits
from fingerdesk.registry.session import Session
from fingerdesk.registry.statements import KEYS, SAVED, advance, batches, memo
from fingerdesk.registry.templates import Templates
from fingerdesk.registry.visits import Visits

# Statements that run for every record are built once.
_REVISION = select(state.c.revision)
ROWS = select(people.c.key, people.c.sealed, person_secrets.c.sealed).outerjoin(
    person_secrets, person_secrets.c.person == people.c.key
)
_CHANGED = ROWS.where(people.c.revision > bindparam("since"))
_SECRETS, _PEOPLE = select(person_secrets.c.person, person_secrets.c.sealed), select(people.c.key, people.c.sealed)
_HISTORIES = (
    select(histories.c.person, histories.c.sealed, person_secrets.c.sealed)
    .outerjoin(person_secrets, person_secrets.c.person == histories.c.person)
    .where(histories.c.person.in_(KEYS))
)
_LAST_SERIAL = select(func.coalesce(func.max(person_secrets.c.serial), 0) + 1).scalar_subquery()
_DROP_IMAGES = images.delete().where(images.c.impression.in_(KEYS))


class _Saved(NamedTuple):
    """A transaction's last change to the people."""

    since: int
    revision: int
    rows: dict[int, Row]


class Registry:
    """Each method is one transaction, or part of the one that its session has begun."""

    def __init__(self, session: Session) -> None:
        self.session, self.database, self.keyring = session, session.database, session.keyring
        self.templates, self.visits = Templates(session), Visits(session)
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
            if since >= 0:
                rows = connection.execute(_CHANGED, {"since": since}) if revision != since else ()
                return revision, {key: read_row(self.keyring, key, sealed, secret) for key, sealed, secret in rows}
            with self.database.stream(_SECRETS) as found:  # two scans are quicker than a join
                secrets = dict(found)
            with self.database.stream(_PEOPLE) as found:
                return revision, {key: read_row(self.keyring, key, data, secrets.pop(key, b"")) for key, data in found}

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
                connection.execute(receipts.update().where(receipts.c.person.in_(batch)), {"sealed": b""})
            for key in records:
                self.keyring.secrets.pop(key, None)
            self.database.scrub()

    def _put_rows(self, connection: Connection, sealed: Mapping[int, bytes]) -> int:
        """Each gets a revision of its own, so that a backup can take them a few at a time. Returns the last, or 0."""
        if not sealed:
            return 0
        last = advance(connection, len(sealed))
        numbered = enumerate(sealed.items(), last - len(sealed) + 1)
        self._write(
            connection, self._put_row, [{"key": key, "revision": n, "sealed": data} for n, (key, data) in numbered]
        )
        return last

    def _write(self, connection: Connection, statement: Any, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            self.database.writes += 1
            connection.execute(statement, rows)

    def image(self, impression: int) -> bytes | None:
        """The file as it was enrolled; None if it has been destroyed."""
        with self.session.reading() as connection:
            row = connection.execute(select(images).where(images.c.impression == impression)).first()
        return self.keyring.decrypt(f"images/{impression}", row.sealed, row.person) if row else None

    def add_images(self, files: Mapping[Impression | Photo, bytes]) -> None:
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

    def definitions(self, since: int = -1) -> History | None:
        """Their history, if it has changed after that revision."""
        with self.session.reading() as connection:
            sealed = connection.scalar(select(definitions.c.sealed).where(definitions.c.revision > since))
        return sealed and decode_history(NOTHING_DEFINED.key, self.keyring.decrypt(definitions.name, sealed))

    def save_definitions(self, history: History) -> None:
        sealed = self.keyring.encrypt(definitions.name, encode_history(history))
        with self.session.writing() as connection:
            row = {"key": history.key, "revision": advance(connection, 1), "sealed": sealed}
            self._write(connection, self.database.upsert(definitions, "key", "revision", "sealed"), [row])


def read_row(keyring: Keyring, key: int, sealed: bytes, secret: bytes) -> Row:
    """A removed record's row is under the data key alone, so nobody without that can forge an erasure."""
    if keyring.learn(key, secret):
        return decode_row(keyring.decrypt("people", sealed, key), key)
    return decode_row(keyring.decrypt(f"people/{key}", sealed), key)
