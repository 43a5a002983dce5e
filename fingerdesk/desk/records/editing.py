"""Changes to one person's record."""

from collections.abc import Collection, Mapping
from typing import TypedDict

from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.desk.ledger.saving import Proposal, define, save
from fingerdesk.desk.records.parts import answering, field_values, kept_photo, on_own_records, photographing, removing
from fingerdesk.files.photos import PhotoSource
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.history.changes import Detail, Values, combined
from fingerdesk.model.records import Consent, FlagKind, Person
from fingerdesk.model.refusals import ChangedElsewhere
from fingerdesk.model.roles import Role
from fingerdesk.model.rules import Permits, vouching
from fingerdesk.model.text import clean_id, clean_name, clean_notes, clean_reason


class Edits(TypedDict, total=False):
    """What is None, or left out, stays as it is."""

    new_id: str | None
    name: str | None
    notes: str | None
    fields: Mapping[str, str]  # by name; an empty value clears, and a new name makes a field
    photo: PhotoSource | None  # b"" removes it
    distinct_id: bool  # an ID like somebody's is meant to be another


def edit(ledger: Ledger, who: Who, edits: Edits) -> Person:
    """Only what differs from what the operator saw is written, and never over a newer edit."""
    texts = (
        (Detail.ID, edits.get("new_id"), clean_id),
        (Detail.NAME, edits.get("name"), clean_name),
        (Detail.NOTES, edits.get("notes"), clean_notes),
    )
    given: Values = {detail: clean(text) for detail, text, clean in texts if text is not None}
    photo = kept_photo(edits.get("photo"))
    with ledger.writing():
        seen = who if isinstance(who, Person) else ledger.find(who)
        fields, new_fields = field_values(ledger, edits.get("fields", {}))
        given |= {Detail.FIELD.of(key): value for key, value in fields.items()}
        disputed = [conflict.detail for conflict in seen.conflicts if conflict.values]
        values = {detail: new for detail, new in given.items() if new != _text(seen, detail) or detail in disputed}
        person = ledger.find(seen, *([] if photo is None else ["photo"]))
        if any(_text(person, detail) != _text(seen, detail) for detail in values):
            raise ChangedElsewhere
        if values.get(Detail.ID) == person.id:
            values[Detail.ID] = person.given_id
        replacing, photos = photographing(ledger.derivation(), person, photo)
        if parts := combined(on_own_records(person, values), replacing):
            permits = Permits(like_id=edits.get("distinct_id", False))
            save(ledger, Proposal(Action.EDITED, parts, photos=photos, permits=permits))
            define(ledger, new_fields)
        return ledger.find(person)


def _text(person: Person, detail: str) -> str:
    kind, _, key = detail.partition("/")
    return person.fields.get(key, "") if kind == Detail.FIELD else str(getattr(person, detail))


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
