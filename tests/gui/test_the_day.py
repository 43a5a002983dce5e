"""An operator's day, through the real window."""

import time

import pytest
from openpyxl import load_workbook
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest

from fingerdesk import Desk, Finger
from fingerdesk.gui.admin.sign_in import SignIn
from tests.gui.driver import Driver, plain
from tests.support import PASSPHRASE, both_engines, ids, pixels, prints

ENTER, SPACE = Qt.Key.Key_Return, Qt.Key.Key_Space


class Day:
    def __init__(self, operator, bus, desk, folder):
        self.operator, self.bus, self.desk, self.folder = operator, bus, desk, folder
        self.touches = 0

    def touch(self, finger, times=1, **how):
        for _ in range(times):
            self.touches += 1
            image = pixels(finger, self.touches, **how)
            self.operator.wait(lambda: self.reader.mode == 0x10 and self.operator.reader_is_ready)
            started = time.monotonic()
            self.operator.touch(lambda image=image: self.reader.press(image))
            self.waited += time.monotonic() - started

    def next_person(self, person_id, name, answer="Agrees"):
        self.operator.type("ID", person_id)
        self.operator.type("Name", name)
        self.operator.click(answer)

    def find(self, text):
        self.operator.menu("People")
        self.operator.type("Search", text)
        self.operator.press(ENTER)
        return plain(self.operator.named("Their details").toPlainText())

    def acknowledge(self):
        text = plain(self.operator.dialog.text())
        self.operator.click("OK")
        return text

    def the_reader_is_plugged_in(self):
        assert "No reader is plugged in" in self.operator.window.scanner.readers.trouble.text()
        self.reader, self.waited = self.bus.plug(), 0

    def a_roster_arrives(self):
        (self.folder / "roster.csv").write_text(
            "Clinic list;\nCode;Name\n00417;José Müller\n00418;Bo\n00417;Cy\n", "cp1252"
        )
        for expected in "2 enrolled, 0 already there, 1 refused.", "0 enrolled, 2 already there, 1 refused.":
            self.operator.drop(self.folder / "roster.csv")
            self.operator.select("Code", "ID")
            assert self.operator.texts("Preview")[0] == ["5", "00417", "Cy", "", "The ID is already on row 3."]
            self.operator.click("Import")
            assert self.operator.dialog.banner.detail.text() == expected
            self.operator.click("Close")

    def a_queue_is_enrolled_by_keyboard(self):
        self.reader.frame_time = 0.135  # as recorded
        self.operator.menu("Enroll")
        QTest.keyClicks(self.operator.window.focusWidget(), "00417")
        for key in ENTER, ENTER, SPACE:
            self.operator.press(key)
        self.touch(1, 3)
        self.touch(2, 3)
        started = time.monotonic()
        self.operator.press(ENTER)
        print(f"six impressions: 4 keystrokes, {self.waited + time.monotonic() - started:.2f} s of waiting")
        self.reader.frame_time = 0
        assert self.operator.headline == "Saved: José Müller (00417)"
        assert (len(self.desk.person("00417").impressions), self.desk.person("00417").consent.operator) == (6, "admin")

    def someone_refuses(self):
        self.next_person("3", "Di", "Refuses")
        self.touch(3)
        self.operator.click("Save")
        assert (self.desk.person("3").consent.given, self.desk.person("3").impressions) == (False, ())

    def a_child_with_a_worn_finger_comes(self):
        self.next_person("4", "Eli", "A guardian agrees")
        self.operator.type("Guardian", "Their aunt")
        self.touch(3, pressure=0.13)
        assert "press harder" in self.operator.explanation
        self.operator.click("Cannot scan…")
        self.operator.click("Record")
        assert self.operator.headline == "Right middle: touch 1 of 3"
        self.touch(4, 3)
        self.touch(4)
        assert "right middle finger again" in self.operator.explanation
        self.operator.click("Save")
        self.operator.click("Save anyway")
        details = self.find("eli")
        assert "Consented through Their aunt" in details
        assert "Right index: The ridges are worn" in details

    def someone_is_already_enrolled(self):
        self.operator.menu("Enroll")
        self.next_person("5", "Pepe")
        self.touch(1)
        assert not self.operator.named("The two prints side by side").sceneRect().isEmpty()
        self.operator.click("It is them: use the enrolled record")
        self.touch(1, 2)
        self.touch(2, 3)
        self.operator.click("Save")
        assert (self.operator.headline, "5" in ids(self.desk)) == ("Saved: José Müller (00417)", False)

    def an_id_is_already_in_use(self):
        self.next_person("4", "Fay")
        self.touch(5, 3)
        self.touch(6, 3)
        self.operator.click("Save")
        assert "belongs to Eli" in self.operator.dialog.text()
        self.operator.click("Cancel")
        self.operator.type("ID", "6")
        self.operator.click("Save")
        assert len(self.desk.person("4").impressions) == 3

    def a_twin_is_kept_apart_and_a_second_finger_settles_it(self):
        self.next_person("7", "Gil")
        self.touch(5)
        self.operator.type("Reason", "Fay's twin")
        self.operator.click("Keep apart")
        self.touch(5, 2)
        self.touch(7, 3)
        self.operator.click("Save")
        self.operator.menu("Identify")
        for finger, headline in (9, "Not enrolled"), (5, "Not sure"), (7, "Gil (7)"):
            self.touch(finger)
            assert self.operator.headline == headline

    def have_they_been_here_today(self):
        self.touch(7)
        assert "Already here today" in self.operator.explanation
        assert "No earlier visit" in self.find("00418")
        self.operator.click("Check in…")
        self.operator.click("Check in")
        self.acknowledge()
        self.operator.menu("Today's visits…")
        self.operator.choose_path(self.folder / "visits.xlsx")
        self.acknowledge()
        assert [row[1] for row in load_workbook(self.folder / "visits.xlsx").active.values] == ["ID", "7", "7", "00418"]

    def a_record_is_edited_and_a_finger_retaken(self):
        self.find("jose muller")
        self.operator.click("Edit…")
        self.operator.type("Name", "José M. Müller")
        self.operator.click("Save")
        self.operator.click("Add or retake finger")
        self.touch(1, 3)
        self.operator.click("Save")
        assert [i.finger for i in self.desk.person("00417").impressions].count(Finger.RIGHT_INDEX) == 3

    def an_erasure_is_requested(self):
        self.find("gil")
        self.operator.menu("Erase…")
        self.operator.click("Erase")
        assert "Earlier backups" in self.acknowledge()
        assert self.operator.texts("People") == []

    def two_desks_swap_a_stick(self):
        with Desk.create(self.folder / "other.db", "their passphrase") as other:
            other.enroll("8", "Elias", prints(4))
            other.backups.write(self.folder / "stick")
        self.operator.menu("Merge another desk's backup…")
        self.operator.choose_path(self.folder / "stick")
        for passphrase in "a wrong guess", "their passphrase":
            self.operator.type("Their passphrase", passphrase)
            self.operator.click("Preview")
        assert ("1 added" in self.operator.dialog.text(), "8" in ids(self.desk)) == (True, False)
        self.operator.click("Merge")
        assert "1 added" in self.acknowledge()
        assert "May be Elias (8)" in self.find("eli")
        self.operator.click("Review…")
        self.operator.click("Join them")
        assert self.operator.texts("People") == [["4", "Eli", "1", "6", ""]]

    def the_desk_closes(self):
        self.operator.menu("Back up…")
        self.operator.choose_path(self.folder / "evening.fdbackup")
        assert "checked" in self.acknowledge()
        self.desk.erase("3")
        self.operator.menu("Restore a backup…")
        self.operator.choose_path(self.folder / "evening.fdbackup")
        self.operator.type("Their passphrase", PASSPHRASE)
        self.operator.click("Preview")
        self.operator.click("Restore")
        assert "before-restore" in self.acknowledge()
        assert [person.id for person in self.desk.people()] == ["00417", "00418", "4", "6"]
        self.operator.menu("Audit trail…")
        assert self.operator.dialog.banner.title.text() == "The trail is whole"
        self.operator.click("Close")


