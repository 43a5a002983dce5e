"""Operators, passphrases and the audit trail."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from math import ceil
from time import monotonic
from typing import NamedTuple

from sqlalchemy import Connection

from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.language import tr
from fingerdesk.model.actions import Action, AuditEntry
from fingerdesk.model.errors import FingerdeskError, RegistryError, WrongPassphrase
from fingerdesk.model.records import local_day
from fingerdesk.model.roles import Operator, Role
from fingerdesk.model.text import clean_operator, fold
from fingerdesk.registry.accounts import operators
from fingerdesk.registry.accounts.operators import RECOVERY
from fingerdesk.registry.accounts.recovery import new_recovery_key
from fingerdesk.registry.audit import read_trail
from fingerdesk.registry.programs.access import read_access

FREE_GUESSES = 3  # at the lock screen; after them the wait doubles each time
LONGEST_WAIT = 300  # seconds


class AuditTrail(NamedTuple):
    entries: list[AuditEntry]
    fault: str | None
    ids: dict[int, str]  # by record, of those who are still there

    def about(self, entry: AuditEntry) -> list[str]:
        return list(dict.fromkeys(self.ids.get(key) or tr("record {0:016x}").format(key) for key in entry.persons))

    def only(self, day: date | None = None, operator: str = "", person_id: str = "") -> list[AuditEntry]:
        """The day is this computer's."""
        records = {key for key, known in self.ids.items() if known == person_id.strip()}
        return [
            entry
            for entry in self.entries
            if (not operator or fold(entry.operator) == fold(operator.strip()))
            and (not person_id.strip() or not records.isdisjoint(entry.persons))
            and (not day or local_day(entry.time) == day)
        ]


class ShutOut(NamedTuple):
    """What removing an operator costs in a registry from format 1, where everyone knew everyone's key."""

    operators: list[str]  # who have not signed in since the upgrade, and now need a reset
    recovery_key: str | None  # the new one, if the old was from before the upgrade

    @property
    def words(self) -> str:
        words = tr("These operators have not signed in since the upgrade, so their passphrases must now be reset: {0}.")
        return words.format(", ".join(self.operators)) if self.operators else ""


class Accounts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._session = ledger, ledger.session
        self._failures, self._next_try = 0, 0.0

    def operators(self) -> list[Operator]:
        with self._ledger.turn, self._session.reading() as connection:
            self._session.require(Role.ADMINISTRATOR)
            return [one.operator for one in operators.accounts(connection, self._session.keyring) if one.operator.name]

    def add(self, name: str, passphrase: str, role: Role = Role.OPERATOR) -> None:
        with self._changing() as connection:
            if operators.find_account(connection, self._session.keyring, name := clean_operator(name)):
                raise FingerdeskError("operator-exists", tr("There is already an operator named {0}.").format(name))
            read_access(self._session).require_free(name)
            operators.put_operator(connection, self._session.keyring, Operator(name, role), passphrase)
            operators.share_new_key(connection, self._session.keyring)
            self._session.log(Action.OPERATOR_ADDED, subject=name)

    def reset(self, name: str, passphrase: str, role: Role) -> None:
        """Give an operator a new passphrase and role. Their open windows are signed out."""
        with self._changing() as connection:
            name = self._another(connection, name)
            operators.put_operator(connection, self._session.keyring, Operator(name, role), passphrase)
            operators.share_new_key(connection, self._session.keyring)
            self._session.log(Action.OPERATOR_RESET, subject=name)

    def remove(self, name: str) -> ShutOut:
        """Nothing written from now on can be read with their passphrase, whatever copies they kept."""
        with self._changing() as connection:
            operators.remove_operator(connection, name := self._another(connection, name))
            keyring = self._session.keyring
            left_out = [one.name for one in operators.share_new_key(connection, keyring, shutting_out=True)]
            self._session.log(Action.OPERATOR_REMOVED, subject=name)
            return ShutOut([one for one in left_out if one], self.new_recovery_key() if RECOVERY in left_out else None)

    def _another(self, connection: Connection, name: str) -> str:
        """Nobody removes or demotes themselves, so an administrator always remains."""
        known = operators.find_account(connection, self._session.keyring, name := clean_operator(name))
        if known is None:
            raise FingerdeskError("no-such-operator", tr("There is no operator named {0}.").format(name))
        if known.operator.name == self._session.operator.name:
            raise FingerdeskError("own-account", tr("Another administrator must do this to your own account."))
        return known.operator.name

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        with self._ledger.exclusive(Role.ADMINISTRATOR), self._session.writing() as connection:
            yield connection

    def sign_in_again(self, name: str, passphrase: str) -> None:
        """After a lock, as the same operator or another."""
        if (wait := self._next_try - monotonic()) > 0:
            raise FingerdeskError("too-many-tries", tr("Too many wrong tries. Wait {0} seconds.").format(ceil(wait)))
        with self._ledger.turn:
            try:
                self._session.sign_in(clean_operator(name), passphrase)
            except WrongPassphrase:
                self._failures += 1
                if self._failures >= FREE_GUESSES:
                    self._next_try = monotonic() + min(2 ** (self._failures - FREE_GUESSES + 2), LONGEST_WAIT)
                with suppress(RegistryError):
                    self._session.log(Action.UNLOCK_FAILED)
                raise
        self._failures = 0

    def change_passphrase(self, old: str, new: str) -> None:
        with self._ledger.turn:
            self.sign_in_again(self._session.operator.name, old)
            self._session.set_passphrase(new, Action.PASSPHRASE_CHANGED)

    def new_recovery_key(self) -> str:
        with self._changing() as connection:
            key = new_recovery_key(connection, self._session.keyring)
            operators.share_new_key(connection, self._session.keyring)
            self._session.log(Action.RECOVERY_KEY_MADE)
        return key

    def audit_trail(self) -> AuditTrail:
        with self._ledger.reading() as people, self._session.reading() as connection:
            self._session.require(Role.ADMINISTRATOR)
            ids = {key: person.id for person in people.by_key.values() for key in person.records}
            entries, whole = read_trail(connection, self._session.keyring)
        fault = tr("The audit trail has been altered or cut short after entry {0}.").format(len(entries))
        return AuditTrail(entries, None if whole else fault, ids)
