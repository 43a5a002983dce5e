"""Three days through the real window: a distribution, an exam and a week of shifts."""

import csv
import sys
from itertools import count
from time import sleep

import cv2
import pytest
from PIL import Image
from PySide6.QtCore import QDate, Qt
from PySide6.QtPrintSupport import QPrintDialog

from fingerdesk.demo.avatars import avatar
from fingerdesk.gui.identify.sounds import TUNES, Speaker, waveform
from fingerdesk.registry.errors import disk_full
from tests.gui.driver import plain
from tests.support import pdf_text, prints, save

ENTER = Qt.Key.Key_Return


@pytest.fixture
def day(desk, open_window, tmp_path, monkeypatch):
    def begin(roster, *enrolled):
        (path := tmp_path / "roster.csv").write_text(roster, "utf-8")
        operator.drop(path)
        operator.click("Import")
        operator.dialog.accept()
        for finger in enrolled:
            desk.enroll(str(finger), "", prints(finger))
        catch_up()

    def catch_up():
        operator.window.workspace.reload_people()
        operator.settle()

    def present(finger):
        operator.drop(save(tmp_path / f"{next(numbers)}.png", finger, 3 + next(numbers) % 5))
        return operator.headline, admission()

    def admission():
        banner = operator.window.identify.outcome.admission
        return None if banner.isHidden() else banner.title.text()

    def add_event(name, rule, **choices):
        operator.menu("Events")
        operator.click("New…")
        operator.type("Name", name)
        operator.select("Admit", rule)
        for box, text in choices.items():
            operator.select(box, text)

    def counts():
        operator.menu("Events")
        return [operator.named(f"Number: {name}").text() for name in ("Eligible", "Admitted", "Absent", "Turned away")]

    def report(table):
        operator.menu("Events")
        operator.click("Report…")
        operator.select("Tables", table)
        operator.select("Format", "CSV")
        operator.click("Make report")
        operator.choose_path(path := tmp_path / f"{next(numbers)}.csv")
        operator.dialog.accept()
        with path.open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    monkeypatch.setenv("FINGERDESK_DESK", "Gate")
    operator, numbers = open_window(), count()
    monkeypatch.setattr(Speaker, "play", lambda _, tune: operator.heard.append(tune))
    vars(operator).update(
        begin=begin,
        catch_up=catch_up,
        present=present,
        admission=admission,
        add_event=add_event,
        counts=counts,
        report=report,
        heard=[],
    )
    return operator


@pytest.fixture
def distribution(day):
    day.begin(
        "ID,Name,Village,Household\n1,Ana,Kaya,H1\n2,Bo,Kaya,H1\n3,Cy,Kaya,H2\n4,Di,Dori,H3\n5,Ed,Kaya,\n", 1, 2, 4
    )
    day.add_event("Rice", "Once", **{"Eligible: field": "Village", "Eligible: value": "Kaya", "Count by": "Household"})
    day.click("Add event")
    day.click("Admit people")
    return day


def test_a_distribution_by_household(distribution, desk, open_window):
    day = distribution
    assert day.present(1) == ("Ana (1)", "Admitted")
    day.click("Identify")  # the same touch again
    assert day.admission() == "Admitted"
    assert day.present(2) == ("Bo (2)", "Turned away: a repeat")
    assert all(part in day.window.identify.outcome.admission.detail.text() for part in ("Ana (1)", "Gate"))
    assert day.present(4) == ("Di (4)", "Turned away: not eligible")
    day.click("Override…")
    day.type("Reason", "Moved to Kaya")
    day.click("Admit")
    assert (day.admission(), day.counts()) == ("Admitted by override", ["3", "2", "2", "2"])
    assert [(row[0], "Gate" in row[-1]) for row in day.texts("Came")] == [("1", True), ("4", True)]
    day.page("Not come (2)")
    day.named("Not come").selectRow(0)
    day.click("Check in…")
    day.click("Check in")
    assert plain(day.dialog.text()).startswith("Admitted\n\nCy (3)")
    day.dialog.accept()
    day.page("Came (3)")
    day.named("Came").selectRow(0)
    day.click("Visits…")
    day.click("Void…")
    day.type("Reason", "Left without it")
    day.click("Void")
    day.click("Close")
    assert day.present(2) == ("Bo (2)", "Admitted")
    assert [row["Status"] for row in day.report("By person")] == [
        "Bo (2) came for them",
        "came",
        "came",
        "came",
        "absent",
    ]
    day.window.close()
    day.window = open_window().window  # a restart keeps the event
    assert day.present(1) == ("Ana (1)", "Turned away: a repeat")


