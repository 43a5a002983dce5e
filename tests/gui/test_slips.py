"""Slips, odd orders and other desks, through the real window."""

from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings, Qt

from fingerdesk import Consent, Desk, Finger
from fingerdesk.desk.backups.restoring import restore_at
from fingerdesk.desk.exchange.merging import merge
from fingerdesk.gui.admin.sign_in import SignIn
from fingerdesk.gui.widgets.dialogs import choose_new_file
from fingerdesk.model.roles import Role
from fingerdesk.registry.errors import disk_full
from tests.gui.driver import Driver
from tests.support import ADMIN, PASSPHRASE, ids, prints, save, who

LEFT, ENTER = Finger.LEFT_INDEX, Qt.Key.Key_Return


@pytest.fixture
def at_work(desk, open_window, tmp_path):
    def take(finger, *touches):
        operator.drop(*(save(tmp_path / f"{finger}_{touch}.png", finger, touch) for touch in touches or [5]))

    def choose(text):
        operator.menu("People")
        operator.type("Search", text)
        operator.press(ENTER)

    def catch_up():
        operator.window.workspace.reload_people()
        operator.settle()

    desk.enroll("001", "Ana", prints(1) + prints(2, position=LEFT))
    desk.enroll("002", "Bo")
    operator = open_window()
    operator.take, operator.choose, operator.catch_up = take, choose, catch_up
    return operator


def searches(desk):
    return sum(entry.action in ("identified", "no-match") for entry in desk.accounts.audit_trail().entries)


def test_only_a_touch_or_the_button_searches(at_work, desk):
    at_work.menu("Features")
    at_work.take(1)
    at_work.menu("Identify")
    assert (at_work.headline, searches(desk)) == ("Print taken", 0)
    at_work.take(3)
    desk.enroll("003", "Cy", prints(3))
    at_work.catch_up()
    at_work.type("k nearest", "5")
    at_work.press(ENTER)
    at_work.menu("People")
    at_work.menu("Identify")
    assert (at_work.headline, searches(desk), desk.visits("003")) == ("Not enrolled", 1, [])
    for words in "No earlier visit", "Already here today":
        at_work.take(1)
        assert words in at_work.explanation
    desk.erase("001")
    at_work.catch_up()
    assert (at_work.headline, at_work.texts("Nearest by minutiae")) == ("The record has changed", [])


def test_a_claim_is_for_one_print(at_work):
    at_work.type("Claimed ID", "001")
    at_work.take(3)
    assert (at_work.headline, "Claimed: Ana (001)" in at_work.explanation) == ("Not this person", True)
    at_work.take(3, 6)
    assert at_work.headline == "Not enrolled"


@pytest.mark.parametrize(("locking", "headline"), [(False, "Ana (001)"), (True, "Not sure")])
def test_a_doubtful_finger_lapses_on_locking(at_work, desk, monkeypatch, locking, headline):
    monkeypatch.setattr("fingerdesk.desk.identification.searching.threshold", lambda _: 1000)
    monkeypatch.setattr("fingerdesk.desk.identification.searching.REVIEW_MARGIN", 940)
    at_work.take(1)
    if locking:
        at_work.menu("Lock")
        at_work.type("Passphrase", PASSPHRASE)
        at_work.click("Unlock")
    at_work.take(2)
    assert at_work.headline == headline


def test_a_match_whose_visit_cannot_be_written_is_shown_and_says_so(at_work, desk, monkeypatch):
    def fail(_):
        raise disk_full()

    monkeypatch.setattr(desk.ledger.registry.visits, "add", fail)
    at_work.take(1)
    assert (at_work.headline, "NOT recorded. The disk is full" in at_work.explanation) == ("Ana (001)", True)


def test_a_typed_id_is_described_and_the_last_persons_banner_goes(at_work):
    at_work.menu("Enroll")
    for typed, words, name in (
        ("002", "On the roster", "Bo"),
        ("001", "Already enrolled", "Ana"),
        ("2", "easily taken", ""),
        ("9", "A new ID.", ""),
    ):
        at_work.type("ID", typed)
        assert (words in at_work.named("About this ID").text(), at_work.named("Name").text()) == (True, name)
    at_work.click("Refuses")
    at_work.click("Save")
    assert at_work.headline == "Saved: 9"
    at_work.type("ID", "1")
    assert at_work.headline == "Right index: touch 1 of 3"


