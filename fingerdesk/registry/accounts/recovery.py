"""The recovery key: a passphrase that nobody chose, for an account with no name."""

import base64
import os

from sqlalchemy import Connection

from fingerdesk.model.roles import Operator, Role
from fingerdesk.registry.accounts.operators import RECOVERY, put_operator
from fingerdesk.registry.keyring import Keyring

RECOVERER = Operator(RECOVERY, Role.OPERATOR)


def new_recovery_key(connection: Connection, keyring: Keyring) -> str:
    """160 random bits, in groups of four letters. Any earlier key stops working. `share_new_key` must follow."""
    letters = base64.b32encode(os.urandom(20)).decode()
    put_operator(connection, keyring, RECOVERER, letters)
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def as_passphrase(key: str) -> str:
    """Forgives case, spacing, and the digits that look like the key's letters."""
    return "".join(filter(str.isalnum, key)).upper().translate(str.maketrans("018", "OIB"))
