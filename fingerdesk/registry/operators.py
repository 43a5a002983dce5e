"""Who may open the registry: each operator's passphrase, and the recovery key, wrap the one data key."""

import base64
import hmac
import json
import os
import unicodedata
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, select

from fingerdesk.language import tr
from fingerdesk.model.errors import RegistryError
from fingerdesk.registry.errors import Damaged, WrongPassphrase
from fingerdesk.registry.schema import operators, state
from fingerdesk.registry.sealing import SALT_BYTES, seal, stretch, unseal

DEFAULT_OPERATOR = "admin"
SHORTEST_PASSPHRASE = 8
RECOVERY = ""  # the recovery key's row has the name that no operator can have


class Role(StrEnum):
    OPERATOR = "operator"
    ADMINISTRATOR = "administrator"


class Operator(NamedTuple):
    name: str
    role: Role


def check_passphrase(passphrase: str) -> None:
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise RegistryError("x", tr("The passphrase needs at least {0} characters.").format(SHORTEST_PASSPHRASE))


def put_operator(connection: Connection, data_key: bytes, operator: Operator, passphrase: str) -> None:
    """Add one, or replace the one of that name."""
    check_passphrase(passphrase)
    remove_operator(connection, operator.name)
    digest, salt = _digest(connection, operator.name), os.urandom(SALT_BYTES)
    wrapped = seal(stretch(passphrase, salt), _place(digest), data_key)
    sealed = seal(data_key, _place(digest), json.dumps(operator).encode())
    connection.execute(operators.insert().values(name_digest=digest, salt=salt, wrapped_key=wrapped, sealed=sealed))


def remove_operator(connection: Connection, name: str) -> None:
    connection.execute(operators.delete().where(operators.c.name_digest == _digest(connection, name)))


def all_operators(connection: Connection, data_key: bytes) -> list[Operator]:
    rows = (
        json.loads(unseal(data_key, _place(row.name_digest), row.sealed))
        for row in connection.execute(select(operators))
    )
    return sorted(Operator(name, Role(role)) for name, role in rows if name != RECOVERY)


def find_operator(connection: Connection, data_key: bytes, name: str) -> Operator | None:
    return next((known for known in all_operators(connection, data_key) if _folded(known.name) == _folded(name)), None)


def new_recovery_key(connection: Connection, data_key: bytes) -> str:
    """160 random bits, in groups of four letters. Any earlier key stops working."""
    letters = base64.b32encode(os.urandom(20)).decode()
    put_operator(connection, data_key, Operator(RECOVERY, Role.OPERATOR), letters)
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def unlock(connection: Connection, name: str, passphrase: str) -> bytes:
    """The data key."""
    digest = _digest(connection, name)
    row = connection.execute(select(operators).where(operators.c.name_digest == digest)).first()
    if row is None:
        raise WrongPassphrase
    try:
        return unseal(stretch(passphrase, row.salt), _place(digest), row.wrapped_key)
    except Damaged:
        raise WrongPassphrase from None


def unlock_by_recovery_key(connection: Connection, key: str) -> bytes:
    """Forgives case, spacing, and the digits that look like the key's letters."""
    try:
        return unlock(
            connection, RECOVERY, "".join(filter(str.isalnum, key)).upper().translate(str.maketrans("018", "OIB"))
        )
    except WrongPassphrase:
        raise WrongPassphrase("The recovery key is wrong.") from None


def _place(digest: bytes) -> str:
    return f"operators/{digest.hex()}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def _digest(connection: Connection, name: str) -> bytes:
    salt = connection.scalar(select(state.c.salt))
    if not isinstance(salt, bytes):
        raise Damaged
    return hmac.digest(salt, _folded(name).encode(errors="replace"), "sha256")
