"""People, their images and their templates, encrypted on the way in and checked on the way out."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager

from sqlalchemy import Connection, select

from fingerdesk.methods.gallery import Entry, Template
from fingerdesk.registry.database import Database
from fingerdesk.registry.errors import Damaged
from fingerdesk.registry.operators import add_operator, check_passphrase, unlock
from fingerdesk.registry.records import Person
from fingerdesk.registry.schema import details, images, people, person_secrets, state, summaries
from fingerdesk.registry.sealing import KEY_BYTES, NONCE_BYTES, SALT_BYTES, new_secret, seal, unseal

ERASED_SECRET = bytes(NONCE_BYTES + KEY_BYTES + 16)  # as long as a sealed one, to overwrite it in place


class Registry:
    """Each method is one transaction, or part of the one that `writing` has begun."""

    def __init__(self, database: Database, data_key: bytes, operator: str) -> None:
        self.database = database
        self.operator = operator
        self._data_key = data_key
        self._secrets: dict[int, bytes] = {}  # of the persons that `changed_people` or `save` has seen

    @classmethod
    def create(cls, location: str, operator: str, passphrase: str) -> "Registry":
        check_passphrase(passphrase)
        database, data_key = Database(location), new_secret()
        with database.creating() as connection:
            connection.execute(state.insert().values(salt=os.urandom(SALT_BYTES), revision=0))
            add_operator(connection, data_key, operator, passphrase)
        return cls(database, data_key, operator)

    @classmethod
    def open(cls, location: str, operator: str, passphrase: str) -> "Registry":
        database = Database(location)
        database.bring_up_to_date()
        with database.transaction() as connection:
            return cls(database, unlock(connection, operator, passphrase), operator)

    def close(self) -> None:
        self.database.close()

    def writing(self) -> AbstractContextManager[Connection]:
        """No other desk changes anything until this ends."""
        return self.database.transaction(write=True)

    def changed_people(self, since: int) -> tuple[int, dict[int, Person | None]]:
        """The present revision, and everyone changed after revision `since`, by key; None for the erased."""
        changed: dict[int, Person | None] = {}
        with self.database.transaction() as connection:
            revision = connection.execute(select(state.c.revision)).scalar_one()
            if revision == since:
                return revision, changed
            query = select(people.c.key, people.c.sealed, person_secrets.c.sealed).where(people.c.revision > since)
            for key, sealed, secret in connection.execute(
                query.outerjoin(person_secrets, person_secrets.c.person == people.c.key)
            ):
                if secret == ERASED_SECRET:
                    self._secrets.pop(key, None)
                    changed[key] = None
                else:
                    self._secrets[key] = unseal(self._data_key, f"person_secrets/{key}", secret)
                    changed[key] = Person.from_bytes(self._unseal(key, "people", sealed))
        return revision, changed

    def save(self, person: Person, new_images: Mapping[int, bytes]) -> None:
        """Add or replace a person, with the image files of their new impressions, by key."""
        with self.writing() as connection:
            if connection.scalar(select(people.c.key).where(people.c.key == person.key)) is None:
                self._secrets[person.key] = secret = new_secret()
                sealed = seal(self._data_key, f"person_secrets/{person.key}", secret)
                connection.execute(person_secrets.insert(), {"person": person.key, "sealed": sealed})
                connection.execute(people.insert(), {"key": person.key, "revision": 0})
            self._rewrite(
                connection,
                person.key,
                self._seal(person.key, "people", person.to_bytes()),
                [i.key for i in person.impressions],
            )
            for key, data in new_images.items():
                sealed = self._seal(person.key, f"images/{key}", data)
                connection.execute(images.insert(), {"impression": key, "person": person.key, "sealed": sealed})

    def erase(self, person: int) -> None:
        """Only the record's random key remains."""
        with self.writing() as connection:
            connection.execute(
                person_secrets.update().where(person_secrets.c.person == person).values(sealed=ERASED_SECRET)
            )
            self._rewrite(connection, person, None, [])

    def _rewrite(self, connection: Connection, person: int, sealed: bytes | None, impressions: list[int]) -> None:
        revision = connection.scalar(state.update().values(revision=state.c.revision + 1).returning(state.c.revision))
        connection.execute(people.update().where(people.c.key == person).values(revision=revision, sealed=sealed))
        connection.execute(images.delete().where(images.c.person == person, images.c.impression.not_in(impressions)))

    def image(self, impression: int) -> bytes | None:
        """The file as it was enrolled; None if it has been removed."""
        with self.database.transaction() as connection:
            row = connection.execute(select(images).where(images.c.impression == impression)).first()
        return self._unseal(row.person, f"images/{impression}", row.sealed) if row else None

    def save_templates(self, version: str, templates: Mapping[int, Template]) -> None:
        """By impression. Those removed meanwhile, or already saved by another desk, are passed over."""
        with self.writing() as connection:
            saved = select(summaries).where(
                summaries.c.impression == images.c.impression, summaries.c.version == version
            )
            wanted = select(images.c.impression, images.c.person).where(
                images.c.impression.in_(templates), ~saved.exists()
            )
            owners = connection.execute(wanted).all()
            for part, table in enumerate((summaries, details)):
                rows = [
                    {
                        "impression": key,
                        "version": version,
                        "person": person,
                        "sealed": self._seal(person, f"{table.name}/{key}/{version}", data),
                    }
                    for key, person in owners
                    if (data := templates[key][:2][part]) or table is summaries
                ]
                if rows:
                    connection.execute(table.insert(), rows)

    def summaries(self, version: str, impressions: Sequence[int] | None = None) -> Iterator[Entry]:
        """Of the given impressions, or of all. A summary is empty where the image gave no template."""
        query = select(summaries.c.impression, summaries.c.person, summaries.c.sealed).where(
            summaries.c.version == version
        )
        if impressions is not None:
            query = query.where(summaries.c.impression.in_(impressions))
        with self.database.transaction() as connection:
            for key, person, sealed in connection.execute(query):
                if person in self._secrets:  # else enrolled elsewhere a moment ago, and read with the next changes
                    yield Entry(key, person, self._unseal(person, f"summaries/{key}/{version}", sealed))

    def details(self, version: str, impressions: Sequence[int]) -> list[bytes]:
        """In the order asked for; empty for an impression that has been removed."""
        joined = images.outerjoin(
            details, (details.c.impression == images.c.impression) & (details.c.version == version)
        )
        query = select(images.c.impression, details.c.person, details.c.sealed).select_from(joined)
        with self.database.transaction() as connection:
            rows = connection.execute(query.where(images.c.impression.in_(impressions))).all()
        found = {key: self._unseal(person, f"details/{key}/{version}", sealed) for key, person, sealed in rows}
        return [found.get(key, b"") for key in impressions]

    def _seal(self, person: int, place: str, plain: bytes) -> bytes:
        return seal(self._secrets[person], place, plain)

    def _unseal(self, person: int, place: str, sealed: bytes) -> bytes:
        if person not in self._secrets:
            raise Damaged
        return unseal(self._secrets[person], place, sealed)