def test_an_exam_with_one_impostor_and_absentees(day, desk, tmp_path):
    for number in range(1, 6):
        Image.fromarray(avatar(number)).save(tmp_path / f"face-{number}.jpg")
    day.begin(
        "Roll No,Name,Class,Photo\n" + "".join(f"{n},Pupil {n},5B,face-{n}.jpg\n" for n in range(1, 6)), 1, 2, 3, 5
    )
    day.menu("Fields…")
    day.named("Fields").selectRow(0)
    day.click("Change…")
    day.click("Shown with a verdict")
    day.click("Save")
    day.click("Close")
    day.add_event("Maths", "Once")
    day.named("IDs").setPlainText("1\n2\n3\n4\n9")
    day.click("Add event")
    assert "nobody has: 1 (9)" in day.named("Problem").text()
    day.named("IDs").setPlainText("1\n2\n3\n4\n")
    day.click("Add event")
    day.click("Admit people")
    assert day.present(1) == ("Pupil 1 (1)", "Admitted")
    assert day.explanation.startswith("Class: 5B") and not day.named("Their photo").image.isNull()
    day.type("Claimed ID", "2")
    assert day.present(7) == ("Not this person", None)  # the impostor
    assert not day.window.identify.outcome.photo.isVisible()
    day.click("Try again")
    assert day.present(3) == ("Not this person", None)
    assert day.present(5) == ("Pupil 5 (5)", "Turned away: not eligible")
    assert (day.present(3)[1], day.counts()) == ("Admitted", ["4", "2", "2", "1"])
    assert [row["ID"] for row in day.report("False claims")] == ["2", "2"]
    assert [row["ID"] for row in day.report("By person") if row["Status"] == "absent"] == ["2", "4"]
    day.click("Close…")
    day.click("Close it")
    assert (day.present(2), desk.visits("2")) == (("Could not check", None), [])


@pytest.mark.skipif(sys.platform == "win32", reason="a process there cannot be given Paris's summer time")
def test_a_week_of_night_shifts_through_a_change_of_the_clocks(day, clock):
    day.begin("ID,Name\n1,Ana\n2,Bo\n", 1, 2)
    day.add_event("Nights", "In and out")
    day.click("Add event")
    day.click("Admit people")
    for date in range(24, 31):  # the clocks go forward on the 28th
        for time, said in (
            (f"{date} 22:00:00", "Clocked in"),
            (f"{date} 22:00:20", "Already clocked in"),
            (f"{date + 1} 06:00:00", "Clocked out"),
        ):
            clock(f"2027-03-{time}")
            assert day.present(1)[1] == said
    assert [float(row["Hours"]) for row in day.report("Shifts")] == [8, 8, 8, 7, 8, 8, 8]
    assert [(row["Shifts"], float(row["Hours"])) for row in day.report("By person")] == [("7", 55), ("0", 0)]
    day.present(2)
    clock("2027-04-02 09:00")
    day.menu("People")
    day.named("People").selectRow(1)
    day.click("Check in…")
    day.type("Time", "2027-03-31 14:00")
    day.click("Check in")
    assert plain(day.dialog.text()).startswith("Clocked out")
    day.dialog.accept()
    day.menu("Events")
    day.named("Day").setDate(QDate(2027, 3, 28))
    day.settle()
    assert (day.texts("Came")[0][-1], day.counts()) == (
        "27 Mar, 22:00 → 06:00, 22:00 → 29 Mar, 06:00",
        ["2", "1", "1", "0"],
    )


def test_the_desk_view_shows_one_person_with_a_sound_and_clears_itself(distribution, desk, monkeypatch):
    def fail(_):
        raise disk_full()

    day, view = distribution, distribution.window.desk_view
    day.menu("Desk view")
    assert day.window.isFullScreen() and not day.window.identify.matcher_table.isVisible()
    for finger in 1, 2, 4, 7:
        day.present(finger)
    assert day.heard == ["admitted", "repeat", "not-eligible", "unknown"]
    desk.events.void(desk.visits("1")[0], "a slip")
    monkeypatch.setattr(desk.ledger.registry.visits, "add", fail)
    day.present(1)
    assert [plain(banner.title.text()) for banner in (view.outcome.identity, view.outcome.admission)] == [
        "Ana (1)",
        "Not admitted",
    ]
    assert view.clearing.isActive() and not view.live.image.isNull()
    view.clearing.start(0)
    day.wait(lambda: view.outcome.identity.title.text() == "Ready for a finger")
    assert view.live.image.isNull() and not view.outcome.admission.isVisible()
    day.click("Full window (F11)")
    assert day.window.identify.isVisible() and not day.window.isFullScreen()


