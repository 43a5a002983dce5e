"""Who may open the registry: each operator's passphrase wraps the one data key."""

import hmac
import os
import unicodedata

from sqlalchemy import Connection, select

from fingerdesk.registry.errors import Damaged, RegistryError, WrongPassphrase
from fingerdesk.registry.schema import operators, state
from fingerdesk.registry.sealing import SALT_BYTES, seal, stretch, unseal

DEFAULT_OPERATOR = "admin"
SHORTEST_PASSPHRASE = 8


def check_passphrase(passphrase: str) -> None:
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise RegistryError(f"The passphrase needs at least {SHORTEST_PASSPHRASE} characters.")


def add_operator(connection: Connection, data_key: bytes, name: str, passphrase: str) -> None:
    digest, salt = _digest(connection, name), os.urandom(SALT_BYTES)
    sealed = seal(stretch(passphrase, salt), f"operators/{digest.hex()}", data_key)
    connection.execute(operators.insert().values(name_digest=digest, salt=salt, sealed=sealed))


def unlock(connection: Connection, name: str, passphrase: str) -> bytes:
    """The data key."""
    digest = _digest(connection, name)
    row = connection.execute(select(operators).where(operators.c.name_digest == digest)).first()
    if row is None:
        raise WrongPassphrase
    try:
        return unseal(stretch(passphrase, row.salt), f"operators/{digest.hex()}", row.sealed)
    except Damaged:
        raise WrongPassphrase from None


def _digest(connection: Connection, name: str) -> bytes:
    salt = connection.scalar(select(state.c.salt))
    if not isinstance(salt, bytes):
        raise Damaged
    return hmac.digest(salt, unicodedata.normalize("NFKC", name).strip().casefold().encode(errors="replace"), "sha256")
