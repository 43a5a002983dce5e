"""The other programs that may ask the desk: their tokens, and the origins of web pages."""

import hashlib
import hmac
import re
from typing import NamedTuple

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.text import fold

ORIGIN = re.compile(r"(https?)://([a-z0-9_.-]{1,253}|\[[0-9a-f:]{2,45}\])(?::([1-9][0-9]{0,4}))?/?")
USUAL_PORTS = {"http": "80", "https": "443"}


class Token(NamedTuple):
    name: str
    digest: str  # of its secret
    may_enroll: bool  # and read and edit records, and see who else a print is near
    time: str
    operator: str  # who made it

    @property
    def words(self) -> str:
        return tr("Identify and enroll") if self.may_enroll else tr("Identify only")


class Access(NamedTuple):
    tokens: tuple[Token, ...] = ()
    origins: tuple[str, ...] = ()

    def token(self, secret: str) -> Token:
        digest = token_digest(secret)
        if found := next((token for token in self.tokens if hmac.compare_digest(token.digest, digest)), None):
            return found
        words = tr("The token is missing, wrong or revoked. Send one from 'fingerdesk token add' as a Bearer token.")
        raise FingerdeskError("bad-token", words)

    def named(self, name: str) -> Token | None:
        return next((token for token in self.tokens if fold(token.name) == fold(name)), None)

    def require_free(self, name: str) -> None:
        """Operators and programs share the audit trail's names."""
        if self.named(name):
            raise FingerdeskError("token-exists", tr("There is already a program named {0}.").format(name))


def token_digest(secret: str) -> str:
    """A secret is random and long, so it needs no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def clean_origin(text: str) -> str:
    """As a browser writes it."""
    if not (found := ORIGIN.fullmatch(text.strip().lower())):
        words = tr("Write the site like https://records.example.org or http://localhost:3000, with no path.")
        raise FingerdeskError("bad-origin", words)
    scheme, host, port = found.groups()
    return f"{scheme}://{host}" + ("" if port in (None, USUAL_PORTS[scheme]) else f":{port}")
