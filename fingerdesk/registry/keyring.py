"""The data key, and beneath it a secret for each person. Overwriting that secret is what erases them."""

from enum import StrEnum

from sqlalchemy import Connection, bindparam, func, select

from fingerdesk.registry.errors import Damaged
from fingerdesk.registry.schema import person_secrets
from fingerdesk.registry.sealing import KEY_BYTES, NONCE_BYTES, seal, unseal

NO_SECRET = bytes(NONCE_BYTES + KEY_BYTES + 16)  # as long as a sealed one, to overwrite it in place

_OVERWRITE = person_secrets.update().where(person_secrets.c.person == bindparam("owner"))
_APPEND = person_secrets.insert().values(
    serial=select(func.coalesce(func.max(person_secrets.c.serial), 0) + 1).scalar_subquery()
)


class Gone(StrEnum):
    """Why a record's key is all that is left of it."""

    ERASED = "erased"  # for good: merges and restores carry this on
    JOINED = "joined"  # to another record, which lists it as an alias
    WITHDRAWN = "withdrawn"  # by restoring a backup that lacked it


class Keyring:
    def __init__(self, data_key: bytes) -> None:
        self.data_key = data_key
        self.secrets: dict[int, bytes] = {}  # of the persons seen so far
        self.changes = 0  # counts writes, so that a desk knows whether a failed transaction held any

    def learn(self, person: int, sealed_secret: bytes) -> bytes:
        self.secrets[person] = secret = unseal(self.data_key, f"person_secrets/{person}", sealed_secret)
        return secret

    def put(self, connection: Connection, person: int, secret: bytes | None) -> None:
        """None destroys it."""
        self.changes += 1
        sealed = seal(self.data_key, f"person_secrets/{person}", secret) if secret else NO_SECRET
        if not connection.execute(_OVERWRITE, {"owner": person, "sealed": sealed}).rowcount:
            connection.execute(_APPEND, {"person": person, "sealed": sealed})
        if secret:
            self.secrets[person] = secret
        else:
            self.secrets.pop(person, None)

    def seal(self, person: int, place: str, plain: bytes) -> bytes:
        self.changes += 1
        return seal(self.secrets[person], place, plain)

    def unseal(self, person: int, place: str, sealed: bytes) -> bytes:
        if person not in self.secrets:
            raise Damaged
        return unseal(self.secrets[person], place, sealed)

    def tombstone(self, person: int, why: Gone) -> bytes:
        """Sealed, so that nobody without the key can forge an erasure."""
        return seal(self.data_key, f"people/{person}", why.encode())

    def read_tombstone(self, person: int, sealed: bytes) -> Gone:
        return Gone(unseal(self.data_key, f"people/{person}", sealed).decode())
