import time

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from fingerdesk import Finger
from fingerdesk.desk.importing import import_folder
from fingerdesk.files.images import encode_image
from fingerdesk.methods.moments import Moments
from tests.gui.driver import plain
from tests.support import prints, save, save_folder


def take(operator, tmp_path, finger, touches):
    operator.drop(*(save(tmp_path / f"{finger}_{touch}.png", finger, touch) for touch in touches))


@pytest.fixture
def three_people(desk):
    for finger, name in enumerate(["Ana", "Bo", "Cy"], 1):
        desk.enroll(f"00{finger}", name, prints(finger))


def test_enroll_two_fingers_then_identify_and_verify(three_people, operator, tmp_path):
    operator.menu("Enroll")
    operator.type("ID", "00417")
    operator.type("Name", "<b>José</b>")
    operator.click("Agrees")
    take(operator, tmp_path, 7, range(3))
    assert operator.headline == "Left index: touch 1 of 3"
    take(operator, tmp_path, 8, range(3))
    operator.click("Save")
    assert operator.headline == "Saved: <b>José</b> (00417)"

    operator.menu("Identify")
    take(operator, tmp_path, 8, [5])
    assert operator.headline == "<b>José</b> (00417)"
    nearest = operator.named("Nearest by minutiae").texts()
    assert [votes for _, votes, _ in nearest] == ["3", "0", "0"]
    assert plain(nearest[0][0]) == operator.headline
    assert sum(int(votes) for _, votes, _ in operator.named("Nearest by the second method").texts()) == 3
    assert len(operator.named("The two prints side by side").scene().items()) == 5

    operator.type("Claimed ID", "001")
    operator.click("Verify")
    assert operator.headline == "Not this person"
    operator.type("Claimed ID", "00417")
    operator.press(Qt.Key.Key_Return)
    assert operator.headline == "<b>José</b> (00417)"
    showing = [label for label in operator.window.findChildren(QLabel) if "<b>" in label.text()]
    assert {label.textFormat() for label in showing} == {Qt.TextFormat.PlainText}


def test_a_stranger_and_a_blank_image_name_nobody(three_people, operator, tmp_path):
    take(operator, tmp_path, 1, [4])
    assert operator.headline == "Ana (001)"
    (tmp_path / "blank.png").write_bytes(encode_image(np.full((300, 300), 255, np.uint8)))
    operator.drop(tmp_path / "blank.png")
    assert (operator.headline, operator.named("Nearest by minutiae").texts()) == ("Unusable print", [])
    assert "blank" in operator.explanation
    take(operator, tmp_path, 9, [0])
    assert operator.headline == "Not enrolled"


def test_k_sets_how_many_persons_are_listed(three_people, operator, tmp_path):
    take(operator, tmp_path, 2, [4])
    operator.type("k nearest", "1")
    operator.press(Qt.Key.Key_Return)
    assert [row[:2] for row in operator.named("Nearest by minutiae").texts()] == [["Bo (002)", "1"]]


def test_the_wrong_finger_on_the_second_touch_is_not_taken(operator, tmp_path):
    operator.menu("Enroll")
    take(operator, tmp_path, 1, [0])
    take(operator, tmp_path, 2, [0])
    assert "does not match" in operator.explanation
    assert operator.named("Impressions taken").count() == 1
    operator.click("Retake finger")
    assert operator.named("Impressions taken").count() == 0


def test_clicking_the_hand_chooses_the_finger(operator):
    operator.menu("Enroll")
    hands = operator.named("Hands")
    QTest.mouseClick(hands, Qt.MouseButton.LeftButton, pos=hands.place_of(Finger.LEFT_THUMB).toPoint())
    operator.settle()
    assert operator.headline == "Left thumb: touch 1 of 3"