def test_a_duplicate_is_found_at_the_first_touch_and_leaves_the_typed_ids_record_alone(at_work, desk):
    bo = desk.person("002")
    at_work.menu("Enroll")
    at_work.type("ID", "002")
    at_work.click("Agrees")
    at_work.take(1, 4)
    at_work.click("Cancel")
    assert at_work.named("Impressions taken").count() == 0
    at_work.take(1, 4, 5, 6)
    at_work.click("It is them: use the enrolled record")
    at_work.click("Save")
    at_work.click("Save anyway")
    assert (at_work.headline, desk.person("002"), len(desk.person("001").impressions)) == ("Saved: Ana (001)", bo, 9)


def test_each_doubt_about_an_id_is_asked_before_another_persons_prints_are_replaced(at_work, desk):
    at_work.menu("Enroll")
    at_work.type("ID", "1")
    at_work.click("Agrees")
    at_work.take(3, 0, 1, 2)
    at_work.click("Save")
    for answer in "Save anyway", "Use the ID 001", "It is the same person":
        at_work.click(answer)
    assert ("two different fingers" in at_work.dialog.text(), who(desk, 1)) == (True, "001")
    at_work.click("Replace the stored prints")
    assert who(desk, 1) == "no-match"
    at_work.choose("ana")
    at_work.click("History…")
    assert at_work.texts("Changes")[0][2] == "retook a finger"
    at_work.click("Undo…")
    at_work.click("Undo")
    assert [who(desk, finger) for finger in (1, 3)] == ["001", "no-match"]


def test_agreeing_after_a_refusal_is_asked_about(at_work, desk):
    desk.record_consent("002", Consent(False, "I agree"))
    at_work.catch_up()
    at_work.menu("Enroll")
    at_work.type("ID", "002")
    at_work.click("Agrees")
    at_work.take(3, 0)
    at_work.click("Save")
    at_work.click("Save anyway")
    assert desk.person("002").has_refused
    at_work.click("They agree now")
    assert who(desk, 3) == "002"


def test_a_dialog_left_open_keeps_to_its_record_and_to_another_desks_edit(at_work, desk):
    at_work.choose("bo")
    at_work.click("Edit…")
    desk.edit("002", new_id="003", notes="newer")
    desk.enroll("002", "Cy")
    at_work.type("Notes", "older")
    at_work.click("Save")
    assert "just been changed" in at_work.named("Problem").text()
    at_work.type("Notes", "")
    at_work.type("Name", "Bob")
    at_work.click("Save")
    assert [(p.label, p.notes) for p in desk.people()[1:]] == [("Cy (002)", ""), ("Bob (003)", "newer")]
    at_work.choose("cy")
    at_work.menu("Erase…")
    desk.edit("002", new_id="004")
    desk.edit("003", new_id="002")
    at_work.click("Erase")
    assert ("just been changed" in at_work.dialog.text(), len(ids(desk))) == (True, 3)
    at_work.click("OK")


def test_what_a_merge_leaves_is_listed_and_settled_in_people(at_work, desk, tmp_path):
    desk.enroll("003", "Cy")
    desk.backups.write(tmp_path / "morning")
    restore_at(str(tmp_path / "other.db"), ADMIN, tmp_path / "morning", ADMIN)
    with Desk.open(tmp_path / "other.db", PASSPHRASE) as other:
        for each, name, finger in (desk, "Anna", 3), (other, "Anne", 4):
            each.edit("001", name=name)
            each.enroll("002", "", prints(finger))
            each.enroll("gone", name)
        other.backups.write(tmp_path / "stick")
    desk.erase("gone")
    merge(desk, tmp_path / "stick", ADMIN)
    at_work.catch_up()
    at_work.menu("People")
    at_work.click("Only the 3 to review")
    assert [row[4] for row in at_work.texts("People")] == [
        "Look: desks disagree",
        "Flagged: may be two people",
        "Held back",
    ]

    def review():
        at_work.named("People").selectRow(0)
        at_work.click("Review…")

    review()
    at_work.select("Keep", "Anna")
    at_work.click("Save")
    review()
    at_work.type("Reason", "the wrong person")
    at_work.click("Remove the right")
    review()
    at_work.click("Another person: release…")
    at_work.type("Reason", "a new arrival")
    at_work.click("Release")
    assert [person.label for person in desk.people()] == ["Anna (001)", "Bo (002)", "Cy (003)", "Anne (gone)"]
    assert ({who(desk, 3), who(desk, 4)}, desk.directory().to_review) == ({"002", "no-match"}, [])


