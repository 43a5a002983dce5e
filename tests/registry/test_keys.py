"""Operators' keys, and what the engines keep."""

from contextlib import suppress
from pathlib import Path

import pytest
from sqlalchemy import select

from fingerdesk import Desk
from fingerdesk.model.errors import Damaged, FingerdeskError
from fingerdesk.model.roles import Role
from fingerdesk.registry import schema
from fingerdesk.registry.backup.checking import place_of
from fingerdesk.registry.engines.postgres import WRITING
from tests.support import PASSPHRASE, both_engines, ids, prints, refused, sample, who


def keys_from(path, name, passphrase):
    """All that a passphrase gets out of a copy of the registry."""
    with Desk.open(path, passphrase, name) as desk:
        desk.people()
        return desk.ledger.session.keyring


def readable(keyring, desk):
    """The places in the registry that these keys open."""
    found = []
    with desk.ledger.session.reading() as connection:
        for record, secret in connection.execute(
            select(schema.person_secrets.c.person, schema.person_secrets.c.sealed)
        ):
            keyring.learn(record, secret)
        rows = [(f"audit/{row.serial}", row.sealed, None) for row in connection.execute(select(schema.audit))]
        rows += [("people", row.sealed, row.key) for row in connection.execute(select(schema.people))]
        for table in schema.histories, schema.images, schema.summaries, schema.details, schema.visits:
            rows += [(place_of(table.name, row), row.sealed, row.person) for row in connection.execute(select(table))]
    for place, sealed, record in rows:
        with suppress(Damaged):
            keyring.decrypt(place, sealed, record)
            found.append(sealed)
    return set(found)


@both_engines
@pytest.mark.parametrize(
    "leaving",
    [lambda accounts: accounts.remove("Clerk"), lambda accounts: accounts.reset("Clerk", "other words", Role.OPERATOR)],
)
def test_an_old_passphrase_with_an_old_copy_opens_nothing_written_later(desk, location, tmp_path, leaving):
    desk.accounts.add("Clerk", "the clerk's words")
    desk.enroll("1", "Ana", prints(1))
    desk.backups.write(tmp_path / "kept")
    stolen = keys_from(tmp_path / "kept", "Clerk", "the clerk's words")
    with Desk.open(location, "the clerk's words", "Clerk") as window:
        assert who(window, 1) == "1"
        before = readable(stolen, desk)
        leaving(desk.accounts)
        for work in (
            window.people,
            window.directory,
            lambda: window.identify(sample(1, 5)),
            lambda: window.backups.write(tmp_path / "b"),
        ):
            with refused("signed-out"):
                work()
    desk.edit("1", name="Anna")
    desk.enroll("1", "", prints(1, [4]))
    desk.enroll("2", "", prints(2))
    desk.identify(sample(1, 5))
    assert len(before) > 10 and readable(stolen, desk) <= before


def test_other_open_windows_follow_a_new_data_key(desk, location):
    desk.accounts.add("Clerk", "the clerk's words")
    with Desk.open(location, "the clerk's words", "Clerk") as window:
        desk.accounts.change_passphrase(PASSPHRASE, "new words now")
        desk.enroll("1", "", prints(1))
        assert who(window, 1) == "1"


def test_guessing_at_the_lock_screen_is_slowed(desk, monkeypatch):
    def try_at(seconds, passphrase):
        monkeypatch.setattr("fingerdesk.desk.accounts.monotonic", lambda: seconds)
        try:
            desk.accounts.sign_in_again("admin", passphrase)
        except FingerdeskError as error:
            return error.code
        return "in"

    tries = [(0, "guess")] * 3 + [
        (3, PASSPHRASE),
        (5, "guess"),
        (12, PASSPHRASE),
        (14, PASSPHRASE),
        (14, "guess"),
        (14, PASSPHRASE),
    ]
    wrong, wait = "wrong-passphrase", "too-many-tries"
    assert [try_at(*one) for one in tries] == [wrong] * 3 + [wait, wrong, wait, "in", wrong, "in"]
    assert [entry.action for entry in desk.accounts.audit_trail().entries].count("unlock-failed") == 5


def test_an_erased_persons_secret_is_overwritten_in_the_journal_too(desk, location, tmp_path):
    key = desk.enroll("1", "", prints(1)).person.key
    with desk.ledger.session.reading() as connection:
        secret = connection.scalar(select(schema.person_secrets.c.sealed).where(schema.person_secrets.c.person == key))
    desk.enroll("2")
    (disk := tmp_path / "the blocks on the disk").hardlink_to(f"{location}-journal")
    assert secret in disk.read_bytes()
    desk.erase("1")
    assert secret not in disk.read_bytes() + Path(location).read_bytes()
    desk.close()
    assert not Path(f"{location}-journal").exists()


@pytest.mark.parametrize("engine", ["postgresql"])
def test_the_server_frees_the_lock_of_a_desk_that_hangs(desk, location, monkeypatch):
    with desk.ledger.session.writing() as connection:
        assert connection.exec_driver_sql("SHOW tcp_keepalives_idle").scalar() == "5"
    monkeypatch.setitem(WRITING, "idle_in_transaction_session_timeout", 300)
    with Desk.open(location, PASSPHRASE) as waiting, refused("connection-failed"), desk.transaction():
        desk.enroll("lost")
        monkeypatch.setitem(WRITING, "idle_in_transaction_session_timeout", 45_000)
        waiting.enroll("saved")
    assert ids(desk) == ["saved"]
