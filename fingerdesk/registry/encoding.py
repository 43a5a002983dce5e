"""Histories, people and visits as the bytes that are encrypted."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from enum import Enum
from sys import intern
from typing import Any

from fingerdesk.model.history.changes import Change, Duplicate, History
from fingerdesk.model.history.erasures import Digests
from fingerdesk.model.history.record import FINGERS
from fingerdesk.model.records import (
    BiometricException,
    Conflict,
    Consent,
    FlagKind,
    Impression,
    Joined,
    Person,
    Photo,
    RemovedPrint,
    ReviewFlag,
    Status,
)
from fingerdesk.model.visits import Visit

_dump = json.JSONEncoder(separators=(",", ":")).encode
_VISIT_PARTS = len(Visit._fields) - 2
_parse = json.JSONDecoder().raw_decode
_set, _new = object.__setattr__, tuple.__new__
_NO_FIELDS: Mapping[str, str] = {}
_PERSON_DEFAULTS: dict[str, Any] = {part.name: part.default for part in fields(Person)} | {"fields": {}}


class Absent(Enum):
    """Why a record's row holds no person."""

    MEMBER = b"member"  # the person is in another of their records' rows
    UNSETTLED = b"unsettled"  # it is yet to be derived
    SET_ASIDE = b"set-aside"  # by restoring a backup that lacked it; only its key is left


Row = Person | Absent | Digests  # the last for an erased record
_ABSENT = {why.value: why for why in Absent}


def encode_row(row: Row) -> bytes:
    if isinstance(row, Person):
        return _dump({name: value for name, value in vars(row).items() if value != _PERSON_DEFAULTS[name]}).encode()
    return row.value if isinstance(row, Absent) else _dump(sorted(row)).encode()


def decode_row(data: bytes, record: int) -> Row:
    """A million impressions may be in memory, so equal values are made one object."""
    if data[:1] != b"{":
        return _ABSENT.get(data) or frozenset(json.loads(data))
    parts = _parse(data.decode())[0]
    person = object.__new__(Person)  # its class has the defaults; setting each would double the time here
    _set(person, "key", record if (key := parts.pop("key")) == record else key)
    _set(person, "fields", _NO_FIELDS)
    _set(person, "impressions", _impressions(parts.pop("impressions", ()), record))
    for name, value in parts.items():
        _set(person, name, _READERS[name](value) if name in _READERS else value)
    return person


def _impressions(rows: list[list[Any]], own: int) -> tuple[Impression, ...]:
    found, last_taken, last_dpi = [], None, None
    for key, record, finger, taken, dpi, digest, reader, kind, poor in rows:
        if taken != last_taken or dpi != last_dpi:
            last_taken, last_dpi = taken, dpi
        record = own if record == own else record
        parts = key, record, FINGERS[finger], last_taken, last_dpi, digest, intern(reader), intern(kind), poor
        found.append(_new(Impression, parts))
    return tuple(found)


_READERS: dict[str, Callable[[Any], object]] = {
    "consent": Consent._make,
    "photo": Photo._make,
    "exceptions": lambda rows: tuple(BiometricException(FINGERS[finger], reason) for finger, reason in rows),
    "flags": lambda rows: tuple(ReviewFlag(FlagKind(kind), tuple(prints), other) for kind, prints, other in rows),
    "conflicts": lambda rows: tuple(Conflict(detail, tuple(values), other) for detail, values, other in rows),
    "removed": lambda rows: tuple(map(RemovedPrint._make, rows)),
    "joined": lambda rows: tuple(map(Joined._make, rows)),
    "copies": tuple,
    "former_ids": tuple,
    "held_by": tuple,
    "status": Status,
}


def encode_history(history: History) -> bytes:
    return _dump([history.changes, sorted(history.duplicates)]).encode()


def decode_history(key: int, data: bytes) -> History:
    changes, duplicates = json.loads(data.decode())
    return History(
        key,
        tuple(Change(change, tuple(parents), *rest) for change, parents, *rest in changes),
        frozenset(map(Duplicate._make, duplicates)),
    )


def encode_visit(visit: Visit) -> bytes:
    return _dump(visit[2:]).encode()


def decode_visit(key: int, record: int, data: bytes) -> Visit:
    """A later release may add to the list."""
    return Visit(key, record, *_parse(data.decode())[0][:_VISIT_PARTS])
