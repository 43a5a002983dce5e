"""A person's changes, in words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.desk.records.undoing import FINAL, change_name
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.definitions import Definitions
from fingerdesk.model.history.changes import Change, Detail, Link, split_detail
from fingerdesk.model.history.record import Record
from fingerdesk.model.history.timeline import Timeline, shown
from fingerdesk.model.prints import Finger


class Difference(NamedTuple):
    detail: str  # a code, such as "name", "print" or "field/village"
    old: str
    new: str
    field: str = ""  # its name

    @property
    def words(self) -> str:
        names = {
            Detail.ID: tr("ID"),
            Detail.NAME: tr("Name"),
            Detail.NOTES: tr("Notes"),
            Detail.CONSENT: tr("Consent"),
            Detail.EXCEPTION: tr("Exception"),
            Detail.PRINT: tr("Prints"),
            Detail.PHOTO: tr("Photo"),
            Detail.LINK: tr("Other record"),
        }
        values = f"{self.old} → {self.new or tr('none')}" if self.old else self.new or tr("none")
        return f"{self.field or names[Detail(self.detail)]}: {values}"


class HistoryEntry(NamedTuple):
    change: str  # its name, for `undo`
    time: str
    operator: str
    what: str  # an `Action`
    reason: str
    differences: list[Difference]
    batch: str  # the name of the import that it was part of, if any

    @property
    def words(self) -> str:
        return "; ".join(filter(None, [*(one.words for one in self.differences), self.reason]))

    @property
    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"differences": [one._asdict() for one in self.differences]}

    @property
    def is_final(self) -> bool:
        return self.what in FINAL


def history(ledger: Ledger, who: Who) -> list[HistoryEntry]:
    """Each change after all that it knew; those made apart by their times."""
    with ledger.reading():
        person = ledger.find(who, hidden=True)
        (derivation := ledger.derivation()).read(person.records)
        records, definitions = derivation.records(), ledger.definitions
    ledger.note_look(Action.VIEWED, person.key)
    timeline, parts = Timeline(records[key].history for key in person.records), dict[int, list[tuple[Record, Change]]]()
    for key in person.records:
        for change in records[key].history.changes:
            parts.setdefault(change.key, []).append((records[key], change))
    latest: dict[int, str] = {}
    for key in timeline.places:
        change = parts[key][0][1]
        latest[key] = max([change.time, *(latest[parent] for parent in change.parents if parent in latest)])
    return [
        _entry(parts[key], records, definitions)
        for key in sorted(latest, key=latest.__getitem__)
        if any(part.values for _, part in parts[key])
    ]


def _entry(parts: list[tuple[Record, Change]], records: dict[int, Record], definitions: Definitions) -> HistoryEntry:
    change = parts[0][1]
    differences = list(
        dict.fromkeys(one for record, part in parts for one in _differences(record, part, records, definitions))
    )
    batch = change_name(change.batch) if change.batch else ""
    return HistoryEntry(
        change_name(change.key), change.time, change.operator, change.what, change.reason, differences, batch
    )


def _differences(
    record: Record, change: Change, records: dict[int, Record], definitions: Definitions
) -> Iterator[Difference]:
    timeline, prints = record.timeline, (Counter[int](), Counter[int]())
    for detail, new in change.values.items():
        kind, about = split_detail(detail)
        known = [entry for entry in timeline.entries[detail] if timeline.knew(change, entry.change)]
        old = shown(detail, timeline.latest(known))
        if kind == Detail.PRINT:
            if first := next((e.value for e in timeline.entries[detail] if isinstance(e.value, dict)), None):
                prints[isinstance(new, dict)][first["finger"]] += 1
        elif kind == Detail.PHOTO:
            yield Difference(
                kind, "", tr("added") if isinstance(new, dict) else tr("destroyed") if new else tr("removed")
            )
        elif kind == Detail.FIELD:
            yield Difference(detail, old or "", new or "", definitions.field_name(detail.partition("/")[2]))
        elif kind == Detail.LINK:
            if new != Link.WITH:
                name = (
                    records[key].value(Detail.ID)
                    if (key := record.key if new == Link.INTO else about) in records
                    else None
                )
                yield Difference(kind, "", _link_words(new).format(name or tr("an erased record")))
        elif kind in (Detail.ID, Detail.NAME, Detail.NOTES, Detail.CONSENT, Detail.EXCEPTION):
            yield Difference(kind, _value_words(kind, about, old), _value_words(kind, about, new))
    if any(prints):
        out, new = (", ".join(f"{Finger(finger).words} ({count})" for finger, count in side.items()) for side in prints)
        yield Difference(Detail.PRINT.value, out, new)


def _link_words(link: str | None) -> str:
    words = {
        Link.INTO: tr("{0} was joined in"),
        Link.APART: tr("{0} is another person"),
        Link.DISTINCT: tr("{0} is another person"),
    }
    return words.get(Link(link or Link.SEPARATE), tr("{0} is separate"))


def _value_words(kind: str, about: int, value: Any) -> str:
    if not value:
        return ""
    if kind == Detail.CONSENT:
        return tr("given") if value["given"] else tr("withdrawn") if value["withdrawn"] else tr("refused")
    return f"{Finger(about).words}, {value}" if kind == Detail.EXCEPTION else str(value)
