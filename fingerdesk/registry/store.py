"""People, their images and their visits, encrypted on the way in and checked on the way out."""

import json
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack

from sqlalchemy import Connection, bindparam, select

from fingerdesk.language import tr
from fingerdesk.model.records import Person, Visit
from fingerdesk.registry import audit
from fingerdesk.registry.database import Database
from fingerdesk.registry.errors import NotAllowed, WrongPassphrase
from fingerdesk.registry.keyring import NO_SECRET, Gone, Keyring
from fingerdesk.registry.operators import (
    Operator,
    Role,
    check_passphrase,
    find_operator,
    new_recovery_key,
    put_operator,
    unlock,
    unlock_by_recovery_key,
)
from fingerdesk.registry.schema import images, people, person_secrets, state, visits
from fingerdesk.registry.sealing import SALT_BYTES, new_secret
from fingerdesk.registry.templates import Templates

# Statements that run for every person are built once.
_REVISION = select(state.c.revision)
_NEXT_REVISION = state.update().values(revision=state.c.revision + 1).returning(state.c.revision)
_REWRITE = people.update().where(people.c.key == bindparam("person"))
_CHANGED = (
    select(people.c.key, people.c.sealed, person_secrets.c.sealed)
    .outerjoin(person_secrets, person_secrets.c.person == people.c.key)
    .where(people.c.revision > bindparam("since"))
)


class Registry:
    """Each method is one transaction, or part of the one that `writing` has begun."""

    def __init__(self, database: Database, data_key: bytes, operator: Operator) -> None:
        self.database = database
        self.keyring = Keyring(data_key)
        self.templates = Templates(database, self.keyring)
        self.operator = operator

    @classmethod
    def create(cls, location: str, operator: str, passphrase: str) -> tuple["Registry", str]:
        """With its recovery key, which is not stored."""
        check_passphrase(passphrase)
        registry = cls(Database(location), data_key := new_secret(), Operator(operator, Role.ADMINISTRATOR))
        with ExitStack() as on_failure:
            on_failure.callback(registry.close)
            with registry.database.creating() as connection:
                connection.execute(
                    state.insert().values(
                        salt=os.urandom(SALT_BYTES), revision=0, audit_head=audit.sealed_head(data_key)
                    )
                )
                put_operator(connection, data_key, registry.operator, passphrase)
                recovery_key = new_recovery_key(connection, data_key)
                registry.log("created the registry")
            on_failure.pop_all()
        return registry, recovery_key

    @classmethod
    def open(cls, location: str, operator: str, passphrase: str, recovery_key: str | None = None) -> "Registry":
        """With the recovery key, `operator` becomes an administrator with this passphrase."""
        database = Database(location)
        with ExitStack() as on_failure:
            on_failure.callback(database.close)
            database.bring_up_to_date()
            with database.transaction(write=recovery_key is not None) as connection:
                if recovery_key is not None:
                    data_key = unlock_by_recovery_key(connection, recovery_key)
                    put_operator(connection, data_key, Operator(operator, Role.ADMINISTRATOR), passphrase)
                    audit.append(connection, data_key, operator, "used the recovery key", [])
                data_key = unlock(connection, operator, passphrase)
                if (known := find_operator(connection, data_key, operator)) is None:
                    raise WrongPassphrase
            on_failure.pop_all()
        return cls(database, data_key, known)

    def close(self) -> None:
        self.database.close()

    def writing(self) -> AbstractContextManager[Connection]:
        """No other desk changes anything until this ends."""
        return self.database.transaction(write=True)

    def require(self, role: Role) -> None:
        """As the registry has it now, since another desk may have removed the operator."""
        with self.database.transaction() as connection:
            known = find_operator(connection, self.keyring.data_key, self.operator.name)
        if known is None:
            raise NotAllowed("x", tr("You are no longer an operator of this registry. Ask an administrator."))
        if role is Role.ADMINISTRATOR and known.role is not role:
            raise NotAllowed("x", tr("Only an administrator may do this."))

    def log(self, action: str, *persons: int) -> None:
        with self.writing() as connection:
            audit.append(connection, self.keyring.data_key, self.operator.name, action, persons)

    def changed_people(self, since: int) -> tuple[int, dict[int, Person | Gone]]:
        """The present revision, and every record changed after revision `since`, by key."""
        with self.database.transaction() as connection:
            revision = connection.execute(_REVISION).scalar_one()
            rows = connection.execute(_CHANGED, {"since": since}) if revision != since else ()
            return revision, {key: self.read_person(key, sealed, secret) for key, sealed, secret in rows}

    def read_person(self, key: int, sealed: bytes, sealed_secret: bytes) -> Person | Gone:
        if sealed_secret == NO_SECRET:
            self.keyring.secrets.pop(key, None)
            return self.keyring.read_tombstone(key, sealed)
        self.keyring.learn(key, sealed_secret)
        return Person.from_bytes(self.keyring.unseal(key, "people", sealed))

    def save(self, person: Person, new_images: Mapping[int, bytes] | None = None) -> None:
        """Add or replace a person, with the image files of their new impressions, by key."""
        with self.writing() as connection:
            if is_new := person.key not in self.keyring.secrets:
                self.keyring.put(connection, person.key, new_secret())
            self.put_row(connection, person.key, self.keyring.seal(person.key, "people", person.to_bytes()))
            if person.removed and not is_new:
                connection.execute(images.delete().where(images.c.impression.in_(person.removed)))
            if new_images:
                rows = [
                    {
                        "impression": key,
                        "person": person.key,
                        "sealed": self.keyring.seal(person.key, f"images/{key}", data),
                    }
                    for key, data in new_images.items()
                ]
                connection.execute(images.insert(), rows)

    def remove(self, person: int, why: Gone) -> None:
        """Only the record's random key remains."""
        with self.writing() as connection:
            self.keyring.put(connection, person, None)
            self.put_row(connection, person, self.keyring.tombstone(person, why))
            for table in images, visits:
                connection.execute(table.delete().where(table.c.person == person))

    def put_row(self, connection: Connection, person: int, sealed: bytes) -> None:
        row = {"revision": connection.scalar(_NEXT_REVISION), "sealed": sealed}
        if not connection.execute(_REWRITE, {"person": person, **row}).rowcount:
            connection.execute(people.insert(), {"key": person, **row})

    def image(self, impression: int) -> bytes | None:
        """The file as it was enrolled; None if it has been removed."""
        with self.database.transaction() as connection:
            row = connection.execute(select(images).where(images.c.impression == impression)).first()
        return self.keyring.unseal(row.person, f"images/{impression}", row.sealed) if row else None

    def add_visit(self, visit: Visit) -> None:
        sealed = self.keyring.seal(visit.person, f"visits/{visit.key}", json.dumps(visit[2:]).encode())
        with self.writing() as connection:
            connection.execute(visits.insert(), {"key": visit.key, "person": visit.person, "sealed": sealed})

    def visits(self, person: int | None = None) -> list[Visit]:
        """One person's or everyone's, the earliest first."""
        with self.database.transaction() as connection:
            rows = connection.execute(
                select(visits) if person is None else select(visits).where(visits.c.person == person)
            ).all()
        found = (
            Visit(key, owner, *json.loads(self.keyring.unseal(owner, f"visits/{key}", sealed)))
            for key, owner, sealed in rows
            if owner in self.keyring.secrets
        )
        return sorted(found, key=lambda visit: visit.time)
