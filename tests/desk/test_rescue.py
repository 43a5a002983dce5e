"""A sound backup always restores, and backups are made and removed by themselves."""

import os
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest

from fingerdesk import Desk
from fingerdesk.desk.backups.restoring import restore_at
from fingerdesk.desk.records.destroying import destroy_expired
from fingerdesk.methods.minutiae import Minutiae
from fingerdesk.model.roles import Credentials
from fingerdesk.registry import schema
from fingerdesk.registry.backup.writing import write_backup
from fingerdesk.runtime import no_progress
from tests.support import ADMIN, PASSPHRASE, both_engines, ids, prints, refused, sample, who


@pytest.fixture
def backup(location, tmp_path):
    """Of three people. Since then one was erased, one withdrew, one came and an operator left."""
    with Desk.create(location, PASSPHRASE) as desk:
        desk.accounts.add("Clerk", PASSPHRASE)
        for finger in 1, 2, 3:
            desk.enroll(str(finger), "", prints(finger))
        desk.backups.write(tmp_path / "backup")
        desk.erase("2")
        desk.withdraw("3")
        desk.enroll("4", "", prints(4))
        desk.edit("1", name="Ana")
        desk.check_in("1", "seen")
        desk.accounts.remove("Clerk")
    return tmp_path / "backup"


def restored(location):
    with Desk.open(location, PASSPHRASE) as desk:
        desk.enroll("5", "", prints(5))
        assert desk.accounts.audit_trail().fault is None
        return [who(desk, finger) for finger in (1, 2, 3, 4)], [known.name for known in desk.accounts.operators()]


@both_engines
def test_a_restore_first_says_what_it_sets_aside_and_keeps_what_was_destroyed(location, backup):
    plan = restore_at(location, ADMIN, backup, ADMIN, dry_run=True)
    assert (plan.people, plan.changes, plan.visits, plan.unread) == (["4"], 1, 1, False)
    assert replace(restore_at(location, ADMIN, backup, ADMIN), safety_copy="") == plan
    assert restored(location) == (["1", *["no-match"] * 3], ["admin"])


@both_engines
def test_a_registry_that_can_no_longer_be_written_is_set_aside_with_its_erasures_kept(location, backup):
    with Desk.open(location, PASSPHRASE) as desk, desk.ledger.session.writing() as connection:
        connection.execute(schema.state.update().values(audit_head=b"spoilt"))
    report = restore_at(location, ADMIN, backup, ADMIN)
    assert (report.rescued, report.unread, "damaged" in report.safety_copy) == (True, False, True)
    assert restored(location) == (["1", *["no-match"] * 3], ["admin"])