def test_the_days_backup_is_made_by_itself_and_a_failure_is_shown(desk, open_window, tmp_path):
    desk.backups.choose_folder(disk := tmp_path / "disk")
    disk.rmdir()
    operator = open_window()
    assert "cannot be written" in operator.named("Trouble with the backup").text()
    (tmp_path / "other disk").mkdir()
    operator.menu("Daily backups' folder…")
    operator.choose_path(tmp_path / "other disk")
    assert operator.named("Last backup").text().startswith("Backup: ")
    assert len(list((tmp_path / "other disk").glob("registry-*.fdbackup"))) == 1


def test_a_removed_operators_window_locks(at_work, desk, location):
    desk.accounts.add("Boss", PASSPHRASE, Role.ADMINISTRATOR)
    with Desk.open(location, PASSPHRASE, "Boss") as boss:
        boss.accounts.remove("admin")
    at_work.wait(lambda: at_work.window.lock.locked)
    for name, locked in ("admin", True), ("Boss", False):
        at_work.type("Operator", name)
        at_work.type("Passphrase", PASSPHRASE)
        at_work.click("Unlock")
        assert at_work.window.lock.locked is locked
    at_work.take(1)
    assert at_work.headline == "Ana (001)"


def test_the_audit_viewer_filters(at_work):
    at_work.take(1)
    at_work.menu("Audit trail…")
    at_work.select("Operator", "admin")
    at_work.type("About", "001")
    assert [row[2] for row in at_work.texts("Entries")] == ["identified", "enrolled"]
    at_work.dialog.accept()


def test_a_damaged_registry_is_restored_from_the_sign_in_window(qtbot, location, tmp_path):
    with Desk.create(location, PASSPHRASE) as desk:
        desk.enroll("1")
        desk.backups.write(tmp_path / "backup")
    Path(location).write_bytes(b"ruined" * 1000)
    settings = QSettings(str(tmp_path / "s.ini"), QSettings.Format.IniFormat)
    settings.setValue("registry", "postgresql://desk@corp:hunter2@host/db")
    qtbot.addWidget(dialog := SignIn(location, settings))
    dialog.show()
    operator = Driver(dialog, qtbot)
    operator.click("Restore a backup…")
    operator.choose_path(tmp_path / "backup")
    operator.type("Their passphrase", PASSPHRASE)
    operator.click("Preview")
    assert "erasures could not all be read" in operator.dialog.text()
    operator.click("Restore")
    assert ".damaged" in operator.dialog.text()
    operator.click("OK")
    dialog.reject()
    with Desk.open(location, PASSPHRASE) as desk:
        assert (ids(desk), "hunter2" in settings.value("registry")) == (["1"], False)


@pytest.mark.parametrize("change", [Desk.erase, partial(Desk.edit, new_id="009")], ids=["erased", "renumbered"])
@pytest.mark.parametrize("noticed", [True, False])
def test_an_open_enrollment_does_not_outlive_its_record(at_work, desk, change, noticed):
    at_work.window.workspace._timer.stop()
    at_work.menu("Enroll")
    at_work.type("ID", "002")
    at_work.click("Agrees")
    at_work.take(3, 0, 1, 2)
    at_work.take(4, 0, 1, 2)
    change(desk, "002")
    at_work.catch_up() if noticed else at_work.click("Save")
    assert (at_work.headline, at_work.named("ID").text(), who(desk, 3)) == ("Not saved", "", "no-match")
    assert not at_work.window.enroll.session.draft.fingers


def test_a_finger_of_uncertain_owner_is_settled_in_people(at_work, desk):
    desk.join("001", "002")
    desk.enroll("001", "", prints(3, position=Finger.RIGHT_THUMB), same_person=True)
    desk.separate("001", "002")
    at_work.catch_up()
    at_work.choose("Ana")
    at_work.click("Review…")
    at_work.click("Remove the finger…")
    at_work.type("Reason", "It is Bo's")
    at_work.click("Remove")
    assert (who(desk, 1), who(desk, 3)) == ("001", "no-match")


def test_a_name_typed_without_its_ending_replaces_nothing_unasked(operator, tmp_path):
    (earlier := tmp_path / "January.xlsx").write_bytes(b"earlier")
    chosen = []
    for name in "February", "January":
        choose_new_file(operator.window, "Export", "report.xlsx", chosen.append)
        operator.choose_path(tmp_path / name)
    assert chosen == [tmp_path / "February.xlsx"]
    operator.click("Replace")
    assert chosen[1:] == [earlier]
