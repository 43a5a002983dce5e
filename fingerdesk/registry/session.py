"""An operator signed in to a registry. Each transaction first makes sure that they still are."""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from copy import copy

from sqlalchemy import Connection, select

from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import Damaged, NotAllowed, RegistryError, SignedOut, WrongPassphrase
from fingerdesk.model.roles import Operator, Role
from fingerdesk.registry import audit, migrations
from fingerdesk.registry.accounts import operators
from fingerdesk.registry.accounts.operators import RECOVERY
from fingerdesk.registry.accounts.recovery import RECOVERER, as_passphrase, new_recovery_key
from fingerdesk.registry.crypto import SALT_BYTES, new_secret
from fingerdesk.registry.database import Database
from fingerdesk.registry.keyring import Keyring
from fingerdesk.registry.schema import FORMAT, state

_STATE = select(state.c.current_key)


class _Acting(threading.local):
    program: Operator | None = None


class Session:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.keyring = Keyring(b"")
        self._operator, self._private = RECOVERER, b""
        self._acting = _Acting()

    @property
    def operator(self) -> Operator:
        """In whose name, and with whose role, this thread works."""
        return self._acting.program or self._operator

    @contextmanager
    def acting_for(self, program: str) -> Iterator[None]:
        """On this thread alone, and never as an administrator."""
        outer, self._acting.program = self._acting.program, Operator(program, Role.OPERATOR)
        try:
            yield
        finally:
            self._acting.program = outer

    def create(self, name: str, passphrase: str) -> str:
        """Make the registry, with this administrator. Returns its recovery key, which is not stored."""
        operators.check_passphrase(passphrase)
        self.keyring.load(new_secret())
        self.keyring.add_key()
        self._operator = Operator(name, Role.ADMINISTRATOR)
        with self.database.creating() as connection:
            head = audit.encrypted_head(self.keyring)
            connection.execute(state.insert().values(salt=os.urandom(SALT_BYTES), revision=0, audit_head=head))
            self._private = operators.put_operator(connection, self.keyring, self.operator, passphrase)
            recovery_key = new_recovery_key(connection, self.keyring)
            operators.share_new_key(connection, self.keyring)
            self.log(Action.CREATED)
        return recovery_key

    def sign_in(self, name: str, passphrase: str, *, only_to_read: bool = False) -> None:
        """As the first operator or as another. A registry of an earlier format is brought up to date."""
        found = self.database.known_format()
        with self.database.transaction() as connection:
            private = operators.unlock(connection, name, passphrase)
        if found < FORMAT:
            with self.database.transaction(write=True) as connection:
                migrations.upgrade(connection, private)
            self.database.scrub()
        with self.database.transaction() as connection:
            if not self._load_keys(connection, name, private):
                words = tr(
                    "Another operator was removed before you first signed in to this version. An administrator must "
                    "reset your passphrase."
                )
                raise NotAllowed("reset-needed", words) if operators.is_shut_out(connection, name) else Damaged()
        if private == self.keyring.root and not only_to_read:  # from format 1: give them a key pair of their own
            with suppress(RegistryError):
                self.set_passphrase(passphrase, Action.UPGRADED)

    def recover(self, recovery_key: str, name: str, passphrase: str) -> None:
        """`name` becomes an administrator with this passphrase."""
        operators.check_passphrase(passphrase)
        try:
            self.sign_in(RECOVERY, as_passphrase(recovery_key))
        except WrongPassphrase:
            raise WrongPassphrase(tr("The recovery key is wrong.")) from None
        self.set_passphrase(passphrase, Action.RECOVERY_KEY_USED, Operator(name, Role.ADMINISTRATOR))

    def set_passphrase(self, passphrase: str, action: Action, operator: Operator | None = None) -> None:
        """With a new key pair and data key, so that the old passphrase and an old copy open nothing later."""
        with self.writing() as connection:
            operator = operator or self.operator
            private = operators.put_operator(connection, self.keyring, operator, passphrase)
            operators.share_new_key(connection, self.keyring)
            audit.append(connection, self.keyring, operator.name, action)
        self._operator, self._private = operator, private

    def _load_keys(self, connection: Connection, name: str, private: bytes) -> bool:
        if (packed := operators.their_keys(connection, name, private)) is None:
            return False
        account = operators.find_account(connection, keyring := Keyring(packed), name)
        if account is None or keyring.current != connection.scalar(_STATE):
            raise Damaged
        self.keyring.load(packed)
        self._operator, self._private = account.operator, private
        return True

    @contextmanager
    def reading(self, *, write: bool = False) -> Iterator[Connection]:
        outermost = not self.database.in_transaction
        with self.database.transaction(write=write) as connection:
            stale = outermost and connection.scalar(_STATE) != self.keyring.current
            if stale and not self._load_keys(connection, self._operator.name, self._private):
                self.keyring.secrets.clear()
                raise SignedOut
            yield connection

    def writing(self) -> AbstractContextManager[Connection]:
        """No other desk changes anything until this ends."""
        return self.reading(write=True)

    def require(self, role: Role) -> None:
        with self.reading():
            if role is Role.ADMINISTRATOR and self.operator.role is not role:
                raise NotAllowed("not-allowed", tr("Only an administrator may do this."))

    def log(self, action: Action, *records: int, subject: str = "") -> None:
        """`subject` is an operator's name or a code, never anything about a person."""
        with self.writing() as connection:
            audit.append(connection, self.keyring, self.operator.name, action, records, subject)

    def twin(self) -> "Session":
        """For another thread."""
        twin = copy(self)
        twin.keyring = Keyring(self.keyring.packed)
        return twin
