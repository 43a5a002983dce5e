"""Which change was made knowing which, and so which values stand. No clock is consulted."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from fingerdesk.model.history.changes import DESTROYED, Change, Detail, History, Link, split_detail


class Entry(NamedTuple):
    """A value that a change gave to a detail."""

    record: int
    change: Change
    value: Any


class Timeline:
    def __init__(self, histories: Iterable[History]) -> None:
        parts: dict[int, list[tuple[int, Change]]] = {}
        for history in histories:
            for change in history.changes:
                parts.setdefault(change.key, []).append((history.key, change))
        self.places: dict[int, int] = {}  # of the changes, each after all that it knew
        self._known: dict[int, int] = {}  # by change: a bit for the place of each that it knew
        self.entries: dict[str, list[Entry]] = {}  # by detail, in that order
        waiting = sorted(parts, reverse=True)
        while waiting:
            key = waiting[-1]
            parents = [parent for parent in parts[key][0][1].parents if parent in parts]
            if unplaced := [parent for parent in parents if parent not in self.places]:
                waiting += unplaced
            elif waiting.pop() not in self.places:
                self._place(key, parents, parts[key])

    def _place(self, key: int, parents: list[int], parts: list[tuple[int, Change]]) -> None:
        self.places[key], self._known[key] = len(self.places), 0
        for parent in parents:
            self._known[key] |= self._known[parent] | 1 << self.places[parent]
        for record, change in parts:
            for detail, value in change.values.items():
                self.entries.setdefault(detail, []).append(Entry(record, change, value))

    def knew(self, later: Change, earlier: Change) -> bool:
        return bool(self._known[later.key] >> self.places[earlier.key] & 1)

    def standing(self, detail: str) -> list[Entry]:
        """A change made knowing another replaces it. Those made apart all stand."""
        return self.latest(self.entries.get(detail, []))

    def latest(self, entries: list[Entry]) -> list[Entry]:
        if len(entries) < 2:
            return entries
        known = 0
        for entry in entries:
            known |= self._known[entry.change.key]
        kept = [entry for entry in entries if not known >> self.places[entry.change.key] & 1]
        # Another desk's first word on a record is no news if this one has already corrected it.
        replaced = [entry.value for entry in entries if known >> self.places[entry.change.key] & 1]
        return [entry for entry in kept if entry.change.parents or entry.value not in replaced] or kept

    def named(self, kind: str) -> list[str]:
        """The names of the things that there are details of this kind about."""
        prefix = f"{kind}/"
        return [detail[len(prefix) :] for detail in self.entries if detail.startswith(prefix)]

    def about(self, kind: Detail) -> list[int]:
        """Likewise, their keys."""
        return [int(key) for key in self.named(kind)]


def shown(detail: str, entries: Iterable[Entry]) -> Any:
    """The one value, of those that stand, that every desk goes by. None if there is none."""
    values = [entry.value for entry in entries]
    if len(values) < 2:
        return next(iter(values), None)
    match split_detail(detail)[0]:
        case Detail.PRINT | Detail.PHOTO if DESTROYED in values or None in values:  # a removed print stays removed
            return DESTROYED if DESTROYED in values else None
        case Detail.CONSENT:  # a refusal wins over a consent given apart from it
            return max(values, key=lambda said: (not said["given"], said["withdrawn"], _order(said)) if said else ())
        case Detail.LINK:
            return max(values, key=[None, *Link].index)
        case Detail.CONFIRMED | Detail.OVERRIDDEN:
            return sorted({key for keys in values for key in keys or ()})
    return max(values, key=_order)


def _order(value: Any) -> tuple[bool, str]:
    return bool(value), value if isinstance(value, str) else json.dumps(value, sort_keys=True)
