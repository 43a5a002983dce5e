"""What the registry knows of a person."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from fingerdesk.prints import Finger
from fingerdesk.registry.sealing import new_row_key


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Impression(NamedTuple):
    key: int
    finger: Finger
    taken: str  # ISO 8601
    dpi: float  # of the stored image
    digest: str  # of the pixels, to know the same image again


@dataclass(frozen=True)
class Person:
    id: str
    name: str = ""
    impressions: tuple[Impression, ...] = ()
    key: int = field(default_factory=new_row_key)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def fingers(self) -> list[Finger]:
        return sorted({impression.finger for impression in self.impressions})

    def impression(self, key: int) -> Impression:
        return next(impression for impression in self.impressions if impression.key == key)

    def to_bytes(self) -> bytes:
        return json.dumps(vars(self)).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Person":
        fields = json.loads(data)
        fields["impressions"] = tuple(
            Impression(key, Finger(finger), *rest) for key, finger, *rest in fields["impressions"]
        )
        return cls(**fields)
