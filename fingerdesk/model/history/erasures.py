"""All that an erasure leaves: the record's random key, and a keyed digest of each ID that it has had."""

import hmac
from collections.abc import Collection

from fingerdesk.model.text import fold_id

Digests = frozenset[str]  # each is "key:digest", in hex. The key travels with it, so any desk can test an ID.


def id_digest(key: str, person_id: str) -> str:
    return f"{key}:{hmac.digest(bytes.fromhex(key), fold_id(person_id).encode(), 'sha256')[:16].hex()}"


class Erasures:
    def __init__(self) -> None:
        self.digests: dict[int, Digests] = {}  # by record
        self._records: dict[str, set[int]] = {}  # by digest
        self._keys: set[str] = set()

    def __contains__(self, record: object) -> bool:
        return record in self.digests

    def add(self, record: int, digests: Collection[str]) -> None:
        self.digests[record] = self.digests.get(record, frozenset()).union(digests)
        for digest in digests:
            self._records.setdefault(digest, set()).add(record)
            self._keys.add(digest.partition(":")[0])

    def of_id(self, person_id: str) -> set[int]:
        """The erased records that had this ID, or one like it."""
        return {record for key in self._keys for record in self._records.get(id_digest(key, person_id), ())}
