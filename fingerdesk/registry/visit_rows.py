"""A visit's row.

An event's visits must be found without decrypting everyone's. So each row has, in the clear, a keyed digest of its
event and outcome, and its day plus a secret number.
"""

import hmac
from datetime import date
from functools import lru_cache
from typing import Any

from fingerdesk.model.visits import How, Visit
from fingerdesk.registry.encoding import encode_visit
from fingerdesk.registry.keyring import Keyring

OUTCOMES = ADMITTED, TURNED_AWAY, NOT_VERIFIED, VOID = "admitted", "turned away", "not verified", "void"


@lru_cache(1024)
def event_tag(root: bytes, event: str, outcome: str) -> int:
    return int.from_bytes(hmac.digest(root, f"visits/{outcome}/{event}".encode(), "sha256")[:8]) >> 1


def day_tag(root: bytes, day: date) -> int:
    return day.toordinal() + event_tag(root, "", "day") % 2**30


def visit_row(keyring: Keyring, visit: Visit) -> dict[str, Any]:
    special: dict[str, str] = {How.VOIDED: VOID, How.NOT_VERIFIED: NOT_VERIFIED}
    outcome = special.get(visit.how, TURNED_AWAY if visit.is_turned_away else ADMITTED)
    return {
        "key": visit.key,
        "person": visit.record,
        "sealed": keyring.encrypt(f"visits/{visit.key}", encode_visit(visit), visit.record),
        "event": event_tag(keyring.root, visit.event, outcome),
        "day": day_tag(keyring.root, date.fromisoformat(visit.day)),
    }
