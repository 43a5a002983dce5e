"""Takes a change back, by a new change that gives its details their earlier values."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.desk.ledger.saving import Proposal, save
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.history.changes import FILES, Change, Detail, Link, Parts, Values, combined, split_detail
from fingerdesk.model.history.facts import Facts
from fingerdesk.model.history.record import Record
from fingerdesk.model.history.timeline import Timeline, shown
from fingerdesk.model.records import Person, key_name, key_named
from fingerdesk.model.text import clean_notes
from fingerdesk.registry.encoding import decode_history
from fingerdesk.runtime import Progress, with_progress

FINAL = Action.WITHDRAWN, Action.DESTROYED, Action.EXPIRED, Action.RELEASED, Action.MIGRATED
GROUPING = Detail.LINK, Detail.CONFIRMED, Detail.OVERRIDDEN


def change_name(key: int) -> str:
    return key_name(key)


def undo(ledger: Ledger, name: str | int, reason: str, near: Person | None, progress: Progress) -> int:
    """A change, or all that still can be undone of an import. Returns how many changes were.

    `near` is a person whose record it changed, which saves looking through everyone's.
    """
    key = name if isinstance(name, int) else key_named(name)
    ledger.prepare()
    with ledger.writing():
        found = _changes(ledger, key, near.records if near else list(ledger.registry.keyring.secrets)) if key else []
        if not found:
            raise FingerdeskError(
                "no-such-change", tr("There is no change {0}. A record's history lists them.").format(name)
            )
        if found[0][1].key == key:
            _undo(ledger, *found[0], reason, strict=True)
            return 1
        done = 0
        for record, change in with_progress(found, len(found), progress):
            with suppress(_Stands):
                _undo(ledger, record, change, reason, strict=False)
                done += 1
        if not done:
            raise _Stands
        return done


class _Stands(FingerdeskError):
    def __init__(self) -> None:
        super().__init__(
            "changed-since", tr("That has been undone already, or a later change builds on it. Undo that one first.")
        )


def _changes(ledger: Ledger, key: int, records: Collection[int]) -> list[tuple[int, Change]]:
    """With a record that each is in, and a record's later ones first."""
    found: dict[int, tuple[int, Change]] = {}
    for record, data in ledger.registry.encoded_histories(records):
        if str(key).encode() in data:
            places = Timeline([history := decode_history(record, data)]).places
            for change in sorted(history.changes, key=lambda change: -places[change.key]):
                if key in (change.key, change.batch):
                    found.setdefault(change.key, (record, change))
    return list(found.values())


def _undo(ledger: Ledger, record: int, change: Change, reason: str, *, strict: bool) -> None:
    if change.what in FINAL:
        raise FingerdeskError("cannot-undo", tr("That change cannot be undone."))
    (derivation := ledger.derivation()).read([record])
    if not (parts := undoing(derivation.records(), change, derivation, strict=strict)):
        raise _Stands
    regroups = any(values.get(Detail.CANCELLED) or _is_grouping(values) for values in parts.values())
    save(ledger, Proposal(Action.UNDONE, parts, clean_notes(reason), regroups=regroups))


def _is_grouping(values: Values) -> bool:
    return all(split_detail(detail)[0] in GROUPING for detail in values)


def undoing(records: Mapping[int, Record], change: Change, facts: Facts, *, strict: bool) -> Parts:
    """Unless `strict`, a detail that has been changed again since is left as it is."""
    made = {key: part for key, record in records.items() for part in record.history.changes if part.key == change.key}
    regroups = all(_is_grouping(part.values) for part in made.values())
    joins = {
        (key, split_detail(detail)[1])
        for key, part in made.items()
        for detail, value in part.values.items()
        if value == Link.INTO
    }
    parts: Parts = {}
    for key, part in made.items():
        record, values = records[key], {}
        if any(part.values.get(record.files[gone], True) is None for gone in record.destroyed):
            raise FingerdeskError(
                "prints-destroyed", tr("The earlier prints or photo have been destroyed, so they cannot come back.")
            )
        creates = Detail.ID in part.values and not any(
            record.timeline.knew(part, other) for other in record.history.changes
        )
        for detail, value in part.values.items():
            kind, about = split_detail(detail)
            pins = kind == Detail.LINK and (
                not regroups or (joins and value == Link.WITH and (about, key) not in joins)
            )
            if kind == Detail.RELEASED or pins or (creates and kind not in FILES):
                continue  # those that only held the records in place, and what a new record first said

            if record.value(detail) == value and not (kind in FILES and about in record.destroyed):
                values[detail] = _earlier(record, part, detail)
            elif strict and not creates:
                raise _Stands
        if creates and _is_unused(record, part, values, facts):
            values[Detail.CANCELLED] = True
        parts[key] = values
    return combined(parts)


def _earlier(record: Record, change: Change, detail: str) -> Any:
    """The value without this change, which may be one that another desk gave meanwhile."""
    timeline, entries = record.timeline, record.timeline.entries[detail]
    others = [e for e in entries if e.change.key != change.key and not timeline.knew(e.change, change)]
    value, joins = shown(detail, timeline.latest(others)), change.values[detail] in (Link.WITH, Link.INTO)
    return Link.SEPARATE if value is None and joins and detail.startswith(Detail.LINK) else value


def _is_unused(record: Record, creation: Change, removed: Values, facts: Facts) -> bool:
    """Whether nothing has been recorded of the person since, which cancelling their record would hide."""
    answers = record.timeline.standing(Detail.CONSENT)
    return (
        not record.is_cancelled
        and all(record.files[key] in removed for key in (*record.prints, *record.photos))
        and all(entry.change.key == creation.key or not entry.value for entry in answers)
        and not any(link.unites for link in record.links.values())
        and not facts.was_visited(record.key)
    )
