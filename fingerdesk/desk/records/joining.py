"""Two records: one person's, or two people's."""

from itertools import combinations

from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.desk.ledger.saving import Proposal, save
from fingerdesk.desk.records.undoing import undoing
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.history.changes import Detail, Link, Parts, combined, linking
from fingerdesk.model.records import FlagKind, Person
from fingerdesk.model.roles import Role
from fingerdesk.model.rules import Permits, vouching
from fingerdesk.model.text import clean_id, clean_notes, clean_reason


def _two(ledger: Ledger, who: Who, other: Who) -> tuple[Person, Person]:
    one, another = (ledger.find(each, "label", "impressions", "records") for each in (who, other))
    if one is another:
        raise FingerdeskError("same-record", tr("Choose two different records."))
    return one, another


def join(ledger: Ledger, who: Who, other: Who, override: str | None) -> Person:
    with ledger.writing(Role.OPERATOR if override is None else Role.ADMINISTRATOR):
        kept, taken = _two(ledger, who, other)
        parts = combined(
            *(linking(record, kept.key, Link.INTO) for record in taken.own_records),
            *(linking(kept.key, copy, Link.WITH) for copy in kept.copies),
            _confirming(kept, taken),
        )
        reason, permits = (
            "" if override is None else clean_reason(override),
            Permits(differing_fingers=override is not None),
        )
        save(ledger, Proposal(Action.JOINED, parts, reason, permits=permits, regroups=True))
        return ledger.find(kept)


def _confirming(kept: Person, taken: Person) -> Parts:
    """The operator's word for it that the two are one. It does not settle a doubt within either."""
    if any(flag.kind is FlagKind.NO_COMMON_FINGER for person in (kept, taken) for flag in person.flags):
        return {}
    return vouching(kept, Detail.CONFIRMED, taken) if kept.impressions and taken.impressions else {}


def keep_apart(ledger: Ledger, who: Who, other: Who, reason: str) -> None:
    with ledger.writing():
        one, another = _two(ledger, who, other)
        save(ledger, Proposal(Action.KEPT_APART, linking(one.key, another.key, Link.APART), clean_reason(reason)))


def separate(ledger: Ledger, who: Who, other_id: str, reason: str) -> list[Person]:
    """Undo the join that took that ID's record in or, given their own ID, part the records that a merge made one."""
    with ledger.writing() as people:
        person, other_id = ledger.find(who, "label", "records"), clean_id(other_id)
        (derivation := ledger.derivation()).read(person.records)
        records = derivation.records()
        taken = [records[other.key] for other in person.joined if other.id == other_id]
        joins = [
            entry.change
            for record in taken
            for key, link in record.links.items()
            if link is Link.INTO
            for entry in record.timeline.standing(Detail.LINK.of(key))
        ]
        if any(change.what == Action.MIGRATED for change in joins):
            raise FingerdeskError(
                "cannot-undo", tr("That join was made before records had histories, so it cannot be undone.")
            )
        parts = combined(*(undoing(records, change, derivation, strict=False) for change in joins))
        if not joins and other_id in (person.id, person.given_id):
            parts = combined(*(linking(a, b, Link.SEPARATE) for a, b in combinations(person.own_records, 2)))
        if not parts:
            raise FingerdeskError(
                "not-joined", tr("No record with the ID {0} was joined into {1}.").format(other_id, person.label)
            )
        save(ledger, Proposal(Action.SEPARATED, parts, clean_notes(reason), regroups=True))
        return list({found.key: found for key in person.records if (found := people.of_record(key))}.values())
