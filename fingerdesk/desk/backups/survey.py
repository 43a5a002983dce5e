"""Compares a registry, which may be damaged, with a backup: what a restore sets aside, and what it must keep."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from fingerdesk.desk.ledger.uniting import Source
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import Damaged
from fingerdesk.model.history.changes import DESTROYED, Change, Detail, History, Link
from fingerdesk.model.history.erasures import Digests
from fingerdesk.model.history.record import Record
from fingerdesk.model.records import now
from fingerdesk.model.text import some_of
from fingerdesk.registry import schema
from fingerdesk.registry.audit import latest_entries
from fingerdesk.registry.encoding import Absent, decode_history
from fingerdesk.registry.keyring import NO_SECRET
from fingerdesk.registry.statements import BATCH, batches
from fingerdesk.registry.store import ROWS, Registry, read_row
from fingerdesk.runtime import Progress, with_progress


@dataclass
class RestoreReport:
    people: list[str] = field(default_factory=list)  # the IDs of those enrolled since the backup
    changes: int = 0  # made since to the others
    visits: int = 0
    printless: list[str] = field(default_factory=list)  # the IDs of those who have prints now, and would have none
    made: str = ""  # when the backup was
    holds: int = 0  # people in it
    unread: bool = False  # damage hid some records, and with them any erasures and withdrawals
    rescued: bool = False  # the registry was beyond repair, so the backup's operators and audit trail came too
    safety_copy: str = ""  # where the registry as it was is kept

    @property
    def warnings(self) -> list[str]:
        """What the restore costs."""
        lines = []
        if self.people or self.changes or self.visits:
            words = tr("Work done since the backup is set aside. People: {0}. Changes to others: {1}. Visits: {2}.")
            lines.append(words.format(some_of(self.people), self.changes, self.visits))
        if self.printless:
            lines.append(tr("People who are left with no prints: {0}.").format(some_of(self.printless)))
        if self.unread:
            lines.append(
                tr(
                    "The registry is damaged, and its erasures could not all be read. Erase again anyone who was "
                    "erased, or who withdrew consent, after the backup was made."
                )
            )
        if self.rescued:
            lines.append(
                tr("The operators and their passphrases are those of the backup. Remove again any who have left.")
            )
        return lines or [tr("No later work is set aside.")]

    @property
    def words(self) -> list[str]:
        made = f"{datetime.fromisoformat(self.made).astimezone():%Y-%m-%d %H:%M}"
        return [tr("The backup is of {0}. People in it: {1}.").format(made, self.holds), *self.warnings]

    @property
    def outcome(self) -> str:
        return (
            tr("Restored. The registry as it was is in {0}.").format(self.safety_copy)
            if self.safety_copy
            else tr("Restored.")
        )


@dataclass
class Survey:
    report: RestoreReport = field(default_factory=RestoreReport)
    erasures: dict[int, Digests] = field(default_factory=dict)
    kept: list[History] = field(default_factory=list)  # abridged to what no restore takes back
    others: list[int] = field(default_factory=list)  # every record that is not erased


def survey(registry: Registry | None, backup: Source, progress: Progress) -> Survey:
    """There is no `registry` at a new desk."""
    with backup.registry.session.reading() as connection:
        entries = latest_entries(connection, backup.registry.keyring)
        made = next(entry.time for entry in entries if entry.action != Action.MIGRATED)
    found = Survey(RestoreReport(made=made, holds=backup.people))
    if registry is None:
        return found
    try:
        if not registry.keyring.current:
            raise Damaged
        with registry.session.reading() as connection:
            rows = connection.execute(ROWS).all()
    except Damaged:
        found.report.unread = True
        return found
    for key, sealed, secret in rows:
        row = None
        with suppress(Damaged):
            row = read_row(registry.keyring, key, sealed, secret) if secret == NO_SECRET else Absent.UNSETTLED
        if isinstance(row, frozenset):
            found.erasures[key] = row
        else:
            found.others.append(key)
            found.report.unread |= row is None
    living = [key for key, _, secret in rows if secret != NO_SECRET and key not in backup.erasures]
    theirs = set(backup.records)
    for batch in with_progress(batches(living), -(-len(living) // BATCH), progress):
        try:
            _compare(registry, backup, theirs, batch, found)
        except Damaged:
            for key in batch:
                try:
                    _compare(registry, backup, theirs, [key], found)
                except Damaged:
                    found.report.unread = True
    return found


def _compare(registry: Registry, backup: Source, theirs: set[int], batch: list[int], found: Survey) -> None:
    ours, visits = dict(registry.encoded_histories(batch)), registry.visits.keys(batch)
    earlier = dict(backup.registry.encoded_histories(batch))
    found.report.unread |= len(ours) < len(batch)
    found.report.visits += len(visits) - len(backup.registry.present(schema.visits, visits))
    for key, data in ours.items():
        if data != earlier.get(key):
            record = Record(decode_history(key, data))
            then = decode_history(key, earlier[key]) if key in earlier else History(key)
            known = {change.key for change in then.changes}
            kept = _irrevocable(record, known, _joined_with(registry, record) & theirs, registry.session.operator.name)
            if kept:
                found.kept.append(kept)
            whole = kept.changes if kept else ()
            lost = [c for c in record.history.changes if c.key not in known and c.values and c not in whole]
            if key in earlier:
                found.report.changes += len(lost)
                if record.prints and not Record(then.adding(whole)).prints:
                    found.report.printless.append(record.value(Detail.ID))
            elif kept and Record(kept).value(Detail.ID):  # a refusal keeps them
                found.report.changes += len(lost)
            elif lost and (person_id := record.value(Detail.ID)) and not record.is_cancelled:
                found.report.people.append(person_id)


def _joined_with(registry: Registry, record: Record) -> set[int]:
    """By an operator. Other links only keep two desks' copies of one person together."""
    linked = [other for other, link in record.links.items() if link.unites]
    others = registry.histories(linked)
    return {
        other
        for other in linked
        if other not in others or Link.INTO in (record.links[other], Record(others[other]).links.get(record.key))
    }


def _irrevocable(record: Record, known: set[int], joined: set[int], operator: str) -> History | None:
    """Its refusals, and the prints destroyed on purpose. Other changes stay as empty links, to keep their order.

    A join that is set aside is undone too. Otherwise the next merge would bring it back.
    """
    refusals = [e for e in record.timeline.standing(Detail.CONSENT) if e.value and not e.value["given"]]
    refusals += record.withdrawals
    stays = {(entry.change.key, Detail.CONSENT.value) for entry in refusals}
    if not known:  # the backup lacks the record, so its refusal needs an ID and a name to stand under
        details = (Detail.ID, Detail.NAME) if refusals else ()
        stays |= {(entry.change.key, detail.value) for detail in details for entry in record.timeline.standing(detail)}
    changes = []
    for change in record.history.changes:
        values = {
            detail: value
            for detail, value in change.values.items()
            if (change.key, detail) in stays
            or (value == DESTROYED and change.what in (Action.WITHDRAWN, Action.DESTROYED))
        }
        changes.append(change._replace(values=values, reason=change.reason if values else ""))
    for other in sorted(joined):
        detail = Detail.LINK.of(other)
        joins = [entry.change.key for entry in record.timeline.standing(detail)]
        if known and known.isdisjoint(joins):
            key = min(joins) ^ 1  # the same in both records
            parents = tuple(sorted(joins))
            changes.append(Change(key, parents, now(), operator, Action.SEPARATED, {detail: Link.SEPARATE}))
    return History(record.key).adding(changes) if any(c.values and c.key not in known for c in changes) else None