@both_engines
def test_the_day(operator, bus, desk, tmp_path):
    day = Day(operator, bus, desk, tmp_path)
    steps = list(vars(Day))
    for step in steps[steps.index("the_reader_is_plugged_in") : steps.index("the_desk_closes") + 1]:
        getattr(day, step)()


@both_engines
def test_another_desks_enrollment_appears_by_itself(operator, location):
    operator.menu("People")
    with Desk.open(location, PASSPHRASE) as other:
        other.enroll("1", "Ana", prints(1))
    started = time.monotonic()
    operator.wait(lambda: operator.texts("People"))
    print(f"seen at the other desk after {time.monotonic() - started:.2f} s")
    assert operator.texts("People")[0][:2] == ["1", "Ana"]


def test_the_window_locks_when_idle_and_another_operator_takes_over(operator, desk):
    operator.menu("Operators…")
    operator.click("Add…")
    for name, text in ("Name", "Clerk"), ("New passphrase", "the clerk's"), ("Once more", "the clerk's"):
        operator.type(name, text)
    operator.click("Add")
    assert operator.texts("Operators") == [["Clerk", "Operator"], ["admin", "Administrator"]]

    window = operator.window
    window.lock.last_used -= 301
    operator.wait(lambda: window.lock.locked)
    assert (operator.dialog, window.tabs.isVisible()) == (None, False)
    QTest.keyClick(window, Qt.Key.Key_B, Qt.KeyboardModifier.ControlModifier)
    assert operator.dialog is None
    operator.type("Operator", "clerk")
    for passphrase, locked in (PASSPHRASE, True), ("the clerk's", False):
        operator.type("Passphrase", passphrase)
        operator.click("Unlock")
        assert window.lock.locked is locked
    assert window.registry_status.text().endswith("Clerk")
    with pytest.raises(AssertionError):
        operator.menu("Restore a backup…")


def test_first_run_sign_in_and_recovery(qtbot, location, tmp_path):
    def signing_in():
        dialog = SignIn(location, QSettings(str(tmp_path / "s.ini"), QSettings.Format.IniFormat))
        dialog.opened.connect(desks.append)
        dialog.show()
        qtbot.addWidget(dialog)
        return Driver(dialog, qtbot)

    desks = []
    first = signing_in()
    first.type("Passphrase", PASSPHRASE)
    first.click("Create registry")
    assert "differ" in first.window.banner.detail.text()
    first.type("Once more", PASSPHRASE)
    first.click("Create registry")
    key = first.named("Recovery key").text()
    first.click("I have written it down")
    first.click("Continue")

    later = signing_in()
    later.type("Passphrase", "forgotten")
    later.click("Sign in")
    assert "wrong" in later.window.banner.detail.text()
    later.click("Forgot it…")
    for name, text in ("Recovery key", key), ("New passphrase", "remembered"), ("Once more", "remembered"):
        later.type(name, text)
    later.click("Recover")
    assert [desk.operator.name for desk in desks] == ["admin", "admin"]
    for desk in desks:
        desk.close()
