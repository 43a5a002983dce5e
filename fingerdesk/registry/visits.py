"""The visits' table."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, bindparam, select

from fingerdesk.model.visits import Visit
from fingerdesk.registry.encoding import decode_visit
from fingerdesk.registry.schema import people, visits
from fingerdesk.registry.session import Session
from fingerdesk.registry.statements import KEYS, advance, batches
from fingerdesk.registry.visit_rows import (
    ADMITTED,
    NOT_VERIFIED,
    OUTCOMES,
    TURNED_AWAY,
    VOID,
    day_tag,
    event_tag,
    visit_row,
)

_ENTRIES = select(visits.c.key, visits.c.person, visits.c.sealed)
_THEIRS = _ENTRIES.where(visits.c.person.in_(KEYS))
_THESE = _ENTRIES.where(visits.c.key.in_(KEYS))
_KEYS = select(visits.c.key, visits.c.person)
_ADD = visits.insert().inline()
_TOUCH = people.update().where(people.c.key == bindparam("record"))


class Visits:
    """Lists of entries are in order of time, and hold voids and attempts that were turned away too."""

    def __init__(self, session: Session) -> None:
        self._session, self._keyring = session, session.keyring

    def add(self, visit: Visit) -> None:
        with self._session.writing() as connection:
            self._session.database.writes += 1
            connection.execute(_ADD, visit_row(self._keyring, visit))
            # A backup under way takes the record again, and other desks look again.
            connection.execute(_TOUCH, {"record": visit.record, "revision": advance(connection, 1)})

    def take_in(self, entries: Collection[Visit]) -> None:
        """From another registry, with their records."""
        if entries:
            with self._session.writing() as connection:
                connection.execute(_ADD, [visit_row(self._keyring, visit) for visit in entries])

    def of(self, records: Collection[int]) -> list[Visit]:
        return self._batched(_THEIRS, records)

    def with_keys(self, keys: Collection[int]) -> list[Visit]:
        return self._batched(_THESE, keys)

    def keys(self, records: Collection[int]) -> dict[int, int]:
        """Each with its record."""
        query = _KEYS.where(visits.c.person.in_(KEYS))
        with self._session.reading() as connection:
            return {
                key: record for batch in batches(records) for key, record in connection.execute(query, {"keys": batch})
            }

    def during(self, event: str | None = None, first: date | None = None, last: date | None = None) -> list[Visit]:
        """Of one event, or of every one and of none."""
        query = _ENTRIES.where(*self._filters(event, OUTCOMES, first, last))
        with self._session.reading() as connection:
            rows = connection.execute(query).all()
        return sorted(self._decrypted(rows), key=attrgetter("time"))

    def visitors(self, event: str, day: date | None) -> tuple[Sequence[int], Sequence[int], Sequence[int]]:
        """The records that were admitted, and that of each refusal and failed claim. Only the voids are decrypted."""
        with self._session.reading() as connection:
            voids = connection.execute(_ENTRIES.where(*self._filters(event, [VOID], day, day))).all()
            voided = bindparam(
                "voided",
                [void.voids for void in self._decrypted(voids)],
                BigInteger,
                expanding=True,
                literal_execute=True,
            )
            admitted, refused, claimed = (
                select(visits.c.person).where(*self._filters(event, [outcome], day, day), visits.c.key.not_in(voided))
                for outcome in (ADMITTED, TURNED_AWAY, NOT_VERIFIED)
            )
            found = [connection.scalars(query).all() for query in (admitted.distinct(), refused, claimed)]
        return found[0], found[1], found[2]

    def _filters(
        self, event: str | None, outcomes: Collection[str], first: date | None, last: date | None
    ) -> Iterator[ColumnElement[bool]]:
        root = self._keyring.root
        if event is not None:
            yield visits.c.event.in_([event_tag(root, event, outcome) for outcome in outcomes])
        if first and first == last:
            yield visits.c.day == day_tag(root, first)
        elif first or last:
            yield visits.c.day.between(day_tag(root, first or date.min), day_tag(root, last or date.max))

    def _batched(self, query: Any, keys: Collection[int]) -> list[Visit]:
        with self._session.reading() as connection:
            rows = [row for batch in batches(keys) for row in connection.execute(query, {"keys": batch})]
        return sorted(self._decrypted(rows), key=attrgetter("time"))

    def _decrypted(self, rows: Collection[Any]) -> Iterator[Visit]:
        for key, record, data in self._keyring.decrypt_rows("visits/%d", sorted(rows, key=itemgetter(1))):
            yield decode_visit(key, record, data)
