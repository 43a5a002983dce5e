"""Records a visit, under an event's rule if there is one. By finger or by name, it is the same rule."""

from datetime import UTC, datetime
from typing import NamedTuple, TypedDict

from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.desk.locations import desk_name
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.events import Event, Rule, Ruling
from fingerdesk.model.records import Person, key_named, local_day, new_key, now
from fingerdesk.model.roles import Role
from fingerdesk.model.text import clean_reason
from fingerdesk.model.visits import Admission, How, Visit, counted


class Purpose(NamedTuple):
    """What someone has come for."""

    visit: bool = True  # or they are only looked up
    event: str | Event | None = None
    override: str | None = None  # the operator's reason for admitting them, whatever the rule says


class PurposeOptions(TypedDict, total=False):
    visit: bool
    event: str | Event | None
    override: str | None


def open_event(ledger: Ledger, purpose: Purpose) -> Event | None:
    """Raises where the purpose cannot be served, whoever has come."""
    if purpose.override is not None and clean_reason(purpose.override) and not (purpose.event and purpose.visit):
        raise FingerdeskError("event-needed", tr("An override is for a visit to an event. Name the event."))
    if purpose.event is None:
        return None
    if (event := ledger.definitions.event(purpose.event)).closed and purpose.visit:
        raise FingerdeskError("event-closed", tr("{0} is closed. Choose another event.").format(event.label))
    return event


def new_visit(ledger: Ledger, record: int, how: How, digest: str = "", reason: str = "") -> Visit:
    time, operator = now(), ledger.session.operator.name
    return Visit(new_key(), record, time, operator, how, digest, reason, str(local_day(time)), desk_name())


def admit(ledger: Ledger, person: Person, visit: Visit, purpose: Purpose) -> Ruling | None:
    """Inside the ledger's transaction, so that of two desks with one household only the first admits."""
    event, entries = open_event(ledger, purpose), ledger.registry.visits
    ruling = _judged(ledger, event, person, visit := visit._replace(event=event.key)) if event else None
    if ruling and ruling.admission is not Admission.ADMITTED:
        visit = visit._replace(
            refusal=ruling.admission, override=clean_reason(purpose.override) if purpose.override else visit.override
        )
    if not purpose.visit or (ruling and ruling.is_double_touch):
        ledger.session.log(Action.LOOKED_UP, person.key)
        return ruling
    known = None
    if visit.digest and not visit.refusal and (not event or event.rule is Rule.OPEN):  # the same image again
        same = visit.digest, visit.day, visit.event
        known = next(
            (one for one in counted(entries.of(person.records)) if (one.digest, one.day, one.event) == same), None
        )
    if not known:
        entries.add(visit)
    ledger.session.log(Action.TURNED_AWAY if visit.is_turned_away else Action(visit.how), person.key)
    if visit.override:
        ledger.session.log(Action.ADMITTED_ANYWAY, person.key)
    return ruling and ruling._replace(admission=visit.admission or ruling.admission, visit=known or visit)


def note_false_claim(ledger: Ledger, person: Person, purpose: Purpose) -> None:
    """For the event's supervisor."""
    with ledger.writing():
        if purpose.visit and (event := open_event(ledger, purpose)):
            entry = new_visit(ledger, ledger.find(person).key, How.NOT_VERIFIED)
            ledger.registry.visits.add(entry._replace(event=event.key, refusal=How.NOT_VERIFIED))


def backdated(ledger: Ledger, visit: Visit, at: datetime, purpose: Purpose) -> Visit:
    """A touch that was forgotten. It is an administrator's, and the report lists it as an override."""
    ledger.session.require(Role.ADMINISTRATOR)
    if not (event := open_event(ledger, purpose)) or event.rule is not Rule.IN_OUT:
        raise FingerdeskError("event-needed", tr("Only a coming or a leaving can be entered afterwards."))
    if (time := at.astimezone(UTC).isoformat(timespec="milliseconds")) > visit.time:
        raise FingerdeskError("bad-time", tr("That time has not come yet."))
    return visit._replace(time=time, day=str(local_day(time)), override=visit.reason)


def _judged(ledger: Ledger, event: Event, person: Person, visit: Visit) -> Ruling:
    admitted = [one for one in counted(group_entries(ledger, event, person)) if one.event == event.key]
    ruling = event.judge(person, visit, admitted)
    return ruling._replace(collector=ledger.people.of_record(ruling.earlier.record)) if ruling.earlier else ruling


def group_entries(ledger: Ledger, event: Event, person: Person) -> list[Visit]:
    """A record that is flagged as their duplicate counts as theirs, until someone says otherwise."""
    group = ledger.people.in_group(event, event.group(person)) if event.per else [person]
    doubles = [ledger.people.by_key[flag.other] for flag in person.flags if flag.other]
    return ledger.registry.visits.of({record for member in (*group, *doubles) for record in member.records})


def void(ledger: Ledger, name: str | Visit, reason: str) -> tuple[Visit, Visit]:
    """Returns the visit, which counts no more, and the entry that says so."""
    key, reason = name.key if isinstance(name, Visit) else key_named(name), clean_reason(reason)
    with ledger.writing():
        entries = ledger.registry.visits
        if not (visit := next((one for one in entries.with_keys([key]) if not one.voids), None)):
            raise FingerdeskError("no-such-visit", tr("There is no such visit. The list of visits gives their names."))
        if any(one.voids == key for one in entries.of([visit.record])):
            raise FingerdeskError("already-voided", tr("That visit has been voided already."))
        entry = new_visit(ledger, visit.record, How.VOIDED, reason=reason)
        entries.add(entry := entry._replace(day=visit.day, event=visit.event, voids=key))
        ledger.session.log(Action.VOIDED, visit.record)
    return visit, entry
