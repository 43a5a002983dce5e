import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from fingerdesk import Desk, FingerdeskError
from fingerdesk.desk.backups.restoring import restore_at
from fingerdesk.desk.exchange.merging import merge
from fingerdesk.methods.minutiae import Minutiae
from fingerdesk.model.roles import Credentials
from fingerdesk.registry import schema
from tests.support import ADMIN, PASSPHRASE, both_engines, ids, prints, sample

THEIRS = "the other desk's words"
BOSS = Credentials("boss", THEIRS)


@pytest.fixture
def other(tmp_path):
    with Desk.create(tmp_path / "other.db", THEIRS, "boss") as opened:
        yield opened


@pytest.fixture
def swap(desk, other, tmp_path):
    def take(back=False):
        source, target, who = (desk, other, ADMIN) if back else (other, desk, BOSS)
        source.backups.write(stick := tmp_path / f"stick-{back}")
        return merge(target, stick, who)

    return take


@both_engines
def test_a_restore_keeps_erasures_and_a_safety_copy(desk, location, tmp_path):
    for finger in 1, 2:
        desk.enroll(str(finger), "", prints(finger))
    desk.check_in("1", "seen")
    desk.backups.write(tmp_path / "backup")
    desk.erase("2")
    desk.enroll("3", "", prints(3))
    with Desk.open(location, PASSPHRASE) as neighbour:
        neighbour.prepare()
        safety = Path(desk.restore(tmp_path / "backup", ADMIN).safety_copy)
        assert ids(desk) == ids(neighbour) == ["1"]
        assert len(desk.visits("1")) == 1
        assert [neighbour.identify(sample(f, 5)).decision for f in (1, 2, 3)] == ["match", "no-match", "no-match"]
    desk.restore(safety, ADMIN)
    assert ids(desk) == ["1", "3"]


@both_engines
def test_a_backup_restores_into_an_empty_place(other, location, tmp_path):
    other.enroll("1", "Ana", prints(1))
    other.backups.write(tmp_path / "backup")
    restore_at(location, BOSS, tmp_path / "backup", BOSS)
    with Desk.open(location, THEIRS, "boss") as restored:
        assert restored.identify(sample(1, 5)).person == other.person("1")
        assert restored.enroll("2", "", prints(2)).changed


def test_a_damaged_registry_makes_no_backup_but_can_be_restored(desk, location, tmp_path):
    desk.enroll("1", "", prints(1))
    desk.backups.write(tmp_path / "backup")
    with desk.ledger.session.writing() as connection:
        connection.execute(schema.people.update().values(sealed=b"x" * 99))
    with Desk.open(location, PASSPHRASE) as damaged:
        with pytest.raises(FingerdeskError, match="damaged"):
            damaged.backups.write(tmp_path / "backup")
        damaged.restore(tmp_path / "backup", ADMIN)
        assert ids(damaged) == ["1"]


def delete_a_row(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM visits")


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 + 99] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "passphrase", "words"),
    [
        (lambda path: None, "not that one", "passphrase is wrong"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1000]), THEIRS, "cut short"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), THEIRS, "cut short"),
        (lambda path: path.write_bytes(b""), THEIRS, "cut short"),
        (lambda path: path.write_text("a letter " * 99), THEIRS, "not a fingerdesk"),
        (lambda path: path.unlink(), THEIRS, "no file"),
        (delete_a_row, THEIRS, "altered"),
        (flip_a_byte, THEIRS, "altered"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(desk, other, tmp_path, spoil, passphrase, words):
    desk.enroll("1")
    other.enroll("2", "", prints(2))
    other.check_in("2", "seen")
    other.backups.write(tmp_path / "backup")
    spoil(tmp_path / "backup")
    for use in Desk.restore, merge:
        with pytest.raises(FingerdeskError, match=words):
            use(desk, tmp_path / "backup", Credentials("boss", passphrase))
    assert ids(desk) == ["1"]


def test_a_backup_overwrites_only_a_backup(desk, other, tmp_path):
    with pytest.raises(FingerdeskError, match="exists"):
        desk.backups.write(tmp_path / "other.db")


@both_engines
def test_merging_carries_erasures_edits_and_retakes_both_ways(desk, other, swap):
    for finger in 1, 2, 3, 4:
        other.enroll(str(finger), "", prints(finger))
    swap()
    desk.erase("1")
    other.erase("2")
    other.edit("3", name="Renamed")
    other.enroll("4", "", prints(4, [6]), retake=True)
    assert swap().erased == swap(back=True).erased == 1
    for each in desk, other:
        assert [(person.id, person.name, len(person.impressions)) for person in each.people()] == [
            ("3", "Renamed", 3),
            ("4", "", 1),
        ]


def test_a_cancelled_merge_changes_nothing(desk, other, tmp_path):
    def cancel(done, total):
        if desk.ledger.people.unsettled:
            raise KeyboardInterrupt

    for finger in 1, 2:
        other.enroll(str(finger), "", prints(finger))
    with pytest.raises(KeyboardInterrupt):
        merge(desk, tmp_path / "other.db", BOSS, cancel)
    assert (ids(desk), desk.identify(sample(1, 5)).person) == ([], None)
    assert merge(desk, tmp_path / "other.db", BOSS).added == 2


def test_rebuilding_replaces_an_old_extractors_templates(desk, monkeypatch):
    desk.enroll("1", "", prints(1))
    monkeypatch.setattr(Minutiae, "version", "new")
    desk.rebuild()
    with desk.ledger.registry.database.transaction() as connection:
        assert connection.scalars(select(schema.details.c.version)).all() == ["new"] * 3
