"""Takes in another desk's work from its backup. Doing it twice changes nothing."""

from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from fingerdesk.desk import records
from fingerdesk.desk.checks import find_twins, is_holder
from fingerdesk.desk.desk import Desk
from fingerdesk.desk.enrollment import SAME_FINGER
from fingerdesk.desk.mirror import Mirror, derive
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Template
from fingerdesk.model.records import Doubt, Person
from fingerdesk.registry.copying import open_backup
from fingerdesk.registry.keyring import Gone
from fingerdesk.registry.operators import Role
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress, no_progress, with_progress

SAME_ID = "the same ID"


@dataclass
class MergeReport:
    added: int = 0
    updated: int = 0
    erased: int = 0
    flagged: list[tuple[str, str, str]] = field(default_factory=list)  # two IDs, and what they share


def merge(desk: Desk, path: Path, operator: str, passphrase: str, progress: Progress = no_progress) -> MergeReport:
    """`operator` and `passphrase` are the other desk's. It is one transaction."""
    desk.registry.require(Role.ADMINISTRATOR)
    desk.prepare(progress)
    with (
        closing(open_backup(path, operator, passphrase, progress)) as source,
        desk.changing(Role.ADMINISTRATOR) as mirror,
    ):
        source.require(Role.ADMINISTRATOR)
        theirs = source.changed_people(-1)[1]
        merger = _Merger(mirror, source)
        merger.carry_erasures(theirs)
        living = [
            person for person in theirs.values() if isinstance(person, Person) and person.key not in mirror.erased
        ]
        living.sort(key=lambda person: not merger.counterparts(person))  # known ones first: they may free an ID
        for person in with_progress(living, len(living), progress):
            merger.take(person)
        mirror.registry.log("merged another desk's registry")
    return merger.report


class _Merger:
    def __init__(self, mirror: Mirror, source: Registry) -> None:
        self._mirror, self._source = mirror, source
        self._owners = {key: person.key for person in mirror.people.values() for key in person.keys}
        self._visits = {visit.key for visit in mirror.registry.visits()}
        self._new_visits = Counter(visit.person for visit in source.visits() if visit.key not in self._visits)
        self.report = MergeReport()

    def counterparts(self, theirs: Person) -> list[Person]:
        """Our records that are known to be this person."""
        keys = {self._owners[key] for key in theirs.keys if key in self._owners}
        return sorted(
            (self._mirror.people[key] for key in keys & self._mirror.people.keys()),
            key=lambda ours: ours.key != theirs.key,
        )

    def carry_erasures(self, theirs: Mapping[int, Person | Gone]) -> None:
        """An erasure at either desk reaches every record that either has joined to the erased one."""
        mirror = self._mirror
        erased = mirror.erased | {key for key, record in theirs.items() if record is Gone.ERASED}
        everyone = [*mirror.people.values(), *(record for record in theirs.values() if isinstance(record, Person))]
        while (
            spread := {key for person in everyone if person.aliases and person.keys & erased for key in person.keys}
            - erased
        ):
            erased |= spread
        self.report.erased = len(erased & mirror.people.keys())
        if erased - mirror.erased:
            records.erase(mirror, erased - mirror.erased)
            mirror.refresh()

    def take(self, theirs: Person) -> None:
        mirror = self._mirror
        theirs = replace(theirs, doubts=tuple(doubt for doubt in theirs.doubts if doubt.other not in mirror.erased))
        ours = self._our_record(theirs)
        person = ours or Person(theirs.id, key=theirs.key)
        if theirs.edited > person.edited:
            person = replace(person, id=theirs.id, name=theirs.name, notes=theirs.notes, edited=theirs.edited)
        person = self._with_free_id(person, ours)
        if ours and records.united(person, theirs) == records.united(ours, ours) and not self._new_visits[theirs.key]:
            return
        person = records.absorb(mirror.registry, person, self._source, theirs)
        self._owners |= dict.fromkeys(person.keys, person.key)
        self.report.updated += ours is not None
        self.report.added += ours is None
        mirror.refresh()
        self._flag_twins(person, [i.key for i in person.impressions if not ours or i not in ours.impressions])

    def _our_record(self, theirs: Person) -> Person | None:
        mirror = self._mirror
        if known := self.counterparts(theirs):
            ours = known[0]
            for other in known[1:]:  # they have joined two of ours
                ours = records.absorb(mirror.registry, ours, mirror.registry, other)
                mirror.refresh()
                self.report.updated += 1
            return ours
        holder = mirror.by_id.get(theirs.id)
        return holder if holder and is_holder(mirror, holder, theirs.name, self._templates(theirs)) else None

    def _templates(self, theirs: Person) -> list[Template]:
        """Derived from the images where the other desk runs another extractor."""
        stored = self._source.templates.whole(MATCHER.version, [impression.key for impression in theirs.impressions])
        return [stored.get(i.key) or derive(MATCHER, (i, self._source.image(i.key)))[1] for i in theirs.impressions]

    def _with_free_id(self, person: Person, ours: Person | None) -> Person:
        """Two people never share an ID: the newcomer's is numbered, and the pair is flagged."""
        by_id = self._mirror.by_id
        holder = by_id.get(person.id)
        if holder is None or holder.key == person.key:
            return person
        free = ours.id if ours else next(f"{person.id} ({n})" for n in count(2) if f"{person.id} ({n})" not in by_id)
        if any(doubt.other in holder.keys for doubt in person.doubts):
            return replace(person, id=free)
        self.report.flagged.append((free, holder.id, SAME_ID))
        return replace(person, id=free, doubts=(*person.doubts, Doubt(holder.key, SAME_ID)))

    def _flag_twins(self, person: Person, new_impressions: list[int]) -> None:
        mirror = self._mirror
        mirror.gallery(MATCHER)
        twins = find_twins(
            mirror, person, list(mirror.registry.templates.whole(MATCHER.version, new_impressions).values())
        )
        if twins:
            mirror.registry.save(
                replace(person, doubts=(*person.doubts, *(Doubt(twin.person.key, SAME_FINGER) for twin in twins)))
            )
            self.report.flagged += [(person.id, twin.person.id, SAME_FINGER) for twin in twins]
            mirror.refresh()
