"""What cannot be undone: erasure, withdrawal of consent, and the end of removed prints."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.desk.ledger.saving import Proposal, save
from fingerdesk.desk.ledger.uniting import add_erasures
from fingerdesk.desk.records.parts import answering, on_own_records
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.concerns import concerns
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.history.changes import DESTROYED, Detail, Parts, combined
from fingerdesk.model.history.erasures import id_digest
from fingerdesk.model.records import Consent, Person, Status
from fingerdesk.model.roles import Role
from fingerdesk.model.rules import KEPT_DAYS
from fingerdesk.model.text import clean_reason
from fingerdesk.registry.audit import latest_entries


def erasure_limits() -> str:
    words = tr(
        "Earlier backups still hold the person. The daily backups and safety copies that do are removed by the first "
        "backup made after {0}. Backups that you made yourself, exports and a database server's logs are not."
    )
    return words.format(date.today() + timedelta(KEPT_DAYS))


def erasure_leaves(person: Person, people: Mapping[int, Person]) -> list[str]:
    """Of the other records that may be theirs too, in words. `people` are by key."""
    others = dict.fromkeys(one.other.label for one in concerns(person, people) if one.other)
    words = tr("{0} may be the same person, and is a record of its own. Erase it too if so.")
    return [words.format(label) for label in others]


class Erasure(NamedTuple):
    person: Person
    leaves: list[str]  # see `erasure_leaves`


def erase(ledger: Ledger, who: Who) -> Erasure:
    with ledger.writing(Role.ADMINISTRATOR) as people:
        person = _beyond_doubt(ledger, who, "records", hidden=True)
        done, ids, records = Erasure(person, erasure_leaves(person, people.by_key)), person.every_id, [*person.records]
        like = {p.key: p for given in ids for p in people.with_like_id(given) if p is not person}.values()
        for other in like:  # an earlier enrollment of theirs that was undone
            if other.status is Status.CANCELLED and other.id in ids - set(person.former_ids):
                records += other.records
        released = {Detail.RELEASED.of(key): True for key in records}
        if spared := [other for other in like if other.status is not Status.HELD and other.key not in records]:
            parts = combined(*(on_own_records(other, released) for other in spared))
            save(ledger, Proposal(Action.RELEASED, parts))  # this desk knows them for other people
        digests = frozenset(id_digest(ledger.session.keyring.digest_key, given) for given in ids)
        add_erasures(ledger, dict.fromkeys(records, digests), ids)
        ledger.settle()
        ledger.note_upheaval(Action.ERASED, *records)
    return done


def _beyond_doubt(ledger: Ledger, who: Who, *unchanged: str, hidden: bool = False) -> Person:
    """An ID that two people have had may have changed hands in a merge or an erasure, so it must be looked up since."""
    person = ledger.find(who, "label", *unchanged, hidden=hidden)
    if isinstance(who, Person) or person.shared_id or person.status is not Status.ENROLLED:
        return person
    sharers = [other for other in ledger.people.with_like_id(person.id) if other.given_id == person.id]
    sharers = [other for other in sharers if other.status is not Status.CANCELLED]
    if (erased := ledger.people.erasures.of_id(person.id)) or len(sharers) > 1:
        with ledger.session.reading() as connection:
            for entry in latest_entries(connection, ledger.session.keyring):
                if entry.action == Action.LISTED or not set(entry.persons).isdisjoint(person.records):
                    break
                if entry.action in (Action.MERGED, Action.RESTORED) or not erased.isdisjoint(entry.persons):
                    words = tr(
                        "More than one person has had the ID {0}, and it is now that of {1}. Nothing was destroyed. "
                        "List the people, and give the ID that is shown there."
                    )
                    raise FingerdeskError("shared-id", words.format(person.id, person.label))
    return person


def release(ledger: Ledger, who: Who, reason: str) -> Person:
    """A held record is not the erased person's."""
    ledger.prepare()
    with ledger.writing(Role.ADMINISTRATOR):
        person = ledger.find(who, "label", "held_by", hidden=True)
        if not person.held_by:
            raise FingerdeskError("not-held", tr("The record of {0} is not held back.").format(person.label))
        parts = on_own_records(person, {Detail.RELEASED.of(erased): True for erased in person.held_by})
        save(ledger, Proposal(Action.RELEASED, parts, clean_reason(reason)))
        return ledger.find(person)


def withdraw(ledger: Ledger, who: Who) -> Person:
    """Every print and photo is destroyed, removed ones too. The record and its visits stay."""
    with ledger.writing(Role.ADMINISTRATOR):
        person = _beyond_doubt(ledger, who, "records")
        answer = Consent(False, person.consent.wording if person.consent else "", withdrawn=True)
        parts = combined(answering(ledger, person, answer), _destroying(ledger, person))
        save(ledger, Proposal(Action.WITHDRAWN, parts))
        return ledger.find(person)


def destroy_removed(ledger: Ledger, who: Who) -> int:
    """Now, and not after `KEPT_DAYS`. Returns how many prints."""
    with ledger.writing(Role.ADMINISTRATOR):
        person = _beyond_doubt(ledger, who, "removed", hidden=True)
        if keys := {one.key for one in person.removed}:
            save(ledger, Proposal(Action.DESTROYED, _destroying(ledger, person, keys)))
    return len(keys)


def destroy_expired(ledger: Ledger) -> None:
    """The prints that this registry has held, removed, for `KEPT_DAYS`."""

    def expired(person: Person) -> set[int]:
        return {one.key for one in person.removed if datetime.fromisoformat(one.since) < oldest}

    oldest = datetime.now(UTC) - timedelta(KEPT_DAYS)
    with ledger.reading() as people:
        due = [person.key for person in people.by_key.values() if person.removed and expired(person)]
    for key in due:
        with ledger.writing() as people:
            if (person := people.of_record(key)) and expired(person):
                save(ledger, Proposal(Action.EXPIRED, _destroying(ledger, person, expired(person))))


def _destroying(ledger: Ledger, person: Person, keys: set[int] | None = None) -> Parts:
    (derivation := ledger.derivation()).read(person.records)
    records = derivation.records()
    return {
        record.key: {record.files[key]: DESTROYED for key in record.stored if keys is None or key in keys}
        for record in map(records.__getitem__, person.records)
    }
