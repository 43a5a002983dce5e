"""Takes in another desk's work from its backup. The order of merges, and repeating one, make no difference."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.desk.ledger.saving import find_duplicates
from fingerdesk.desk.ledger.uniting import (
    Source,
    add_definitions,
    add_erasures,
    add_histories,
    new_definitions,
    new_erasures,
    take_in,
    with_news,
)
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.model.actions import Action
from fingerdesk.model.concerns import POOR_PRINTS, concerns
from fingerdesk.model.history.changes import Duplicate, History
from fingerdesk.model.records import Person, Status
from fingerdesk.model.roles import Credentials, Role
from fingerdesk.model.rules import Trial, in_use
from fingerdesk.model.text import some_of
from fingerdesk.registry.backup.opening import open_backup
from fingerdesk.runtime import Progress, no_progress, with_progress
from fingerdesk.search.people import PeopleCache, searched

Finding = tuple[str, str, str]  # a person's ID, the other's or "", and a concern's code


@dataclass
class MergeReport:
    added: int = 0
    updated: int = 0
    erased: int = 0
    visits: int = 0
    flagged: list[Finding] = field(default_factory=list)  # doubts about fingers
    conflicts: list[Finding] = field(default_factory=list)  # to look at
    held: list[str] = field(default_factory=list)  # IDs
    events: list[str] = field(default_factory=list)  # that two desks set up differently
    safety_copy: str = field(default="", compare=False)

    @property
    def words(self) -> list[str]:
        counts = tr("{0} added, {1} updated, {2} erased. Visits: {3}.").format(
            self.added, self.updated, self.erased, self.visits
        )
        more = {
            tr("Flagged, with no plain match until settled: {0}."): _ids(self.flagged),
            tr("Listed for a look: {0}."): _ids(self.conflicts),
            tr("Held back for an administrator, as they may be erased people: {0}."): self.held,
            tr("Events that two desks set up differently, to be checked: {0}."): self.events,
        }
        return [counts, *(words.format(some_of(ids)) for words, ids in more.items() if ids)]


def _ids(findings: list[Finding]) -> list[str]:
    return list({person_id for *pair, _ in findings for person_id in pair if person_id})


class _OnlyTried(Exception):
    """Rolls the transaction back."""


def merge(
    desk: Desk, path: Path, theirs: Credentials, progress: Progress = no_progress, *, dry_run: bool = False
) -> MergeReport:
    """`theirs` are an administrator's at the other desk. It is one transaction, after a safety copy."""
    ledger, report = desk.ledger, MergeReport()
    ledger.session.require(Role.ADMINISTRATOR)
    with open_backup(path, *theirs, ledger.session.database.backend.folder, progress) as backup:
        source = Source.of(backup)
        with ledger.reading():
            news = with_news(ledger, source, progress)
            anything = news or new_erasures(ledger, source.erasures) or new_definitions(ledger, source)
        if anything:
            ledger.prepare(progress)
            report.safety_copy = "" if dry_run else str(desk.backups.safety_copy("merge", progress))
        with suppress(_OnlyTried), ledger.writing(Role.ADMINISTRATOR) as people:
            if anything:
                before = {record: person for person in people.by_key.values() for record in person.records}
                add_erasures(ledger, new_erasures(ledger, source.erasures))
                add_definitions(ledger, source)
                report.visits = take_in(ledger, source, news, progress)
                ledger.settle(progress)
                _flag_duplicates(ledger, Trial(before, list(people.by_key.values()), (), True), source, progress)
                _count(report, before, people)
                events = ledger.definitions.events.values()
                report.events = [
                    one.label for one in events if not one.closed and (one.disputed or one.label != one.name)
                ]
            if dry_run:
                raise _OnlyTried
            ledger.note_upheaval(Action.MERGED)
    return report


def _flag_duplicates(ledger: Ledger, trial: Trial, source: Source, progress: Progress) -> None:
    """Prints that were two people's at either desk were compared there. So those new here meet those new there."""
    parted = trial.parted | replace(trial, before=source.united).parted
    sides = trial.arrived | parted, (in_use(trial.after) - source.in_use) | parted
    fewer, more = sorted(sides, key=len)
    if not fewer:
        return
    everyone = ledger.galleries.of(MATCHER)
    gallery = everyone.only(np.isin(everyone.impressions, list(more)))
    probes = [(person, prints) for person in trial.after if (prints := [i for i in searched(person) if i.key in fewer])]
    found: dict[int, list[Duplicate]] = {}
    for probe in with_progress(probes, len(probes), progress):
        for record, duplicates in find_duplicates(ledger, ledger.derivation(), [probe], gallery).items():
            found.setdefault(record, []).extend(duplicates)
    add_histories(ledger, (History(record, (), frozenset(duplicates)) for record, duplicates in found.items()))
    ledger.settle()


def _count(report: MergeReport, before: Mapping[int, Person], people: PeopleCache) -> None:
    known = {person.key: person for person in before.values()}
    report.erased = sum(p.status is Status.ENROLLED and p.key in people.erasures for p in known.values())
    for person in sorted(people.by_key.values(), key=lambda person: person.id):
        if (was := next((before[key] for key in person.records if key in before), None)) is person:
            continue
        if person.status is Status.HELD and not (was and was.status is Status.HELD):
            report.held.append(person.id)
        if person.status is Status.ENROLLED:
            report.added += was is None
            report.updated += was is not None and was != person
            old = {(one.code, one.other and one.other.key) for one in concerns(was, known)} if was else set()
            for code, _, other, flag in concerns(person, people.by_key):
                findings = report.flagged if flag else report.conflicts
                counted = other and other.id < person.id  # a pair counts once
                if code != POOR_PRINTS and (code, other and other.key) not in old and not counted:
                    findings.append((person.id, other.id if other else "", code))
