import time

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from fingerdesk.desk.exchange.importing import import_folder
from fingerdesk.files.images import encode_image
from tests.analysis.slaps import RIGHT, THUMBS, slap
from tests.analysis.test_slaps import whose
from tests.support import save, save_folder


def test_import_a_folder_find_its_people_and_take_it_back(operator, desk, tmp_path):
    folder = save_folder(tmp_path / "prints", [1, 2], 2)
    (folder / "103_1.png").write_bytes(b"")
    operator.menu("Import folder…")
    operator.choose_path(folder)
    assert operator.texts("Preview")[2] == ["102_1.png", "102", "", "Unnamed finger"]
    operator.click("Import")
    assert operator.dialog.banner.detail.text() == "4 enrolled, 0 already there, 1 refused."
    assert operator.texts("What was refused") == [["103_1.png", "103", "The file is empty. Copy it again."]]
    assert [(person.id, len(person.impressions)) for person in desk.people()] == [("101", 2), ("102", 2)]
    operator.click("Undo this import…")
    operator.click("Undo")
    operator.click("OK")
    assert not desk.people()


def test_an_ambiguous_folder_waits_for_a_pattern_that_the_prints_allow(operator, desk, tmp_path):
    for finger, name in enumerate(["101_2", "101_7", "102_2", "102_7"], 1):
        save(tmp_path / "prints" / f"{name}.png", finger)
    operator.drop(tmp_path / "prints")
    assert operator.dialog.banner.title.text() == "Whose finger is each file?"
    operator.named("Pattern").setEditText("{person}_{impression}")
    operator.wait(lambda: "contradict" in operator.dialog.banner.detail.text())
    operator.select("Pattern", "{person}_{finger}")
    assert "People: 2 (101, 102). Named fingers: 4." in operator.dialog.banner.detail.text()
    operator.click("Import")
    operator.click("Close")
    assert [person.fingers for person in desk.people()] == [[2, 7]] * 2


def test_cancelling_an_import_keeps_whole_people(operator, desk, tmp_path, monkeypatch):
    def import_and_wait_for_cancel(*arguments, **options):
        for line in import_folder(*arguments, **options):
            yield line
            while not any(job.cancelled for job in operator.window.workspace.jobs.jobs):
                time.sleep(0.01)

    monkeypatch.setattr("fingerdesk.gui.exchange.folder_dialog.import_folder", import_and_wait_for_cancel)
    operator.drop(save_folder(tmp_path / "prints", [1, 2, 3], 2))
    with monkeypatch.context() as patched:
        patched.setattr(operator, "settle", lambda: None)
        operator.click("Import")
    title = operator.window.job_bar.findChild(QLabel)
    operator.wait(lambda: desk.people() and title.isVisible() and title.text().startswith("Importing:"))
    operator.click("Cancel")
    assert operator.dialog.banner.title.text() == "Import stopped"
    assert [len(person.impressions) for person in desk.people()] == [2]


def test_a_rosters_encoding_columns_and_corrections_are_settled_in_the_preview(operator, desk, tmp_path):
    desk.enroll("1", "Lukasz")
    (tmp_path / "roster.csv").write_text("ID,Student ID,Name\n7,1,Łukasz\n8,2,Paweł\n", "cp1250")
    operator.drop(tmp_path / "roster.csv")
    assert "£ukasz" in operator.dialog.names.text()
    assert "cp1252" in operator.dialog.banner.detail.text()
    operator.select("Encoding", "Central European")
    assert (operator.named("ID").currentIndex(), operator.named("Student ID").currentIndex()) == (-1, -1)
    operator.select("Student ID", "ID")
    assert operator.texts("Preview")[0] == ["2", "1", "Łukasz", "", "Name: 'Lukasz' becomes 'Łukasz'."]
    operator.click("Import")
    assert operator.dialog.banner.detail.text() == "1 enrolled, 0 already there, 0 refused. 1 corrected."
    assert [person.name for person in desk.people()] == ["Łukasz", "Paweł"]


def test_a_slaps_boxes_are_corrected_before_its_fingers_are_used(operator, tmp_path):
    def on_screen(x, y):
        return editor.mapFromScene(QPointF(x, y))

    def drag(start, end):
        QTest.mousePress(editor.viewport(), Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseMove(editor.viewport(), end)
        QTest.mouseRelease(editor.viewport(), Qt.MouseButton.LeftButton, pos=end)

    (tmp_path / "slap.png").write_bytes(encode_image(slap(RIGHT)))
    operator.drop(tmp_path / "slap.png")
    editor = operator.named("The fingers' boxes")
    assert [box.finger for box in editor.boxes] == [2, 3, 4, 5]
    operator.press(Qt.Key.Key_Delete)
    operator.click("Add box")
    added = editor.boxes[-1]
    drag(on_screen(added.left + 140, added.top + 200), on_screen(220, 800))
    operator.click("Use these fingers")
    assert "Move or remove the box" in operator.dialog.banner.detail.text()
    drag(on_screen(220, 800), on_screen(220, 410))
    drag(edge := on_screen(editor.boxes[-1].right, 410), edge + QPoint(12, 0))
    assert editor.boxes[-1].right - editor.boxes[-1].left > 290
    operator.select("Finger in the box", "Right index")
    operator.click("Use these fingers")
    assert [(one.finger, whose(one)) for one in operator.window.workspace.sample.fingers] == [
        (3, 3),
        (4, 4),
        (5, 5),
        (2, 2),
    ]


def test_a_slap_is_enrolled_and_then_identified(operator, desk, tmp_path):
    def present(touch):
        (path := tmp_path / f"{touch}.png").write_bytes(encode_image(slap(RIGHT, touch=touch)))
        operator.drop(path)
        operator.click("Use these fingers")

    operator.menu("Enroll")
    operator.type("ID", "7")
    operator.click("Agrees")
    present(1)
    assert operator.headline == "All taken"
    operator.click("Save")
    assert [(one.finger, one.kind) for one in desk.person("7").impressions] == [(f, "slap") for f in RIGHT]
    operator.menu("Identify")
    present(2)
    assert (operator.headline, len(desk.visits("7"))) == ("7", 1)


def test_slaps_that_are_dropped_together_are_shown_in_turn(operator, desk, tmp_path):
    for name, places in ("a.png", RIGHT), ("b.png", THUMBS):
        (tmp_path / name).write_bytes(encode_image(slap(places)))
    operator.menu("Enroll")
    operator.type("ID", "7")
    operator.click("Agrees")
    operator.drop(tmp_path / "a.png", tmp_path / "b.png")
    operator.click("Use these fingers")
    operator.select("Image shows", "Both thumbs")
    operator.click("Use these fingers")
    operator.click("Save")
    assert desk.person("7").fingers == [1, 2, 3, 4, 5, 6]
