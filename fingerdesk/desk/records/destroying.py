"""What cannot be undone: erasure, withdrawal of consent, and the end of removed prints."""

from datetime import UTC, date, datetime, timedelta

from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.desk.ledger.saving import Proposal, save
from fingerdesk.desk.ledger.uniting import add_erasures
from fingerdesk.desk.records.parts import on_own_records, stamped
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.history.changes import DESTROYED, Detail, Parts, combined
from fingerdesk.model.history.erasures import id_digest
from fingerdesk.model.records import Consent, Person, Status
from fingerdesk.model.roles import Role
from fingerdesk.model.rules import KEPT_DAYS
from fingerdesk.model.text import clean_reason


def erasure_limits() -> str:
    words = tr(
        "Earlier backups still hold the person. The daily backups and safety copies that do are removed by the first "
        "backup made after {0}. Backups that you made yourself, exports and a database server's logs are not."
    )
    return words.format(date.today() + timedelta(KEPT_DAYS))


def erase(ledger: Ledger, who: Who) -> None:
    with ledger.writing(Role.ADMINISTRATOR) as people:
        person = ledger.find(who, "label", "records", hidden=True)
        ids = dict.fromkeys(person.own_records, person.given_id) | {other.key: other.id for other in person.joined}
        like = {p.key: p for given in set(ids.values()) for p in people.with_like_id(given) if p is not person}.values()
        for other in like:  # an earlier enrollment of theirs that was undone
            if other.status is Status.CANCELLED and other.id in ids.values():
                ids |= dict.fromkeys(other.records, other.id)
        released = {Detail.RELEASED.of(key): True for key in ids}
        if spared := [other for other in like if other.status is not Status.HELD and other.key not in ids]:
            parts = combined(*(on_own_records(other, released) for other in spared))
            save(ledger, Proposal(Action.RELEASED, parts))  # this desk knows them for other people
        key = ledger.session.keyring.digest_key
        add_erasures(
            ledger,
            {record: frozenset([id_digest(key, given)] if given else []) for record, given in ids.items()},
            set(ids.values()),
        )
        ledger.settle()
        ledger.session.log(Action.ERASED, *ids)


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
    """Every print is destroyed, removed ones too. The record and its visits stay."""
    with ledger.writing(Role.ADMINISTRATOR):
        person = ledger.find(who, "label", "records")
        answer = stamped(ledger, Consent(False, person.consent.wording if person.consent else "", withdrawn=True))
        parts = combined(on_own_records(person, {Detail.CONSENT: answer}), _destroying(ledger, person))
        save(ledger, Proposal(Action.WITHDRAWN, parts))
        return ledger.find(person)


def destroy_removed(ledger: Ledger, who: Who) -> int:
    """Now, and not after `KEPT_DAYS`. Returns how many prints."""
    with ledger.writing(Role.ADMINISTRATOR):
        person = ledger.find(who, "label", "removed", hidden=True)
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
                save(ledger, Proposal(Action.DESTROYED, _destroying(ledger, person, expired(person))))


def _destroying(ledger: Ledger, person: Person, keys: set[int] | None = None) -> Parts:
    (derivation := ledger.derivation()).read(person.records)
    records = derivation.records()
    stored = {record: records[record].stored for record in person.records}
    return {
        record: {Detail.PRINT.of(key): DESTROYED for key in held if keys is None or key in keys}
        for record, held in stored.items()
    }
