import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from fingerdesk import Decision, Desk, Finger, FingerdeskError
from fingerdesk.desk.directory import Directory
from fingerdesk.desk.exchange.merging import MergeReport, merge
from fingerdesk.desk.safekeeping import back_up, rebuild, restore, restore_into_vacancy
from fingerdesk.methods.minutiae import Minutiae
from fingerdesk.registry import schema
from tests.support import PASSPHRASE, both_engines, prints, sample

THEIRS = "the other desk's words"


@pytest.fixture
def other(tmp_path):
    with Desk.create(tmp_path / "other.db", THEIRS, "boss") as opened:
        yield opened


@pytest.fixture
def swap(desk, other, tmp_path):
    def take(back=False):
        source, target, who = (desk, other, ("admin", PASSPHRASE)) if back else (other, desk, ("boss", THEIRS))
        back_up(source, tmp_path / "stick")
        return merge(target, tmp_path / "stick", *who)

    return take


def ids(desk):
    return [person.id for person in desk.people()]


@both_engines
def test_a_restore_keeps_erasures_and_a_safety_copy(desk, location, tmp_path):
    for finger in 1, 2:
        desk.enroll(str(finger), "", prints(finger))
    desk.check_in("1", "seen")
    back_up(desk, tmp_path / "backup")
    desk.erase("2")
    desk.enroll("3", "", prints(3))
    with Desk.open(location, PASSPHRASE) as neighbour:
        neighbour.prepare()
        safety = restore(desk, tmp_path / "backup", "admin", PASSPHRASE)
        assert ids(desk) == ids(neighbour) == ["1"]
        assert len(desk.visits("1")) == 1
        assert [neighbour.identify(sample(f, 5)).decision for f in (1, 2, 3)] == ["match", "no-match", "no-match"]
    restore(desk, safety, "admin", PASSPHRASE)
    assert ids(desk) == ["1", "3"]


@both_engines
def test_a_backup_restores_into_an_empty_place(other, location, tmp_path):
    other.enroll("1", "Ana", prints(1))
    back_up(other, tmp_path / "backup")
    restore_into_vacancy(location, tmp_path / "backup", "boss", THEIRS)
    with Desk.open(location, THEIRS, "boss") as restored:
        assert restored.identify(sample(1, 5)).person == other.person("1")
        assert restored.enroll("2", "", prints(2)).changed


def test_a_damaged_registry_makes_no_backup_but_can_be_restored(desk, location, tmp_path):
    desk.enroll("1", "", prints(1))
    back_up(desk, tmp_path / "backup")
    with desk.registry.writing() as connection:
        connection.execute(schema.people.update().values(sealed=b"x" * 99))
    with Desk.open(location, PASSPHRASE) as damaged:
        with pytest.raises(FingerdeskError, match="damaged"):
            back_up(damaged, tmp_path / "backup")
        restore(damaged, tmp_path / "backup", "admin", PASSPHRASE)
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
    back_up(other, tmp_path / "backup")
    spoil(tmp_path / "backup")
    for use in restore, merge:
        with pytest.raises(FingerdeskError, match=words):
            use(desk, tmp_path / "backup", "boss", passphrase)
    assert ids(desk) == ["1"]


def test_a_backup_overwrites_only_a_backup(desk, other, tmp_path):
    with pytest.raises(FingerdeskError, match="not a backup"):
        back_up(desk, tmp_path / "other.db")


@both_engines
def test_merging_adds_flags_and_is_repeatable(desk, other, swap):
    desk.enroll("roster", "Ana")
    desk.enroll("clash", "Bo", prints(2))
    desk.enroll("here", "Cy", prints(3))
    other.enroll("roster", "ANA", prints(1))
    other.enroll("clash", "Bo", prints(4))
    other.enroll("there", "Cy", prints(3, [3, 4]))
    other.check_in("there", "seen")
    report = swap()
    assert (report.added, report.updated) == (2, 1)
    assert sorted(report.flagged) == [("clash (2)", "clash", "the same ID"), ("there", "here", "the same finger")]
    assert [desk.identify(sample(finger, 5)).person.id for finger in (1, 2, 4)] == ["roster", "clash", "clash (2)"]
    assert desk.identify(sample(3, 5)).decision is Decision.REVIEW

    people = desk.people()
    assert (swap(), desk.people(), len(desk.visits("there"))) == (MergeReport(), people, 1)
    desk.keep_apart("clash", "clash (2)", "two people")
    desk.join("here", "there")
    assert (swap(), Directory(desk.people()).flagged) == (MergeReport(), [])
    swap(back=True)
    assert sorted(len(person.impressions) for person in other.people()) == [3, 3, 3, 5]
    assert swap(back=True) == MergeReport()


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


def test_an_erasure_reaches_a_record_that_was_joined_elsewhere(desk, other, swap):
    other.enroll("a", "", prints(1))
    swap()
    desk.enroll("b", "", prints(2, position=Finger.LEFT_INDEX))
    desk.join("b", "a")
    other.erase("a")
    swap()
    assert ids(desk) == []


def test_a_cancelled_merge_changes_nothing(desk, other, tmp_path):
    def cancel(done, total):
        if (done, total) == (1, 2):
            raise KeyboardInterrupt

    for finger in 1, 2:
        other.enroll(str(finger), "", prints(finger))
    with pytest.raises(KeyboardInterrupt):
        merge(desk, tmp_path / "other.db", "boss", THEIRS, cancel)
    assert (ids(desk), desk.identify(sample(1, 5)).person) == ([], None)
    assert merge(desk, tmp_path / "other.db", "boss", THEIRS).added == 2


def test_rebuilding_replaces_an_old_extractors_templates(desk, monkeypatch):
    desk.enroll("1", "", prints(1))
    monkeypatch.setattr(Minutiae, "version", "new")
    rebuild(desk)
    with desk.registry.database.transaction() as connection:
        assert connection.scalars(select(schema.details.c.version)).all() == ["new"] * 3
