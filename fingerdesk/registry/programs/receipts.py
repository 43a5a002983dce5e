"""The receipts' table. Each is under the secret of the record that it is about, if there is one."""

from datetime import date, timedelta

from sqlalchemy import bindparam, select

from fingerdesk.registry.schema import receipts
from fingerdesk.registry.session import Session
from fingerdesk.registry.visit_rows import day_tag

KEPT = timedelta(days=7)

_ROW = select(receipts.c.person, receipts.c.sealed).where(receipts.c.key == bindparam("key"))
_ADD = receipts.insert().inline()
_EXPIRE = receipts.delete().where(receipts.c.day < bindparam("oldest"))


def read_receipt(session: Session, key: bytes) -> bytes | None:
    """Empty if its record has been erased, or set aside by a restore."""
    with session.reading() as connection:
        row = connection.execute(_ROW, {"key": key}).first()
    return row and row.sealed and session.keyring.decrypt(f"receipts/{key.hex()}", row.sealed, row.person)


def add_receipt(session: Session, key: bytes, record: int | None, data: bytes) -> None:
    keyring, today = session.keyring, date.today()
    with session.writing() as connection:
        sealed = keyring.encrypt(f"receipts/{key.hex()}", data, record)
        connection.execute(_EXPIRE, {"oldest": day_tag(keyring.root, today - KEPT)})
        connection.execute(_ADD, {"key": key, "person": record, "day": day_tag(keyring.root, today), "sealed": sealed})
