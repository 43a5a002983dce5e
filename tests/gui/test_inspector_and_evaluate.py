import csv

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fingerdesk.methods import METHODS
from fingerdesk.methods.moments import Moments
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
    inspecting.click("Identify")
    for name in list(METHODS)[1:]:
        inspecting.select("Second method", name)
        assert inspecting.texts("Nearest by the second method")[0][0] == inspecting.headline == "=2"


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
    assert inspecting.texts("The twelve moments' values")[7][0] == "Q8"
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
    assert [(row[0], row[3]) for row in operator.texts("Results")] == [
        ("minutiae", "0.00%"),
        ("zernike", "0.00%"),
    ]
    assert (
        len(operator.named("DET curve").listDataItems())
        == len(operator.named("Accuracy against k").listDataItems())
        == 2
    )

    operator.page("Errors")
    assert operator.texts("Errors")[0][0] == "Wrong finger nearest"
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


def test_dragging_the_core_and_resizing_the_roi_update_the_moments(desk, open_window, tmp_path):
    desk.enroll("002", "Bo", prints(2))
    operator = open_window()

    def shown():
        operator.click("Copy values")
        return [float(line.split("\t")[1]) for line in QApplication.clipboard().text().splitlines()]

    operator.menu("Features")
    operator.drop(save(tmp_path / "p.png", 2, 4))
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
    assert all(median for *_, median in operator.texts("The twelve moments' values"))


def test_overlays_switch_and_the_view_zooms(operator, tmp_path):
    operator.drop(save(tmp_path / "p.png", 2))
    view = operator.named("The print, with its core and ROI")
    pictures = [view.grab().toImage()]
    for overlay in "Minutiae", "Ridge flow", "Mask", "Cores, deltas", "ROI":
        operator.click(overlay)
        assert view.grab().toImage() not in pictures
        pictures.append(view.grab().toImage())
    fitted = view.transform().m11()
    QTest.keyClick(view, "+")
    assert view.transform().m11() == pytest.approx(1.25 * fitted)
