"""The row of other programs' tokens and origins."""

import json

from sqlalchemy import select

from fingerdesk.model.programs import Access, Token
from fingerdesk.registry.schema import programs
from fingerdesk.registry.session import Session

_ROW = select(programs.c.sealed)


def read_access(session: Session) -> Access:
    with session.reading() as connection:
        if (sealed := connection.scalar(_ROW)) is None:
            return Access()
    tokens, origins = json.loads(session.keyring.decrypt(programs.name, sealed))
    return Access(tuple(Token(*token) for token in tokens), tuple(origins))


def write_access(session: Session, access: Access) -> None:
    with session.writing() as connection:
        sealed = session.keyring.encrypt(programs.name, json.dumps(access).encode())
        connection.execute(programs.delete())
        connection.execute(programs.insert(), {"key": 1, "sealed": sealed})
