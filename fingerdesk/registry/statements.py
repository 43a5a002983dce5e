"""What the tables' statements share: keys in batches, and the revision that every change raises."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from sqlalchemy import BigInteger, Connection, bindparam

from fingerdesk.registry.schema import state

BATCH = 500  # keys in one statement
KEYS = bindparam("keys", type_=BigInteger, expanding=True)
MEMO = "fingerdesk"  # in the connection's `info`
SAVED = "people"  # in the memo, while the last change to them is the last of all

_NEXT_REVISION = state.update().values(revision=state.c.revision + bindparam("steps")).returning(state.c.revision)


def batches(keys: Collection[int], size: int = BATCH) -> Iterator[list[int]]:
    remaining = iter(keys)
    while batch := list(islice(remaining, size)):
        yield batch


def memo(connection: Connection) -> dict[str, Any]:
    """For what this transaction has written. While it lasts nobody else writes, so that need not be read again."""
    found: dict[str, Any] | None = connection.info.get(MEMO)
    return {} if found is None else found


def advance(connection: Connection, steps: int) -> int:
    """Returns the new revision."""
    memo(connection).pop(SAVED, None)
    return int(connection.execute(_NEXT_REVISION, {"steps": steps}).scalar_one())
