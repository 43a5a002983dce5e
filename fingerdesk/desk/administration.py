"""Operators, passphrases and the audit trail."""

from typing import NamedTuple

from fingerdesk.desk.desk import Desk
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.text import clean_operator
from fingerdesk.registry import operators
from fingerdesk.registry.audit import AuditEntry, read_trail
from fingerdesk.registry.errors import WrongPassphrase
from fingerdesk.registry.operators import Operator, Role


class AuditTrail(NamedTuple):
    entries: list[AuditEntry]
    fault: str | None
    ids: dict[int, str]  # by key, of those who are still enrolled

    def about(self, entry: AuditEntry) -> list[str]:
        return [self.ids.get(key, f"record {key:016x}") for key in entry.persons]


def list_operators(desk: Desk) -> list[Operator]:
    desk.registry.require(Role.ADMINISTRATOR)
    with desk.registry.database.transaction() as connection:
        return operators.all_operators(connection, desk.registry.keyring.data_key)


def add_operator(desk: Desk, name: str, passphrase: str, role: Role, *, replacing: bool = False) -> None:
    """`replacing` gives an existing operator a new passphrase and role."""
    registry, name = desk.registry, clean_operator(name)
    with desk.exclusive(Role.ADMINISTRATOR), registry.writing() as connection:
        if replacing:
            _check_other(desk, name)
        elif operators.find_operator(connection, registry.keyring.data_key, name):
            raise FingerdeskError("operator-exists", tr("There is already an operator named {0}.").format(name))
        operators.put_operator(connection, registry.keyring.data_key, Operator(name, role), passphrase)
        registry.log(f"{'reset' if replacing else 'added'} {role} {name}")


def remove_operator(desk: Desk, name: str) -> None:
    with desk.exclusive(Role.ADMINISTRATOR), desk.registry.writing() as connection:
        _check_other(desk, name := clean_operator(name))
        operators.remove_operator(connection, name)
        desk.registry.log(f"removed operator {name}")


def _check_other(desk: Desk, name: str) -> None:
    """Nobody removes or demotes themselves, so an administrator always remains."""
    with desk.registry.database.transaction() as connection:
        known = operators.find_operator(connection, desk.registry.keyring.data_key, name)
    if known is None:
        raise FingerdeskError("no-such-operator", tr("There is no operator named {0}.").format(name))
    if known.name == desk.registry.operator.name:
        raise FingerdeskError("own-account", tr("Another administrator must do this to your own account."))


def sign_in_again(desk: Desk, name: str, passphrase: str) -> None:
    """After a lock, as the same operator or another."""
    with desk.registry.database.transaction() as connection:
        known = operators.find_operator(connection, operators.unlock(connection, name, passphrase), name)
    if known is None:
        raise WrongPassphrase
    desk.registry.operator = known


def change_passphrase(desk: Desk, old: str, new: str) -> None:
    registry = desk.registry
    with desk.exclusive(Role.OPERATOR), registry.writing() as connection:
        sign_in_again(desk, registry.operator.name, old)
        operators.put_operator(connection, registry.keyring.data_key, registry.operator, new)
        registry.log("changed their passphrase")


def new_recovery_key(desk: Desk) -> str:
    with desk.exclusive(Role.ADMINISTRATOR), desk.registry.writing() as connection:
        desk.registry.log("made a new recovery key")
        return operators.new_recovery_key(connection, desk.registry.keyring.data_key)


def audit_trail(desk: Desk) -> AuditTrail:
    desk.registry.require(Role.ADMINISTRATOR)
    ids = {key: person.id for person in desk.people() for key in person.keys}
    with desk.registry.database.transaction() as connection:
        return AuditTrail(*read_trail(connection, desk.registry.keyring.data_key), ids)
