"""What several kinds of change say."""

from collections.abc import Collection

from fingerdesk.desk.ledger.deriving import Derivation
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.model.history.changes import Detail, Parts, Values, combined
from fingerdesk.model.records import Consent, Impression, Person, now
from fingerdesk.model.text import clean_name, clean_notes


def on_own_records(person: Person, values: Values) -> Parts:
    """A record that was joined into theirs keeps what it said, in case it is separated again."""
    return combined(dict.fromkeys(person.own_records, values))


def answering(ledger: Ledger, person: Person, consent: Consent | None) -> Parts:
    """A refusal is put on the joined records too, so that separating one does not lose it."""
    if consent is None:
        return {}
    wording, guardian = clean_notes(consent.wording), clean_name(consent.guardian)
    stamped = consent._replace(wording=wording, guardian=guardian, operator=ledger.session.operator.name, time=now())
    return {
        key: {Detail.CONSENT: stamped._asdict()} for key in (person.own_records if consent.given else person.records)
    }


def removing(derivation: Derivation, person: Person, impressions: Collection[Impression]) -> Parts:
    """With any other desk's copy of the same images."""
    if not impressions:
        return {}
    derivation.read(person.records)
    digests, records = {one.digest for one in impressions}, derivation.records()
    return combined(
        {
            key: {Detail.PRINT.of(one.key): None for one in records[key].prints.values() if one.digest in digests}
            for key in person.records
        }
    )
