"""Derives people from histories. The same histories give the same people at every desk, in whatever order they came."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

from fingerdesk.model.fields import comparable
from fingerdesk.model.history.changes import Detail, Link
from fingerdesk.model.history.facts import Facts
from fingerdesk.model.history.fingers import sort_fingers
from fingerdesk.model.history.grouping import Group, groups_of
from fingerdesk.model.history.record import Record
from fingerdesk.model.history.timeline import Entry, Timeline, shown
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import (
    BiometricException,
    Conflict,
    Consent,
    FlagKind,
    Impression,
    Joined,
    Person,
    RemovedPrint,
    ReviewFlag,
    Status,
)
from fingerdesk.model.text import fold_id


def people_of(records: Mapping[int, Record], facts: Facts) -> list[Person]:
    """`records` must hold every record that is linked to one of them, or has a like ID."""
    groups = sorted(groups_of(records, facts), key=lambda pair: (pair[1] is not Status.ENROLLED, pair[0].key))
    people = {group: _person(group, status, facts) for group, status in groups}
    namesakes: dict[str, list[Group]] = {}
    for group, status in groups:
        if status is not Status.CANCELLED:
            namesakes.setdefault(fold_id(group.id), []).append(group)
    for alike in namesakes.values():
        if len(alike) > 1:
            people |= _told_apart({group: people[group] for group in alike})
    in_use = {key: group for group, person in people.items() if _is_searched(person) for key in group.keys}
    for group, person in people.items():
        if group.key in in_use and (flags := tuple(_duplicates(group, in_use))):
            people[group] = replace(person, flags=person.flags + flags)
    return list(people.values())


def _is_searched(person: Person) -> bool:
    return person.status is Status.ENROLLED and bool(person.impressions)


def _person(group: Group, status: Status, facts: Facts) -> Person:
    timeline = group.timeline
    answers = [entry for entry in timeline.standing(Detail.CONSENT) if entry.value]
    consent = Consent(**shown(Detail.CONSENT, answers)) if answers else None
    withheld = group.prints if consent and not consent.given else {}
    impressions, flags = ([], []) if withheld else sort_fingers(group, facts)
    joined = tuple(
        Joined(record.key, record.value(Detail.ID) or "", record.value(Detail.NAME) or "")
        for record in group.records
        if record not in group.own
    )
    name = shown(Detail.NAME, group.standing(Detail.NAME)) or next((other.name for other in joined if other.name), "")
    notes = timeline.standing(Detail.NOTES)
    notes_by_side = [[entry for entry in notes if entry.record == other.key] for other in joined]
    own_notes = [entry for entry in notes if all(entry.record != other.key for other in joined)]
    texts: dict[str, list[Entry]] = {
        Detail.ID: group.standing(Detail.ID),
        Detail.NAME: group.standing(Detail.NAME),
        Detail.NOTES: own_notes,
    }
    fields = {key: group.standing(Detail.FIELD.of(key)) for key in sorted(timeline.named(Detail.FIELD))}
    texts |= {Detail.FIELD.of(key): entries for key, entries in fields.items()}
    conflicts = [conflict for detail, entries in texts.items() if (conflict := _conflict(detail, entries))]
    if len({entry.value["given"] for entry in answers}) > 1 or withheld:
        conflicts.append(Conflict(Detail.CONSENT))
    return Person(
        id=group.id,
        name=name,
        impressions=tuple(impressions),
        notes=" ".join(
            dict.fromkeys(filter(None, [shown(Detail.NOTES, side) for side in (own_notes, *notes_by_side)]))
        ),
        fields={key: value for key, entries in fields.items() if (value := _field(timeline, key, entries))},
        photo=next((photo for record in (*group.own, *group.records) for photo in record.photos.values()), None),
        consent=consent,
        exceptions=tuple(_exceptions(timeline, impressions)),
        flags=tuple(flags),
        conflicts=tuple(conflicts),
        removed=tuple(
            RemovedPrint(key, facts.removed_since(record.key, key), key in withheld)
            for record in group.records
            for key in sorted(record.removed | (record.prints.keys() & withheld))
        ),
        copies=tuple(record.key for record in group.own[1:]),
        joined=joined,
        former_ids=tuple(sorted(group.ids - {group.id, *(other.id for other in joined)})),
        status=status,
        held_by=tuple(sorted(group.held_by(facts.erasures))) if status is Status.HELD else (),
        key=group.key,
    )


def _field(timeline: Timeline, key: str, own: list[Entry]) -> str | None:
    """A joined record's counts where their own have never had one."""
    value: str | None = shown(Detail.FIELD, own or timeline.standing(Detail.FIELD.of(key)))
    return value


def _conflict(detail: str, entries: list[Entry]) -> Conflict | None:
    """Names and values that differ only by case or accents are not worth a look."""
    if len(entries) < 2:
        return None
    values = sorted({entry.value or "" for entry in entries}, reverse=True)
    spelling = str if detail in (Detail.ID, Detail.NOTES) else comparable
    return Conflict(detail, tuple(values)) if len(set(map(spelling, values))) > 1 else None


def _exceptions(timeline: Timeline, impressions: list[Impression]) -> Iterator[BiometricException]:
    for finger in sorted(timeline.about(Detail.EXCEPTION)):
        detail = Detail.EXCEPTION.of(finger)
        if (reason := shown(detail, timeline.standing(detail))) and all(one.finger != finger for one in impressions):
            yield BiometricException(Finger(finger), reason)


def _told_apart(people: dict[Group, Person]) -> dict[Group, Person]:
    """Those with like IDs are listed, and all but the first of those with the same are numbered."""
    given, used, told = {group.id for group in people}, set[str](), {}
    for group, person in people.items():
        if person.id in used:
            free = next(numbered for n in count(2) if (numbered := f"{person.id} ({n})") not in given | used)
            person = replace(person, id=free, shared_id=person.id)
        used.add(person.id)
        clashes = tuple(
            Conflict(Detail.ID, other=other.key)
            for other in people
            if other is not group
            and person.status is people[other].status is Status.ENROLLED
            and not group.links_to(other) & {Link.DISTINCT, Link.APART}
        )
        told[group] = replace(person, conflicts=person.conflicts + clashes)
    return told


def _duplicates(group: Group, in_use: Mapping[int, Group]) -> Iterator[ReviewFlag]:
    """A finger belongs to one record. A flag for each other person who has one of these too."""
    flagged = {group}
    for found in sorted(found for record in group.records for found in record.history.duplicates):
        other = in_use.get(found.other, group)
        both_in_use = found.impression in group.prints and found.other_impression in other.prints
        if other not in flagged and both_in_use and Link.APART not in group.links_to(other):
            flagged.add(other)
            yield ReviewFlag(FlagKind.DUPLICATE, (found.impression, found.other_impression), other.key)
