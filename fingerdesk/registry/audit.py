"""The audit trail. Each entry holds its predecessor's digest, and a sealed head the last, so any change shows."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from fingerdesk.model.records import now
from fingerdesk.registry.errors import Damaged
from fingerdesk.registry.schema import audit, state
from fingerdesk.registry.sealing import seal, unseal

HEAD = "state/audit_head"


class AuditEntry(NamedTuple):
    """It names people by their records' random keys alone, so an erasure leaves nothing of them here."""

    serial: int
    time: str
    operator: str
    action: str
    persons: Sequence[int]


def sealed_head(data_key: bytes, length: int = 0, digest: str = "") -> bytes:
    return seal(data_key, HEAD, json.dumps([length, digest]).encode())


def append(connection: Connection, data_key: bytes, operator: str, action: str, persons: Sequence[int]) -> None:
    length, digest = _head(connection, data_key)
    sealed = seal(data_key, f"audit/{length + 1}", json.dumps([digest, now(), operator, action, persons]).encode())
    connection.execute(audit.insert(), {"serial": length + 1, "sealed": sealed})
    connection.execute(
        state.update(), {"audit_head": sealed_head(data_key, length + 1, _digest(sealed)), "manifest": None}
    )


def read_trail(connection: Connection, data_key: bytes) -> tuple[list[AuditEntry], str | None]:
    """The entries up to the first that was altered or removed, and what is wrong, if anything."""
    entries: list[AuditEntry] = []
    last = ""
    try:
        for (sealed,) in connection.execute(select(audit.c.sealed).order_by(audit.c.serial)).all():
            previous, *entry = json.loads(unseal(data_key, f"audit/{len(entries) + 1}", sealed))
            if previous != last:
                raise Damaged
            entries.append(AuditEntry(len(entries) + 1, *entry))
            last = _digest(sealed)
        if _head(connection, data_key) != (len(entries), last):
            raise Damaged
    except Damaged:
        return entries, f"The audit trail has been altered or cut short after entry {len(entries)}."
    return entries, None


def _head(connection: Connection, data_key: bytes) -> tuple[int, str]:
    length, digest = json.loads(unseal(data_key, HEAD, connection.execute(select(state.c.audit_head)).scalar_one()))
    return length, digest


def _digest(sealed: bytes) -> str:
    return hashlib.sha256(sealed).hexdigest()