@pytest.mark.parametrize(
    "spoil", [lambda data: data[: len(data) // 2], lambda data: bytes(4096) + data[4096:], lambda data: b"x"]
)
def test_a_ruined_file_is_kept_aside_and_the_restore_says_that_erasures_were_lost(location, backup, spoil):
    Path(location).write_bytes(ruined := spoil(Path(location).read_bytes()))
    report = restore_at(location, ADMIN, backup, ADMIN)
    assert (Path(report.safety_copy).read_bytes(), "erasures" in " ".join(report.warnings)) == (ruined, True)
    assert restored(location)[0] == ["1", "2", "3", "no-match"]


def test_whichever_page_is_damaged_the_backup_restores_and_no_erasure_is_lost_unsaid(location, backup):
    whole, rng = Path(location).read_bytes(), random.Random(1)
    for page in [*range(1, 26, 2), *rng.sample(range(26, len(whole) // 4096), 3)]:
        Path(location).write_bytes(whole[: 4096 * page] + rng.randbytes(4096) + whole[4096 * (page + 1) :])
        report = restore_at(location, ADMIN, backup, ADMIN)
        found = restored(location)[0]
        assert found[0] == "1" and (report.unread or found[1:3] == ["no-match"] * 2), page


def test_a_wrong_passphrase_or_a_bad_backup_sets_nothing_aside(location, backup):
    before = Path(location).read_bytes()
    with refused("wrong-passphrase"):
        restore_at(location, Credentials("admin", "a mistyped one"), backup, ADMIN)
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("UPDATE state SET manifest = NULL")
    for set_aside in False, True:
        with refused("damaged-backup"):
            restore_at(location, ADMIN, backup, ADMIN, set_aside=set_aside)
    assert Path(location).read_bytes() == before


def test_a_backup_replaces_only_an_earlier_one_of_the_same_registry(desk, other, location, tmp_path):
    desk.backups.write(tmp_path / "first")
    restore_at(str(tmp_path / "clone.db"), ADMIN, tmp_path / "first", ADMIN)
    desk.enroll("1")
    desk.backups.write(tmp_path / "first")
    (tmp_path / "letter").write_text("Dear reader")
    with Desk.open(tmp_path / "clone.db", PASSPHRASE) as clone:
        for writer, name in (other, "first"), (clone, "first"), (desk, "other.db"), (desk, location), (desk, "letter"):
            before = (tmp_path / name).read_bytes()
            with refused("would-overwrite"):
                writer.backups.write(tmp_path / name)
            assert (tmp_path / name).read_bytes() == before


@both_engines
def test_the_desk_works_during_a_backup_which_holds_its_last_moment(desk, tmp_path, monkeypatch):
    def meanwhile(done, total):
        if done == 2 and not busy:
            with ThreadPoolExecutor() as pool:
                busy.append(pool.submit(work).result(30))

    def work():
        desk.erase("1")
        desk.enroll("4", "", prints(4))
        return desk.identify(sample(2, 5))

    busy = []
    for finger in 1, 2, 3:
        desk.enroll(str(finger), "", prints(finger))
    monkeypatch.setattr("fingerdesk.registry.backup.writing.MOST_BYTES", 1)
    desk.backups.write(tmp_path / "backup", meanwhile)
    restore_at(str(tmp_path / "copy.db"), ADMIN, tmp_path / "backup", ADMIN)
    with Desk.open(tmp_path / "copy.db", PASSPHRASE) as copy:
        assert (ids(copy), len(copy.visits("2")), copy.accounts.audit_trail().fault) == (["2", "3", "4"], 1, None)


def test_old_automatic_backups_go_only_after_a_good_one_and_nothing_else_goes(desk, other, tmp_path):
    desk.backups.choose_folder(folder := tmp_path / "disk")
    old, recent = (date.today() - timedelta(days) for days in (31, 30))
    expired = [folder / f"registry-{old}.fdbackup", tmp_path / f"before-merge-{old:%Y%m%d}-120000-1.fdbackup"]
    kept = [
        folder / f"registry-{recent}.fdbackup",
        folder / f"by-hand-{old}.fdbackup",
        folder / f"registry-{old}-2.fdbackup",
    ]
    for path in *expired, *kept:
        write_backup((other if path is kept[-1] else desk).ledger.session, path, no_progress)
    folder.rename(tmp_path / "unplugged")
    with refused("unwritable-file"):
        desk.backups.write_daily()
    (tmp_path / "unplugged").rename(folder)
    assert all(path.exists() for path in expired)
    today = desk.backups.write_daily()
    assert (today.name, desk.backups.write_daily()) == (f"registry-{date.today()}.fdbackup", today)
    assert [path for path in (*expired, *kept) if path.exists()] == kept


@both_engines
def test_a_desk_on_an_older_extractor_goes_on_after_a_rebuild(desk, location, monkeypatch):
    desk.enroll("1", "", prints(1))
    assert who(desk, 1) == "1"
    with monkeypatch.context() as newer, Desk.open(location, PASSPHRASE) as upgraded:
        newer.setattr(Minutiae, "version", "minutiae of the future")
        upgraded.rebuild()
    assert who(desk, 1) == "1"


def test_prints_that_only_expired_come_back_and_a_restore_names_who_is_left_with_none(desk, tmp_path, monkeypatch):
    for finger in 1, 2:
        desk.enroll(str(finger), "", prints(finger))
    desk.backups.write(tmp_path / "backup")
    for finger in 1, 2:
        desk.enroll(str(finger), "", prints(finger, (3, 4)), retake=True)
    desk.destroy_removed("2")
    monkeypatch.setattr("fingerdesk.desk.records.destroying.KEPT_DAYS", -1)
    destroy_expired(desk.ledger)
    assert not desk.person("1").removed
    report = desk.restore(tmp_path / "backup", ADMIN)
    assert (report.printless, report.holds, who(desk, 1), who(desk, 2)) == (["2"], 2, "1", "no-match")


def test_a_backup_that_is_later_than_a_rescue_is_removed_in_its_turn(location, tmp_path):
    with Desk.create(location, PASSPHRASE) as desk:
        desk.backups.write(tmp_path / "early")
        desk.enroll("1", "", prints(1))
        later = desk.backups.write_daily()
    later = later.rename(later.with_name(f"registry-{date.today() - timedelta(31)}.fdbackup"))
    Path(location).write_bytes(b"")
    restore_at(location, ADMIN, tmp_path / "early", ADMIN)
    with Desk.open(location, PASSPHRASE) as desk:
        assert list(later.parent.iterdir()) == [later]
        today = desk.backups.write_daily()
    assert list(later.parent.iterdir()) == [today]


def test_a_backup_or_a_document_given_as_the_registry_is_left_as_it_is(desk, tmp_path):
    desk.enroll("1", "", prints(1))
    desk.backups.write(backup := tmp_path / "monday.fdbackup")
    (notes := tmp_path / "notes.txt").write_text("Not a registry")
    before = {path: path.read_bytes() for path in (backup, notes)}
    with Desk.open(backup, PASSPHRASE) as opened, refused("is-a-backup"):
        assert (ids(opened), who(opened, 1)) == (["1"], "1")
        opened.enroll("2", "")
    for path in before:
        with refused("not-a-registry"):
            restore_at(str(path), ADMIN, backup, ADMIN, set_aside=True)
    with refused("would-overwrite"):
        desk.backups.write(tmp_path / "another.db-journal")
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.skipif(os.name == "nt", reason="Windows does not rename a file that is open")
def test_a_desk_whose_file_was_set_aside_says_so(desk, location, tmp_path):
    desk.backups.write(tmp_path / "backup")
    restore_at(location, ADMIN, tmp_path / "backup", ADMIN, set_aside=True)
    with refused("registry-replaced"):
        desk.people()
