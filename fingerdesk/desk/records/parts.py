"""What several kinds of change say."""

import hashlib
from collections.abc import Collection, Mapping

from fingerdesk.desk.ledger.deriving import Derivation
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.files.photos import PhotoSource, to_photo
from fingerdesk.model.fields import Field, clean_field_name, field_key
from fingerdesk.model.history.changes import Detail, Parts, Values, combined
from fingerdesk.model.records import Consent, Impression, Person, Photo, new_key, now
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


def field_values(ledger: Ledger, given: Mapping[str, str]) -> tuple[dict[str, str], Values]:
    """The values by key, and what defines those of the fields that are new."""
    if not given:
        return {}, {}
    definitions, values, new = ledger.definitions, {}, []
    for name, text in given.items():
        field = definitions.fields.get(field_key(name)) or Field(clean_field_name(name))
        values[field.key] = field.cleaned(text)
        new += [field] if field.key not in definitions.fields else []
    return values, definitions.of_fields(new)


def kept_photo(source: PhotoSource | None) -> bytes | None:
    """Before the transaction, since a large one takes a while."""
    return source if source is None or (isinstance(source, bytes) and not source) else to_photo(source)


def photographing(derivation: Derivation, person: Person, photo: bytes | None) -> tuple[Parts, dict[Photo, bytes]]:
    """In place of any that they have. An empty one only removes those, and None changes nothing."""
    digest = hashlib.sha256(photo or b"").hexdigest()[:16]
    if photo is None or (person.photo and person.photo.digest == digest):
        return {}, {}
    derivation.read(person.records)
    records, new = derivation.records(), {Photo(new_key(), person.key, digest): photo} if photo else {}
    holders = person.own_records if photo else person.records  # a joined record keeps its own, in case it is separated
    old = {key: dict.fromkeys(map(Detail.PHOTO.of, records[key].photos)) for key in holders if key in records}
    return combined(old, *({one.record: {Detail.PHOTO.of(one.key): {"digest": digest}}} for one in new)), new
