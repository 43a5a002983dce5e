"""A request that is repeated is answered again, and not done again."""

import hmac
import json
from collections.abc import Callable
from typing import NamedTuple

from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.desk.replies import Reply
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError, RegistryError
from fingerdesk.registry.programs.receipts import add_receipt, read_receipt


class Ticket(NamedTuple):
    """Digests under the token's secret. That is not stored, so no guess at a name or an ID can be tried on them."""

    key: bytes
    request: str

    @classmethod
    def of(cls, secret: str, idempotency_key: str, request: bytes) -> "Ticket":
        key = hmac.digest(secret.encode(), idempotency_key.encode(), "sha256")
        return cls(key, hmac.digest(secret.encode() + key, request, "sha256").hex())


class Replay(Reply):
    """A reply that has been given before."""


def replayed(ledger: Ledger, ticket: Ticket | None) -> Replay | None:
    """The people in it are as they are now, and None if they have been erased."""

    def with_people(found: Reply) -> object:
        return ledger.people.of_record(key) if isinstance(key := found.get("record"), int) else found

    if ticket is None:
        return None
    with ledger.reading():
        if (data := read_receipt(ledger.session, ticket.key)) is None:
            return None
        if not data:
            words = tr("This request was done before. Its record has since been erased, or a backup restored.")
            raise FingerdeskError("reply-gone", words)
        request, reply = json.loads(data, object_hook=with_people)
    if request != ticket.request:
        words = tr("That Idempotency-Key was used for another request. Give each request a key of its own.")
        raise FingerdeskError("key-reused", words)
    return Replay(reply)


def once(ledger: Ledger, ticket: Ticket | None, work: Callable[[], Reply]) -> Reply:
    """The work and its receipt are one transaction, which other servers wait for. A refusal leaves neither."""
    if ticket is None:
        return work()
    with ledger.writing():
        if earlier := replayed(ledger, ticket):
            return earlier
        if code := (reply := work()).get("unrecorded"):
            raise RegistryError(code, tr("The registry could not be written, so nothing was done. Try again."))
        data = json.dumps([ticket.request, reply], default=lambda person: {"record": person.key})
        add_receipt(ledger.session, ticket.key, reply["person"] and reply["person"].key, data.encode())
        return reply
