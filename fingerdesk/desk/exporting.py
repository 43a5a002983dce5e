"""What leaves the registry, unencrypted. Only administrators export, and each export is audited."""

import json
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from fingerdesk.analysis import analyse
from fingerdesk.desk.desk import Desk
from fingerdesk.files.contents import Part
from fingerdesk.files.converting import HOLD_SEVERAL, write_parts
from fingerdesk.files.images import ending_of
from fingerdesk.files.private import private_file, write_private
from fingerdesk.files.transactions import encode_transaction
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.moments.invariants import as_printed, invariants
from fingerdesk.prints import FingerdeskError, Print
from fingerdesk.registry.operators import Role
from fingerdesk.registry.records import Impression, Person
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

Table = Iterator[Sequence[object]]

PERSON_ENDINGS = ".zip", ".an2", ".eft", *HOLD_SEVERAL


def moment_table(desk: Desk, method: Moments, printed: bool, progress: Progress = no_progress) -> Table:
    """Every impression's twelve values, laid out as Lafta and Abbas's Table 1."""

    def row(numbered: tuple[Person, int, Impression]) -> Sequence[object]:
        person, number, impression = numbered
        if not isinstance(print_ := desk.stored(impression), Print):
            return person.id, "no image", number
        analysis = analyse(print_)
        return (
            person.id,
            analysis.pattern,
            number,
            *(as_printed if printed else invariants)(method.roi(analysis)).tolist(),
        )

    _permit(desk, "exported the moments")
    impressions = [(person, *numbered) for person in desk.people() for numbered in enumerate(person.impressions, 1)]
    yield "Person ID", "Class", "Image No.", *(f"{'Q' if printed else 'phi'}{number}" for number in range(1, 13))
    yield from with_progress(in_parallel(row, impressions), len(impressions), progress)


def people_table(desk: Desk) -> Table:
    _permit(desk, "exported the list of people")
    yield "ID", "Name", "Notes", "Fingers", "Impressions", "Consent"
    for person in desk.people():
        consent = "" if person.consent is None else "given" if person.consent.given else "refused"
        yield (
            person.id,
            person.name,
            person.notes,
            ", ".join(f.slug for f in person.fingers),
            len(person.impressions),
            consent,
        )


def visit_table(desk: Desk, day: date) -> Table:
    """The day and the times are this computer's."""
    _permit(desk, "exported a day's visits")
    with desk.reading() as mirror:
        visits = [
            (datetime.fromisoformat(v.time).astimezone(), mirror.people[v.person], v) for v in desk.registry.visits()
        ]
    yield "Time", "ID", "Name", "How", "Operator"
    for time, person, visit in visits:
        if time.date() == day:
            yield f"{time:%Y-%m-%d %H:%M:%S}", person.id, person.name, visit.how, visit.operator


def export_person(desk: Desk, person_id: str, path: Path, edition: int | None = None) -> None:
    """By the path's ending: all that is held on them, an ANSI/NIST transaction, or a template of their fingers."""
    ending = path.suffix.lower()
    if ending not in PERSON_ENDINGS:
        raise FingerdeskError(f"The file's name must end in one of {', '.join(PERSON_ENDINGS)}.")
    with desk.changing(Role.ADMINISTRATOR) as mirror:
        person = mirror.person(person_id)
        desk.registry.log("exported a person's data", person.key)
        if ending == ".zip":
            _write_archive(desk, person, path)
        elif not person.impressions:
            raise FingerdeskError(f"{person.label} has no prints. Export their details as .zip.")
        elif ending in HOLD_SEVERAL:
            write_parts(path, [Part("", i.finger, partial(desk.stored, i)) for i in person.impressions], edition)
        else:
            _write_transaction(desk, person, path)


def _write_transaction(desk: Desk, person: Person, path: Path) -> None:
    prints = []
    for impression in person.impressions:
        if not isinstance(print_ := desk.stored(impression), Print):
            raise FingerdeskError(f"{person.label} has templates without an image. Export them as .iso, .ansi or .zip.")
        prints.append((impression.finger, datetime.fromisoformat(impression.taken).date(), print_.pixels))
    write_private(path, encode_transaction(person.id, person.name, prints))


def _write_archive(desk: Desk, person: Person, path: Path) -> None:
    """person.json, and their files as they were enrolled."""
    with private_file(path) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        impressions = []
        for number, impression in enumerate(person.impressions, 1):
            data = desk.registry.image(impression.key) or b""
            archive.writestr(name := f"{impression.finger.slug}-{number}{ending_of(data)}", data)
            impressions.append(
                {"file": name, "finger": impression.finger.slug, "taken": impression.taken, "dpi": impression.dpi}
            )
        details = {
            "id": person.id,
            "name": person.name,
            "notes": person.notes,
            "consent": person.consent and person.consent._asdict(),
            "exceptions": {excuse.finger.slug: excuse.reason for excuse in person.excuses},
            "impressions": impressions,
            "visits": [
                {"time": v.time, "how": v.how, "operator": v.operator} for v in desk.registry.visits(person.key)
            ],
        }
        archive.writestr("person.json", json.dumps(details, indent=1, ensure_ascii=False))


def _permit(desk: Desk, action: str) -> None:
    with desk.exclusive(Role.ADMINISTRATOR):
        desk.registry.log(action)
