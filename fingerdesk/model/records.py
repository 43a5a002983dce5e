"""What the registry knows of a person. It is derived from their records' histories."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from enum import StrEnum
from time import localtime, strftime
from typing import NamedTuple

from fingerdesk.language import RIGHT_TO_LEFT, isolated
from fingerdesk.model.prints import Finger


def new_key() -> int:
    """Random, so that it says nothing and two offline desks never choose the same."""
    return secrets.randbits(63) or 1


def key_name(key: int) -> str:
    """Of a change or a visit, for people to type."""
    return f"{key:016x}"


def key_named(name: str) -> int:
    """0 if it names none."""
    return int(name, 16) % 2**63 if re.fullmatch(r"[0-9a-fA-F]{1,16}", name := name.strip()) else 0


def now() -> str:
    """ISO 8601 in UTC, which sorts as text. It is only ever shown: no rule depends on a desk's clock."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def local_day(time: str) -> date:
    return datetime.fromisoformat(time).astimezone().date()


def local_time(time: str) -> str:
    """By this computer's clock, as every spreadsheet reads it."""
    return strftime("%Y-%m-%d %H:%M:%S", localtime(datetime.fromisoformat(time).timestamp()))


class ImpressionKind(StrEnum):
    PLAIN = "plain"
    ROLLED = "rolled"
    SLAP = "slap"  # cut from an image of several fingers


class Impression(NamedTuple):
    key: int
    record: int
    finger: Finger
    taken: str
    dpi: float  # of the stored image
    digest: str  # of the pixels, to know the same image again
    reader: str = ""  # its key; empty for a file
    kind: str = ImpressionKind.PLAIN
    poor: bool = False  # it was enrolled only because it matched another


class Photo(NamedTuple):
    key: int
    record: int
    digest: str


class RemovedPrint(NamedTuple):
    """A print or a photo that is out of use, but not yet destroyed."""

    key: int
    since: str  # when this registry learnt of it
    withheld: bool  # it is out only because consent was refused


class Consent(NamedTuple):
    given: bool
    wording: str
    guardian: str = ""  # who answered for them, if anyone
    operator: str = ""  # the desk fills in the rest
    time: str = ""
    withdrawn: bool = False


class BiometricException(NamedTuple):
    """Why a finger has no print."""

    finger: Finger
    reason: str


class FlagKind(StrEnum):
    DUPLICATE = "duplicate"  # one of their fingers is in another record too
    FINGERS_DIFFER = "fingers-differ"  # two fingers stand under one name
    NO_COMMON_FINGER = "no-common-finger"  # two desks enrolled them, and nothing shows that it was one person
    TAKEN_WHILE_JOINED = "taken-while-joined"  # with a record since parted from it, so the finger may be either's


class ReviewFlag(NamedTuple):
    """A doubt about fingers. Until it is settled, the person is never a plain match."""

    kind: FlagKind
    impressions: tuple[int, ...]  # one for each side of the doubt
    other: int = 0  # the other person's key, for a duplicate


class Conflict(NamedTuple):
    """Something to look at, which holds nobody up: values given apart for a detail, or an ID like another's."""

    detail: str
    values: tuple[str, ...] = ()
    other: int = 0  # the key of the person with the like ID


class Joined(NamedTuple):
    """A record that was taken into this person's."""

    key: int
    id: str
    name: str


class Status(StrEnum):
    ENROLLED = "enrolled"
    HELD = "held"  # it may be an erased person's, so it waits for an administrator
    CANCELLED = "cancelled"  # its enrollment was undone


@dataclass(frozen=True)
class Person:
    """One record, or several that are known to be one person's."""

    id: str
    name: str = ""
    impressions: tuple[Impression, ...] = ()
    notes: str = ""
    fields: Mapping[str, str] = field(default_factory=dict, hash=False)  # by `field_key`
    photo: Photo | None = None
    consent: Consent | None = None
    exceptions: tuple[BiometricException, ...] = ()
    flags: tuple[ReviewFlag, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    removed: tuple[RemovedPrint, ...] = ()
    copies: tuple[int, ...] = ()  # their records from other desks
    joined: tuple[Joined, ...] = ()
    shared_id: str = ""  # the ID that they were given, where `id` is numbered because another has it too
    former_ids: tuple[str, ...] = ()  # that have been corrected; another desk may still know them by one
    status: Status = Status.ENROLLED
    held_by: tuple[int, ...] = ()  # the erased records that this may be
    key: int = field(default_factory=new_key)  # their first record's

    @property
    def label(self) -> str:
        name = isolated(self.name) if RIGHT_TO_LEFT.search(self.name) else self.name  # or it would reorder the ID
        return f"{name} ({self.id})" if name else self.id

    @property
    def given_id(self) -> str:
        return self.shared_id or self.id

    @property
    def every_id(self) -> set[str]:
        """That any of their records has, or has had."""
        return {self.given_id, *self.former_ids, *(other.id for other in self.joined if other.id)}

    @property
    def fingers(self) -> list[Finger]:
        return sorted({impression.finger for impression in self.impressions})

    @property
    def poor_fingers(self) -> list[Finger]:
        """Those that want a better capture."""
        poor = {one.finger for one in self.impressions if one.poor}
        return sorted(poor - {one.finger for one in self.impressions if not one.poor}) if poor else []

    @property
    def own_records(self) -> tuple[int, ...]:
        return self.key, *self.copies

    @property
    def records(self) -> tuple[int, ...]:
        return self.key, *self.copies, *(other.key for other in self.joined)

    @property
    def has_refused(self) -> bool:
        return self.consent is not None and not self.consent.given

    def impression(self, key: int) -> Impression:
        return next(impression for impression in self.impressions if impression.key == key)

    def listed(self, key: int) -> Impression:
        """For a flag's impression. An image that two desks both enrolled is listed under only one of its keys."""
        return next((one for one in self.impressions if one.key == key), self.impressions[0])

    def taken_with(self, impression: Impression) -> list[int]:
        """The keys of the impressions that were enrolled with it, and its own."""
        return [one.key for one in self.impressions if one.taken == impression.taken]
