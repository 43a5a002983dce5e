"""An event's report, or that of a range of days, as tables."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import NamedTuple

from fingerdesk.desk.events.attendance import Attendance, Roll
from fingerdesk.language import isolated, tr
from fingerdesk.model.definitions import Definitions
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.events import LONG_SHIFT, Event, Rule, Shift, shifts
from fingerdesk.model.records import Person, local_time, now
from fingerdesk.model.visits import Admission, Visit, standing

EVERYONE = Event("", Rule.OPEN)  # stands in for a report on days alone

Row = Sequence[str | int | float]


def table_titles() -> dict[str, str]:
    return {
        "people": tr("By person"),
        "days": tr("By day"),
        "shifts": tr("Shifts"),
        "refused": tr("Turned away"),
        "overrides": tr("Overrides"),
        "doubles": tr("Double collections"),
        "claims": tr("False claims"),
    }


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Row]


@dataclass(frozen=True)
class Report:
    title: str
    summary: list[tuple[str, str | int]]
    attendance: Attendance
    tables: Mapping[str, Table]  # those of `table_titles` that the rule has

    def chosen(self, name: str | None) -> list[Table]:
        """That one, or all."""
        if name is not None and name not in self.tables:
            words = tr("This report has no table {0}. It has: {1}.")
            raise FingerdeskError("no-such-table", words.format(name, ", ".join(self.tables)))
        return [self.tables[name]] if name else list(self.tables.values())


def make_report(
    roll: Roll,
    definitions: Definitions,
    entries: list[Visit],
    first: date | None,
    last: date | None,
) -> Report:
    """`entries` must be all of an in-out event's, since a shift counts on the day that it began."""
    book, event = _Book(roll, definitions, entries, str(first or date.min), str(last or date.max)), roll.event
    attendance = roll.call(book.visits, [visit.record for visit in book.refused], (), None)
    tables = {"people": book.by_person(), "days": book.by_day()}
    if event.rule is Rule.IN_OUT:
        tables["shifts"] = book.by_shift()
    tables["refused"] = book.listed("refused", tr("Why"), book.refused, lambda v: Admission(v.refusal).words)
    tables["overrides"] = book.listed("overrides", tr("Reason"), book.overrides, lambda visit: visit.override)
    if event.rule in (Rule.ONCE, Rule.DAILY):
        tables["doubles"] = book.listed("doubles", tr("After"), list(book.doubles), book.after)
    if book.claims:
        tables["claims"] = book.listed("claims", tr("What"), book.claims, lambda visit: visit.words)
    days = f"{first or ''} – {last or ''}".strip() if first != last else str(first or tr("All"))  # noqa: RUF001
    summary: list[tuple[str, str | int]] = [
        *([] if event is EVERYONE else [(tr("Event"), definitions.terms(event))]),
        (tr("Days"), days),
        (tr("By the records of"), local_time(now())[:16]),
        (tr("Eligible"), attendance.eligible),
        (tr("Admitted"), attendance.admitted),
        (tr("Absent"), attendance.absent),
        *(
            (tables[name].title, len(tables[name].rows))
            for name in ("refused", "overrides", "doubles", "claims")
            if name in tables
        ),
    ]
    return Report(event.label or tr("Visits"), summary, attendance, tables)


