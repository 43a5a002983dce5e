"""Each operator has a key pair. Their passphrase wraps the private key, and the data keys are encrypted to the public.

Every change to the operators makes a new data key, which only those who remain are given. An operator who has not
signed in since format 1 still has that format's data key as their private key, and every other operator knows it.
"""

import hmac
import json
import os
import unicodedata
from typing import NamedTuple

from sqlalchemy import Connection, select

from fingerdesk.language import tr
from fingerdesk.model.errors import Damaged, FingerdeskError, WrongPassphrase
from fingerdesk.model.roles import SHORTEST_PASSPHRASE, Operator, Role
from fingerdesk.registry.crypto import (
    SALT_BYTES,
    decrypt,
    decrypt_with,
    derive_key,
    encrypt,
    encrypt_to,
    new_secret,
    public_key,
)
from fingerdesk.registry.keyring import Keyring
from fingerdesk.registry.schema import operators, state

RECOVERY = ""  # the recovery key's row has the name that no operator can have


class Account(NamedTuple):
    operator: Operator
    public: bytes


def check_passphrase(passphrase: str) -> None:
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise FingerdeskError(
            "short-passphrase", tr("The passphrase needs at least {0} characters.").format(SHORTEST_PASSPHRASE)
        )


def unlock(connection: Connection, name: str, passphrase: str) -> bytes:
    """Their private key."""
    digest = _digest(connection, name)
    row = connection.execute(
        select(operators.c.salt, operators.c.wrapped_key).where(operators.c.name_digest == digest)
    ).first()
    key = derive_key(passphrase, row.salt if row else bytes(SALT_BYTES))  # as slow for a name that is not there
    try:
        return decrypt(key, _place(digest), row.wrapped_key if row else b"")
    except Damaged:
        raise WrongPassphrase from None


def their_keys(connection: Connection, name: str, private: bytes) -> bytes | None:
    """The packed keyring; None if this private key no longer opens one."""
    digest = _digest(connection, name)
    stored = connection.scalar(select(operators.c.keyring).where(operators.c.name_digest == digest))
    try:
        return decrypt_with(private, _place(digest), stored) if stored else None
    except Damaged:
        return None


def is_shut_out(connection: Connection, name: str) -> bool:
    return (
        connection.scalar(select(operators.c.keyring).where(operators.c.name_digest == _digest(connection, name)))
        is None
    )


def accounts(connection: Connection, keyring: Keyring) -> list[Account]:
    """The recovery key's among them. One that has been shut out has no public key."""
    found = []
    for digest, sealed in connection.execute(select(operators.c.name_digest, operators.c.sealed)):
        name, role, *public = json.loads(keyring.decrypt(_place(digest), sealed))
        found.append(
            Account(Operator(name, Role(role)), bytes.fromhex(public[0]) if public else public_key(keyring.root))
        )
    return sorted(found)


def find_account(connection: Connection, keyring: Keyring, name: str) -> Account | None:
    return next((one for one in accounts(connection, keyring) if _folded(one.operator.name) == _folded(name)), None)


def put_operator(connection: Connection, keyring: Keyring, operator: Operator, passphrase: str) -> bytes:
    """Add one, or replace the one of that name. Returns their new private key. `share_new_key` must follow."""
    check_passphrase(passphrase)
    remove_operator(connection, operator.name)
    digest, salt, private = _digest(connection, operator.name), os.urandom(SALT_BYTES), new_secret()
    connection.execute(
        operators.insert().values(
            name_digest=digest,
            salt=salt,
            wrapped_key=encrypt(derive_key(passphrase, salt), _place(digest), private),
            sealed=_described(keyring, digest, Account(operator, public_key(private))),
        )
    )
    return private


def remove_operator(connection: Connection, name: str) -> None:
    connection.execute(operators.delete().where(operators.c.name_digest == _digest(connection, name)))


def share_new_key(connection: Connection, keyring: Keyring, *, shutting_out: bool = False) -> list[Operator]:
    """When `shutting_out` someone, accounts from format 1 cannot be given it, since they know that private key too.

    Returns the operators of those accounts.
    """
    everyone, shared = accounts(connection, keyring), public_key(keyring.root)
    left_out = [account for account in everyone if shutting_out and account.public == shared]
    keyring.add_key()
    for account in everyone:
        digest = _digest(connection, account.operator.name)
        if account in left_out:
            account = account._replace(public=b"")
        keys = encrypt_to(account.public, _place(digest), keyring.packed) if account.public else None
        row = {"sealed": _described(keyring, digest, account), "keyring": keys}
        connection.execute(operators.update().where(operators.c.name_digest == digest), row)
    connection.execute(state.update(), {"current_key": keyring.current})
    return [account.operator for account in left_out]


def _described(keyring: Keyring, digest: bytes, account: Account) -> bytes:
    return keyring.encrypt(_place(digest), json.dumps([*account.operator, account.public.hex()]).encode())


def _place(digest: bytes) -> str:
    if not isinstance(digest, bytes):
        raise Damaged
    return f"operators/{digest.hex()}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def _digest(connection: Connection, name: str) -> bytes:
    salt = connection.scalar(select(state.c.salt))
    if not isinstance(salt, bytes):
        raise Damaged
    return hmac.digest(salt, _folded(name).encode(errors="replace"), "sha256")