def test_dragging_the_core_and_resizing_the_roi_update_the_moments(three_people, operator, tmp_path):
    def shown():
        operator.click("Copy values")
        return [float(line.split("\t")[1]) for line in QApplication.clipboard().text().splitlines()]

    operator.menu("Features")
    take(operator, tmp_path, 2, [4])
    analysis, view = operator.window.workspace.sample.analysis, operator.named("The print, with its core and ROI")
    assert shown() == Moments().values(analysis).tolist()

    start = view.mapFromScene(QPointF(analysis.core.real, analysis.core.imag))
    end = view.mapToScene(start + QPoint(30, 10))
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view.viewport(), start + QPoint(30, 10))
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(30, 10))
    assert shown() == Moments().values(analysis.with_core(complex(end.x(), end.y()))).tolist()

    operator.click("Reset core")
    operator.type("ROI size w", "64")
    operator.press(Qt.Key.Key_Return)
    assert shown() == Moments(64).values(analysis).tolist()

    operator.type("Compare with", "002")
    assert all(median for *_, median in operator.named("The twelve moments' values").texts())


def test_overlays_switch_and_the_view_zooms(operator, tmp_path):
    take(operator, tmp_path, 2, [0])
    view = operator.named("The print, with its core and ROI")
    pictures = [view.grab().toImage()]
    for overlay in "Minutiae", "Ridge flow", "Mask", "Cores, deltas", "ROI":
        operator.click(overlay)
        assert view.grab().toImage() not in pictures
        pictures.append(view.grab().toImage())
    fitted = view.transform().m11()
    QTest.keyClick(view, "+")
    assert view.transform().m11() == pytest.approx(1.25 * fitted)


def test_import_a_folder_and_find_its_people(operator, tmp_path):
    folder = save_folder(tmp_path / "prints", [1, 2], 2)
    (folder / "103_1.png").write_bytes(b"")
    operator.menu("Import folder…")
    operator.choose_path(folder)
    assert operator.dialog.banner.detail.text() == "4 enrolled, 0 already there, 1 refused."
    assert operator.named("What was refused").texts() == [["103_1.png", "103", "The file is empty. Copy it again."]]
    operator.click("Close")
    operator.menu("People")
    operator.type("Search", "02")
    assert [row[0] for row in operator.named("People").texts()] == ["102"]
    operator.named("People").selectRow(0)
    operator.settle()
    assert operator.named("Their impressions").count() == 2


def test_cancelling_an_import_keeps_whole_people(operator, desk, tmp_path, monkeypatch):
    def import_and_wait_for_cancel(*arguments):
        for line in import_folder(*arguments):
            yield line
            while not any(job.cancelled for job in operator.window.workspace.jobs.jobs):
                time.sleep(0.01)

    monkeypatch.setattr("fingerdesk.gui.window.import_folder", import_and_wait_for_cancel)
    operator.window.import_folder(save_folder(tmp_path / "prints", [1, 2, 3], 2))
    operator.wait(lambda: desk.people() and operator.window.job_bar.isVisible())
    operator.click("Cancel")
    assert operator.dialog.banner.title.text() == "Import stopped"
    assert [len(person.impressions) for person in desk.people()] == [2]


def test_the_demo_reader_identifies_its_people(open_window):
    operator = open_window(demo=True)
    operator.select("Whose finger", "Synthetic person 2")
    operator.touch(lambda: operator.click("Touch"))
    assert operator.headline == "Synthetic person 2 (D002)"
    operator.select("Whose finger", "Synthetic person 9, new")
    operator.touch(lambda: operator.click("Touch"))
    assert operator.headline == "Not enrolled"


def test_an_unexpected_error_while_saving_loses_no_print_and_logs_no_name(operator, desk, tmp_path, monkeypatch):
    operator.menu("Enroll")
    operator.type("ID", "1")
    operator.click("Agrees")
    take(operator, tmp_path, 1, range(3))
    take(operator, tmp_path, 2, range(3))
    with monkeypatch.context() as broken:
        broken.setattr(desk.registry, "log", lambda *_: {}["Wilhelmina"])
        operator.click("Save")
    assert "unexpected" in operator.dialog.text()
    assert "Wilhelmina" not in operator.dialog.text() + next(tmp_path.rglob("faults.log")).read_text()
    operator.click("OK")
    operator.click("Save")
    assert len(desk.person("1").impressions) == 6