def test_each_outcome_has_its_own_tune_and_playing_one_never_fails(qapp):
    assert len({waveform(tune).tobytes() for tune in TUNES}) == len(TUNES)
    (speaker := Speaker(qapp)).play("admitted")
    speaker.stop()


class Webcam:
    def __init__(self, number):
        self.isOpened = lambda: number == 0

    def read(self):
        sleep(0.02)
        return True, avatar(2)[..., ::-1]

    def release(self):
        Webcam.released = True


def test_fields_are_typed_in_enroll_and_a_photo_comes_from_the_webcam(distribution, desk, monkeypatch):
    day = distribution
    monkeypatch.setattr(cv2, "VideoCapture", Webcam)
    day.menu("Enroll")
    day.type("ID", "3")
    assert day.named("Village").text() == "Kaya"
    day.type("ID", "6")
    for text in "", "Dori", "H9":
        day.press(ENTER)
        day.window.focusWidget().insert(text)
    day.press(ENTER)
    assert plain(day.window.focusWidget().text()) == "Agrees"
    day.menu("From the webcam…")
    day.wait(lambda: not day.named("The camera's picture").image.isNull())
    day.named("Camera").setValue(2)
    day.wait(lambda: "no picture" in day.named("The camera's picture").hint)
    day.named("Camera").setValue(1)
    day.wait(lambda: not day.named("The camera's picture").image.isNull())
    day.click("Take it")
    day.click("Refuses")
    day.click("Save")
    person = desk.person("6")
    assert (person.fields, person.photo is not None, Webcam.released) == (
        {"village": "Dori", "household": "H9"},
        True,
        True,
    )
    assert (day.named("Village").text(), day.named("Photo").photo) == ("", None)


def test_people_are_filtered_sorted_and_edited_by_their_fields(distribution, desk):
    day = distribution
    day.menu("People")
    day.select("Filter: field", "Village")
    day.select("Filter: value", "Kaya")
    day.named("People").horizontalHeader().setSortIndicator(3, Qt.SortOrder.DescendingOrder)
    assert [row[0] for row in day.texts("People")] == ["5", "3", "2", "1"]
    day.type("Search", "h2")
    day.press(ENTER)
    day.click("Edit…")
    day.type("Village", "Dori")
    day.click("Save")
    assert (day.texts("People"), desk.person("3").fields["village"]) == ([], "Dori")


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the print dialog Qt's own")
def test_a_report_is_printed(distribution, tmp_path):
    day = distribution
    day.menu("Events")
    day.click("Report…")
    day.select("Format", "On paper")
    day.click("Make report")
    assert isinstance(day.dialog, QPrintDialog)
    day.dialog.printer().setOutputFileName(str(paper := tmp_path / "paper.pdf"))
    day.dialog.done(QPrintDialog.DialogCode.Accepted)
    day.settle()
    assert "Ana" in pdf_text(paper)


def test_the_demos_reader_can_be_touched_from_the_desk_view(open_window):
    operator = open_window(demo=True)
    operator.menu("Desk view")
    operator.wait(lambda: operator.reader_is_ready)
    operator.select("Whose finger", "Synthetic person 4")
    operator.touch(lambda: operator.click("Touch"))
    assert operator.window.desk_view.outcome.admission.title.text() == "Turned away: a repeat"


def test_nobody_is_admitted_behind_a_dialog_and_its_override_is_shown(distribution, desk, tmp_path):
    day = distribution
    day.menu("Desk view")
    day.present(4)
    day.click("Override…")
    day.window.scanner.open_files([save(tmp_path / "meanwhile.png", 1, 4)])
    day.type("Reason", "Moved to Kaya")
    day.click("Admit")
    assert (day.headline, day.admission(), desk.visits("1")) == ("Di (4)", "Admitted by override", [])
