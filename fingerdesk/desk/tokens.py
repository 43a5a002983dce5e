"""Tokens, and the origins of web pages. An administrator keeps both."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import FingerdeskError, RegistryError
from fingerdesk.model.programs import Access, Token, clean_origin, token_digest
from fingerdesk.model.records import now
from fingerdesk.model.roles import Role
from fingerdesk.model.text import clean_name
from fingerdesk.registry.accounts.operators import find_account
from fingerdesk.registry.programs.access import read_access, write_access


class Programs:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._session = ledger, ledger.session

    def access(self) -> Access:
        """As it is now, without waiting for a turn at the desk."""
        return read_access(self._session.twin())

    def listed(self) -> Access:
        with self._ledger.turn:
            self._session.require(Role.ADMINISTRATOR)
            return self.access()

    def add_token(self, name: str, *, may_enroll: bool = False) -> tuple[Token, str]:
        """Returns it with its secret, which is not stored."""
        if not (name := clean_name(name)):
            raise FingerdeskError("empty-name", tr("A program needs a name."))
        secret = f"fd_{secrets.token_hex(32)}"
        with self._changing() as access, self._session.reading() as connection:
            access.require_free(name)
            if find_account(connection, self._session.keyring, name):
                raise FingerdeskError("operator-exists", tr("There is already an operator named {0}.").format(name))
            token = Token(name, token_digest(secret), may_enroll, now(), self._session.operator.name)
            self._save(access._replace(tokens=(*access.tokens, token)), Action.TOKEN_ADDED, name)
        return token, secret

    def remove_token(self, name: str) -> Token:
        with self._changing() as access:
            if not (token := access.named(name := clean_name(name))):
                raise FingerdeskError("no-such-token", tr("There is no program named {0}.").format(name))
            left = tuple(other for other in access.tokens if other is not token)
            self._save(access._replace(tokens=left), Action.TOKEN_REMOVED, token.name)
        return token

    def add_origin(self, origin: str) -> str:
        with self._changing() as access:
            if (origin := clean_origin(origin)) not in access.origins:
                self._save(access._replace(origins=(*access.origins, origin)), Action.ORIGIN_ADDED, origin)
        return origin

    def remove_origin(self, origin: str) -> str:
        with self._changing() as access:
            if (origin := clean_origin(origin)) not in access.origins:
                raise FingerdeskError("no-such-origin", tr("The site {0} is not on the list.").format(origin))
            left = tuple(other for other in access.origins if other != origin)
            self._save(access._replace(origins=left), Action.ORIGIN_REMOVED, origin)
        return origin

    def note_serving(self, url: str) -> None:
        """Requests are audited under their programs' names, so this says whose sign-in served them."""
        with self._ledger.turn, suppress(RegistryError):
            self._session.log(Action.SERVED, subject=url)

    @contextmanager
    def _changing(self) -> Iterator[Access]:
        with self._ledger.exclusive(Role.ADMINISTRATOR):
            yield self.access()

    def _save(self, access: Access, action: Action, subject: str) -> None:
        write_access(self._session, access)
        self._session.log(action, subject=subject)
