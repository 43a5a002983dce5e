"""Which records are one person's."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import combinations

from fingerdesk.model.history.changes import Detail, Link
from fingerdesk.model.history.erasures import Erasures
from fingerdesk.model.history.facts import Facts
from fingerdesk.model.history.record import Record
from fingerdesk.model.history.timeline import Entry, Timeline, shown
from fingerdesk.model.records import Impression, Status
from fingerdesk.model.text import fold


class Group:
    """Records that are one person's. The own ones give the ID and the name; the rest were joined into them."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.records = sorted(records, key=lambda record: record.key)
        self.keys = {record.key for record in self.records}
        self.own = [
            record
            for record in self.records
            if not any(link is Link.INTO and other in self.keys for other, link in record.links.items())
        ] or self.records
        self.key = self.own[0].key
        self.timeline = Timeline(r.history for r in self.records) if len(self.keys) > 1 else self.records[0].timeline
        self.id: str = shown(Detail.ID, self.standing(Detail.ID)) or ""

    def standing(self, detail: str) -> list[Entry]:
        """In the own records."""
        own = [record.key for record in self.own]
        return self.timeline.latest([entry for entry in self.timeline.entries.get(detail, []) if entry.record in own])

    @cached_property
    def prints(self) -> dict[int, Impression]:
        """The own records' first."""
        gone = {key for record in self.records for key in record.removed | record.destroyed}
        ordered = sorted(self.records, key=lambda record: record not in self.own)
        return {key: one for record in ordered for key, one in record.prints.items() if key not in gone}

    @cached_property
    def names(self) -> set[str]:
        """Past ones too, so that a corrected name still agrees with another desk's copy of the roster."""
        return {fold(entry.value) for entry in self.timeline.entries.get(Detail.NAME, []) if entry.value}

    @property
    def ids(self) -> set[str]:
        """Past ones too."""
        return {entry.value for entry in self.timeline.entries.get(Detail.ID, []) if entry.value}

    @property
    def has_refused(self) -> bool:
        return any(entry.value and not entry.value["given"] for entry in self.timeline.standing(Detail.CONSENT))

    def links_to(self, other: "Group") -> set[Link]:
        return {link for record in self.records for key, link in record.links.items() if key in other.keys}

    def held_by(self, erasures: Erasures) -> set[int]:
        """The erased records that this has had an ID of, or was joined to, unknown to the desk that erased them."""
        joined = {
            key for record in self.records for key, link in record.links.items() if link.unites and key in erasures
        }
        return {
            erased
            for erased in joined.union(*map(erasures.of_id, self.ids))
            if not any(record.value(Detail.RELEASED.of(erased)) for record in self.records)
        }


def groups_of(records: Mapping[int, Record], facts: Facts) -> list[tuple[Group, Status]]:
    """Records are one person's where an operator joined them, or where they share an ID and the evidence agrees."""
    alike: dict[tuple[str, Status], list[Group]] = {}
    for group in _joined(records):
        if group.id:
            alike.setdefault((group.id, _status(group, facts)), []).append(group)
    for (person_id, status), groups in alike.items():
        if status is not Status.CANCELLED and len(groups) > 1:
            alike[person_id, status] = _same_people(groups, facts)
    _follow_refusals({person_id: groups for (person_id, status), groups in alike.items() if status is Status.ENROLLED})
    return [(group, status) for (_, status), groups in alike.items() for group in groups]


def _follow_refusals(by_id: dict[str, list[Group]]) -> None:
    """A corrected ID does not hide a refusal from the record that another desk has under the old ID and that name."""
    for _, groups in sorted(by_id.items()):
        for place, group in enumerate(groups):
            for former in sorted(group.ids - {group.id}) if group.has_refused and not group.prints else ():
                named = [other for other in by_id.get(former, ()) if group.names & other.names]
                if len(named) == 1 and not _parted(group, named[0]):
                    by_id[former].remove(named[0])
                    groups[place] = Group(group.records + named[0].records)
                    break


def _parted(a: Group, b: Group) -> bool:
    return not all(link.unites for link in a.links_to(b) | b.links_to(a))


def _joined(records: Mapping[int, Record]) -> Iterable[Group]:
    placed: set[int] = set()
    for first in sorted(records):
        if first not in placed:
            placed.add(first)
            members = [records[first]]
            for member in members:
                for other, link in member.links.items():
                    back = records[other].links.get(member.key) if other in records else None
                    if link.unites and back and back.unites and other not in placed:
                        placed.add(other)
                        members.append(records[other])
            yield Group(members)


def _status(group: Group, facts: Facts) -> Status:
    if all(record.is_cancelled and not facts.was_visited(record.key) for record in group.records):
        return Status.CANCELLED
    return Status.HELD if group.held_by(facts.erasures) else Status.ENROLLED


def _same_people(groups: list[Group], facts: Facts) -> list[Group]:
    """Of those that share an ID: where a finger matches, or only one has prints and the names do not disagree."""
    groups = _united(groups, lambda a, b: facts.match(a.prints.values(), b.prints.values()))
    if sum(bool(group.prints) for group in groups) > 1:
        return groups
    groups = _united(groups, lambda a, b: bool(a.names & b.names))
    return _united(groups, lambda a, b: True) if sum(bool(group.names) for group in groups) < 2 else groups


def _united(groups: list[Group], are_one: Callable[[Group, Group], bool]) -> list[Group]:
    for a, b in combinations(groups, 2):
        if not _parted(a, b) and are_one(a, b):
            return _united([Group(a.records + b.records) if g is a else g for g in groups if g is not b], are_one)
    return groups
