"""What leaves the registry, unencrypted. Only administrators export, and each export is audited."""

import json
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.exchange.converting import HOLD_SEVERAL, FingerView, write_prints
from fingerdesk.desk.ledger.ledger import Who
from fingerdesk.files.images import ending_of
from fingerdesk.files.outputs import private_file, write_private
from fingerdesk.files.transactions import encode_transaction
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Print
from fingerdesk.model.records import Person, local_time

Table = Iterator[Sequence[object]]

PERSON_ENDINGS = ".zip", ".an2", ".eft", *HOLD_SEVERAL


def people_table(desk: Desk) -> Table:
    desk.permit_export("people")
    with desk.ledger.reading() as people:
        everyone = [people.by_id[key] for key in sorted(people.by_id)]
        fields = desk.ledger.definitions.fields
    names = [field.name for field in fields.values()]
    yield tr("ID"), tr("Name"), tr("Notes"), tr("Fingers"), tr("Impressions"), tr("Consent"), *names
    for person in everyone:
        consent = "" if person.consent is None else tr("given") if person.consent.given else tr("refused")
        yield (
            person.id,
            person.name,
            person.notes,
            ", ".join(f.slug for f in person.fingers),
            len(person.impressions),
            consent,
            *(person.fields.get(key, "") for key in fields),
        )


def visit_table(desk: Desk, day: date) -> Table:
    """The times are this computer's."""
    desk.permit_export("visits")
    yield tr("Time"), tr("ID"), tr("Name"), tr("How"), tr("Operator"), tr("Desk"), tr("Event")
    for visit, person, event, _ in desk.events.visits(first=day, last=day):
        yield (
            local_time(visit.time),
            person.id,
            person.name,
            visit.words,
            visit.operator,
            visit.desk,
            event.label if event else "",
        )


def export_person(desk: Desk, who: Who, path: Path, edition: int | None = None) -> None:
    """By the path's ending: all that is held on them, an ANSI/NIST transaction, or a template of their fingers."""
    ending = path.suffix.lower()
    if ending not in PERSON_ENDINGS:
        raise FingerdeskError(
            "unknown-format", tr("The file's name must end in one of {0}.").format(", ".join(PERSON_ENDINGS))
        )
    with desk.ledger.reading():
        desk.permit_export(person=(person := desk.ledger.find(who, "label")))
        if ending == ".zip":
            _write_archive(desk, person, path)
        elif not person.impressions:
            raise FingerdeskError(
                "no-prints", tr("{0} has no prints. Export their details as .zip.").format(person.label)
            )
        elif ending in HOLD_SEVERAL:
            write_prints(path, [FingerView(i.finger, desk.stored(i)) for i in person.impressions], edition)
        else:
            _write_transaction(desk, person, path)


def _write_transaction(desk: Desk, person: Person, path: Path) -> None:
    prints = []
    for impression in person.impressions:
        if not isinstance(print_ := desk.stored(impression), Print):
            raise FingerdeskError(
                "no-image",
                tr("{0} has templates without an image. Export them as .iso, .ansi or .zip.").format(person.label),
            )
        prints.append((impression.finger, datetime.fromisoformat(impression.taken).date(), print_.pixels))
    write_private(path, encode_transaction(person.id, person.name, prints))


def _write_archive(desk: Desk, person: Person, path: Path) -> None:
    """person.json, and their files as they were enrolled."""
    with private_file(path) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        impressions, definitions = [], desk.definitions()
        if photo := desk.photo(person):
            archive.writestr("photo.jpg", photo)
        for number, impression in enumerate(person.impressions, 1):
            data = desk.ledger.registry.image(impression.key) or b""
            archive.writestr(name := f"{impression.finger.slug}-{number}{ending_of(data)}", data)
            impressions.append(
                {"file": name, "finger": impression.finger.slug, "taken": impression.taken, "dpi": impression.dpi}
            )
        details = {
            "id": person.id,
            "name": person.name,
            "notes": person.notes,
            "fields": {definitions.field_name(key): value for key, value in person.fields.items()},
            "photo": photo and "photo.jpg",
            "consent": person.consent and person.consent._asdict(),
            "exceptions": {exception.finger.slug: exception.reason for exception in person.exceptions},
            "impressions": impressions,
            "visits": [line.as_json for line in desk.events.visits(person, every=True)],
            "joined": [{"id": other.id, "name": other.name} for other in person.joined if other.id],
            "history": [entry.as_json for entry in desk.history(person)],
        }
        archive.writestr("person.json", json.dumps(details, indent=1, ensure_ascii=False))
