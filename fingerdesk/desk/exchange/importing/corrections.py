"""Where a roster says otherwise than the registry. An empty cell clears nothing."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from fingerdesk.desk.desk import Desk
from fingerdesk.files.rosters import RosterRow
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.records import Person
from fingerdesk.model.text import clean_id, clean_name, clean_notes


class Correction(NamedTuple):
    person: Person
    name: str | None  # None where it stays
    notes: str | None

    @property
    def words(self) -> str:
        changes = (
            (tr("Name: '{0}' becomes '{1}'."), self.person.name, self.name),
            (tr("Notes: '{0}' becomes '{1}'."), self.person.notes, self.notes),
        )
        return " ".join(words.format(old, new) for words, old, new in changes if new)


def find_corrections(desk: Desk, rows: Iterable[RosterRow]) -> dict[str, Correction]:
    """By the ID as the roster has it. Filling in what a record lacks is no correction."""
    people, found = desk.directory().by_id, {}
    for row in rows:
        with suppress(FingerdeskError):  # enrolling the row reports it
            if people and not row.fault and (person := people.get(clean_id(row.id))):
                texts = (person.name, clean_name(row.name)), (person.notes, clean_notes(row.notes))
                name, notes = (new if old and new and new != old else None for old, new in texts)
                if (name or notes) and row.id not in found:
                    found[row.id] = Correction(person, name, notes)
    return found
