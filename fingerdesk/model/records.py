"""What the registry knows of a person."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, NamedTuple

from fingerdesk.model.prints import Finger

FINGERS = list(Finger)


def new_row_key() -> int:
    """Random, so that it says nothing and two offline desks never choose the same."""
    return secrets.randbits(63)


def now() -> str:
    """ISO 8601 in UTC, which sorts as text."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Impression(NamedTuple):
    key: int
    finger: Finger
    taken: str
    dpi: float  # of the stored image
    digest: str  # of the pixels, to know the same image again


class Consent(NamedTuple):
    given: bool
    wording: str
    guardian: str = ""  # who answered for them, if anyone
    operator: str = ""  # the desk fills in these two
    time: str = ""


class BiometricException(NamedTuple):
    """Why a finger has no print."""

    finger: Finger
    reason: str


class Doubt(NamedTuple):
    """This record and another may be one person."""

    other: int
    why: str
    kept_apart: str = ""  # the operator's reason; empty while nobody has looked


class Visit(NamedTuple):
    key: int
    person: int
    time: str
    operator: str
    how: str  # "identified", "verified", or the reason for a check-in without a print
    digest: str = ""  # of the print; the same image twice is one visit


@dataclass(frozen=True)
class Person:
    id: str
    name: str = ""
    impressions: tuple[Impression, ...] = ()
    notes: str = ""
    consent: Consent | None = None
    excuses: tuple[BiometricException, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    aliases: tuple[int, ...] = ()  # the keys of records joined to this one
    removed: tuple[int, ...] = ()  # the keys of impressions that were retaken, so that no merge brings them back
    edited: str = ""  # when the ID, name or notes were last changed; the later edit wins a merge
    key: int = field(default_factory=new_row_key)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def fingers(self) -> list[Finger]:
        return sorted({impression.finger for impression in self.impressions})

    @property
    def keys(self) -> set[int]:
        return {self.key, *self.aliases}

    def impression(self, key: int) -> Impression:
        return next(impression for impression in self.impressions if impression.key == key)

    def to_bytes(self) -> bytes:
        return json.dumps(
            {part.name: value for part in fields(self) if (value := getattr(self, part.name)) != part.default}
        ).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Person":
        parts = json.loads(data.decode())
        for name in parts.keys() & _READERS:
            parts[name] = _READERS[name](parts[name])
        return cls(**parts)


_READERS: dict[str, Callable[[Any], object]] = {
    "impressions": lambda rows: tuple(Impression(key, FINGERS[finger], *rest) for key, finger, *rest in rows),
    "consent": Consent._make,
    "excuses": lambda rows: tuple(BiometricException(FINGERS[finger], reason) for finger, reason in rows),
    "doubts": lambda rows: tuple(map(Doubt._make, rows)),
    "aliases": tuple,
    "removed": tuple,
}