class _Book:
    def __init__(self, roll: Roll, definitions: Definitions, entries: list[Visit], first: str, last: str) -> None:
        self._roll, self._event = roll, roll.event
        keys = [*self._event.per, *self._event.where, *(key for key, one in definitions.fields.items() if one.shown)]
        self._fields = {key: definitions.field_name(key) for key in keys}
        self._headings = tr("ID"), tr("Name"), *self._fields.values()
        self.visits: dict[int, list[Visit]] = {}  # by person; of an in-out event, those that began a shift
        self.refused: list[Visit] = []
        self.overrides: list[Visit] = []
        self.claims: list[Visit] = []
        self._owners = owners = {record: person for person in roll.people for record in person.records}
        for visit in standing(entries):
            if (visit.refusal or visit.override) and first <= visit.day <= last and visit.record in owners:
                (self.overrides if visit.override else self.refused if visit.admission else self.claims).append(visit)
            if (not visit.refusal or visit.override) and (person := owners.get(visit.record)):
                self.visits.setdefault(person.key, []).append(visit)
        self._shifts: dict[int, list[Shift]] = {}
        if self._event.rule is Rule.IN_OUT:
            for key, visits in self.visits.items():
                self._shifts[key] = [shift for shift in shifts(visits) if first <= shift.start.day <= last]
            self.visits = {key: [shift.start for shift in own] for key, own in self._shifts.items() if own}
        self._by_group: dict[Hashable, list[Visit]] = {}
        for key, visits in self.visits.items():
            self._by_group.setdefault(roll.groups[key], []).extend(visits)
        self.doubles = dict(sorted(self._doubles(), key=lambda pair: pair[0].time))  # each with the one before it

    def _doubles(self) -> Iterator[tuple[Visit, Visit]]:
        """Admissions that one desk would have refused. They come to light when desks merge, or records are joined."""
        if self._event.rule not in (Rule.ONCE, Rule.DAILY):
            return
        turn, groups = self._event.turn, self._roll.groups
        duplicates = (
            [*self.visits.get(person.key, ()), *self.visits.get(flag.other, ())]
            for person in self._roll.people
            for flag in person.flags
            if flag.other in groups
        )
        for visits in chain(self._by_group.values(), duplicates):
            if len(set(map(turn, visits))) < len(visits):
                firsts: dict[str | None, Visit] = {}
                for visit in sorted(visits, key=lambda visit: (visit.refusal == Admission.REPEAT, visit.time)):
                    if (
                        first := firsts.setdefault(turn(visit), visit)
                    ) is not visit and visit.refusal != Admission.REPEAT:
                        yield visit, first

    def after(self, double: Visit) -> str:
        first = self.doubles[double]
        return ", ".join(map(isolated, (self._owner(first).label, local_time(first.time), first.desk)))

    def _owner(self, visit: Visit) -> Person:
        return self._owners[visit.record]

    def _who(self, person: Person) -> list[str]:
        return [person.id, person.name, *[person.fields.get(key, "") for key in self._fields]]

    def by_person(self) -> Table:
        remarks: dict[int, list[str]] = {}
        for visit in *self.refused, *self.overrides, *self.claims:
            remarks.setdefault(self._owner(visit).key, []).append(visit.words)
        for visit in self.doubles:
            remarks.setdefault(self._owner(visit).key, []).append(
                tr("double collection, after {0}").format(self.after(visit))
            )
        unended, long = tr("no leaving recorded for {0}"), tr("a long shift on {0}")
        for key, shift in ((key, shift) for key, own in self._shifts.items() for shift in own):
            if not 0 < shift.hours <= LONG_SHIFT:
                remarks.setdefault(key, []).append((long if shift.end else unended).format(shift.start.day))
        due, timed = {person.key for person in self._roll.eligible}, self._event.rule is Rule.IN_OUT
        came, absent, ineligible, by_another = tr("came"), tr("absent"), tr("not eligible"), tr("{0} came for them")
        rows: list[Row] = []
        for person in self._roll.people:
            own, group = self.visits.get(person.key), self._by_group.get(self._roll.groups[person.key])
            if own:
                cells: Row = (
                    came,
                    len(own),
                    local_time(own[0].time),
                    local_time(own[-1].time) if len(own) > 1 else "",
                    own[-1].desk,
                )
            elif person.key in due:
                cells = by_another.format(self._owner(group[0]).label) if group else absent, 0, "", "", ""
            elif person.key in remarks:
                cells = ineligible, 0, "", "", ""
            else:
                continue
            hours = [round(sum(shift.hours for shift in self._shifts.get(person.key, ())), 2)] if timed else []
            rows.append([*self._who(person), *cells, *hours, "; ".join(dict.fromkeys(remarks.get(person.key, ())))])
        more = (
            tr("Status"),
            tr("Shifts") if timed else tr("Visits"),
            tr("First"),
            tr("Last"),
            tr("Desk"),
            *[tr("Hours")] * timed,
        )
        return Table(table_titles()["people"], (*self._headings, *more, tr("Remarks")), rows)

    def by_day(self) -> Table:
        """For an event that admits once, the absent are those who have not come by the end of the day."""
        visits, admitted, due, hours = Counter[str](), Counter[str](), Counter[str](), dict[str, float]()
        for group, own in self._by_group.items():
            visits.update(days := [visit.day for visit in own])
            admitted.update(distinct := [min(days)] if self._event.rule is Rule.ONCE else set(days))
            due.update(distinct if group in self._roll.due else ())
        for shift in (shift for own in self._shifts.values() for shift in own):
            hours[shift.start.day] = hours.get(shift.start.day, 0) + shift.hours
        refused, timed = Counter(visit.day for visit in self.refused), self._event.rule is Rule.IN_OUT
        rows: list[Row] = []
        served = 0
        for day in sorted(visits.keys() | refused.keys()):
            served = due[day] + served * (self._event.rule is Rule.ONCE)
            counts = admitted[day], len(self._roll.due) - served, refused[day], visits[day]
            rows.append([day, *counts, *[round(hours.get(day, 0), 2)] * timed])
        more = [tr("Shifts"), tr("Hours")] if timed else [tr("Visits")]
        return Table(table_titles()["days"], (tr("Day"), tr("Admitted"), tr("Absent"), tr("Turned away"), *more), rows)

    def by_shift(self) -> Table:
        unended = tr("no leaving recorded")
        rows: list[Row] = [
            (
                person.id,
                person.name,
                local_time(shift.start.time),
                local_time(shift.end.time) if shift.end else unended,
                round(shift.hours, 2),
            )
            for person in self._roll.people
            for shift in self._shifts.get(person.key, ())
        ]
        return Table(table_titles()["shifts"], (tr("ID"), tr("Name"), tr("In"), tr("Out"), tr("Hours")), rows)

    def listed(self, name: str, heading: str, visits: list[Visit], remark: Callable[[Visit], str]) -> Table:
        rows = [[local_time(v.time), *self._who(self._owner(v)), v.desk, v.operator, remark(v)] for v in visits]
        return Table(table_titles()[name], (tr("Time"), *self._headings, tr("Desk"), tr("Operator"), heading), rows)
