"""Where a roster says otherwise than the registry. An empty cell clears nothing."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from fingerdesk.desk.desk import Desk
from fingerdesk.files.rosters import RosterRow
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.fields import field_key
from fingerdesk.model.records import Person
from fingerdesk.model.text import clean_id, clean_name, clean_notes


class Correction(NamedTuple):
    person: Person
    name: str | None  # None where it stays
    notes: str | None
    fields: dict[str, str]  # by name

    @property
    def words(self) -> str:
        changes = (
            (tr("Name: '{0}' becomes '{1}'."), self.person.name, self.name),
            (tr("Notes: '{0}' becomes '{1}'."), self.person.notes, self.notes),
        )
        old, words = self.person.fields, tr("{0}: '{1}' becomes '{2}'.")
        fields = (words.format(name, old[field_key(name)], new) for name, new in self.fields.items())
        return " ".join([*(words.format(old, new) for words, old, new in changes if new), *fields])


def find_corrections(desk: Desk, rows: Iterable[RosterRow]) -> dict[str, Correction]:
    """By the ID as the roster has it. Filling in what a record lacks is no correction."""
    people, known, found = (directory := desk.directory()).by_id, directory.definitions.fields, {}
    for row in rows:
        with suppress(FingerdeskError):  # enrolling the row reports it
            if people and not row.fault and (person := people.get(clean_id(row.id))):
                texts = (person.name, clean_name(row.name)), (person.notes, clean_notes(row.notes))
                name, notes = (new if old and new and new != old else None for old, new in texts)
                given = {
                    known[key]: text for heading, text in row.fields.items() if (key := field_key(heading)) in known
                }
                fields = {
                    field.name: new
                    for field, text in given.items()
                    if (new := field.cleaned(text)) and new != person.fields.get(field.key, new)
                }
                if (name or notes or fields) and row.id not in found:
                    found[row.id] = Correction(person, name, notes, fields)
    return found
