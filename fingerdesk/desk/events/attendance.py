"""Who came to an event, who has not, and who was turned away."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from fingerdesk.model.events import Event
from fingerdesk.model.records import Person


@dataclass(frozen=True)
class Attendance:
    """The lists are of people, in order of ID. The counts are of groups, where the event counts by them."""

    event: Event
    day: date | None  # None for the whole event, or a report's days
    came: list[Person]
    absentees: list[Person]  # eligible, and nobody of their group has come
    turned_away: list[Person]  # and those whom somebody claimed to be
    eligible: int
    admitted: int
    absent: int
    refused: int  # attempts that the rule turned away

    @property
    def counts(self) -> dict[str, int]:
        return {"eligible": self.eligible, "admitted": self.admitted, "absent": self.absent, "refused": self.refused}


class Roll:
    """Who is eligible, and in which group. It holds until somebody changes."""

    def __init__(self, event: Event, people: Sequence[Person]) -> None:
        self.event, self.people = event, people
        self.eligible = people if event.listed is None and not event.where else list(filter(event.is_eligible, people))
        self.groups: dict[int, Hashable] = (
            {p.key: event.group(p) for p in people} if event.per else {p.key: p.key for p in people}
        )
        self._eligible_groups = [self.groups[person.key] for person in self.eligible]
        self.due = set(self._eligible_groups)
        self.members = {record: p.key for p in people if p.copies or p.joined for record in p.records}

    def _keys_of(self, records: Iterable[int]) -> set[int]:
        found = set(records)
        return (found | {key for record, key in self.members.items() if record in found}) & self.groups.keys()

    def call(
        self, admitted: Iterable[int], refused: Collection[int], claimed: Iterable[int], day: date | None
    ) -> Attendance:
        """From the records of the visits. `claimed` are those whose ID was given with another's finger."""
        came, turned_away = (self._keys_of(records) for records in (admitted, [*refused, *claimed]))
        served = set(map(self.groups.__getitem__, came))
        return Attendance(
            self.event,
            day,
            [person for person in self.people if person.key in came],
            [person for person, group in zip(self.eligible, self._eligible_groups, strict=True) if group not in served],
            [person for person in self.people if person.key in turned_away] if turned_away else [],
            len(self.due),
            len(served),
            len(self.due - served),
            len(refused),
        )
