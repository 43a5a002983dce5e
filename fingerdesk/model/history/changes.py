"""Changes, and the details that they set.

A detail is a name with a JSON value. Some are about one thing of several: "print/<key>", "link/<record>". A release
carries through details that it does not know, so new ones need no new format.
"""

from collections.abc import Collection, Container
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

Values = dict[str, Any]  # by detail
Parts = dict[int, Values]  # by record


class Detail(StrEnum):
    ID = "id"
    NAME = "name"
    NOTES = "notes"
    CONSENT = "consent"
    EXCEPTION = "exception"  # of a finger: the reason
    PRINT = "print"  # of an impression: its description; None once removed; or DESTROYED
    PHOTO = "photo"  # of a photo, likewise
    FIELD = "field"  # of one of the registry's fields: its value
    LINK = "link"  # of another record: a `Link`
    RELEASED = "released"  # of an erased record: this one is somebody else's
    CONFIRMED = "confirmed"  # the impressions that an operator says are one person's
    OVERRIDDEN = "overridden"  # those that an administrator lets stand under one finger's name
    CANCELLED = "cancelled"

    def of(self, key: int | str) -> str:
        return f"{self}/{key}" if isinstance(key, str) else f"{self}/{key:d}"


FILES = Detail.PRINT, Detail.PHOTO  # what the registry holds an image for
DESTROYED = "destroyed"


class Link(StrEnum):
    """What one record is to another. Each of the two says so. Of links made apart, the last in this list stands."""

    WITH = "with"  # one person's: the other is a copy, or was joined into this
    INTO = "into"  # one person's: this was joined into the other
    SEPARATE = "separate"  # never to be taken for one person's
    DISTINCT = "distinct"  # and their like IDs have been looked at
    APART = "apart"  # and so have their like fingers

    @property
    def unites(self) -> bool:
        return self in (Link.WITH, Link.INTO)


def split_detail(detail: str) -> tuple[str, int]:
    """Its kind, and the key of what it is about, or 0."""
    kind, _, key = detail.partition("/")
    return kind, int(key) if key.isdecimal() else 0


def linking(record: int, other: int, link: Link) -> Parts:
    return {record: {Detail.LINK.of(other): link}, other: {Detail.LINK.of(record): Link.WITH if link.unites else link}}


def combined(*several: Parts) -> Parts:
    parts: Parts = {}
    for each in several:
        for record, values in each.items():
            if values:
                parts[record] = parts.get(record, {}) | values
    return parts


class Change(NamedTuple):
    """One act, or its part in one record: an act on several has the same key in each."""

    key: int
    parents: tuple[int, ...]  # the latest changes that were known when it was made
    time: str
    operator: str
    what: str  # an `Action`
    values: Values
    reason: str = ""
    batch: int = 0  # the import that it was part of


class Duplicate(NamedTuple):
    """The matcher found an impression of this record in another."""

    impression: int
    other: int
    other_impression: int


@dataclass(frozen=True)
class History:
    key: int
    changes: tuple[Change, ...] = ()  # in order of key, so that equal histories are equal
    duplicates: frozenset[Duplicate] = frozenset()

    def adding(self, changes: Collection[Change] = (), duplicates: Collection[Duplicate] = ()) -> "History":
        """The union. A change that both have may be abridged in either, by a restore or by `forgetting`."""
        known = {change.key: change for change in self.changes}
        for change in changes:
            if (ours := known.setdefault(change.key, change)) != change:
                known[change.key] = ours._replace(
                    values=ours.values | change.values, reason=max(ours.reason, change.reason)
                )
        return History(self.key, tuple(known[key] for key in sorted(known)), self.duplicates.union(duplicates))

    def forgetting(self, erased: Container[int], destroyed: Container[int]) -> "History":
        """Without the reasons given about erased records, which may name them, or the digests of destroyed prints."""

        def abridged(change: Change) -> Change:
            for detail, value in change.values.items():
                kind, key = split_detail(detail)
                if kind == Detail.LINK and key in erased:
                    change = change._replace(reason="")
                elif kind in FILES and key in destroyed and isinstance(value, dict):
                    change = change._replace(values=change.values | {detail: value | {"digest": ""}})
            return change

        duplicates = frozenset(found for found in self.duplicates if found.other not in erased)
        return replace(self, changes=tuple(map(abridged, self.changes)), duplicates=duplicates)

    @property
    def heads(self) -> set[int]:
        return {change.key for change in self.changes}.difference(*(change.parents for change in self.changes))

    @property
    def ids(self) -> set[str]:
        """Every ID that it has had."""
        return {given for change in self.changes if (given := change.values.get(Detail.ID))}

    @property
    def linked(self) -> set[int]:
        """The other records that it says anything about."""
        details = (split_detail(detail) for change in self.changes for detail in change.values)
        return {key for kind, key in details if kind == Detail.LINK} | {found.other for found in self.duplicates}
