import csv

import pytest
from PySide6.QtGui import QImage

from fingerdesk.methods import METHODS
from tests.support import prints, save, save_folder


@pytest.fixture
def inspecting(desk, open_window, tmp_path):
    for finger in 1, 2, 3:
        desk.enroll(f"={finger}", "", prints(finger))
    operator = open_window()
    operator.menu("Features")
    operator.drop(save(tmp_path / "probe.png", 2, 0))
    return operator


def test_every_method_votes_beside_the_matcher(inspecting):
    inspecting.menu("Identify")
    for name in list(METHODS)[1:]:
        inspecting.select("Second method", name)
        assert inspecting.named("Nearest by the second method").texts()[0][0] == inspecting.headline == "=2"


def test_the_stages_and_the_rules_that_fired(inspecting):
    inspecting.page("Stages")
    inspecting.select("Method", "zernike")
    pictures = inspecting.named("The method's stages")
    assert [pictures.item(row).text() for row in (0, 4)] == ["Binarized", "Rebuilt from the moments"]
    inspecting.select("Method", "roughsets")
    assert "rules that fired: =2\n    If zone" in inspecting.named("Notes on the stages").toPlainText()


def test_the_moment_space_marks_the_probe_and_its_neighbours(inspecting):
    inspecting.page("Moment space")
    page = inspecting.window.features.pages.currentWidget()
    before = page.probe.getData()
    assert (len(page.enrolled.data), len(page.neighbours.data)) == (9, 3)
    assert page.neighbours.getData()[0][0] == pytest.approx(before[0][0])
    inspecting.select("Invariants", "Hu's seven")
    assert page.probe.getData() != before


def test_table_1_is_exported_as_printed(inspecting, tmp_path):
    inspecting.click("As the paper prints them")
    assert inspecting.named("The twelve moments' values").texts()[7][0] == "Q8"
    inspecting.click("Export everyone's…")
    inspecting.choose_path(tmp_path / "table.csv")
    rows = list(csv.reader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[0][:4], rows[4][:3]) == (
        10,
        ["Person ID", "Class", "Image No.", "Q1"],
        ["'=2", "left-loop", "1"],
    )


def test_evaluate_shows_curves_and_errors_and_exports(operator, tmp_path):
    folder = save_folder(tmp_path / "set", range(3), 3)
    save(folder / "100_4.png", 1, 7)  # filed under the wrong finger
    operator.menu("Evaluate")
    operator.type("Folder", str(folder))
    operator.click("zernike")
    operator.click("Run")
    assert [(row[0], row[3]) for row in operator.named("Results").texts()] == [
        ("minutiae", "0.00%"),
        ("zernike", "0.00%"),
    ]
    assert (
        len(operator.named("DET curve").listDataItems())
        == len(operator.named("Accuracy against k").listDataItems())
        == 2
    )

    operator.page("Errors")
    assert operator.named("Errors").texts()[0][0] == "Wrong finger nearest"
    operator.named("Errors").selectRow(0)
    operator.settle()
    assert operator.named("Second print").image.width() == 360

    for kind in "csv", "png":
        operator.click(f"Export {kind.upper()}…")
        operator.choose_path(tmp_path / f"out.{kind}")
        if operator.dialog:
            operator.click("OK")
    assert "zernike,vote,,0.0" in (tmp_path / "out.csv").read_text()
    assert QImage(str(tmp_path / "out.png")).width() > 600
