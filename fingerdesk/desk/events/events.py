"""The desk's events and visits."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from fingerdesk.desk.events import admitting
from fingerdesk.desk.events.attendance import Attendance, Roll
from fingerdesk.desk.events.report import EVERYONE, Report, make_report
from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.desk.ledger.saving import define
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.definitions import Aspect
from fingerdesk.model.directory import Directory
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.events import Event, Rule, shifts
from fingerdesk.model.fields import Where
from fingerdesk.model.records import Person, Status
from fingerdesk.model.roles import Role
from fingerdesk.model.text import clean_id, clean_name, fold, some_of
from fingerdesk.model.visits import Visit, counted, standing


class VisitLine(NamedTuple):
    visit: Visit
    person: Person
    event: Event | None
    void: Visit | None  # the entry that took it back

    @property
    def words(self) -> str:
        voided = tr("voided: {0}").format(self.void.reason) if self.void else ""
        return "; ".join(filter(None, [self.event.label if self.event else "", self.visit.words, voided]))

    @property
    def as_json(self) -> dict[str, object]:
        visit = self.visit
        return {
            "visit": visit.name,
            "time": visit.time,
            "person": self.person.id,
            "how": visit.how,
            "reason": visit.reason,
            "operator": visit.operator,
            "desk": visit.desk,
            "event": self.event and self.event.name,
            "admission": visit.admission,
            "override": visit.override or None,
            "voided": self.void and self.void.reason,
        }


class Events:
    def __init__(self, ledger: Ledger, directory: Callable[[], Directory]) -> None:
        self._ledger, self._directory = ledger, directory
        self._roll = Roll(EVERYONE, ())
        self._called: tuple[object, Attendance] | None = None

    def all(self) -> list[Event]:
        """The open ones first."""
        with self._ledger.reading():
            return list(self._ledger.definitions.events.values())

    def add(
        self,
        name: str,
        rule: Rule | str,
        where: Where | None = None,
        per: str | Sequence[str] = (),
        ids: Collection[str] | None = None,
        *,
        replacing: bool = False,
    ) -> Event:
        """`where` and `per` name fields. With `ids`, only those people are eligible. An administrator's."""
        if not (name := clean_name(name)):
            raise FingerdeskError("empty-name", tr("An event needs a name."))
        if rule not in list(Rule):
            raise FingerdeskError("no-such-rule", tr("The rule must be one of {0}.").format(", ".join(Rule)))
        with self._ledger.writing(Role.ADMINISTRATOR):
            definitions = self._ledger.definitions
            fields = tuple(definitions.field(one).key for one in ([per] if isinstance(per, str) else per))
            event = Event(
                name, Rule(rule), definitions.where(where or {}), None if ids is None else self._records(ids), fields
            )
            known = [one for one in definitions.events.values() if fold(one.name) == fold(name)]
            if known and not (replacing and event.key in definitions.events):
                words = tr("There is already an event {0}, with the rule {1}.").format(known[0].name, known[0].rule)
                raise FingerdeskError("event-exists", words)
            define(self._ledger, definitions.of_event(event))
            return self._ledger.definitions.event(event)

    def _records(self, ids: Collection[str]) -> frozenset[int]:
        """A list is kept as records' random keys, so that it follows a corrected ID and holds nothing of the erased."""
        people, wanted = self._ledger.people.by_id, {clean_id(one) for one in ids}
        if not wanted:
            raise FingerdeskError("empty-list", tr("The list of IDs is empty."))
        if unknown := wanted - people.keys():
            words = tr("IDs on the list that nobody has: {0}. Import or enroll those people first.")
            raise FingerdeskError("no-such-person", words.format(some_of(unknown)))
        return frozenset(record for one in wanted for record in people[one].own_records)

    def close(self, event: str | Event, *, closed: bool = True) -> Event:
        """A closed event admits nobody, and still has its reports. An administrator's."""
        with self._ledger.writing(Role.ADMINISTRATOR):
            found = self._ledger.definitions.event(event)
            define(self._ledger, {Aspect.CLOSED.of(found.key): closed} if found.closed != closed else {})
            return replace(found, closed=closed)

    def eligible(self, event: Event) -> int:
        """How many people, or groups."""
        with self._ledger.reading():
            return len(self._roll_of(event).due)

    def prepare(self, event: Event) -> None:
        """Index its groups, which would otherwise slow the first admission."""
        with self._ledger.reading() as people:
            if event.per:
                people.in_group(event, None)
            self._roll_of(event)

    def void(self, visit: str | Visit, reason: str) -> VisitLine:
        with self._ledger.writing() as people:
            voided, entry = admitting.void(self._ledger, visit, reason)
            person = people.of_record(voided.record)
            assert person
            return VisitLine(voided, person, self._ledger.definitions.events.get(voided.event), entry)

    def visits(
        self,
        who: Who | None = None,
        event: str | Event | None = None,
        first: date | None = None,
        last: date | None = None,
        *,
        every: bool = False,
    ) -> list[VisitLine]:
        """The earliest first. `every` adds the voided ones, and the attempts that were turned away."""
        _check_days(first, last)
        with self._ledger.reading() as people:
            definitions, stored = self._ledger.definitions, self._ledger.registry.visits
            key = None if event is None else definitions.event(event).key
            if who is None:
                self._ledger.note_look(Action.LISTED)
                entries = stored.during(key, first, last)
            else:
                self._ledger.note_look(Action.VIEWED, (person := self._ledger.find(who)).key)
                days = str(first or date.min), str(last or date.max)
                entries = [
                    v for v in stored.of(person.records) if key in (None, v.event) and days[0] <= v.day <= days[1]
                ]
            voids = {entry.voids: entry for entry in entries if entry.voids}
            return [
                VisitLine(visit, owner, definitions.events.get(visit.event), voids.get(visit.key))
                for visit in (entries if every else counted(entries))
                if not visit.voids and (owner := people.of_record(visit.record)) and owner.status is Status.ENROLLED
            ]

    def attendance(self, event: str | Event, day: date | None = None) -> Attendance:
        """Of the whole event if it admits once, and otherwise of a day: by default, today.

        It is the same object until something changes.
        """
        with self._ledger.reading() as people:
            self._ledger.note_look(Action.LISTED)
            roll = self._roll_of(self._ledger.definitions.event(event))
            day = None if roll.event.rule is Rule.ONCE else day or date.today()
            if not self._called or self._called[0] != (roll, day, people.revision):
                visitors = self._ledger.registry.visits.visitors(roll.event.key, day)
                self._called = (roll, day, people.revision), roll.call(*visitors, day)
            return self._called[1]

    def attempts(self, attendance: Attendance, people: Sequence[Person]) -> dict[int, list[Visit]]:
        """What a few people in its lists did, by their keys. A shift that began the day before is whole."""
        event, day = attendance.event, str(attendance.day or "")
        found = {}
        with self._ledger.reading():
            for person in people:
                own = [
                    one for one in standing(self._ledger.registry.visits.of(person.records)) if one.event == event.key
                ]
                paired = shifts(counted(own)) if event.rule is Rule.IN_OUT else []
                whole = [one for shift in paired if any(t.day == day for t in shift.touches) for one in shift.touches]
                found[person.key] = [one for one in own if not day or one.day == day or one in whole]
        return found

    def report(self, event: str | Event | None, first: date | None = None, last: date | None = None) -> Report:
        """Without an event, of every visit. It is an export, so an administrator's."""
        _check_days(first, last)
        with self._ledger.reading():
            definitions = self._ledger.definitions
            roll = self._roll_of(EVERYONE if event is None else definitions.event(event))
            self._ledger.permit_export(subject="report")
        # Out of turn, so that the desk goes on admitting.
        days = (None, None) if roll.event.rule is Rule.IN_OUT else (first, last)
        entries = self._ledger.registry.visits.during(None if event is None else roll.event.key, *days)
        return make_report(roll, definitions, entries, first, last)

    def _roll_of(self, event: Event) -> Roll:
        people = self._directory().people
        if self._roll.event != event or self._roll.people is not people:
            self._roll = Roll(event, people)
        return self._roll


def _check_days(first: date | None, last: date | None) -> None:
    if first and last and last < first:
        raise FingerdeskError("bad-days", tr("The last day, {0}, is before the first, {1}.").format(last, first))
