"""The audit trail. Each entry holds its predecessor's digest, and an encrypted head the last, so any change shows."""

import hashlib
import json
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, bindparam, select

from fingerdesk.model.actions import Action, AuditEntry
from fingerdesk.model.errors import Damaged
from fingerdesk.model.records import now
from fingerdesk.registry.format_1_audit import upgraded_action
from fingerdesk.registry.keyring import Keyring
from fingerdesk.registry.schema import audit, state
from fingerdesk.registry.statements import memo

HEAD, MANIFEST = "state/audit_head", "state/manifest"
NO_BACKUP = b"registry"  # in place of a manifest, so that a backup cannot pass for a registry by losing its own

_HEAD, _APPEND, _MOVE_HEAD = select(state.c.audit_head), audit.insert().inline(), state.update()
_ENTRY = select(audit.c.sealed).where(audit.c.serial == bindparam("serial"))


def encrypted_head(keyring: Keyring, length: int = 0, digest: str = "") -> bytes:
    return keyring.encrypt(HEAD, json.dumps([length, digest]).encode())


def append(
    connection: Connection,
    keyring: Keyring,
    operator: str,
    action: Action,
    records: Sequence[int] = (),
    subject: str = "",
) -> None:
    length, digest = memo(connection).get(HEAD) or _head(connection, keyring)
    sealed = keyring.encrypt(
        f"audit/{length + 1}", json.dumps([digest, now(), operator, action, records, subject]).encode()
    )
    connection.execute(_APPEND, {"serial": length + 1, "sealed": sealed})
    memo(connection)[HEAD] = length + 1, _digest(sealed)
    head = encrypted_head(keyring, *memo(connection)[HEAD])
    connection.execute(_MOVE_HEAD, {"audit_head": head, "manifest": keyring.encrypt(MANIFEST, NO_BACKUP)})


def read_trail(connection: Connection, keyring: Keyring) -> tuple[list[AuditEntry], bool]:
    """The entries up to the first that was altered or removed, and whether that is all of them."""
    entries: list[AuditEntry] = []
    last = ""
    try:
        for (sealed,) in connection.execute(select(audit.c.sealed).order_by(audit.c.serial)).all():
            previous, entry = _decode(keyring, len(entries) + 1, sealed)
            if previous != last:
                raise Damaged
            entries.append(entry)
            last = _digest(sealed)
        return entries, _head(connection, keyring) == (len(entries), last)
    except Damaged:
        return entries, False


def latest_entries(connection: Connection, keyring: Keyring) -> Iterator[AuditEntry]:
    """The last first. The chain is not checked."""
    for serial in range(_head(connection, keyring)[0], 0, -1):
        yield _decode(keyring, serial, connection.scalar(_ENTRY, {"serial": serial}) or b"")[1]


def _decode(keyring: Keyring, serial: int, sealed: bytes) -> tuple[str, AuditEntry]:
    """With its predecessor's digest."""
    previous, time, operator, action, records, *subject = json.loads(keyring.decrypt(f"audit/{serial}", sealed))
    action, about = (action, subject[0]) if subject else upgraded_action(action)
    return previous, AuditEntry(serial, time, operator, action, records, about)


def _head(connection: Connection, keyring: Keyring) -> tuple[int, str]:
    length, digest = json.loads(keyring.decrypt(HEAD, connection.scalar(_HEAD) or b""))
    return length, digest


def _digest(sealed: bytes) -> str:
    return hashlib.sha256(sealed).hexdigest()
