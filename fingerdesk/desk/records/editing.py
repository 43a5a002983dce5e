"""Changes to one person's record."""

from collections.abc import Collection

from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.desk.ledger.saving import Proposal, save
from fingerdesk.desk.records.parts import answering, on_own_records, removing
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.history.changes import Detail, Values
from fingerdesk.model.records import Consent, FlagKind, Person
from fingerdesk.model.roles import Role
from fingerdesk.model.rules import Permits, vouching
from fingerdesk.model.text import clean_id, clean_name, clean_notes, clean_reason


def edit(
    ledger: Ledger, who: Who, new_id: str | None, name: str | None, notes: str | None, distinct_id: bool
) -> Person:
    """Only what differs from what the operator saw is written, and never over a newer edit."""
    given = {
        Detail.ID: None if new_id is None else clean_id(new_id),
        Detail.NAME: None if name is None else clean_name(name),
        Detail.NOTES: None if notes is None else clean_notes(notes),
    }
    with ledger.writing():
        seen = who if isinstance(who, Person) else ledger.find(who)
        disputed = [conflict.detail for conflict in seen.conflicts if conflict.values]
        values: Values = {
            detail: value
            for detail, value in given.items()
            if value is not None and (value != getattr(seen, detail) or detail in disputed)
        }
        person = ledger.find(seen, *values)
        if values.get(Detail.ID) == person.id:
            values[Detail.ID] = person.given_id
        if values:
            save(ledger, Proposal(Action.EDITED, on_own_records(person, values), permits=Permits(like_id=distinct_id)))
        return ledger.find(person)


def record_consent(ledger: Ledger, who: Who, consent: Consent) -> Person:
    ledger.prepare()
    with ledger.writing():
        person = ledger.find(who, "label", "consent")
        parts = answering(ledger, person, consent)
        save(ledger, Proposal(Action.CONSENTED if consent.given else Action.REFUSED, parts))
        return ledger.find(person)


def remove_prints(ledger: Ledger, who: Who, keys: Collection[int], reason: str) -> Person:
    with ledger.writing():
        person = ledger.find(who, "label", "impressions")
        if not (chosen := [one for one in person.impressions if one.key in keys]):
            raise FingerdeskError("no-prints", tr("{0} has no such print.").format(person.label))
        save(
            ledger, Proposal(Action.PRINT_REMOVED, removing(ledger.derivation(), person, chosen), clean_reason(reason))
        )
        return ledger.find(person)


def confirm_prints(ledger: Ledger, who: Who, reason: str) -> Person:
    """Settle that a flagged record's prints are one person's. Two fingers under one name need an administrator."""
    with ledger.writing():
        person = ledger.find(who, "label", "flags")
        if not (kinds := {flag.kind for flag in person.flags if not flag.other}):
            raise FingerdeskError(
                "not-flagged", tr("Nothing in the record of {0} needs confirming.").format(person.label)
            )
        what, detail = Action.CONFIRMED, Detail.CONFIRMED
        if FlagKind.FINGERS_DIFFER in kinds:
            ledger.session.require(Role.ADMINISTRATOR)
            what, detail = Action.OVERRIDDEN, Detail.OVERRIDDEN
        save(ledger, Proposal(what, vouching(person, detail), clean_reason(reason)))
        return ledger.find(person)
