"""An event: who is eligible, how often they are admitted, and whether they count alone or as a group."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from fingerdesk.language import tr
from fingerdesk.model.fields import Where, comparable, is_blank, selector
from fingerdesk.model.records import Person, local_time
from fingerdesk.model.text import fold
from fingerdesk.model.visits import Admission, Visit

DOUBLE_TOUCH = timedelta(minutes=2)  # within which a second touch is the same coming or leaving
LONG_SHIFT = 13  # hours, beyond which a report asks for a look: a missed touch pairs an evening with a morning
LONGEST_SHIFT = timedelta(hours=18)  # after which a touch begins a new shift, and the last has no end


class Rule(StrEnum):
    ONCE = "once"
    DAILY = "daily"
    IN_OUT = "in-out"
    OPEN = "open"

    @property
    def words(self) -> str:
        words = tr("Once"), tr("Once a day"), tr("In and out"), tr("Any number of times")
        return words[list(Rule).index(self)]


@dataclass(frozen=True)
class Event:
    name: str
    rule: Rule
    where: Where = field(default_factory=dict, hash=False)  # by key
    listed: frozenset[int] | None = None  # the only records that are eligible
    per: tuple[str, ...] = ()  # the keys of the fields that make a group, such as a household
    closed: bool = False
    disputed: bool = False  # two desks set it up differently, and this is one of the two
    label: str = ""  # its name, with its rule if another event has that name

    @cached_property
    def key(self) -> str:
        """Two desks that each make an event of one name and rule have made the same event."""
        return f"{self.rule}/{fold(self.name)}"

    @cached_property
    def _selects(self) -> Callable[[Mapping[str, str]], bool]:
        return selector(self.where)

    def is_eligible(self, person: Person) -> bool:
        return (self.listed is None or not self.listed.isdisjoint(person.records)) and self._selects(person.fields)

    def group(self, person: Person) -> Hashable:
        """Someone with a blank household counts alone."""
        values = [person.fields.get(key, "") for key in self.per]
        return person.key if not values or any(map(is_blank, values)) else tuple(map(comparable, values))

    def turn(self, visit: Visit) -> str | None:
        """What is the same for two visits that the rule does not both admit. None if it admits any number."""
        return "" if self.rule is Rule.ONCE else visit.day if self.rule is Rule.DAILY else None

    def judge(self, person: Person, attempt: Visit, admitted: Sequence[Visit]) -> "Ruling":
        """`admitted` are this event's visits by the person's group, the earliest first."""
        own, eligible = [visit for visit in admitted if visit.record in person.records], self.is_eligible(person)
        if self.rule is Rule.IN_OUT:
            shift = next(shift for shift in shifts(sorted([*own, attempt], key=_instant)) if attempt in shift.touches)
            first = shift.end if shift.end and _instant(attempt) >= _instant(shift.end) else shift.start
            if first is not attempt:
                return Ruling(Admission.REPEAT, self, first, leaving=first is shift.end)
            if attempt is shift.end:
                return Ruling(Admission.ADMITTED, self, shift.start, leaving=True)
        elif (turn := self.turn(attempt)) is not None:
            earlier = next((visit for visit in (admitted if eligible else own) if self.turn(visit) == turn), None)
            if earlier:
                return Ruling(Admission.REPEAT, self, earlier)
        return Ruling(Admission.ADMITTED if eligible else Admission.NOT_ELIGIBLE, self)


class Ruling(NamedTuple):
    """Whether someone is admitted, which is apart from who they are."""

    admission: Admission
    event: Event
    earlier: Visit | None = None  # the one that makes this a repeat, or that began the shift that this ends
    leaving: bool = False
    collector: Person | None = None  # whose the earlier one is
    visit: Visit | None = None  # what was recorded; nothing for a mere look, or a double touch

    @property
    def is_double_touch(self) -> bool:
        return self.admission is Admission.REPEAT and self.event.rule is Rule.IN_OUT

    @property
    def headline(self) -> str:
        if self.is_double_touch:
            return tr("Already clocked out") if self.leaving else tr("Already clocked in")
        if self.admission is Admission.REPEAT:
            return tr("Turned away: a repeat")
        if self.admission is Admission.NOT_ELIGIBLE:
            return tr("Turned away: not eligible")
        if not self.visit:
            return tr("Would be admitted; nothing was recorded")
        if self.event.rule is Rule.IN_OUT:
            return tr("Clocked out") if self.leaving else tr("Clocked in")
        return tr("Admitted by override") if self.visit.override else tr("Admitted")

    @property
    def words(self) -> str:
        name, earlier = self.event.label, self.earlier
        if self.admission is Admission.NOT_ELIGIBLE:
            return tr("{0} is for other people.").format(name)
        if not earlier or not self.collector:
            return name
        time = local_time(earlier.time)[:16]
        if self.event.rule is not Rule.IN_OUT:
            words = tr("{0}: {1} came on {2}, at the desk {3}.")
            return words.format(name, self.collector.label, time, earlier.desk)
        return (tr("{0}: at {1}.") if self.is_double_touch else tr("{0}: in since {1}.")).format(name, time)


@dataclass
class Shift:
    start: Visit
    end: Visit | None = None
    touches: list[Visit] = field(default_factory=list)  # the double ones too

    @cached_property
    def hours(self) -> float:
        """As they passed, whatever the clocks did meanwhile."""
        return (_instant(self.end) - _instant(self.start)) / timedelta(hours=1) if self.end else 0


def shifts(visits: Iterable[Visit]) -> list[Shift]:
    """From one person's, the earliest first. No visit says which way it goes, so desks that merge pair theirs too."""
    found: list[Shift] = []
    last = datetime.min.replace(tzinfo=UTC)
    for visit in visits:
        if (gap := (instant := _instant(visit)) - last) >= DOUBLE_TOUCH:
            if found and not found[-1].end and gap <= LONGEST_SHIFT:
                found[-1].end = visit
            else:
                found.append(Shift(visit))
            last = instant
        found[-1].touches.append(visit)
    return found


def _instant(visit: Visit) -> datetime:
    return datetime.fromisoformat(visit.time)
