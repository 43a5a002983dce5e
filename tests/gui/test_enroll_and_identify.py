import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from fingerdesk import Finger, FingerPrints
from fingerdesk.files.images import encode_image
from tests.gui.driver import plain
from tests.support import prints, sample, save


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
    nearest = operator.texts("Nearest by minutiae")
    assert [votes for _, votes, _ in nearest] == ["3", "0", "0"]
    assert plain(nearest[0][0]) == operator.headline
    assert sum(int(votes) for _, votes, _ in operator.texts("Nearest by the second method")) == 3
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
    assert (operator.headline, operator.texts("Nearest by minutiae")) == ("Unusable print", [])
    assert "blank" in operator.explanation
    take(operator, tmp_path, 9, [0])
    assert operator.headline == "Not enrolled"


def test_k_sets_how_many_persons_are_listed(three_people, operator, tmp_path):
    take(operator, tmp_path, 2, [4])
    operator.type("k nearest", "1")
    operator.press(Qt.Key.Key_Return)
    assert [row[:2] for row in operator.texts("Nearest by minutiae")] == [["Bo (002)", "1"]]


def test_the_wrong_finger_on_the_second_touch_is_not_taken(operator, tmp_path):
    operator.menu("Enroll")
    take(operator, tmp_path, 1, [0])
    take(operator, tmp_path, 2, [0])
    assert "does not match" in operator.explanation
    assert operator.named("Impressions taken").count() == 1
    operator.click("Retake finger")
    assert operator.named("Impressions taken").count() == 0


def test_a_poor_touch_is_said_to_be_held_and_counts_only_for_its_id(operator, tmp_path):
    operator.menu("Enroll")
    for touch, person_id in enumerate("1122"):
        operator.type("ID", person_id)
        operator.drop(save(tmp_path / f"{touch}.png", 1, touch, pressure=0.2))
        assert (operator.headline, "is held" in operator.explanation) == ("Touch again", True)
    operator.drop(save(tmp_path / "last.png", 1, 4, pressure=0.2))
    assert operator.named("Impressions taken").count() == 3


def test_a_record_with_poor_prints_is_reviewed_by_taking_better_ones(three_people, desk, open_window):
    desk.enroll("004", "Di", [FingerPrints(Finger.RIGHT_INDEX, [sample(4, touch, pressure=0.2) for touch in (0, 1)])])
    operator = open_window()
    operator.menu("People")
    operator.click("Only the 1 to review")
    assert [plain(row[0]) for row in operator.texts("People")] == ["004"]
    operator.named("People").selectRow(0)
    operator.click("Review…")
    operator.click("Take better ones")
    assert (operator.headline, operator.named("ID").text()) == ("Right index: touch 1 of 3", "004")


def test_clicking_the_hand_chooses_the_finger(operator):
    operator.menu("Enroll")
    hands = operator.named("Hands")
    scale = min(hands.width() / 400, hands.height() / 205)
    QTest.mouseClick(hands, Qt.MouseButton.LeftButton, pos=hands.rect().center() + QPoint(-42, 14) * scale)
    operator.settle()
    assert operator.headline == "Left thumb: touch 1 of 3"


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
        broken.setattr(desk.ledger.session, "log", lambda *_: {}["Wilhelmina"])
        operator.click("Save")
    assert "unexpected" in operator.explanation
    assert "Wilhelmina" not in operator.explanation + next(tmp_path.rglob("fingerdesk.log")).read_text()
    operator.click("Save")
    assert len(desk.person("1").impressions) == 6
