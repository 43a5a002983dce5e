"""Who works at a desk."""

from enum import StrEnum
from typing import NamedTuple

DEFAULT_OPERATOR = "admin"
SHORTEST_PASSPHRASE = 8


class Role(StrEnum):
    OPERATOR = "operator"
    ADMINISTRATOR = "administrator"


class Operator(NamedTuple):
    name: str
    role: Role


class Credentials(NamedTuple):
    operator: str
    passphrase: str
